//! Sealing, a chunk at a time.

use crate::counter::Counter;
use crate::format::{Header, Keys, Salt, blank_header, parts};
use crate::layout::{CHUNK_LEN, HEADER_LEN, tag_len};
use crate::{Error, Suite, wipe};
use aead::Key;
use core::fmt;

/// Seals one stream, a chunk at a time, in the caller's buffer.
///
/// The stream is its [`header`](Self::header), and then each chunk in turn. The sealer counts the
/// chunks and cannot be cloned, so no nonce is used twice.
///
/// ```
/// use aeadkit_stream::{AsconAead128, CHUNK_LEN, Key, Sealer, aead::Generate, sealed_chunk_len};
///
/// let (key, mut log) = (Key::<AsconAead128>::generate(), &[7; 40_000][..]);
/// let mut sealer = Sealer::<AsconAead128>::new(&key, b"log")?;
/// let mut stream = sealer.header().to_vec();
/// let mut buffer = [0; sealed_chunk_len::<AsconAead128>()];
/// loop {
///     let len = log.len().min(CHUNK_LEN);
///     buffer[..len].copy_from_slice(&log[..len]);
///     log = &log[len..];
///     stream.extend_from_slice(sealer.seal_chunk(&mut buffer, len)?);
///     if len < CHUNK_LEN {
///         break;
///     }
/// }
/// assert_eq!(aeadkit_stream::open::<AsconAead128>(&key, b"log", &stream)?, [7; 40_000]);
/// # Ok::<(), aeadkit_stream::Error>(())
/// ```
pub struct Sealer<S: Suite> {
    keys: Keys<S>,
    header: Header,
    counter: Counter,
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
        let salt = crate::format::random_salt()?;
        wipe::after_derivation::<S, _>(|| Ok(Self::derive(key, context, &salt)))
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
        let mut salt = Salt::default();
        rng.try_fill_bytes(&mut salt).map_err(|_| Error::NoRandomness)?;
        wipe::after_derivation::<S, _>(|| Ok(Self::derive(key, context, &salt)))
    }

    /// The caller wipes the stack, once the sealer has been moved for the last time.
    #[inline(always)]
    pub(crate) fn derive(key: &Key<S::Aead>, context: &[u8], salt: &Salt) -> Self {
        let mut header = blank_header(salt);
        let keys = Keys::derive(key, context, &mut header, |_| ());
        Self { keys, header, counter: Counter::starting_at(0) }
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
        let index = self.counter.take(len, len < CHUNK_LEN)?;
        let [text, tag] = parts::<S>(len);
        let computed =
            wipe::after_chunks::<S, _>(1, || self.keys.seal(index, (&mut buffer[..len]).into()))?;
        if text.start > 0 {
            buffer.copy_within(..len, text.start);
        }
        buffer[tag].copy_from_slice(&computed);
        Ok(&buffer[..len + tag_len::<S>()])
    }
}

impl<S: Suite> fmt::Debug for Sealer<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sealer").field("suite", &S::NAME).finish_non_exhaustive()
    }
}

/// No test can seal 4 PiB, so this starts near the limit.
#[cfg(feature = "ascon")]
#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_index_is_kept_for_the_last_chunk() {
        let mut sealer =
            Sealer::<aeadkit_ascon::AsconAead128>::derive(&[0; 16].into(), b"", &[0; 24]);
        sealer.counter = Counter::starting_at((1 << 38) - 2);
        let buffer = &mut [0; CHUNK_LEN + 16];
        assert!(sealer.seal_chunk(buffer, CHUNK_LEN).is_ok());
        assert_eq!(sealer.seal_chunk(buffer, CHUNK_LEN), Err(Error::TooLong));
        assert!(sealer.seal_chunk(buffer, CHUNK_LEN - 1).is_ok());
    }
}
