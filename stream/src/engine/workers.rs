//! The threads of one stream.
//!
//! A worker runs nothing but jobs, and holds the lock only to move one in or out of a list. The
//! stream's own thread waits only for a job that a worker is running, so it cannot wait for long.

use super::buffer::Buffer;
use super::job::{Direction, Done, Job};
use super::signal::Signal;
use crate::format::Keys;
use crate::{Suite, wipe};
use core::mem;
use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::{boxed::Box, io, vec::Vec};

pub struct Workers {
    shared: Arc<Shared>,
    threads: Vec<JoinHandle<()>>,
    process: u32,
}

#[derive(Default)]
struct Shared {
    state: Mutex<State>,
    has_work: Signal,
    has_result: Signal,
}

#[derive(Default)]
struct State {
    /// Jobs that no thread has started, oldest first.
    unclaimed: VecDeque<Job>,
    /// Results by the job's first chunk. There is none if the cipher panicked.
    results: Vec<(u64, Option<Done>)>,
    /// Empty buffers for results.
    outputs: Vec<Buffer>,
    /// How many workers wait for a job, and whether the stream's thread waits for a result. Waking
    /// is a system call, even when no thread waits.
    idle: usize,
    is_awaited: bool,
    is_closed: bool,
}

impl Shared {
    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Workers {
    /// None has been started yet.
    pub fn new() -> Self {
        Self { shared: Arc::default(), threads: Vec::new(), process: process_id() }
    }

    pub fn count(&self) -> usize {
        self.threads.len()
    }

    /// Whether this is a child of the process that started the threads. They do not exist here, and
    /// may have held the lock at the fork, so no other method may be called.
    pub fn were_lost_in_fork(&self) -> bool {
        self.process != process_id()
    }

    /// Starts one more thread.
    pub fn start<S: Suite>(&mut self, secret: &[u8]) -> io::Result<()> {
        let (shared, mut own_secret) = (Arc::clone(&self.shared), Buffer::default());
        own_secret.extend(secret);
        // As a pointer, the function is `'static` whatever `S` is.
        let work: fn(&Shared, &[u8]) = work::<S>;
        let builder = thread::Builder::new().name("aeadkit-stream".into());
        self.threads.push(builder.spawn(move || work(&shared, &own_secret))?);
        Ok(())
    }

    /// How many jobs no thread has started.
    pub fn backlog(&self) -> usize {
        self.shared.lock().unclaimed.len()
    }

    /// Offers a job, and returns whether a worker was waiting for it.
    pub fn offer(&self, job: Job) -> bool {
        let mut state = self.shared.lock();
        state.unclaimed.push_back(job);
        let is_wanted = state.idle >= state.unclaimed.len();
        if is_wanted {
            self.shared.has_work.notify_one(&state);
        }
        is_wanted
    }

    pub fn take_output(&self) -> Buffer {
        self.shared.lock().outputs.pop().unwrap_or_default()
    }

    pub fn return_output(&self, mut output: Buffer) {
        output.clear();
        self.shared.lock().outputs.push(output);
    }

    /// The result of the job that starts at `first`, or none if the caller is to run that job.
    ///
    /// While a worker has it, this thread runs other jobs with `help`, and waits if there are none.
    pub fn collect(&self, first: u64, help: impl Fn(&Job, Buffer) -> Done) -> Option<Done> {
        let mut state = self.shared.lock();
        loop {
            if let Some(at) = state.results.iter().position(|result| result.0 == first) {
                return state.results.swap_remove(at).1;
            }
            match state.unclaimed.pop_front() {
                Some(job) if job.first == first => return None,
                Some(job) => state = run(&self.shared, state, job, &help),
                None => {
                    state.is_awaited = true;
                    state = self.shared.has_result.wait(&self.shared.state, state);
                    state.is_awaited = false;
                }
            }
        }
    }
}

/// A worker's life.
fn work<S: Suite>(shared: &Shared, secret: &[u8]) {
    let keys = wipe::after_derivation::<S, _>(|| Box::new(Keys::<S>::from_secret(secret)));
    let mut state = shared.lock();
    while !state.is_closed {
        // The stream's thread opens the oldest job straight into its caller's buffer, which saves a
        // copy, so workers open from the other end.
        let job = match state.unclaimed.front().map(|job| job.direction) {
            Some(Direction::Open) => state.unclaimed.pop_back(),
            _ => state.unclaimed.pop_front(),
        };
        if let Some(job) = job {
            state = run(shared, state, job, |job, output| job.run(&keys, output));
        } else {
            state.idle += 1;
            state = shared.has_work.wait(&shared.state, state);
            state.idle -= 1;
        }
    }
}

/// Runs a job without the lock, and files its result.
fn run<'a>(
    shared: &'a Shared,
    mut state: MutexGuard<'a, State>,
    job: Job,
    work: impl Fn(&Job, Buffer) -> Done,
) -> MutexGuard<'a, State> {
    let (first, output) = (job.first, state.outputs.pop().unwrap_or_default());
    drop(state);
    // If the cipher panics, the stream's thread runs the job again, and meets what it would alone.
    let done = catch_unwind(AssertUnwindSafe(|| work(&job, output))).ok();
    // The input is free for reuse by the time that the result is seen.
    drop(job);
    let mut state = shared.lock();
    state.results.push((first, done));
    if state.is_awaited {
        shared.has_result.notify_one(&state);
    }
    state
}

impl Drop for Workers {
    fn drop(&mut self) {
        if self.were_lost_in_fork() {
            // Joining would wait for ever, and the lists may be half changed.
            mem::forget((mem::take(&mut self.threads), Arc::clone(&self.shared)));
            return;
        }
        let mut state = self.shared.lock();
        state.is_closed = true;
        self.shared.has_work.notify_all(&state);
        drop(state);
        self.threads.drain(..).for_each(|thread| _ = thread.join());
    }
}

/// Only Unix forks, and on some other systems asking for the ID panics.
fn process_id() -> u32 {
    if cfg!(unix) { std::process::id() } else { 0 }
}
