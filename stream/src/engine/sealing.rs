//! A stream that is being sealed: plaintext goes in, and sealed bytes come out.
//!
//! ```text
//! plaintext -> waiting -> queue (only with threads) -> outbox -> the driver
//! ```
//!
//! Each chunk is sealed once, and stays in the outbox until the driver has passed it on.

use super::buffer::Buffer;
use super::job::{Direction, Done, Job};
use super::keys::BoxedKeys;
use super::queue::{Queue, Turn};
use super::window::{smallest_window, window};
use crate::chunks::{BATCH, Chunks};
use crate::counter::Counter;
use crate::format::{Salt, blank_header};
use crate::layout::CHUNK_LEN;
use crate::{Error, Suite};
use aead::Key;
use core::mem;
use std::{sync::Arc, vec::Vec};

/// The plaintext in a job.
const JOB_LEN: usize = BATCH * CHUNK_LEN;

/// The most jobs in the queue, for each thread. With their results, a thread's share stays under 4 MiB.
const JOBS_PER_THREAD: usize = 3;

/// How much a driver wants to have come out.
#[derive(Clone, Copy, PartialEq)]
pub enum Goal {
    /// Enough that more plaintext can go in.
    MakeRoom,
    /// Every full chunk. A short one would end the stream.
    Flush,
    /// Everything, with the last chunk.
    Finish,
}

pub struct Sealing<S: Suite> {
    keys: BoxedKeys<S>,
    counter: Counter,
    /// How many chunks have their indices.
    streak: u64,
    /// Plaintext that does not fill a window yet.
    waiting: Buffer,
    /// While `waiting` stays shorter than this, it can take plaintext with no other check.
    quick_limit: usize,
    queue: Queue,
    /// The inputs of finished jobs, which take turns as `waiting`.
    spare_inputs: Vec<Buffer>,
    /// Sealed bytes, of which the driver has passed on the first `sent`.
    outbox: Buffer,
    sent: usize,
    /// Why the stream has a gap, and so can never be finished.
    failure: Option<Error>,
}

impl<S: Suite> Sealing<S> {
    pub fn new(key: &Key<S::Aead>, context: &[u8], salt: &Salt) -> Self {
        let (mut header, mut outbox) = (blank_header(salt), Buffer::default());
        let keys = BoxedKeys::derive(key, context, &mut header);
        outbox.extend(&header);
        Self {
            keys,
            counter: Counter::starting_at(0),
            streak: 0,
            waiting: Buffer::default(),
            quick_limit: 0,
            queue: Queue::new(),
            spare_inputs: Vec::new(),
            outbox,
            sent: 0,
            failure: None,
        }
    }

    pub fn set_threads(&mut self, count: usize) {
        self.queue.set_threads(count);
    }

    /// Takes all of `bytes` if that is only a copy, as it is for most small writes.
    #[inline]
    pub fn take_quickly(&mut self, bytes: &[u8]) -> bool {
        let fits = self.waiting.len() + bytes.len() < self.quick_limit;
        if fits {
            self.waiting.extend_within_capacity(bytes);
        }
        fits
    }

    /// Takes some of `bytes`, once [`Goal::MakeRoom`] has been reached, and returns how many.
    pub fn take(&mut self, bytes: &[u8]) -> Result<usize, Error> {
        let limit = self.waiting_limit()?;
        let room = limit - self.waiting.len();
        if room == 0 && !bytes.is_empty() {
            return Err(Error::TooLong);
        }
        let bytes = &bytes[..bytes.len().min(room)];

        // Sealing straight from the caller's bytes saves a copy, but only a copy can go to a worker.
        let full_chunks = &bytes[..bytes.len() / CHUNK_LEN * CHUNK_LEN];
        let is_direct = self.waiting.is_empty()
            && match self.uses_workers() {
                false => full_chunks.len() >= smallest_window::<S>() * CHUNK_LEN,
                true => full_chunks.len() == JOB_LEN && self.queue.has_backlog(),
            };
        if is_direct {
            self.guarded(|this| this.seal_here(full_chunks, false))?;
            return Ok(full_chunks.len());
        }

        let len = self.waiting.len() + bytes.len();
        if len >= self.waiting.capacity() {
            self.waiting.grow_to((8 * len).max(1024).min(limit));
        }
        self.waiting.extend_within_capacity(bytes);
        self.quick_limit = limit.min(self.waiting.capacity());
        Ok(bytes.len())
    }

    /// Lets `fill` write plaintext in place and return its length, once there is room.
    pub fn take_with<E: From<Error>>(
        &mut self,
        fill: impl FnOnce(&mut [u8]) -> Result<usize, E>,
    ) -> Result<usize, E> {
        // A tiny stream needs no room for a window. The first chunk stops a byte short, so that it is not
        // sealed alone before there is room for a batch.
        let is_tiny_so_far = self.streak == 0 && self.waiting.len() < CHUNK_LEN - 1;
        let earned = if is_tiny_so_far { CHUNK_LEN - 1 } else { JOB_LEN };
        let room = self.waiting_limit()?.min(earned) - self.waiting.len();
        if room == 0 {
            return Err(Error::TooLong.into());
        }
        self.guarded(|this| {
            Ok(fill(this.waiting.spare(room)).inspect(|&len| this.waiting.advance(len)))
        })?
    }

    /// Works towards `goal`. Returns `true` if the driver must first pass on [`ready`](Self::ready).
    pub fn prepare(&mut self, goal: Goal) -> Result<bool, Error> {
        self.guarded(|this| {
            while this.step(goal)? {}
            // The header waits for the first chunks, which saves a call of the output.
            Ok(!this.ready().is_empty() && (this.streak > 0 || goal != Goal::MakeRoom))
        })
    }

    /// The sealed bytes that come next.
    pub fn ready(&self) -> &[u8] {
        &self.outbox[self.sent..]
    }

    /// Notes that the first `len` bytes of [`ready`](Self::ready) have been passed on.
    pub fn consume(&mut self, len: usize) {
        self.sent += len.min(self.ready().len());
        if self.ready().is_empty() {
            self.outbox.clear();
            self.sent = 0;
        }
    }

    /// Lets `send` pass on some of [`ready`](Self::ready), and return how much. If it panics, nobody
    /// knows how much it took, so the stream fails for good.
    pub fn send_with<E: From<Error>>(
        &mut self,
        send: impl FnOnce(&[u8]) -> Result<usize, E>,
    ) -> Result<(), E> {
        self.guarded(|this| Ok(send(this.ready()).map(|len| this.consume(len))))?
    }

    /// Makes every later call fail.
    pub fn fail(&mut self, error: Error) {
        (self.failure, self.quick_limit) = (Some(error), 0);
    }

    /// Runs work that leaves a gap in the stream if it fails or panics.
    fn guarded<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T, Error>) -> Result<T, Error> {
        self.failure.map_or(Ok(()), Err)?;
        self.fail(Error::Poisoned);
        let outcome = work(self);
        self.failure = outcome.as_ref().err().copied();
        outcome
    }

    fn window_len(&self) -> usize {
        window::<S>(self.streak, self.queue.threads()).min(BATCH) * CHUNK_LEN
    }

    /// The most that may wait. It fits in the stream, so that the stream can always be finished.
    fn waiting_limit(&self) -> Result<usize, Error> {
        Ok(self.counter.room()?.min(self.window_len() as u64) as usize)
    }

    /// A thread takes longer to start than a short stream takes to seal.
    fn uses_workers(&self) -> bool {
        self.queue.threads() > 1 && self.streak >= 2 * BATCH as u64
    }

    /// Moves bytes one stage on, unless `goal` is reached or the outbox is in the way.
    fn step(&mut self, goal: Goal) -> Result<bool, Error> {
        if !self.outbox.is_empty() && self.streak > 0 {
            return Ok(false);
        }
        let is_due = match goal {
            Goal::MakeRoom => self.waiting.len() >= self.window_len(),
            Goal::Flush => self.waiting.len() >= CHUNK_LEN,
            Goal::Finish => self.counter.room().is_ok(),
        };
        let is_queue_full = self.queue.len() >= self.queue.threads() * JOBS_PER_THREAD;
        if is_due && !is_queue_full {
            self.seal_waiting(goal)?;
        } else if is_queue_full || (goal != Goal::MakeRoom && !self.queue.is_empty()) {
            self.fill_outbox_from_queue()?;
        } else {
            if goal == Goal::Finish {
                // The threads have nothing more to do.
                self.queue.clear();
            }
            return Ok(false);
        }
        Ok(true)
    }

    fn seal_waiting(&mut self, goal: Goal) -> Result<(), Error> {
        let mut waiting = mem::take(&mut self.waiting);
        if goal == Goal::MakeRoom && waiting.len() == JOB_LEN && self.uses_workers() {
            let (first, input) = (self.take_indices(JOB_LEN, false)?, Arc::new(waiting));
            let job =
                Job { direction: Direction::Seal, first, input, range: 0..JOB_LEN, is_last: false };
            self.queue.push(job, &self.keys);
            self.waiting = self.spare_inputs.pop().unwrap_or_default();
            return Ok(());
        }
        let is_last = goal == Goal::Finish;
        let len = if is_last { waiting.len() } else { waiting.len() / CHUNK_LEN * CHUNK_LEN };
        self.seal_here(&waiting[..len], is_last)?;
        waiting.discard(len);
        self.waiting = waiting;
        Ok(())
    }

    /// Seals on this thread, behind any jobs in the queue.
    fn seal_here(&mut self, bytes: &[u8], is_last: bool) -> Result<(), Error> {
        let plain = Chunks { first: self.take_indices(bytes.len(), is_last)?, bytes, is_last };
        if self.queue.is_empty() {
            let done = Direction::Seal.run(&self.keys.keys, plain, mem::take(&mut self.outbox));
            return self.fill_outbox(done);
        }
        let done = Direction::Seal.run(&self.keys.keys, plain, self.queue.take_output());
        self.queue.push_done(done);
        Ok(())
    }

    fn take_indices(&mut self, len: usize, is_last: bool) -> Result<u64, Error> {
        let first = self.counter.take(len, is_last)?;
        self.streak += (len / CHUNK_LEN + usize::from(is_last)) as u64;
        Ok(first)
    }

    fn fill_outbox_from_queue(&mut self) -> Result<(), Error> {
        let empty = mem::take(&mut self.outbox);
        let (done, job) = match self.queue.pop(&self.keys).expect("the queue has an entry") {
            Turn::Run(job) => (job.run(&self.keys.keys, empty), Some(job)),
            Turn::Done(done, job) => {
                self.queue.return_output(empty);
                (done, job)
            }
        };
        if let Some(mut input) = job.and_then(|job| Arc::into_inner(job.input)) {
            input.clear();
            self.spare_inputs.push(input);
        }
        self.fill_outbox(done)
    }

    fn fill_outbox(&mut self, done: Done) -> Result<(), Error> {
        self.outbox = done.output;
        done.outcome.map_err(|failure| failure.error)
    }
}

/// No test can seal 4 PiB, so this starts near the limit.
#[cfg(feature = "ascon")]
#[cfg(test)]
mod tests {
    use super::*;
    use crate::layout::HEADER_LEN;

    #[test]
    fn it_takes_only_what_it_can_finish() {
        let mut sealing =
            Sealing::<aeadkit_ascon::AsconAead128>::new(&[0; 16].into(), b"", &[0; 24]);
        sealing.counter = Counter::starting_at((1 << 38) - 2);
        assert_eq!(sealing.take(&[0; 3 * CHUNK_LEN]), Ok(2 * CHUNK_LEN - 1));
        assert!(!sealing.take_quickly(&[0]));
        assert_eq!(sealing.take(&[0]), Err(Error::TooLong));
        assert_eq!(sealing.prepare(Goal::Finish), Ok(true));
        assert_eq!(sealing.ready().len(), HEADER_LEN + 2 * (CHUNK_LEN + 16) - 1);
    }
}
