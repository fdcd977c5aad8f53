//! Opening, a chunk at a time.

use crate::format::{Keys, parts};
use crate::layout::{CHUNK_LEN, HEADER_LEN, tag_len};
use crate::{Error, Suite};
use aead::Key;
use aeadkit_common::internal::secret::{Verdict, release};
use core::fmt;

/// Opens the chunks of one stream, in any order, in the caller's buffer.
pub struct Opener<S: Suite> {
    pub(crate) keys: Keys<S>,
}

impl<S: Suite> Opener<S> {
    /// Checks that `header` was made with this key and context.
    ///
    /// # Errors
    /// [`Error::WrongKey`].
    pub fn new(
        key: &Key<S::Aead>,
        context: &[u8],
        header: &[u8; HEADER_LEN],
    ) -> Result<Self, Error> {
        let (salt, received) = header.split_first_chunk().expect("a header starts with its salt");
        let (keys, commitment) = Keys::derive(key, salt, context);
        release(Verdict::compare(&commitment, received), &mut []).map_err(|_| Error::WrongKey)?;
        Ok(Self { keys })
    }

    /// Opens the chunk `index` in place, and returns its plaintext.
    ///
    /// `chunk` is the [`sealed_chunk_len`](crate::sealed_chunk_len) bytes at
    /// [`chunk_offset`](crate::chunk_offset), or as many as the stream has there, even none.
    /// **The stream is whole only if a plaintext shorter than [`CHUNK_LEN`] has come out**, so stop
    /// on that, and not on the end of the input.
    ///
    /// # Errors
    /// [`Error::Damaged`], which leaves zeros in place of the plaintext; [`Error::CutOff`] if `chunk`
    /// is shorter than a tag; [`Error::ChunkSize`] if it is too long; or [`Error::TooLong`].
    pub fn open_chunk<'a>(&self, index: u64, chunk: &'a mut [u8]) -> Result<&'a [u8], Error> {
        let len = chunk.len().checked_sub(tag_len::<S>()).ok_or(Error::CutOff)?;
        if len > CHUNK_LEN {
            return Err(Error::ChunkSize);
        }
        let [text, tag] = parts::<S>(len);
        let tag = chunk[tag].try_into().expect("cut to size");
        let text = &mut chunk[text];
        self.keys.open(index, (&mut *text).into(), &tag)?;
        Ok(text)
    }
}

impl<S: Suite> fmt::Debug for Opener<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Opener").field("suite", &S::NAME).finish_non_exhaustive()
    }
}
