//! Hands out each chunk's index once, so that no nonce is used twice.

use crate::Error;
use crate::layout::{CHUNK_LEN, MAX_CHUNKS};

/// The index of the next chunk to seal, until the last has been sealed.
pub struct Counter(Option<u64>);

impl Counter {
    pub const fn starting_at(index: u64) -> Self {
        Self(Some(index))
    }

    /// How many more bytes of plaintext the stream can hold, with its last chunk.
    pub fn room(&self) -> Result<u64, Error> {
        let left = MAX_CHUNKS.saturating_sub(self.0.ok_or(Error::Finished)?);
        (left * CHUNK_LEN as u64).checked_sub(1).ok_or(Error::TooLong)
    }

    /// Uses up the indices for `len` bytes of plaintext, and returns the first. Unless they end the
    /// stream they are full chunks, which must leave an index for the last one.
    pub fn take(&mut self, len: usize, is_last: bool) -> Result<u64, Error> {
        if len as u64 > self.room()? {
            return Err(Error::TooLong);
        }
        let first = self.0.ok_or(Error::Finished)?;
        self.0 = (!is_last).then_some(first + (len / CHUNK_LEN) as u64);
        Ok(first)
    }
}
