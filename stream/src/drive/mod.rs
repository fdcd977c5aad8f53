//! The loops between an engine and its input or output.
//!
//! They are written once, over `std::io`'s traits. An async input or output takes part through an
//! adapter that turns `Pending` into `WouldBlock`, since every loop here can be resumed after that.

mod reading;
mod writing;

pub use reading::Reading;
pub use writing::{send, write};

use std::io::{self, ErrorKind};

/// Whether an input that returned this error has lost nothing, so that the call can be tried again.
/// Windows reports a read time-out as `TimedOut`, and Unix as `WouldBlock`.
pub fn is_pause(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut)
}

/// Repeats `call` while a signal interrupts it.
pub fn uninterrupted<T>(mut call: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    loop {
        match call() {
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            outcome => return outcome,
        }
    }
}

/// One read into `buffer`, whose result can be trusted to fit there.
pub fn read_once(
    buffer: &mut [u8],
    mut read: impl FnMut(&mut [u8]) -> io::Result<usize>,
) -> io::Result<usize> {
    match uninterrupted(|| read(buffer))? {
        len if len > buffer.len() => Err(io::Error::other("the input overran its buffer")),
        len => Ok(len),
    }
}
