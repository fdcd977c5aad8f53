//! What can go wrong.

use core::fmt;

/// Why a stream could not be sealed or opened.
///
/// A reader or writer returns it inside an `io::Error`, and `Error::from(&error)` takes it out.
///
/// ```
/// use aeadkit_stream::{DeoxysII256, Error, Key, Reader, aead::Generate, seal};
///
/// let key = Key::<DeoxysII256>::generate();
/// let sealed = seal::<DeoxysII256>(&key, b"orders", b"attack at dawn")?;
///
/// let refusal = Reader::<DeoxysII256, _>::new(&key, b"invoices", &sealed[..]).unwrap_err();
/// assert_eq!(Error::from(&refusal), Error::WrongKey);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub enum Error {
    /// The header does not match: the key, the context or the suite is wrong, or the header itself
    /// is damaged.
    WrongKey,
    /// A chunk is not authentic.
    Damaged {
        /// Its index, from 0.
        chunk: u64,
        /// Whether the input ends with it. A cut inside a chunk, or bytes added to a stream, cannot
        /// be told from damage to its last chunk.
        is_last: bool,
    },
    /// The input ends inside its header, after a full chunk, or too soon after one to hold a tag.
    CutOff,
    /// The stream would have more than 2^38 chunks, which is 4 PiB.
    TooLong,
    /// The stream is finished, and takes no more plaintext.
    Finished,
    /// A chunk is longer than the format allows, or a buffer has no room for the result.
    ChunkSize,
    /// The source of random bytes gave no salt.
    NoRandomness,
    /// A range ends before it starts.
    ReversedRange,
    /// A part does not start at a multiple of 16384 bytes, or is not the last and does not end at one.
    UnalignedPart,
    /// The result is too large to be allocated.
    OutOfMemory,
    /// An earlier call panicked in the input, the output or the cipher, so bytes may have been lost.
    Poisoned,
    /// The underlying reader or writer failed. Its own `io::Error` is passed on unchanged.
    #[cfg(feature = "std")]
    Io(std::io::ErrorKind),
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::WrongKey => f.write_str("the key or context is wrong, or the header is damaged"),
            Self::Damaged { chunk, is_last: false } => {
                write!(f, "the stream is damaged in chunk {chunk}")
            }
            Self::Damaged { chunk, is_last: true } => {
                write!(f, "the stream is cut off, extended or damaged in chunk {chunk}, its last")
            }
            Self::CutOff => f.write_str("the stream is cut off"),
            Self::TooLong => f.write_str("the stream is too long: the limit is 2^38 chunks"),
            Self::Finished => f.write_str("the stream is already finished"),
            Self::ChunkSize => f.write_str("a chunk is too long, or its buffer is too short"),
            Self::ReversedRange => f.write_str("the range ends before it starts"),
            Self::UnalignedPart => f.write_str(
                "a part must start at a multiple of 16384 bytes, and end at one unless it is the last",
            ),
            Self::Poisoned => f.write_str("an earlier call on this stream panicked"),
            Self::OutOfMemory => f.write_str("there is no memory for the result"),
            Self::NoRandomness => f.write_str("there are no random bytes for the salt"),
            #[cfg(feature = "std")]
            Self::Io(kind) => write!(f, "the stream's input or output failed: {kind}"),
        }
    }
}

impl core::error::Error for Error {}

/// Bad input is always `InvalidData`. A stream that is cut off is not `UnexpectedEof`, which many
/// loops over `read_exact` take for a clean end.
#[cfg(feature = "std")]
impl From<Error> for std::io::Error {
    fn from(error: Error) -> Self {
        use std::io::ErrorKind;
        let kind = match error {
            Error::WrongKey | Error::Damaged { .. } | Error::CutOff => ErrorKind::InvalidData,
            Error::TooLong => ErrorKind::FileTooLarge,
            Error::Finished | Error::ChunkSize | Error::ReversedRange | Error::UnalignedPart => {
                ErrorKind::InvalidInput
            }
            Error::OutOfMemory => ErrorKind::OutOfMemory,
            Error::NoRandomness | Error::Poisoned => ErrorKind::Other,
            Error::Io(kind) => kind,
        };
        Self::new(kind, error)
    }
}

/// The cause of an error from a reader or a writer.
#[cfg(feature = "std")]
impl From<&std::io::Error> for Error {
    fn from(error: &std::io::Error) -> Self {
        let ours = error.get_ref().and_then(|inner| inner.downcast_ref());
        ours.copied().unwrap_or(Self::Io(error.kind()))
    }
}
