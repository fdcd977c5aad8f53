//! Where things lie in a sealed stream.
//!
//! ```text
//! salt (24 bytes) || commitment (32) || chunk 0 || chunk 1 || ... || last chunk
//! ```
//!
//! The last chunk, and no other, has less than 16384 bytes of plaintext.

use crate::{Error, Suite};
use aead::AeadCore;
use aead::array::typenum::Unsigned;
use core::ops::Range;

pub(crate) const SALT_LEN: usize = 24;
pub(crate) const COMMITMENT_LEN: usize = 32;
pub(crate) const MAX_CHUNKS: u64 = 1 << 38;

/// The bytes before the first chunk: the salt and the commitment.
pub const HEADER_LEN: usize = SALT_LEN + COMMITMENT_LEN;

/// The bytes of plaintext in a full chunk. The last chunk always has fewer, and may have none.
pub const CHUNK_LEN: usize = 16384;

pub(crate) const fn tag_len<S: Suite>() -> usize {
    <S::Aead as AeadCore>::TagSize::USIZE
}

/// The bytes in a full chunk with its tag: 16400 for each ready suite.
pub const fn sealed_chunk_len<S: Suite>() -> usize {
    CHUNK_LEN + tag_len::<S>()
}

/// Where the chunk `index` starts, counted from the start of the header.
///
/// # Errors
/// [`Error::TooLong`] if no stream has such a chunk.
pub fn chunk_offset<S: Suite>(index: u64) -> Result<u64, Error> {
    if index >= MAX_CHUNKS {
        return Err(Error::TooLong);
    }
    Ok(HEADER_LEN as u64 + index * sealed_chunk_len::<S>() as u64)
}

/// The length of the stream that holds `opened_len` bytes of plaintext.
///
/// # Errors
/// [`Error::TooLong`] from 4 PiB on.
pub fn sealed_len<S: Suite>(opened_len: u64) -> Result<u64, Error> {
    let (last, rest) = (opened_len / CHUNK_LEN as u64, opened_len % CHUNK_LEN as u64);
    Ok(chunk_offset::<S>(last)? + rest + tag_len::<S>() as u64)
}

/// The length of the plaintext in a stream of `sealed_len` bytes.
///
/// **It is not authentic** until the last chunk has been opened, as a reader's seek from the end does.
///
/// # Errors
/// [`Error::CutOff`] or [`Error::TooLong`] if no stream has that length.
pub fn opened_len<S: Suite>(sealed_len: u64) -> Result<u64, Error> {
    let last = last_chunk::<S>(sealed_len);
    let rest = sealed_len.checked_sub(chunk_offset::<S>(last)? + tag_len::<S>() as u64);
    Ok(last * CHUNK_LEN as u64 + rest.ok_or(Error::CutOff)?)
}

/// Which bytes of a stream hold this range of its plaintext. They are whole chunks, without the header.
///
/// The result may end after the stream does, since the last chunk is short. Fetch what there is, as
/// an HTTP server answers such a range, and give it to [`Opener::open_range`](crate::Opener::open_range),
/// which has an example. An empty range needs no bytes, and gives an empty one.
///
/// # Errors
/// [`Error::ReversedRange`], or [`Error::TooLong`] if it ends beyond 4 PiB.
pub fn sealed_range<S: Suite>(plaintext: Range<u64>) -> Result<Range<u64>, Error> {
    if plaintext.end < plaintext.start {
        return Err(Error::ReversedRange);
    }
    let start = chunk_offset::<S>(chunk_index(plaintext.start))?;
    if plaintext.is_empty() {
        return Ok(start..start);
    }
    Ok(start..chunk_offset::<S>(chunk_index(plaintext.end - 1))? + sealed_chunk_len::<S>() as u64)
}

/// The index of the chunk that holds the byte at this offset in the plaintext.
pub const fn chunk_index(offset: u64) -> u64 {
    offset / CHUNK_LEN as u64
}

/// The index of the first chunk that `sealed_len` bytes do not fill.
pub(crate) fn last_chunk<S: Suite>(sealed_len: u64) -> u64 {
    sealed_len.saturating_sub(HEADER_LEN as u64) / sealed_chunk_len::<S>() as u64
}
