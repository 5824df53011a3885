//! Recursion as deep as the input.

use std::cell::Cell;

thread_local! {
    /// This measures the thread's own stack, which runs on through the solver and back into the interpreter.
    static OPEN_CALLS: Cell<usize> = const { Cell::new(0) };
}

/// A call of a user's function that is on this thread's stack, until it is dropped.
pub struct OpenCall(());

impl OpenCall {
    /// Gives `None` if `most` calls are open already.
    #[inline]
    pub fn within(most: usize) -> Option<Self> {
        let open = OPEN_CALLS.get();
        if open >= most {
            return None;
        }
        OPEN_CALLS.set(open + 1);
        Some(Self(()))
    }
}

impl Drop for OpenCall {
    #[inline]
    fn drop(&mut self) {
        OPEN_CALLS.set(OPEN_CALLS.get() - 1);
    }
}

/// Runs one level of a recursion whose depth depends on the input, on a new stack segment if this one is nearly full.
#[inline]
pub fn deeper<T>(level: impl FnOnce() -> T) -> T {
    let level = || stacker::maybe_grow(256 << 10, 4 << 20, level);
    #[cfg(target_family = "wasm")]
    let level = || wasm::deeper(level);
    level()
}

/// WebAssembly has a second stack, for its calls, which it can neither measure nor grow. Only its host can start another.
#[cfg(target_family = "wasm")]
pub mod wasm {
    use std::cell::Cell;

    /// Few enough for the smallest stack that a browser gives.
    const LEVELS_PER_STACK: usize = 200;

    type Switch = fn(&mut dyn FnMut());

    thread_local! {
        static DEPTH: Cell<usize> = const { Cell::new(0) };
        static SWITCH: Cell<Switch> = const { Cell::new(|work| work()) };
    }

    /// Sets the function that runs a piece of work on a new stack.
    pub fn switch_stacks_with(switch: Switch) {
        SWITCH.set(switch);
    }

    #[inline]
    pub(super) fn deeper<T>(level: impl FnOnce() -> T) -> T {
        let mut level = Some(level);
        let mut result = None;
        let depth = DEPTH.get() + 1;
        let mut work = || result = level.take().map(|level| level());
        DEPTH.set(depth);
        if depth.is_multiple_of(LEVELS_PER_STACK) {
            SWITCH.get()(&mut work)
        } else {
            work()
        }
        DEPTH.set(depth - 1);
        result.expect("the work on the new stack has crashed")
    }
}
