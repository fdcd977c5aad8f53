//! A whole message in memory.

use crate::chunks::{self, BATCH, Chunks, opened_size};
use crate::format::Keys;
use crate::layout::sealed_chunk_len;
use crate::{Error, Suite, wipe};
use aead::Key;
use alloc::vec::Vec;

/// Seals a message as one stream, with a salt from the operating system. The result is allocated once.
///
/// `key` must be uniformly random. `context` is any bytes: it is not stored, and the stream opens
/// only with the same ones.
///
/// ```
/// use aeadkit_stream::{DeoxysII256, Key, aead::Generate, open, seal};
///
/// let key = Key::<DeoxysII256>::generate();
/// let sealed = seal::<DeoxysII256>(&key, b"orders", b"attack at dawn")?;
/// assert_eq!(open::<DeoxysII256>(&key, b"orders", &sealed)?, b"attack at dawn");
/// # Ok::<(), aeadkit_stream::Error>(())
/// ```
///
/// # Errors
/// [`Error::NoRandomness`], [`Error::OutOfMemory`] or [`Error::TooLong`].
#[cfg(feature = "getrandom")]
pub fn seal<S: Suite>(
    key: &Key<S::Aead>,
    context: &[u8],
    plaintext: &[u8],
) -> Result<Vec<u8>, Error> {
    use crate::format::{blank_header, random_salt};
    use crate::layout::{CHUNK_LEN, sealed_len};

    let mut header = blank_header(&random_salt()?);
    let len = usize::try_from(sealed_len::<S>(plaintext.len() as u64)?);
    let mut sealed = allocate(len.map_err(|_| Error::OutOfMemory)?)?;
    wipe::after_derivation::<S, _>(|| {
        let keys = Keys::<S>::derive(key, context, &mut header, |_| ());
        sealed.extend_from_slice(&header);
        batches(plaintext, CHUNK_LEN).try_for_each(|batch| {
            let len = chunks::sealed_size::<S>(batch.bytes.len(), batch.is_last);
            chunks::seal(&keys, batch, append_zeros(&mut sealed, len))
        })
    })?;
    Ok(sealed)
}

/// Opens a whole stream. The result is allocated once. [`seal`] has an example.
///
/// # Errors
/// [`Error::WrongKey`], [`Error::Damaged`], [`Error::CutOff`] or [`Error::OutOfMemory`].
pub fn open<S: Suite>(key: &Key<S::Aead>, context: &[u8], sealed: &[u8]) -> Result<Vec<u8>, Error> {
    let (header, body) = sealed.split_first_chunk().ok_or(Error::CutOff)?;
    wipe::after_derivation::<S, _>(|| {
        let keys = Keys::<S>::derive_checked(key, context, header, |_| ())?;
        let mut plaintext = allocate(opened_size::<S>(body.len()))?;
        for batch in batches(body, sealed_chunk_len::<S>()) {
            let output = append_zeros(&mut plaintext, opened_size::<S>(batch.bytes.len()));
            if let Err(failure) = chunks::open(&keys, batch, output) {
                wipe::bytes(&mut plaintext);
                return Err(failure.error);
            }
        }
        Ok(plaintext)
    })
}

/// Cuts all the chunks of a stream, of which a full one has `chunk_len` bytes, into batches.
///
/// The output is zeroed a batch at a time, so that it is still in the cache when the cipher writes it.
fn batches(bytes: &[u8], chunk_len: usize) -> impl Iterator<Item = Chunks<'_>> {
    let full = bytes.chunks_exact(BATCH * chunk_len);
    let last = (full.remainder(), true);
    let all = full.map(|bytes| (bytes, false)).chain([last]);
    (0..).step_by(BATCH).zip(all).map(|(first, (bytes, is_last))| Chunks { first, bytes, is_last })
}

/// Whether to use huge pages is left to the program's allocator. In a virtual machine they faulted in
/// several times faster just after others were freed, but several times slower after a pause.
fn allocate(len: usize) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(len).map_err(|_| Error::OutOfMemory)?;
    Ok(bytes)
}

fn append_zeros(bytes: &mut Vec<u8>, len: usize) -> &mut [u8] {
    let start = bytes.len();
    bytes.resize(start + len, 0);
    &mut bytes[start..]
}
