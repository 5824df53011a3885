//! SIGTERM and SIGHUP end the process as they would any other, but not with a file or a result half written.

use super::pending_file;
use super::terminal::Terminal;
use nix::sys::signal::{SigSet, Signal, raise};
use std::sync::{Arc, mpsc};
use std::time::Duration;

/// How long the output may take to drain, since nobody may be reading it.
const FLUSH_TIME: Duration = Duration::from_millis(500);

/// Must run before any other thread starts, since threads inherit what is blocked.
pub fn handle(terminal: Arc<Terminal>) {
    let signals = SigSet::from_iter([Signal::SIGTERM, Signal::SIGHUP]);
    if signals.thread_block().is_err() {
        return;
    }
    std::thread::spawn(move || {
        while let Ok(signal) = signals.wait() {
            let terminal = terminal.clone();
            let (flushed, wait) = mpsc::channel();
            std::thread::spawn(move || flushed.send(terminal.flush().is_ok()));
            _ = wait.recv_timeout(FLUSH_TIME);
            let _renaming = pending_file::lock_renaming();
            // No handler is installed, so a signal that `nohup` has set to be ignored still is.
            _ = signals.thread_unblock().and_then(|()| raise(signal));
            _ = signals.thread_block();
        }
    });
}
