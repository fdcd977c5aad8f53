//! The tests of `aeadkit-stream`. Those that need a process to themselves are in `isolated`.

mod answers;
mod asynchronous;
mod chunks;
mod properties;
mod ranges;
mod reader;
#[allow(dead_code, reason = "some of it is only for the tests in `isolated`")]
mod support;
mod threads;
mod writer;
mod wycheproof;

use std::panic::resume_unwind;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::{thread, time::Duration};

/// Runs `test`, and fails if it hangs.
fn without_hanging(test: impl FnOnce() + Send + 'static) {
    let (running, ended) = channel::<()>();
    let thread = thread::spawn(move || {
        let _running = running;
        test();
    });
    let outcome = ended.recv_timeout(Duration::from_secs(300));
    assert_eq!(outcome, Err(RecvTimeoutError::Disconnected), "the test hangs");
    thread.join().unwrap_or_else(|panic| resume_unwind(panic));
}

/// Runs `test` with one thread and with three, and fails if it hangs.
fn with_and_without_threads(test: fn(usize)) {
    [1, 3].into_iter().for_each(|threads| without_hanging(move || test(threads)));
}
