//! Opening behind `Read` and `Seek`.

use super::buffer::Buffer;
use super::source::Source;
use super::threads::Threads;
use super::window::{self, Chunks};
use crate::layout::{CHUNK_LEN, HEADER_LEN, chunk_offset, last_chunk, sealed_chunk_len, tag_len};
use crate::{Error, Opener, Suite};
use aead::Key;
use core::{fmt, mem};
use std::io::{self, BufRead, ErrorKind, Read, Seek, SeekFrom};

/// Opens a stream, and seeks in it if its input can.
///
/// Every byte that it gives is authentic, but **only a read that returns 0 shows that none is
/// missing**. Damage is reported when a read reaches it, after the bytes before it.
///
/// After an error every read and seek fails. The exceptions lose nothing: `WouldBlock` during a
/// read, a seek to a position that is negative or overflows, and an input that cannot tell
/// its position, such as a pipe. `Interrupted` is retried.
pub struct Reader<S: Suite, R: Read> {
    opener: Opener<S>,
    threads: Threads,
    source: Source<R>,
    /// Sealed bytes, from the chunk that starts at `opened`.
    sealed: Buffer,
    /// Where the next window is read to while `sealed` is opened.
    ahead: Buffer,
    /// Verified plaintext, which ends at `opened`.
    plain: Buffer,
    /// The offset in the plaintext up to which chunks have been opened.
    opened: u64,
    /// What comes at `opened`.
    next: Next,
    /// The offset of the next byte to give. After a seek it may be beyond `opened`.
    position: u64,
    /// How many chunks have been opened since the last jump.
    run: u64,
    /// The error that has been reported.
    failure: Option<Error>,
}

#[derive(Clone, Copy)]
enum Next {
    Chunk,
    /// The last chunk has been opened, so the length is authentic.
    End,
    /// This is no failure until a read gets there.
    Fault(Error),
}

impl<S: Suite, R: Read> Reader<S, R> {
    /// Reads the header, and checks that it was made with this key and context.
    ///
    /// The stream runs from where `input` is now to its end.
    ///
    /// # Errors
    /// [`Error::WrongKey`], [`Error::CutOff`], or those of the input.
    pub fn new(key: &Key<S::Aead>, context: &[u8], input: R) -> io::Result<Self> {
        let (mut source, mut header) = (Source::new(input), Buffer::default());
        source.fill(&mut header, HEADER_LEN, HEADER_LEN)?;
        Ok(Self {
            opener: Opener::new(key, context, header.first_chunk().ok_or(Error::CutOff)?)?,
            threads: Threads::ALL,
            source,
            sealed: Buffer::default(),
            ahead: Buffer::default(),
            plain: Buffer::default(),
            opened: 0,
            next: Next::Chunk,
            position: 0,
            run: 0,
            failure: None,
        })
    }

    /// Uses at most `count` threads, with the caller's. With 0 or 1 it leaves rayon alone.
    ///
    /// The default is as many as rayon's current pool has.
    #[cfg(feature = "rayon")]
    #[must_use]
    pub fn with_threads(mut self, count: usize) -> Self {
        self.threads = Threads(count);
        self
    }

    /// The input.
    pub fn get_ref(&self) -> &R {
        &self.source.input
    }

    /// The input. Reading from it or seeking in it makes the stream look damaged.
    pub fn get_mut(&mut self) -> &mut R {
        &mut self.source.input
    }

    /// Returns the input, which may have been read ahead.
    pub fn into_inner(self) -> R {
        self.source.input
    }

    fn check(&self) -> io::Result<()> {
        self.failure.map_or(Ok(()), |error| Err(error.into()))
    }

    fn fail(&mut self, error: io::Error) -> io::Error {
        self.failure = Some(Error::from(&error));
        error
    }

    /// Opens chunks until `plain` has the byte at `position`, or the stream ends. If a window can go
    /// straight into `direct` it does that instead, and returns how many bytes it has given.
    fn advance(&mut self, direct: &mut [u8]) -> io::Result<usize> {
        self.check()?;
        while self.position >= self.opened {
            match self.next {
                Next::End => break,
                Next::Fault(error) => return Err(self.fail(error.into())),
                Next::Chunk => match self.open_window(direct) {
                    Ok(0) => {}
                    Ok(given) => return Ok(given),
                    Err(error) if error.kind() == ErrorKind::WouldBlock => return Err(error),
                    Err(error) => return Err(self.fail(error)),
                },
            }
        }
        Ok(0)
    }

    /// How many chunks to read for a caller with room for `len` bytes.
    fn window(&self, len: usize) -> usize {
        // After a jump it starts with what the caller asks for, so a small read opens one chunk.
        let asked = self.run.max(len.div_ceil(CHUNK_LEN).max(1) as u64);
        let window = asked.min(self.threads.window(asked) as u64) as usize;
        // A somewhat smaller window that fits the caller's buffer saves a copy.
        let fits = len / CHUNK_LEN;
        if (window.div_ceil(2)..window).contains(&fits) { fits } else { window }
    }

    /// One step of [`advance`](Self::advance).
    fn open_window(&mut self, direct: &mut [u8]) -> io::Result<usize> {
        let (full, tag_len) = (sealed_chunk_len::<S>(), tag_len::<S>());
        let wanted = self.window(direct.len()) * full;
        self.source.fill(&mut self.sealed, full, wanted)?;

        // The input is read only while there is less than a chunk, so its end comes alone.
        let is_end = self.sealed.len() < full;
        let count = if is_end { 1 } else { self.sealed.len() / full };
        let (input, rest) = self.sealed.split_at(self.sealed.len().min(count * full));
        let Some(len) = input.len().checked_sub(count * tag_len) else {
            self.next = Next::Fault(Error::CutOff);
            return Ok(0);
        };

        self.plain.clear();
        let is_direct = self.position == self.opened && len <= direct.len();
        let output = if is_direct { &mut direct[..len] } else { self.plain.spare(len) };
        let (first, is_shared) = (self.opened / CHUNK_LEN as u64, self.threads.are_used_for(count));
        let (chunks, consumed) = (Chunks { first, count, input, output }, input.len());
        // If this panics, the buffers are out of step with the input.
        self.next = Next::Fault(Error::Io(ErrorKind::Other));
        let outcome = window::open(&self.opener.keys, chunks, self.threads, || {
            if is_shared {
                self.ahead.extend(rest);
                self.source.read_ahead(&mut self.ahead, wanted);
            }
        });
        if is_shared {
            mem::swap(&mut self.sealed, &mut self.ahead);
            self.ahead.clear();
        } else {
            self.sealed.discard(consumed);
        }

        let verified;
        (verified, self.next) = match outcome {
            Ok(()) => (len, if is_end { Next::End } else { Next::Chunk }),
            Err((index, error)) => ((index - first) as usize * CHUNK_LEN, Next::Fault(error)),
        };
        self.opened += verified as u64;
        self.run += count as u64;
        if is_direct {
            self.position = self.opened;
            return Ok(verified);
        }
        self.plain.advance(verified);
        Ok(0)
    }

    /// The verified plaintext from `position` on.
    fn unread(&self) -> &[u8] {
        &self.plain[self.plain.len() - self.opened.saturating_sub(self.position) as usize..]
    }
}

impl<S: Suite, R: Read> Read for Reader<S, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if buffer.is_empty() {
            return self.check().map(|()| 0);
        }
        if let given @ 1.. = self.advance(buffer)? {
            return Ok(given);
        }
        let len = self.unread().read(buffer)?;
        self.consume(len);
        Ok(len)
    }
}

impl<S: Suite, R: Read> BufRead for Reader<S, R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        self.advance(&mut [])?;
        Ok(self.unread())
    }

    fn consume(&mut self, len: usize) {
        self.position += len.min(self.unread().len()) as u64;
    }
}

impl<S: Suite, R: Read + Seek> Reader<S, R> {
    /// Gets ready to open the chunk that has `target`, unless that is open or next already.
    ///
    /// For a target beyond the end that is the last chunk, so the end is reported only once verified.
    fn approach(&mut self, target: u64) -> io::Result<()> {
        let reach = match self.next {
            Next::Chunk | Next::Fault(_) => self.opened + CHUNK_LEN as u64 - 1,
            Next::End => u64::MAX,
        };
        if (self.opened - self.plain.len() as u64..=reach).contains(&target) {
            return Ok(());
        }
        let (origin, mut index) = (self.source.origin()?, target / CHUNK_LEN as u64);
        let moved = self.source.seek(origin, |sealed_len| {
            index = index.min(last_chunk::<S>(sealed_len));
            Ok(chunk_offset::<S>(index)?)
        });
        moved.map_err(|error| self.fail(error))?;
        self.sealed.clear();
        self.ahead.clear();
        self.plain.clear();
        (self.opened, self.next, self.run) = (index * CHUNK_LEN as u64, Next::Chunk, 0);
        Ok(())
    }

    /// The length of the plaintext, which only the last chunk can vouch for.
    fn authentic_len(&mut self) -> io::Result<u64> {
        self.approach(u64::MAX)?;
        let position = mem::replace(&mut self.position, u64::MAX);
        self.advance(&mut []).map_err(|error| self.fail(error))?;
        self.position = position;
        Ok(self.opened)
    }
}

/// Positions count plaintext. A seek from the end opens the last chunk, so the length that it gives
/// is authentic. Other seeks open nothing, and may go beyond the end.
impl<S: Suite, R: Read + Seek> Seek for Reader<S, R> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.check()?;
        let target = match to {
            SeekFrom::Start(target) => Some(target),
            SeekFrom::Current(step) => self.position.checked_add_signed(step),
            SeekFrom::End(step) => self.authentic_len()?.checked_add_signed(step),
        };
        // A seek that is refused may have been to the end, and must come back from there.
        let position = target.unwrap_or(self.position);
        self.approach(position)?;
        self.position = position;
        target.ok_or_else(|| io::Error::new(ErrorKind::InvalidInput, "no such position"))
    }
}

impl<S: Suite, R: Read> fmt::Debug for Reader<S, R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Reader");
        fields.field("suite", &S::NAME).field("position", &self.position).finish_non_exhaustive()
    }
}
