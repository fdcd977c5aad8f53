//! Sealing behind `Write`.

use super::buffer::Buffer;
use super::threads::Threads;
use super::window::{self, Chunks};
use crate::layout::{CHUNK_LEN, tag_len};
use crate::{Error, Sealer, Suite};
use core::{fmt, mem};
use std::io::{self, ErrorKind, Write};

/// Seals what is written to it. **Call [`finish`](Self::finish) at the end**: a writer that is only
/// dropped leaves a stream that is cut off, and does not open.
///
/// It has its own buffers, so an error of the output may come from a later call than the one that
/// brought the bytes. No error loses any: a `write` that fails has taken none, and any call can be
/// repeated once the output works again. Each chunk is sealed only once.
pub struct Writer<S: Suite, W: Write> {
    /// Plaintext that does not fill a window yet.
    waiting: Buffer,
    sealed: Sealed<S, W>,
}

/// The way from whole chunks of plaintext to the output.
struct Sealed<S: Suite, W> {
    sealer: Sealer<S>,
    threads: Threads,
    /// How many chunks have been sealed.
    count: u64,
    /// The latest window, which is next for the outbox.
    latest: Buffer,
    outbox: Outbox<W>,
    /// An error that came after its call had taken its plaintext. The next call reports it.
    unreported: Option<io::Error>,
    /// Set while chunks have their indices but not their bytes. If the cipher fails or something
    /// panics it stays set, since the stream has a gap.
    has_gap: bool,
}

/// Sealed bytes, of which the output has taken the first `sent`.
struct Outbox<W> {
    output: W,
    bytes: Buffer,
    sent: usize,
}

impl<S: Suite, W: Write> Writer<S, W> {
    /// Starts a stream, with a salt from the operating system. Nothing is written yet.
    ///
    /// `key` must be uniformly random. `context` is any bytes: it is not stored, and the stream
    /// opens only with the same ones.
    ///
    /// # Errors
    /// [`Error::NoRandomness`].
    #[cfg(feature = "getrandom")]
    pub fn new(key: &aead::Key<S::Aead>, context: &[u8], output: W) -> io::Result<Self> {
        Ok(Self::start(Sealer::new(key, context)?, output))
    }

    pub(crate) fn start(sealer: Sealer<S>, output: W) -> Self {
        let mut outbox = Outbox { output, bytes: Buffer::default(), sent: 0 };
        outbox.bytes.extend(sealer.header());
        let (threads, latest) = (Threads::ALL, Buffer::default());
        let sealed =
            Sealed { sealer, threads, count: 0, latest, outbox, unreported: None, has_gap: false };
        Self { waiting: Buffer::default(), sealed }
    }

    /// Uses at most `count` threads, with the caller's. With 0 or 1 it leaves rayon alone.
    ///
    /// The default is as many as rayon's current pool has. The bytes are the same with any number.
    #[cfg(feature = "rayon")]
    #[must_use]
    pub fn with_threads(mut self, count: usize) -> Self {
        self.sealed.threads = Threads(count);
        self
    }

    /// The output.
    pub fn get_ref(&self) -> &W {
        &self.sealed.outbox.output
    }

    /// The output. Writing to it damages the stream.
    pub fn get_mut(&mut self) -> &mut W {
        &mut self.sealed.outbox.output
    }

    /// Ends the stream, flushes the output and returns it.
    ///
    /// # Errors
    /// Those of the output. To be able to try again, call [`try_finish`](Self::try_finish) first.
    pub fn finish(mut self) -> io::Result<W> {
        self.try_finish()?;
        Ok(self.sealed.outbox.output)
    }

    /// Ends the stream and flushes the output. Write nothing after it.
    ///
    /// # Errors
    /// Those of the output. Another call then goes on from where this one stopped.
    pub fn try_finish(&mut self) -> io::Result<()> {
        if self.sealed.sealer.room().is_ok() {
            self.sealed.seal(&self.waiting, true)?;
            self.waiting.clear();
        }
        self.flush()
    }

    fn seal_full_chunks(&mut self) -> io::Result<()> {
        let len = self.waiting.len() / CHUNK_LEN * CHUNK_LEN;
        if len > 0 {
            self.sealed.seal(&self.waiting[..len], false)?;
            self.waiting.discard(len);
        }
        Ok(())
    }
}

impl<S: Suite, W: Write> Write for Writer<S, W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.sealed.check()?;
        if self.waiting.len() >= self.sealed.window_len() {
            self.seal_full_chunks()?;
        }
        // What is taken must fit in the stream, so that it can always be finished.
        let room = (self.sealed.sealer.room()? + 1) * CHUNK_LEN as u64 - 1;
        let room = usize::try_from(room - self.waiting.len() as u64).unwrap_or(usize::MAX);
        if room == 0 && !bytes.is_empty() {
            return Err(Error::TooLong.into());
        }
        let window_len = self.sealed.window_len();
        let bytes = &bytes[..bytes.len().min(room).min(window_len - self.waiting.len())];
        if bytes.len() == window_len {
            self.sealed.seal(bytes, false)?;
        } else {
            self.waiting.extend(bytes);
        }
        Ok(bytes.len())
    }

    /// Writes out every full chunk. Up to 16383 bytes stay behind, as a short chunk would end the stream.
    fn flush(&mut self) -> io::Result<()> {
        self.seal_full_chunks()?;
        self.sealed.send_all()?;
        loop {
            match self.get_mut().flush() {
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                outcome => return outcome,
            }
        }
    }
}

impl<S: Suite, W: Write> Sealed<S, W> {
    fn window_len(&self) -> usize {
        self.threads.window(self.count) * CHUNK_LEN
    }

    fn check(&mut self) -> io::Result<()> {
        if self.has_gap {
            return Err(io::Error::other("an earlier chunk of the stream could not be sealed"));
        }
        self.unreported.take().map_or(Ok(()), Err)
    }

    /// Empties `latest` into the outbox, once that is empty itself.
    fn shift(&mut self) -> io::Result<()> {
        self.outbox.send()?;
        mem::swap(&mut self.outbox.bytes, &mut self.latest);
        Ok(())
    }

    fn send_all(&mut self) -> io::Result<()> {
        self.check()?;
        self.shift()?;
        self.shift()
    }

    /// Seals full chunks, and a short one after them if `is_end`. An error means that none was taken.
    fn seal(&mut self, input: &[u8], is_end: bool) -> io::Result<()> {
        let full = input.len() / CHUNK_LEN;
        let count = full + usize::from(is_end);
        if self.threads.are_used_for(count) {
            self.check()?;
            self.shift()?;
        } else {
            // Two shifts bring back the same buffer, which is still in the cache.
            self.send_all()?;
        }

        let first = self.sealer.take_full(full as u64)?;
        if is_end {
            self.sealer.take_last()?;
        }
        self.has_gap = true;
        let len = input.len() + count * tag_len::<S>();
        let chunks = Chunks { first, count, input, output: self.latest.spare(len) };
        let send = || self.unreported = self.outbox.send().err();
        window::seal(&self.sealer.keys, chunks, self.threads, send).map_err(|(_, error)| error)?;
        self.latest.advance(len);
        self.count += count as u64;
        self.has_gap = false;
        Ok(())
    }
}

impl<W: Write> Outbox<W> {
    fn send(&mut self) -> io::Result<()> {
        while self.sent < self.bytes.len() {
            match self.output.write(&self.bytes[self.sent..]) {
                Ok(0) => return Err(io::Error::new(ErrorKind::WriteZero, "the output is full")),
                Ok(len) => self.sent += len,
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        self.bytes.clear();
        self.sent = 0;
        Ok(())
    }
}

impl<S: Suite, W: Write> fmt::Debug for Writer<S, W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Writer").field("suite", &S::NAME).finish_non_exhaustive()
    }
}
