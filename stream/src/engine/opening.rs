//! A stream that is being opened: sealed bytes go in, and verified plaintext comes out.
//!
//! ```text
//! the driver -> inbox -> queue (only with threads) -> plain, or straight into the caller's buffer
//! ```
//!
//! A driver asks what a [`Request`] [needs](Opening::need), supplies that, and asks again. Input is
//! asked for only while the request cannot be met without it, since a read may wait for ever.

use super::buffer::Buffer;
use super::inbox::Inbox;
use super::job::{Direction, Job};
use super::keys::BoxedKeys;
use super::queue::{Queue, Turn};
use super::window::{FIRST_READ, read_ahead_in_range, window};
use crate::chunks::{self, BATCH, Failure, opened_size};
use crate::layout::{CHUNK_LEN, HEADER_LEN};
use crate::layout::{chunk_index, chunk_offset, last_chunk, sealed_chunk_len};
use crate::{Error, Suite};
use aead::{Key, KeySizeUser};
use core::mem;

/// The plaintext that a caller wants.
#[derive(Clone, Copy)]
pub struct Request {
    pub at: u64,
    pub len: u64,
    /// Whether the caller will wait for all of it, as in `read_exact`. Otherwise one byte meets it.
    pub needs_all: bool,
}

/// What a [`Request`] needs next.
pub enum Need {
    /// The input must be read.
    Input,
    /// The input will have to be read, and doing so now fills a batch or keeps the threads busy.
    InputSoon,
    /// The input must be moved: see [`Opening::jump`].
    Jump,
    /// Nothing: [`Opening::give`] can go on, and will give at most so many bytes.
    Nothing(usize),
    /// The request is at or beyond the stream's authentic end.
    End,
}

/// What the last read of the input showed.
#[derive(Clone, Copy, PartialEq)]
enum Supply {
    /// It filled its buffer, so another is unlikely to wait.
    Flowing,
    /// It fell short just after one that did not, as at the end of a file.
    Ebbing,
    Trickling,
    Ended,
    /// The input has ended, and the last chunk has left the inbox.
    Exhausted,
}

/// What follows the plaintext that has been opened.
#[derive(Clone, Copy)]
enum Next {
    Chunk,
    End,
    /// This is no failure until a request gets there.
    Fault(Error),
}

pub struct Opening<S: Suite> {
    /// The caller's key and context, until the header has come.
    credentials: Buffer,
    keys: Option<BoxedKeys<S>>,

    inbox: Inbox,
    /// The index of the first chunk in the inbox.
    first_in_inbox: u64,
    supply: Supply,
    /// All the bytes that have ever been received.
    received: u64,
    streak: u64,
    queue: Queue,

    /// Verified plaintext, from the offset `plain_start` on.
    plain: Buffer,
    plain_start: u64,
    next: Next,
    /// The offset of the next byte to give.
    position: u64,
    /// The length of the plaintext, once the last chunk has vouched for it.
    len: Option<u64>,

    /// Whether the caller seems to want a range, and not the whole stream.
    wants_range: bool,
    /// Whether the input may have moved since the inbox was filled.
    is_displaced: bool,
    /// Whether the latest jump was to the input's last chunk, so that no other could get further.
    is_at_last_chunk: bool,
    /// The error that has been reported.
    failure: Option<Error>,
}

impl<S: Suite> Opening<S> {
    const FULL: usize = sealed_chunk_len::<S>();
    /// The header, and all of the first chunk but a byte.
    const NEARLY_A_CHUNK: u64 = (HEADER_LEN + Self::FULL - 1) as u64;

    pub fn new(key: &Key<S::Aead>, context: &[u8]) -> Self {
        let mut credentials = Buffer::default();
        credentials.grow_to(key.len() + context.len());
        credentials.extend(key);
        credentials.extend(context);
        Self {
            credentials,
            keys: None,
            inbox: Inbox::new(),
            first_in_inbox: 0,
            supply: Supply::Trickling,
            received: 0,
            streak: 0,
            queue: Queue::new(),
            plain: Buffer::default(),
            plain_start: 0,
            next: Next::Chunk,
            position: 0,
            len: None,
            wants_range: false,
            is_displaced: false,
            is_at_last_chunk: false,
            failure: None,
        }
    }

    pub fn set_threads(&mut self, count: usize) {
        self.queue.set_threads(count);
    }

    #[inline]
    pub fn position(&self) -> u64 {
        self.position
    }

    pub fn authentic_len(&self) -> Option<u64> {
        self.len
    }

    /// How many bytes have been received. Until the first jump, that is the input's place in the stream.
    pub fn received(&self) -> u64 {
        self.received
    }

    pub fn check(&self) -> Result<(), Error> {
        self.failure.map_or(Ok(()), Err)
    }

    /// Makes every later call fail.
    pub fn fail(&mut self, error: Error) -> Error {
        self.displace();
        self.credentials = Buffer::default();
        *self.failure.insert(error)
    }

    /// Checks the header if all of it has come, and returns whether it needs more input.
    pub fn needs_header(&mut self) -> Result<bool, Error> {
        self.check()?;
        if self.keys.is_some() {
            return Ok(false);
        }
        let (key, context) = self.credentials.split_at(S::Aead::key_size());
        let key = key.try_into().expect("cut to size");
        let keys = match self.inbox.bytes().first_chunk() {
            Some(header) => BoxedKeys::derive_checked(key, context, header),
            None if self.supply == Supply::Ended => Err(Error::CutOff),
            None => return Ok(true),
        };
        self.keys = Some(keys.map_err(|error| self.fail(error))?);
        self.credentials = Buffer::default();
        self.inbox.clear();
        Ok(false)
    }

    pub fn need(&mut self, request: Request) -> Result<Need, Error> {
        let is_large = ((BATCH * CHUNK_LEN) as u64..u64::MAX).contains(&request.len);
        self.wants_range |= request.needs_all && is_large;
        if self.needs_header()? {
            return Ok(Need::Input);
        }
        if !self.reaches(request.at) {
            return Ok(Need::Jump);
        }
        if request.at < self.opened() {
            return Ok(Need::Nothing((self.opened() - request.at) as usize));
        }
        match self.next {
            Next::Chunk => self.share_with_workers(),
            Next::End => return Ok(Need::End),
            Next::Fault(error) => return Err(self.fail(error)),
        }
        let held = self.inbox.bytes().len();
        if held < Self::FULL && self.queue.is_empty() && self.supply != Supply::Ended {
            return Ok(Need::Input);
        }
        // Finding the end first lets the last chunk join the batch before it.
        let may_have_ended = self.supply == Supply::Ebbing && S::BATCHES.is_some();
        if request.needs_all
            && (self.supply == Supply::Flowing || may_have_ended)
            && held / Self::FULL < self.chunks_asked(request).min(self.chunks_to_hold(request))
            && self.inbox.has_free_buffer()
        {
            return Ok(Need::InputSoon);
        }
        let sealed = self.queue.front().map_or(held.min(BATCH * Self::FULL), |job| job.range.len());
        Ok(Need::Nothing(opened_size::<S>(sealed)))
    }

    /// Lets `read` put sealed bytes in place, and return how many, or 0 at the end of the input.
    pub fn receive_with<E>(
        &mut self,
        request: Request,
        read: impl FnOnce(&mut [u8]) -> Result<usize, E>,
    ) -> Result<(), E> {
        let is_tiny_so_far = self.received < (HEADER_LEN + FIRST_READ) as u64;
        let wanted = match self.keys {
            None => HEADER_LEN,
            Some(_) if is_tiny_so_far && !self.wants_range => FIRST_READ,
            // A whole chunk would have to be opened alone. Without its last byte, it still earns a batch.
            Some(_)
                if self.received < Self::NEARLY_A_CHUNK
                    && S::BATCHES.is_some()
                    && !self.wants_range =>
            {
                Self::FULL - 1
            }
            Some(_) => self.chunks_to_hold(request) * Self::FULL,
        };
        let buffer = self.inbox.buffer();
        // A read that is likely to find the end is not worth a larger buffer.
        let stays = self.supply == Supply::Ebbing && buffer.len() < buffer.capacity();
        let room = if stays { wanted.min(buffer.capacity()) } else { wanted } - buffer.len();
        let was_flowing = self.supply == Supply::Flowing;
        // If this panics, nobody knows how much the input has lost.
        (self.supply, self.failure) = (Supply::Trickling, Some(Error::Poisoned));
        let outcome = read(buffer.spare(room));
        self.failure = None;
        let len = outcome?;
        buffer.advance(len);
        self.received += len as u64;
        self.supply = match len {
            0 => Supply::Ended,
            _ if len == room => Supply::Flowing,
            _ if was_flowing => Supply::Ebbing,
            _ => Supply::Trickling,
        };
        Ok(())
    }

    /// The verified plaintext from the position on. After a failure there is none.
    #[inline]
    pub fn unread(&self) -> &[u8] {
        let skipped = usize::try_from(self.position.wrapping_sub(self.plain_start)).ok();
        let is_ahead = self.position >= self.plain_start;
        skipped.filter(|_| is_ahead).and_then(|skipped| self.plain.get(skipped..)).unwrap_or(&[])
    }

    #[inline]
    pub fn consume(&mut self, len: usize) {
        self.position += len.min(self.unread().len()) as u64;
    }

    /// Fills all of `output` if that is only a copy, as it is for most small reads.
    #[inline]
    pub fn give_quickly(&mut self, output: &mut [u8]) -> bool {
        let Some(bytes @ [_, ..]) = self.unread().get(..output.len()) else { return false };
        output.copy_from_slice(bytes);
        self.position += output.len() as u64;
        true
    }

    /// Gives plaintext from the position on, after [`Need::Nothing`], and returns its length.
    ///
    /// That is 0 if the next chunk was empty, before the position or refused. The driver asks again.
    pub fn give(&mut self, output: &mut [u8]) -> usize {
        if self.unread().is_empty() {
            let direct = if self.position == self.opened() { &mut *output } else { &mut [] };
            if let given @ 1.. = self.open_next(direct) {
                self.position += given as u64;
                return given;
            }
        }
        let len = output.len().min(self.unread().len());
        self.give_quickly(&mut output[..len]);
        len
    }

    /// Opens the next chunks, after [`Need::Nothing`]. If they fit in `direct` they go there, and the
    /// result is the length of their plaintext. Otherwise they go to `plain`, and it is 0.
    pub fn open_next(&mut self, direct: &mut [u8]) -> usize {
        self.plain_start = self.opened();
        self.plain.clear();
        // If the cipher panics, these chunks are lost.
        self.next = Next::Fault(Error::Poisoned);
        let turn = self.queue.pop(self.keys.as_ref().expect("the header has come"));
        let turn =
            turn.unwrap_or_else(|| Turn::Run(self.cut_job(self.chunks_to_open(direct.len()))));
        let keys = &self.keys.as_ref().expect("the header has come").keys;

        let (given, outcome, is_last) = match turn {
            Turn::Run(job) => match direct.get_mut(..opened_size::<S>(job.range.len())) {
                Some(output) => {
                    let outcome = chunks::open(keys, job.chunks(), output);
                    let given = outcome.map_or_else(|failure| failure.verified, |()| output.len());
                    (given, outcome, job.is_last)
                }
                None => {
                    let done = job.run(keys, mem::take(&mut self.plain));
                    self.plain = done.output;
                    (0, done.outcome, job.is_last)
                }
            },
            Turn::Done(done, job) => {
                self.queue.return_output(mem::replace(&mut self.plain, done.output));
                (0, done.outcome, job.is_some_and(|job| job.is_last))
            }
        };
        self.plain_start += given as u64;
        self.conclude(outcome, is_last);
        given
    }

    /// Whether going on from here gets to `target`, with at most one chunk opened on the way.
    ///
    /// For a target beyond the end that is the last chunk, so the end is reported only once verified.
    pub fn reaches(&self, target: u64) -> bool {
        let has_no_limit = self.is_at_last_chunk || matches!(self.next, Next::End);
        !self.is_displaced
            && target >= self.plain_start
            && (has_no_limit || target < self.opened() + CHUNK_LEN as u64)
    }

    /// Forgets all that is buffered, before the driver moves the input. Only a jump ends this state.
    pub fn displace(&mut self) {
        self.is_displaced = true;
        self.inbox.clear();
        self.queue.clear();
        self.plain.clear();
    }

    /// Goes to the chunk that has `target`, or to the last one of a stream of `sealed_len` bytes.
    ///
    /// `seek` moves the input to an offset in the stream.
    pub fn jump<E: From<Error>>(
        &mut self,
        target: u64,
        sealed_len: u64,
        seek: impl FnOnce(u64) -> Result<(), E>,
    ) -> Result<(), E> {
        let last = last_chunk::<S>(sealed_len);
        let index = chunk_index(target).min(last);
        seek(chunk_offset::<S>(index)?)?;
        (self.first_in_inbox, self.plain_start) = (index, index * CHUNK_LEN as u64);
        (self.supply, self.next, self.streak) = (Supply::Trickling, Next::Chunk, 0);
        (self.is_displaced, self.is_at_last_chunk) = (false, index == last);
        Ok(())
    }

    /// Sets the position, once it is [reached](Self::reaches). The caller is then taken to want a range.
    pub fn set_position(&mut self, position: u64) {
        (self.position, self.wants_range) = (position, true);
    }

    /// The offset in the plaintext up to which chunks have been opened.
    fn opened(&self) -> u64 {
        self.plain_start + self.plain.len() as u64
    }

    /// How many chunks from the start of the inbox on hold bytes of `request`.
    fn chunks_asked(&self, request: Request) -> usize {
        let end = request.at.saturating_add(request.len).div_ceil(CHUNK_LEN as u64);
        usize::try_from(end.saturating_sub(self.first_in_inbox)).unwrap_or(usize::MAX)
    }

    /// How many chunks the inbox should have after the next read.
    fn chunks_to_hold(&self, request: Request) -> usize {
        let asked = self.chunks_asked(request) as u64;
        let ahead = if self.wants_range { read_ahead_in_range(self.streak) } else { u64::MAX };
        // Memory stays in proportion to the stream, however large the request is.
        let earned = (self.received / Self::FULL as u64).saturating_mul(BATCH as u64);
        let window = window::<S>(self.streak.max(asked), self.queue.threads()) as u64;
        asked.max(ahead).min(earned).clamp(1, window) as usize
    }

    /// How many chunks to open in one step, for a caller with room for `len` bytes.
    fn chunks_to_open(&self, len: usize) -> usize {
        // Fewer chunks that fit the caller's buffer save a copy, unless a batch would be half empty.
        let held = self.inbox.bytes().len().min(BATCH * Self::FULL);
        let fewest = if S::BATCHES.is_some() { held.div_ceil(2 * Self::FULL).max(1) } else { 1 };
        let fitting = len / CHUNK_LEN;
        if len < opened_size::<S>(held) && fitting >= fewest { fitting } else { BATCH }
    }

    /// Takes up to `count` chunks from the inbox. Once the input has ended, its rest is the last chunk.
    fn cut_job(&mut self, count: usize) -> Job {
        let held = self.inbox.bytes().len();
        let full = count.min(held / Self::FULL);
        let is_last = self.supply == Supply::Ended && full < count;
        let (input, range) = self.inbox.take(if is_last { held } else { full * Self::FULL });
        let first = self.first_in_inbox;
        self.first_in_inbox += full as u64;
        self.streak += full as u64;
        if is_last {
            self.supply = Supply::Exhausted;
        }
        Job { direction: Direction::Open, first, input, range, is_last }
    }

    /// Queues all the chunks in the inbox, if there is more than one job to do.
    fn share_with_workers(&mut self) {
        let has_several_jobs = self.inbox.bytes().len() >= 2 * BATCH * Self::FULL;
        if self.queue.is_empty() && !(has_several_jobs && self.queue.threads() > 1) {
            return;
        }
        while self.inbox.bytes().len() >= Self::FULL || self.supply == Supply::Ended {
            let job = self.cut_job(BATCH);
            self.queue.push(job, self.keys.as_ref().expect("the header has come"));
        }
    }

    fn conclude(&mut self, outcome: Result<(), Failure>, is_last: bool) {
        self.next = match outcome {
            Ok(()) if !is_last => Next::Chunk,
            Ok(()) => Next::End,
            Err(failure) => Next::Fault(failure.error),
        };
        if let Next::End = self.next {
            self.len = Some(self.opened());
        }
        if !matches!(self.next, Next::Chunk) {
            // The threads have nothing more to do.
            self.queue.clear();
        }
    }
}

/// The public types seldom fail while they hold plaintext, so this makes the engine do so.
#[cfg(all(test, feature = "ascon", feature = "getrandom"))]
mod tests {
    use super::*;
    use aeadkit_ascon::AsconAead128;
    use std::io::Read;

    #[test]
    fn nothing_comes_out_after_a_failure() {
        let key = [0; 16].into();
        let sealed = crate::seal::<AsconAead128>(&key, b"", b"hello").unwrap();
        let (mut opening, mut input) = (Opening::<AsconAead128>::new(&key, b""), &sealed[..]);
        let request = Request { at: 0, len: 1, needs_all: false };
        while let Need::Input = opening.need(request).unwrap() {
            opening.receive_with(request, |room| input.read(room)).unwrap();
        }
        assert_eq!((opening.give(&mut [0]), opening.unread()), (1, &b"ello"[..]));
        opening.fail(Error::Poisoned);
        assert!(opening.unread().is_empty() && !opening.give_quickly(&mut [0]));
    }
}
