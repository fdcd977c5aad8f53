//! Opening any chunks of a stream, in the caller's buffers.

use crate::chunks::{self, Chunks, opened_size, text_len};
use crate::format::{Keys, parts};
use crate::layout::{CHUNK_LEN, HEADER_LEN, chunk_index, sealed_chunk_len, sealed_range};
use crate::{Error, Suite, wipe};
use aead::Key;
use core::{fmt, ops::Range};

/// Opens the chunks of one stream, in any order, and allocates nothing.
///
/// It shows that the chunks which it is given are authentic, and nothing about the others. To read
/// a stream from start to end, use [`InOrderOpener`](crate::InOrderOpener), which refuses one that
/// is cut off.
///
/// This reads a range of plaintext from a store that serves ranges of bytes:
///
/// ```
/// use aeadkit_stream::{DeoxysII256, HEADER_LEN, Key, Opener, aead::Generate, seal, sealed_range};
/// use std::ops::Range;
///
/// let key = Key::<DeoxysII256>::generate();
/// let object = seal::<DeoxysII256>(&key, b"videos/1", &[7; 100_000])?;
/// let get = |range: Range<u64>| &object[range.start as usize..object.len().min(range.end as usize)];
///
/// let header = get(0..HEADER_LEN as u64).try_into()?;
/// let opener = Opener::<DeoxysII256>::new(&key, b"videos/1", header)?;
/// let sealed = get(sealed_range::<DeoxysII256>(70_000..99_000)?);
/// let mut buffer = vec![0; sealed.len()];
/// assert_eq!(opener.open_range(70_000..99_000, sealed, &mut buffer)?, [7; 29_000]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Opener<S: Suite> {
    keys: Keys<S>,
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
        wipe::after_derivation::<S, _>(|| Self::derive(key, context, header))
    }

    /// The caller wipes the stack, once the opener has been moved for the last time.
    #[inline(always)]
    pub(crate) fn derive(
        key: &Key<S::Aead>,
        context: &[u8],
        header: &[u8; HEADER_LEN],
    ) -> Result<Self, Error> {
        Keys::derive_checked(key, context, header, |_| ()).map(|keys| Self { keys })
    }

    /// Opens the chunk `index` in place, and returns its plaintext.
    ///
    /// `chunk` is the [`sealed_chunk_len`] bytes at [`chunk_offset`](crate::chunk_offset), or as
    /// many as the stream has there, even none. A plaintext shorter than [`CHUNK_LEN`] is the last.
    ///
    /// # Errors
    /// [`Error::Damaged`], which leaves zeros in place of the plaintext; [`Error::CutOff`] if `chunk`
    /// is shorter than a tag; [`Error::ChunkSize`] if it is too long; or [`Error::TooLong`].
    pub fn open_chunk<'a>(&self, index: u64, chunk: &'a mut [u8]) -> Result<&'a [u8], Error> {
        let [text, tag] = parts::<S>(text_len::<S>(chunk.len())?);
        let tag = chunk[tag].try_into().expect("cut to size");
        let text = &mut chunk[text];
        wipe::after_chunks::<S, _>(1, || self.keys.open(index, (&mut *text).into(), &tag))?;
        Ok(text)
    }

    /// Opens consecutive chunks into the start of `output`, and returns the length of their plaintext.
    ///
    /// `sealed` is one or more whole chunks from `first_index` on, of which only the stream's last
    /// is short. An `output` as long as `sealed` always has room.
    ///
    /// # Errors
    /// [`Error::ChunkSize`] if `output` is too short, or what [`open_chunk`](Self::open_chunk) says
    /// of the first chunk that fails. No plaintext is left in `output` then.
    pub fn open_chunks(
        &self,
        first_index: u64,
        sealed: &[u8],
        output: &mut [u8],
    ) -> Result<usize, Error> {
        let is_last = sealed.is_empty() || !sealed.len().is_multiple_of(sealed_chunk_len::<S>());
        self.open_all(Chunks { first: first_index, bytes: sealed, is_last }, output)
    }

    /// Opens the bytes at [`sealed_range`]`(range)`, and returns that range of the plaintext.
    ///
    /// The result lies in `buffer`, which has room if it is as long as `sealed`. It is shorter than
    /// the range only if the stream's authentic end comes first.
    ///
    /// # Errors
    /// Those of [`sealed_range`] and [`open_chunks`](Self::open_chunks). [`Error::CutOff`] also
    /// means that `sealed` stops before both the range and the stream do, and [`Error::ChunkSize`]
    /// that it has more bytes than were asked for.
    pub fn open_range<'a>(
        &self,
        range: Range<u64>,
        sealed: &[u8],
        buffer: &'a mut [u8],
    ) -> Result<&'a [u8], Error> {
        let asked = sealed_range::<S>(range.clone())?;
        let missing = (asked.end - asked.start).checked_sub(sealed.len() as u64);
        let is_last = missing.ok_or(Error::ChunkSize)? > 0;
        let first = chunk_index(range.start);
        let len = self.open_all(Chunks { first, bytes: sealed, is_last }, buffer)?;
        let place = |offset: u64| (offset - first * CHUNK_LEN as u64).min(len as u64) as usize;
        Ok(&buffer[place(range.start)..place(range.end)])
    }

    /// Opens all of `sealed` or none of it.
    pub(crate) fn open_all(&self, sealed: Chunks<'_>, output: &mut [u8]) -> Result<usize, Error> {
        let output = output.get_mut(..opened_size::<S>(sealed.bytes.len()));
        let output = output.ok_or(Error::ChunkSize)?;
        chunks::open(&self.keys, sealed, output).map_err(|failure| {
            wipe::bytes(&mut output[..failure.verified]);
            failure.error
        })?;
        Ok(output.len())
    }
}

impl<S: Suite> fmt::Debug for Opener<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Opener").field("suite", &S::NAME).finish_non_exhaustive()
    }
}
