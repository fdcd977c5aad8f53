//! Opening by position.

use super::read_at::ReadAt;
use crate::chunks::{BATCH, Chunks, opened_size};
use crate::drive::{read_once, uninterrupted};
use crate::engine::Buffer;
use crate::layout::sealed_chunk_len;
use crate::layout::{CHUNK_LEN, HEADER_LEN, chunk_index, chunk_offset, last_chunk};
use crate::{Error, Opener, Suite, wipe};
use aead::Key;
use core::{fmt, ops::Range};
use std::{boxed::Box, io};

/// A stream that many threads read by position. The source is a `File`, a `&[u8]`, or any [`ReadAt`].
///
/// Each read opens only the chunks that it needs, and shows nothing about the others. So an error
/// does not last: other ranges can still be read, and the same one can be tried again.
///
/// ```
/// use aeadkit_stream::{DeoxysII256, Key, SealedFile, aead::Generate, seal};
///
/// let key = Key::<DeoxysII256>::generate();
/// let sealed = seal::<DeoxysII256>(&key, b"orders", b"attack at dawn")?;
///
/// let file = SealedFile::<DeoxysII256, _>::open(&key, b"orders", &sealed[..])?;
/// let mut time = [0; 4];
/// let len = file.read_at(file.len() - 4, &mut time)?;
/// assert_eq!(&time[..len], b"dawn");
/// # Ok::<(), std::io::Error>(())
/// ```
pub struct SealedFile<S: Suite, R: ReadAt> {
    /// On the heap, so that a move leaves no copy of the keys.
    opener: Box<Opener<S>>,
    source: R,
    sealed_len: u64,
    len: u64,
}

impl<S: Suite, R: ReadAt> SealedFile<S, R> {
    /// Checks the header and opens the last chunk, so that the [length](Self::len) is authentic.
    ///
    /// # Errors
    /// [`Error::WrongKey`], [`Error::CutOff`], [`Error::Damaged`], [`Error::TooLong`], or those of
    /// the source.
    pub fn open(key: &Key<S::Aead>, context: &[u8], source: R) -> io::Result<Self> {
        let (sealed_len, mut scratch) = (uninterrupted(|| source.size())?, Buffer::public());
        let header = fetch(&source, 0..HEADER_LEN as u64, &mut scratch)?;
        let header = header.try_into().expect("cut to size");
        let opener =
            wipe::after_derivation::<S, _>(|| Opener::derive(key, context, header).map(Box::new))?;

        let mut file = Self { opener, source, sealed_len, len: 0 };
        let last = last_chunk::<S>(sealed_len);
        let sealed = file.fetch_chunks(last..last + 1, &mut scratch)?;
        let len = opened_size::<S>(sealed.bytes.len());
        file.opener.open_all(sealed, Buffer::default().spare(len))?;
        file.len = last * CHUNK_LEN as u64 + len as u64;
        Ok(file)
    }

    /// The length of the plaintext.
    pub fn len(&self) -> u64 {
        self.len
    }

    /// Whether there is no plaintext.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Fills `buffer` with the plaintext from `offset` on, and returns the length. That is less than
    /// the buffer's only at the end of the plaintext, and 0 beyond it.
    ///
    /// # Errors
    /// [`Error::Damaged`], [`Error::CutOff`] if the source has shrunk, or those of the source. No
    /// plaintext is left in `buffer` then.
    pub fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<usize> {
        let len = self.len.saturating_sub(offset).min(buffer.len() as u64) as usize;
        let (mut sealed, mut plain, mut done) = (Buffer::public(), Buffer::default(), 0);
        while done < len {
            match self.read_some(
                offset + done as u64,
                &mut buffer[done..len],
                &mut sealed,
                &mut plain,
            ) {
                Ok(given) => done += given,
                Err(error) => {
                    wipe::bytes(&mut buffer[..done]);
                    return Err(error);
                }
            }
        }
        Ok(len)
    }

    /// The source.
    pub fn get_ref(&self) -> &R {
        &self.source
    }

    /// Returns the source.
    pub fn into_inner(self) -> R {
        self.source
    }

    /// Opens up to a batch of chunks for the start of `output`. They go through `plain` if the caller
    /// wants only a part of one.
    fn read_some(
        &self,
        offset: u64,
        output: &mut [u8],
        scratch: &mut Buffer,
        plain: &mut Buffer,
    ) -> io::Result<usize> {
        let (first, skip) = (chunk_index(offset), (offset % CHUNK_LEN as u64) as usize);
        // A batch takes about as long as one chunk alone, so it is worth a copy to keep it whole.
        let count = match S::BATCHES {
            Some(_) => (skip + output.len()).div_ceil(CHUNK_LEN),
            None if skip > 0 => 1,
            None => (output.len() / CHUNK_LEN).max(1),
        };
        let sealed = self.fetch_chunks(first..first + count.min(BATCH) as u64, scratch)?;
        let len = opened_size::<S>(sealed.bytes.len());
        if skip == 0 && len <= output.len() {
            return Ok(self.opener.open_all(sealed, output)?);
        }
        let plain = plain.spare(len);
        self.opener.open_all(sealed, plain)?;
        io::Read::read(&mut &plain[skip..], output)
    }

    fn fetch_chunks<'a>(
        &'a self,
        indices: Range<u64>,
        scratch: &'a mut Buffer,
    ) -> io::Result<Chunks<'a>> {
        let start = chunk_offset::<S>(indices.start)?;
        let end = start + (indices.end - indices.start) * sealed_chunk_len::<S>() as u64;
        let bytes = fetch(&self.source, start..end.min(self.sealed_len).max(start), scratch)?;
        Ok(Chunks { first: indices.start, bytes, is_last: end > self.sealed_len })
    }
}

/// All of a range of the source, from its own memory or else read into `scratch`.
fn fetch<'a>(
    source: &'a impl ReadAt,
    range: Range<u64>,
    scratch: &'a mut Buffer,
) -> io::Result<&'a [u8]> {
    let len = (range.end - range.start) as usize;
    if let Some(bytes) = source.in_memory() {
        let rest = usize::try_from(range.start).ok().and_then(|start| bytes.get(start..));
        return Ok(rest.and_then(|rest| rest.get(..len)).ok_or(Error::CutOff)?);
    }
    scratch.clear();
    while scratch.len() < len {
        let (offset, missing) = (range.start + scratch.len() as u64, len - scratch.len());
        match read_once(scratch.spare(missing), |room| source.read_at(offset, room))? {
            0 => return Err(Error::CutOff.into()),
            given => scratch.advance(given),
        }
    }
    Ok(scratch)
}

impl<S: Suite, R: ReadAt> fmt::Debug for SealedFile<S, R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("SealedFile");
        fields.field("suite", &S::NAME).field("len", &self.len).finish_non_exhaustive()
    }
}
