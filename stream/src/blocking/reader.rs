//! Opening behind `Read` and `Seek`.

use crate::drive::{Reading, is_pause};
use crate::{CHUNK_LEN, Error, Suite, wipe};
use aead::Key;
use core::{fmt, mem};
use std::io::{self, BufRead, ErrorKind, Read, Seek, SeekFrom};
use std::{string::String, vec::Vec};

/// Opens a stream, and seeks in it if its input can.
///
/// Every byte that it gives is authentic, but **only a read that returns 0 shows that none is
/// missing**. Damage is reported when a read reaches it, after the bytes before it.
///
/// ```
/// use aeadkit_stream::{DeoxysII256, Key, Reader, aead::Generate, seal};
/// use std::io::{Cursor, Read, Seek, SeekFrom};
///
/// let key = Key::<DeoxysII256>::generate();
/// let file = Cursor::new(seal::<DeoxysII256>(&key, b"orders", b"attack at dawn")?);
///
/// let mut reader = Reader::<DeoxysII256, _>::new(&key, b"orders", file)?;
/// let mut time = String::new();
/// reader.seek(SeekFrom::End(-4))?;
/// reader.read_to_string(&mut time)?;
/// assert_eq!(time, "dawn");
/// # Ok::<(), std::io::Error>(())
/// ```
///
/// It never reads its input when it can meet the call without. After a seek, or a `read_exact` of
/// 256 KiB or more, it reads only the chunks that the calls ask for, until they have asked for 4 MiB
/// in a row. From there on it reads ahead by at most a sixteenth of that.
///
/// After an error every read and seek fails. The exceptions lose nothing, and the call can be tried
/// again: `WouldBlock`, `TimedOut`, a seek to a position that is negative or overflows, and an input
/// that cannot tell its position, such as a pipe. `Interrupted` is retried.
pub struct Reader<S: Suite, R: Read> {
    reading: Reading<S>,
    input: Input<R>,
}

/// An input that can seek once it has been seen to. A read after a seek that failed must move the
/// input back, although `Read` does not know that it can.
struct Input<R> {
    inner: R,
    seek: fn(&mut R, SeekFrom) -> io::Result<u64>,
}

impl<R: Read> Read for Input<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.inner.read(buffer)
    }
}

impl<R> Seek for Input<R> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        (self.seek)(&mut self.inner, to)
    }
}

impl<S: Suite, R: Read> Reader<S, R> {
    /// Reads the header, and checks that it was made with this key and context.
    ///
    /// The stream runs from where `input` is now to its end. If the input pauses with `WouldBlock` or
    /// `TimedOut`, this succeeds, and the first read or seek goes on with the header.
    ///
    /// # Errors
    /// [`Error::WrongKey`], [`Error::CutOff`], or those of the input.
    pub fn new(key: &Key<S::Aead>, context: &[u8], input: R) -> io::Result<Self> {
        let mut input = Input { inner: input, seek: |_, _| Err(ErrorKind::Unsupported.into()) };
        let mut reading = Reading::new(key, context);
        match reading.read_header(&mut input) {
            Err(error) if !is_pause(&error) => Err(error),
            _ => Ok(Self { reading, input }),
        }
    }

    /// Uses up to `count` threads, with the caller's. The default is one.
    ///
    /// The others start once the stream is long enough to gain by them, and end with it. If one
    /// cannot start, the work goes on without it. A count above 4 is cut to the number of cores, so
    /// `usize::MAX` uses them all. They gain only if the input gives 512 KiB or more in one read.
    #[must_use]
    pub fn with_threads(mut self, count: usize) -> Self {
        self.reading.engine.set_threads(count);
        self
    }

    /// The input.
    pub fn get_ref(&self) -> &R {
        &self.input.inner
    }

    /// The input. Reading from it or seeking in it makes the stream look damaged.
    pub fn get_mut(&mut self) -> &mut R {
        &mut self.input.inner
    }

    /// Returns the input, which may have been read ahead.
    pub fn into_inner(self) -> R {
        self.input.inner
    }

    #[inline(never)]
    fn read_exact_slowly(&mut self, mut buffer: &mut [u8]) -> io::Result<()> {
        while !buffer.is_empty() {
            match self.reading.read(&mut self.input, buffer, true)? {
                0 => return Err(ErrorKind::UnexpectedEof.into()),
                len => buffer = &mut buffer[len..],
            }
        }
        Ok(())
    }
}

impl<S: Suite, R: Read> Read for Reader<S, R> {
    #[inline]
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.reading.engine.give_quickly(buffer) {
            return Ok(buffer.len());
        }
        self.reading.read(&mut self.input, buffer, false)
    }

    #[inline]
    fn read_exact(&mut self, buffer: &mut [u8]) -> io::Result<()> {
        if self.reading.engine.give_quickly(buffer) {
            Ok(())
        } else {
            self.read_exact_slowly(buffer)
        }
    }

    /// If `bytes` must grow, its old allocation is wiped before it is freed.
    fn read_to_end(&mut self, bytes: &mut Vec<u8>) -> io::Result<usize> {
        let start = bytes.len();
        while let Some(len) =
            self.reading.prepare(&mut self.input, self.reading.request(u64::MAX, true))?
        {
            let filled = bytes.len();
            reserve_wiping(bytes, len)?;
            bytes.resize(filled + len, 0);
            let given = self.reading.engine.give(&mut bytes[filled..]);
            bytes.truncate(filled + given);
        }
        Ok(bytes.len() - start)
    }

    /// If `text` must grow, its old allocation is wiped before it is freed.
    fn read_to_string(&mut self, text: &mut String) -> io::Result<usize> {
        let (start, mut bytes) = (text.len(), mem::take(text).into_bytes());
        let mut outcome = self.read_to_end(&mut bytes);
        *text = String::from_utf8(bytes).unwrap_or_else(|invalid| {
            let error = io::Error::new(ErrorKind::InvalidData, "the plaintext is not UTF-8");
            outcome = mem::replace(&mut outcome, Ok(0)).and(Err(error));
            let mut bytes = invalid.into_bytes();
            wipe::bytes(&mut bytes[start..]);
            bytes.truncate(start);
            String::from_utf8(bytes).expect("this part was a string")
        });
        outcome
    }
}

/// As `Vec::try_reserve`, which would leave the contents in the block that it frees.
fn reserve_wiping(bytes: &mut Vec<u8>, additional: usize) -> Result<(), Error> {
    if bytes.capacity() - bytes.len() < additional {
        // The last chunk often comes alone, and room for it now saves copying everything for it.
        let last_chunk = if additional < CHUNK_LEN { 0 } else { CHUNK_LEN };
        let capacity = (bytes.len() + additional + last_chunk).max(2 * bytes.capacity());
        let mut larger = Vec::new();
        larger.try_reserve_exact(capacity).map_err(|_| Error::OutOfMemory)?;
        larger.extend_from_slice(bytes);
        wipe::bytes(&mut mem::replace(bytes, larger));
    }
    Ok(())
}

impl<S: Suite, R: Read> BufRead for Reader<S, R> {
    #[inline]
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        self.reading.fill(&mut self.input)?;
        Ok(self.reading.engine.unread())
    }

    #[inline]
    fn consume(&mut self, len: usize) {
        self.reading.engine.consume(len);
    }
}

/// Positions count plaintext. A seek from the end opens the last chunk, so the length that it gives
/// is authentic. Other seeks open nothing, and may go beyond the end. One that fails moves nothing.
impl<S: Suite, R: Read + Seek> Seek for Reader<S, R> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.input.seek = |input, to| match to {
            SeekFrom::Current(0) => input.stream_position(),
            _ => input.seek(to),
        };
        self.reading.seek(&mut self.input, to)
    }
}

impl<S: Suite, R: Read> fmt::Debug for Reader<S, R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (mut fields, position) = (f.debug_struct("Reader"), self.reading.engine.position());
        fields.field("suite", &S::NAME).field("position", &position).finish_non_exhaustive()
    }
}
