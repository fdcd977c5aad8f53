//! Opening a whole stream, a chunk at a time.

use crate::layout::{CHUNK_LEN, HEADER_LEN};
use crate::{Error, Opener, Suite, wipe};
use aead::Key;
use core::fmt;

/// Opens a stream from start to end in the caller's buffer, and allocates nothing.
///
/// It counts the chunks, and [`finish`](Self::finish) tells whether they were all there. After an
/// error every call fails.
///
/// ```
/// use aeadkit_stream::{AsconAead128, Error, InOrderOpener, Key, aead::Generate};
/// use aeadkit_stream::{seal, sealed_chunk_len};
///
/// let key = Key::<AsconAead128>::generate();
/// let mut stream = seal::<AsconAead128>(&key, b"firmware", &[7; 40_000])?;
///
/// let (header, chunks) = stream.split_first_chunk_mut().ok_or(Error::CutOff)?;
/// let mut opener = InOrderOpener::<AsconAead128>::new(&key, b"firmware", header)?;
/// let mut image = Vec::new();
/// for chunk in chunks.chunks_mut(sealed_chunk_len::<AsconAead128>()) {
///     image.extend_from_slice(opener.open_chunk(chunk)?);
/// }
/// opener.finish()?;
/// assert_eq!(image, [7; 40_000]);
/// # Ok::<(), Error>(())
/// ```
#[must_use = "the stream may be cut off until `finish` accepts it"]
pub struct InOrderOpener<S: Suite> {
    opener: Opener<S>,
    state: State,
}

#[derive(Clone, Copy)]
enum State {
    /// The index of the next chunk.
    Expecting(u64),
    /// The index of the last chunk, which has been opened.
    Ended(u64),
    Failed(Error),
}

impl<S: Suite> InOrderOpener<S> {
    /// Checks that `header` was made with this key and context.
    ///
    /// # Errors
    /// [`Error::WrongKey`].
    pub fn new(
        key: &Key<S::Aead>,
        context: &[u8],
        header: &[u8; HEADER_LEN],
    ) -> Result<Self, Error> {
        let start = |opener| Self { opener, state: State::Expecting(0) };
        wipe::after_derivation::<S, _>(|| Opener::derive(key, context, header).map(start))
    }

    /// Opens the next chunk in place, and returns its plaintext.
    ///
    /// `chunk` is the next [`sealed_chunk_len`](crate::sealed_chunk_len) bytes of the stream, or
    /// all that are left. An empty one after the last chunk is the end of the input, and opens to
    /// nothing.
    ///
    /// # Errors
    /// Those of [`Opener::open_chunk`]. Bytes after the last chunk count as damage to it.
    pub fn open_chunk<'a>(&mut self, chunk: &'a mut [u8]) -> Result<&'a [u8], Error> {
        let outcome = match self.state {
            State::Expecting(index) => self.opener.open_chunk(index, chunk).inspect(|text| {
                let is_last = text.len() < CHUNK_LEN;
                self.state =
                    if is_last { State::Ended(index) } else { State::Expecting(index + 1) };
            }),
            State::Ended(_) if chunk.is_empty() => Ok(&[][..]),
            State::Ended(index) => Err(Error::Damaged { chunk: index, is_last: true }),
            State::Failed(error) => Err(error),
        };
        outcome.inspect_err(|&error| self.state = State::Failed(error))
    }

    /// Checks that the stream was whole. Call it once the input has ended.
    ///
    /// It borrows the opener, since a move would leave a copy of the keys behind.
    ///
    /// # Errors
    /// [`Error::CutOff`] if the last chunk has not come, or the error of an earlier call.
    pub fn finish(&self) -> Result<(), Error> {
        match self.state {
            State::Expecting(_) => Err(Error::CutOff),
            State::Ended(_) => Ok(()),
            State::Failed(error) => Err(error),
        }
    }
}

impl<S: Suite> fmt::Debug for InOrderOpener<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("InOrderOpener").field("suite", &S::NAME).finish_non_exhaustive()
    }
}
