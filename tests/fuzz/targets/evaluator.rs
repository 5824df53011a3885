#![no_main]

use ngame::{Budget, Stop};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

// A script that ignores its budget shows up as a time-out of the fuzzer.
libfuzzer_sys::fuzz_target!(|script: &str| {
    let (budget, (finished, waiting)) = (Budget::new(16 << 20, 1), channel::<()>());
    let watched = budget.clone();
    std::thread::spawn(move || {
        if waiting.recv_timeout(Duration::from_millis(30)) == Err(RecvTimeoutError::Timeout) {
            watched.stop(Stop::Timeout);
        }
    });
    _ = ngame::run(script, &budget).to_string();
    drop(finished);
});
