//! Sealing, a chunk at a time.

use crate::format::{Keys, parts};
use crate::layout::{CHUNK_LEN, HEADER_LEN, MAX_CHUNKS, SALT_LEN, tag_len};
use crate::{Error, Suite};
use aead::Key;
use core::fmt;

/// Seals one stream, a chunk at a time, in the caller's buffer.
///
/// The stream is its [`header`](Self::header), and then each chunk in turn. The sealer counts the
/// chunks and cannot be cloned, so no nonce is used twice.
pub struct Sealer<S: Suite> {
    pub(crate) keys: Keys<S>,
    header: [u8; HEADER_LEN],
    /// The index of the next chunk, until the last is sealed.
    next: Option<u64>,
}

impl<S: Suite> Sealer<S> {
    /// Starts a stream, with a salt from the operating system.
    ///
    /// `key` must be uniformly random. `context` is any bytes: it is not stored, and the stream
    /// opens only with the same ones.
    ///
    /// # Errors
    /// [`Error::NoRandomness`].
    #[cfg(feature = "getrandom")]
    pub fn new(key: &Key<S::Aead>, context: &[u8]) -> Result<Self, Error> {
        let salt = aead::Generate::try_generate().map_err(|_| Error::NoRandomness)?;
        Ok(Self::with_salt(key, context, &salt))
    }

    /// Starts a stream, with a salt from `rng`.
    ///
    /// # Errors
    /// [`Error::NoRandomness`] if `rng` fails.
    #[cfg(feature = "rand_core")]
    pub fn from_rng<R: aead::rand_core::TryCryptoRng + ?Sized>(
        key: &Key<S::Aead>,
        context: &[u8],
        rng: &mut R,
    ) -> Result<Self, Error> {
        let mut salt = [0; SALT_LEN];
        rng.try_fill_bytes(&mut salt).map_err(|_| Error::NoRandomness)?;
        Ok(Self::with_salt(key, context, &salt))
    }

    pub(crate) fn with_salt(key: &Key<S::Aead>, context: &[u8], salt: &[u8; SALT_LEN]) -> Self {
        let (keys, commitment) = Keys::derive(key, salt, context);
        let mut header = [0; HEADER_LEN];
        header[..SALT_LEN].copy_from_slice(salt);
        header[SALT_LEN..].copy_from_slice(&commitment);
        Self { keys, header, next: Some(0) }
    }

    /// The bytes that go before the first chunk.
    pub fn header(&self) -> &[u8; HEADER_LEN] {
        &self.header
    }

    /// Seals the first `len` bytes of `buffer` as the next chunk, and returns it.
    ///
    /// **A chunk shorter than [`CHUNK_LEN`] ends the stream, and only such a chunk does.** If the
    /// plaintext ends with a full chunk, seal an empty one after it.
    ///
    /// # Errors
    /// [`Error::ChunkSize`] if `len` is over [`CHUNK_LEN`] or leaves no room for the tag,
    /// [`Error::Finished`] or [`Error::TooLong`]. Each leaves the sealer and the buffer as they were.
    pub fn seal_chunk<'a>(&mut self, buffer: &'a mut [u8], len: usize) -> Result<&'a [u8], Error> {
        if len > CHUNK_LEN || buffer.len() < len + tag_len::<S>() {
            return Err(Error::ChunkSize);
        }
        let index = if len == CHUNK_LEN { self.take_full(1) } else { self.take_last() }?;
        let [text, tag] = parts::<S>(len);
        let computed = self.keys.seal(index, (&mut buffer[..len]).into())?;
        if text.start > 0 {
            buffer.copy_within(..len, text.start);
        }
        buffer[tag].copy_from_slice(&computed);
        Ok(&buffer[..len + tag_len::<S>()])
    }

    /// How many more full chunks leave an index for the last one.
    pub(crate) fn room(&self) -> Result<u64, Error> {
        self.next.map(|next| MAX_CHUNKS - 1 - next).ok_or(Error::Finished)
    }

    /// Uses up the indices of `count` full chunks, and returns the first.
    pub(crate) fn take_full(&mut self, count: u64) -> Result<u64, Error> {
        if count > self.room()? {
            return Err(Error::TooLong);
        }
        let first = self.next.ok_or(Error::Finished)?;
        self.next = Some(first + count);
        Ok(first)
    }

    /// Uses up the index of the last chunk.
    pub(crate) fn take_last(&mut self) -> Result<u64, Error> {
        self.next.take().ok_or(Error::Finished)
    }
}

impl<S: Suite> fmt::Debug for Sealer<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sealer").field("suite", &S::NAME).finish_non_exhaustive()
    }
}

/// No test can seal 4 PiB, so these start near the limit.
#[cfg(all(feature = "ascon", feature = "std"))]
#[cfg(test)]
mod tests {
    use super::*;
    use crate::{AsconAead128, Writer};
    use std::io::Write;

    fn with_room_for_one_full_chunk() -> Sealer<AsconAead128> {
        let mut sealer = Sealer::with_salt(&[0; 16].into(), b"", &[0; SALT_LEN]);
        sealer.next = Some((1 << 38) - 2);
        sealer
    }

    #[test]
    fn the_last_index_is_kept_for_the_last_chunk() {
        let (mut sealer, buffer) = (with_room_for_one_full_chunk(), &mut [0; CHUNK_LEN + 16]);
        assert!(sealer.seal_chunk(buffer, CHUNK_LEN).is_ok());
        assert_eq!(sealer.seal_chunk(buffer, CHUNK_LEN), Err(Error::TooLong));
        assert!(sealer.seal_chunk(buffer, CHUNK_LEN - 1).is_ok());
    }

    #[test]
    fn a_writer_takes_only_what_it_can_finish() {
        let mut writer = Writer::start(with_room_for_one_full_chunk(), std::vec::Vec::new());
        assert_eq!(writer.write(&[0; 3 * CHUNK_LEN]).unwrap(), 2 * CHUNK_LEN - 1);
        assert_eq!(Error::from(&writer.write(&[0]).unwrap_err()), Error::TooLong);
        assert_eq!(writer.finish().unwrap().len(), HEADER_LEN + 2 * (CHUNK_LEN + 16) - 1);
    }
}
