//! A condition variable that polls for a moment before it sleeps.
//!
//! Waking a thread on an idle core can take longer than a job does, above all in a virtual machine. A
//! reader's workers run out of jobs at every read of the input, so they would miss much of each window.

use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

/// How long a thread polls. It outlasts the reading of a window from memory or from the page cache.
const POLLING: Duration = Duration::from_micros(100);

#[derive(Default)]
pub struct Signal {
    sleepers: Condvar,
    /// The number of notifications. It changes only under the lock, so a thread cannot miss one between its
    /// last look and its sleep.
    count: AtomicUsize,
}

impl Signal {
    /// Wakes at least one waiting thread, if there is any.
    pub fn notify_one<T>(&self, _locked: &MutexGuard<'_, T>) {
        self.count.fetch_add(1, Relaxed);
        self.sleepers.notify_one();
    }

    /// Wakes every waiting thread.
    pub fn notify_all<T>(&self, _locked: &MutexGuard<'_, T>) {
        self.count.fetch_add(1, Relaxed);
        self.sleepers.notify_all();
    }

    /// Unlocks `mutex` until a notification. Like `Condvar::wait`, it may also return without one.
    pub fn wait<'a, T>(&self, mutex: &'a Mutex<T>, locked: MutexGuard<'a, T>) -> MutexGuard<'a, T> {
        let (seen, start) = (self.count.load(Relaxed), Instant::now());
        let is_quiet = || self.count.load(Relaxed) == seen;
        drop(locked);
        while is_quiet() && start.elapsed() < POLLING {
            // The thread that this one waits for may need the same core.
            thread::yield_now();
        }
        let locked = mutex.lock().unwrap_or_else(PoisonError::into_inner);
        if is_quiet() {
            self.sleepers.wait(locked).unwrap_or_else(PoisonError::into_inner)
        } else {
            locked
        }
    }
}
