//! Sources that are read by position.

use std::io::{self, Read};
use std::{boxed::Box, sync::Arc, vec::Vec};

/// Bytes that are read by position, with no cursor, so that many threads can share them.
///
/// It is there for `File`, `[u8]` and `Vec<u8>`, and for references, `Box`es and `Arc`s of a source.
/// This source is a stream that starts further into another:
///
/// ```
/// use aeadkit_stream::ReadAt;
/// use std::io;
///
/// struct Tail<R> {
///     whole: R,
///     start: u64,
/// }
///
/// impl<R: ReadAt> ReadAt for Tail<R> {
///     fn size(&self) -> io::Result<u64> {
///         Ok(self.whole.size()?.saturating_sub(self.start))
///     }
///
///     fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<usize> {
///         self.whole.read_at(self.start.saturating_add(offset), buffer)
///     }
/// }
/// ```
pub trait ReadAt {
    /// How many bytes there are.
    ///
    /// # Errors
    /// The source's own.
    fn size(&self) -> io::Result<u64>;

    /// Reads some of the bytes from `offset` on, and returns how many. Only the end gives 0.
    ///
    /// # Errors
    /// The source's own. `Interrupted` is retried.
    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<usize>;

    /// All the bytes, if they are in memory. They are then opened from there, with no copy.
    fn in_memory(&self) -> Option<&[u8]> {
        None
    }
}

impl ReadAt for [u8] {
    fn size(&self) -> io::Result<u64> {
        Ok(self.len() as u64)
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<usize> {
        (&self[offset.min(self.len() as u64) as usize..]).read(buffer)
    }

    fn in_memory(&self) -> Option<&[u8]> {
        Some(self)
    }
}

/// The file's cursor may move, and is never relied on.
#[cfg(any(unix, windows))]
impl ReadAt for std::fs::File {
    fn size(&self) -> io::Result<u64> {
        // The metadata of a block device or a pipe says 0, which would read as a stream that is cut off.
        match self.metadata()? {
            metadata if metadata.is_file() => Ok(metadata.len()),
            _ => io::Seek::seek(&mut &*self, io::SeekFrom::End(0)),
        }
    }

    #[cfg(unix)]
    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<usize> {
        std::os::unix::fs::FileExt::read_at(self, buffer, offset)
    }

    #[cfg(windows)]
    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<usize> {
        std::os::windows::fs::FileExt::seek_read(self, buffer, offset)
    }
}

/// One impl over `Deref` would forbid those for `File` and for the caller's own types.
macro_rules! through_deref {
    ($($(<$inner:ident>)? for $outer:ty;)*) => {$(
        impl $(<$inner: ReadAt + ?Sized>)? ReadAt for $outer {
            fn size(&self) -> io::Result<u64> {
                (**self).size()
            }

            fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<usize> {
                (**self).read_at(offset, buffer)
            }

            fn in_memory(&self) -> Option<&[u8]> {
                (**self).in_memory()
            }
        }
    )*};
}
through_deref! {
    for Vec<u8>;
    <R> for &R;
    <R> for Box<R>;
    <R> for Arc<R>;
}
