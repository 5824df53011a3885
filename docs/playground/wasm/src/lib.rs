//! ngame as a WebAssembly module. `../src/worker.ts` is the other side of these three functions.

use ngame::browser::Browser;
use std::cell::RefCell;

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    /// Takes a copy of some JSON. It only reads the module's memory, and cannot read outside it.
    safe fn receive(start: *const u8, length: usize);
}

thread_local! {
    static REQUEST: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
    static BROWSER: RefCell<Browser> = RefCell::new(Browser::new(send));
}

fn send(message: &str) {
    receive(message.as_ptr(), message.len());
}

/// Makes room for a request, and says where to write it.
#[unsafe(no_mangle)]
pub extern "C" fn ngame_reserve(length: usize) -> *mut u8 {
    REQUEST.set(vec![0; length]);
    REQUEST.with_borrow_mut(|request| request.as_mut_ptr())
}

/// Sends the results of the request one by one, and then its answer.
#[unsafe(no_mangle)]
pub extern "C" fn ngame_answer() {
    send(&BROWSER.with_borrow_mut(|browser| browser.answer(&String::from_utf8_lossy(&REQUEST.take()))));
}
