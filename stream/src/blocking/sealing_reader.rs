//! Sealing behind `Read`.

use crate::drive::{is_pause, read_once};
use crate::engine::{Goal, Sealing};
use crate::format::random_salt;
use crate::{Error, Suite};
use aead::Key;
use core::fmt;
use std::io::{self, BufRead, Read};

/// Reads plaintext from its input and gives the sealed stream, for an upload that takes a reader.
///
/// [`sealed_len`](crate::sealed_len) gives the length in advance.
///
/// ```
/// use aeadkit_stream::{DeoxysII256, Key, SealingReader, aead::Generate, sealed_len};
///
/// let (key, plaintext) = (Key::<DeoxysII256>::generate(), &b"attack at dawn"[..]);
/// let content_length = sealed_len::<DeoxysII256>(plaintext.len() as u64)?;
///
/// let mut body = SealingReader::<DeoxysII256, _>::new(&key, b"orders", plaintext)?;
/// assert_eq!(std::io::copy(&mut body, &mut Vec::new())?, content_length);
/// # Ok::<(), std::io::Error>(())
/// ```
///
/// A read can be tried again after `WouldBlock` or `TimedOut`. After any other error of the input
/// every read fails, so a part of the plaintext is never sealed as if it were the whole.
///
/// After a `fork`, use it on one side only. Both sides would seal with the same nonces.
pub struct SealingReader<S: Suite, R: Read> {
    engine: Sealing<S>,
    input: R,
    has_input_ended: bool,
}

impl<S: Suite, R: Read> SealingReader<S, R> {
    /// Starts a stream, with a salt from the operating system. Nothing is read yet.
    ///
    /// `key` must be uniformly random. `context` is any bytes: it is not stored, and the stream
    /// opens only with the same ones.
    ///
    /// # Errors
    /// [`Error::NoRandomness`].
    pub fn new(key: &Key<S::Aead>, context: &[u8], input: R) -> io::Result<Self> {
        let engine = Sealing::new(key, context, &random_salt()?);
        Ok(Self { engine, input, has_input_ended: false })
    }

    /// The input.
    pub fn get_ref(&self) -> &R {
        &self.input
    }

    /// The input. What is read from it directly is left out of the stream.
    pub fn get_mut(&mut self) -> &mut R {
        &mut self.input
    }

    /// Returns the input, which may have been read ahead.
    pub fn into_inner(self) -> R {
        self.input
    }

    fn take_plaintext(&mut self) -> io::Result<()> {
        let outcome = self.engine.take_with(|room| read_once(room, |room| self.input.read(room)));
        match &outcome {
            Ok(len) => self.has_input_ended = *len == 0,
            Err(error) if is_pause(error) => {}
            Err(error) => self.engine.fail(Error::from(error)),
        }
        outcome.map(drop)
    }
}

impl<S: Suite, R: Read> Read for SealingReader<S, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if buffer.is_empty() {
            return Ok(0);
        }
        let len = self.fill_buf()?.read(buffer)?;
        self.consume(len);
        Ok(len)
    }
}

impl<S: Suite, R: Read> BufRead for SealingReader<S, R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        while !self.has_input_ended && !self.engine.prepare(Goal::Flush)? {
            self.take_plaintext()?;
        }
        if self.has_input_ended {
            self.engine.prepare(Goal::Finish)?;
        }
        Ok(self.engine.ready())
    }

    fn consume(&mut self, len: usize) {
        self.engine.consume(len);
    }
}

impl<S: Suite, R: Read> fmt::Debug for SealingReader<S, R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SealingReader").field("suite", &S::NAME).finish_non_exhaustive()
    }
}
