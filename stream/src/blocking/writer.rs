//! Sealing behind `Write`.

use crate::engine::{Goal, Sealing};
use crate::format::Salt;
use crate::{Suite, drive};
use aead::Key;
use core::fmt;
use std::io::{self, Read, Write};

/// Seals what is written to it. **Call [`finish`](Self::finish) at the end**: a writer that is only
/// dropped leaves a stream that is cut off, and does not open.
///
/// ```
/// use aeadkit_stream::{DeoxysII256, Key, Writer, aead::Generate};
/// use std::io::Write;
///
/// let key = Key::<DeoxysII256>::generate();
/// let mut writer = Writer::<DeoxysII256, _>::new(&key, b"orders", tempfile::tempfile()?)?;
/// writer.write_all(b"attack at dawn")?;
/// writer.finish()?.sync_all()?;
/// # Ok::<(), std::io::Error>(())
/// ```
///
/// It has its own buffers, so an error of the output may come from a later call than the one that
/// brought the bytes. No error loses any: a `write` that fails has taken none, and any call can be
/// repeated once the output works again. If the output panics, every later call fails.
///
/// After a `fork`, use a writer on one side only. Both sides would seal with the same nonces. Either
/// side may be the one, and the other may drop it.
pub struct Writer<S: Suite, W: Write> {
    engine: Sealing<S>,
    output: W,
}

impl<S: Suite, W: Write> Writer<S, W> {
    /// Starts a stream, with a salt from the operating system. Nothing is written yet.
    ///
    /// `key` must be uniformly random. `context` is any bytes: it is not stored, and the stream
    /// opens only with the same ones.
    ///
    /// # Errors
    /// [`Error::NoRandomness`](crate::Error::NoRandomness).
    #[cfg(feature = "getrandom")]
    pub fn new(key: &Key<S::Aead>, context: &[u8], output: W) -> io::Result<Self> {
        Ok(Self::with_salt(key, context, &crate::format::random_salt()?, output))
    }

    pub(crate) fn with_salt(key: &Key<S::Aead>, context: &[u8], salt: &Salt, output: W) -> Self {
        Self { engine: Sealing::new(key, context, salt), output }
    }

    /// Uses up to `count` threads, with the caller's. The default is one.
    ///
    /// The others start once the stream is long enough to gain by them, and end with it. If one
    /// cannot start, the work goes on without it. A count above 4 is cut to the number of cores, so
    /// `usize::MAX` uses them all. The bytes are the same with any number.
    #[must_use]
    pub fn with_threads(mut self, count: usize) -> Self {
        self.engine.set_threads(count);
        self
    }

    /// The output.
    pub fn get_ref(&self) -> &W {
        &self.output
    }

    /// The output. Writing to it damages the stream.
    pub fn get_mut(&mut self) -> &mut W {
        &mut self.output
    }

    /// Writes all that `input` has, and returns its length. The stream stays open for more.
    ///
    /// It is `io::copy` without the buffer in between, so it is faster, and leaves no plaintext there.
    ///
    /// # Errors
    /// Those of the input and the output. Another call then goes on from where this one stopped.
    pub fn copy_from(&mut self, mut input: impl Read) -> io::Result<u64> {
        let mut total = 0;
        loop {
            drive::send(&mut self.engine, &mut self.output, Goal::MakeRoom)?;
            match self.engine.take_with(|room| drive::read_once(room, |room| input.read(room)))? {
                0 => return Ok(total),
                len => total += len as u64,
            }
        }
    }

    /// Ends the stream, flushes the output and returns it.
    ///
    /// # Errors
    /// Those of the output. To be able to try again, call [`try_finish`](Self::try_finish) first.
    pub fn finish(mut self) -> io::Result<W> {
        self.try_finish()?;
        Ok(self.output)
    }

    /// Ends the stream and flushes the output. Write nothing after it.
    ///
    /// # Errors
    /// Those of the output. Another call then goes on from where this one stopped.
    pub fn try_finish(&mut self) -> io::Result<()> {
        drive::send(&mut self.engine, &mut self.output, Goal::Finish)?;
        drive::uninterrupted(|| self.output.flush())
    }

    #[inline(never)]
    fn write_all_slowly(&mut self, mut bytes: &[u8]) -> io::Result<()> {
        while !bytes.is_empty() {
            bytes = &bytes[drive::write(&mut self.engine, &mut self.output, bytes)?..];
        }
        Ok(())
    }
}

impl<S: Suite, W: Write> Write for Writer<S, W> {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.engine.take_quickly(bytes) {
            return Ok(bytes.len());
        }
        drive::write(&mut self.engine, &mut self.output, bytes)
    }

    #[inline]
    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        if self.engine.take_quickly(bytes) { Ok(()) } else { self.write_all_slowly(bytes) }
    }

    /// Writes out every full chunk. Up to 16383 bytes stay behind, as a short chunk would end the stream.
    fn flush(&mut self) -> io::Result<()> {
        drive::send(&mut self.engine, &mut self.output, Goal::Flush)?;
        drive::uninterrupted(|| self.output.flush())
    }
}

impl<S: Suite, W: Write> fmt::Debug for Writer<S, W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Writer").field("suite", &S::NAME).finish_non_exhaustive()
    }
}
