//! Jobs that any thread may run, whose results come out in the stream's order.
//!
//! The queue keeps every job until its result is out. So the stream's own thread can run any that
//! no worker does: when none could start, when the cipher panicked on one, or after a fork.

use super::buffer::Buffer;
use super::job::{Done, Job};
use super::keys::BoxedKeys;
use super::workers::Workers;
use crate::Suite;
use std::collections::VecDeque;
use std::thread::available_parallelism;

/// Asking for the number of cores reads files on Linux, so a count up to this is taken as it is.
const FEW_THREADS: usize = 4;

pub struct Queue {
    /// The most threads to use, with the stream's own.
    threads: usize,
    entries: VecDeque<Entry>,
    workers: Option<Workers>,
}

enum Entry {
    /// The present workers have been offered this job.
    Offered(Job),
    /// No worker will run this one.
    Kept(Job),
    /// The stream's thread has made this result with no job.
    Done(Done),
}

/// What comes next out of a queue.
pub enum Turn {
    /// The caller runs this job, into whichever buffer it likes.
    Run(Job),
    /// The job, if there was one, is only for reusing its input.
    Done(Done, Option<Job>),
}

impl Queue {
    pub fn new() -> Self {
        Self { threads: 1, entries: VecDeque::new(), workers: None }
    }

    pub fn threads(&self) -> usize {
        self.threads
    }

    pub fn set_threads(&mut self, count: usize) {
        let cores = || available_parallelism().map_or(1, usize::from).max(FEW_THREADS);
        self.threads = if count <= FEW_THREADS { count.max(1) } else { count.min(cores()) };
        self.dismiss_workers();
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// The job that is next in turn.
    pub fn front(&self) -> Option<&Job> {
        match self.entries.front()? {
            Entry::Offered(job) | Entry::Kept(job) => Some(job),
            Entry::Done(_) => None,
        }
    }

    /// Whether each worker has jobs waiting, enough to outlast one of the stream's own thread.
    pub fn has_backlog(&mut self) -> bool {
        self.workers().is_some_and(|workers| workers.backlog() >= 2 * workers.count())
    }

    /// Adds a job, and starts another worker if all are busy and the limit allows.
    pub fn push<S: Suite>(&mut self, job: Job, keys: &BoxedKeys<S>) {
        if self.workers().is_none() && self.threads == 1 {
            return self.entries.push_back(Entry::Kept(job));
        }
        let workers = self.workers.get_or_insert_with(Workers::new);
        self.entries.push_back(Entry::Offered(job.clone()));
        let needs_another = !workers.offer(job) && workers.count() + 1 < self.threads;
        if needs_another && workers.start::<S>(&keys.secret).is_err() {
            self.threads = workers.count() + 1;
            if self.threads == 1 {
                self.dismiss_workers();
            }
        }
    }

    pub fn push_done(&mut self, done: Done) {
        self.entries.push_back(Entry::Done(done));
    }

    pub fn pop<S: Suite>(&mut self, keys: &BoxedKeys<S>) -> Option<Turn> {
        self.entries.front()?;
        self.notice_fork();
        Some(match (self.entries.pop_front()?, &self.workers) {
            (Entry::Offered(job), Some(workers)) => {
                match workers.collect(job.first, |other, output| other.run(&keys.keys, output)) {
                    Some(done) => Turn::Done(done, Some(job)),
                    None => Turn::Run(job),
                }
            }
            (Entry::Offered(job) | Entry::Kept(job), _) => Turn::Run(job),
            (Entry::Done(done), _) => Turn::Done(done, None),
        })
    }

    /// An empty buffer for a result.
    pub fn take_output(&mut self) -> Buffer {
        self.workers().map(Workers::take_output).unwrap_or_default()
    }

    /// Keeps a result's buffer for another job.
    pub fn return_output(&mut self, output: Buffer) {
        if let Some(workers) = self.workers() {
            workers.return_output(output);
        }
    }

    /// Drops every job, and ends the threads.
    pub fn clear(&mut self) {
        self.entries.clear();
        self.workers = None;
    }

    fn workers(&mut self) -> Option<&Workers> {
        self.notice_fork();
        self.workers.as_ref()
    }

    /// A child of a fork goes on with one thread, as starting more is not safe on every system.
    fn notice_fork(&mut self) {
        if self.workers.as_ref().is_some_and(Workers::were_lost_in_fork) {
            self.set_threads(1);
        }
    }

    /// Ends the threads, and leaves their jobs to this one.
    fn dismiss_workers(&mut self) {
        self.workers = None;
        for entry in &mut self.entries {
            if let Entry::Offered(job) = entry {
                *entry = Entry::Kept(job.clone());
            }
        }
    }
}
