//! Bytes that a mode reads, and may replace.

use super::Io;

mod sealed {
    pub trait Pointers {}
    impl Pointers for &[u8] {}
    impl Pointers for super::Io<'_> {}
}

/// Associated data, as `&[u8]`, or a text, as `Io`. With it one loop can serve both.
///
/// It is sealed, because assembly trusts its pointers.
pub trait Data: sealed::Pointers {
    /// Whether there is an output.
    const WRITABLE: bool;

    /// The bytes to read.
    fn input(&self) -> &[u8];
    /// The bytes to write: as many as there are to read if `WRITABLE`, and otherwise none.
    fn output(&mut self) -> &mut [u8];
    /// Drops the first `len` bytes. Panics if there are fewer.
    fn skip(&mut self, len: usize);
    /// Where the input and any output start. Both stay valid until `self` is next used.
    fn pointers(&mut self) -> (*const u8, *mut u8);
}

impl Data for &[u8] {
    const WRITABLE: bool = false;

    #[inline(always)]
    fn input(&self) -> &[u8] {
        self
    }

    #[inline(always)]
    fn output(&mut self) -> &mut [u8] {
        &mut []
    }

    #[inline(always)]
    fn skip(&mut self, len: usize) {
        *self = &self[len..];
    }

    #[inline(always)]
    fn pointers(&mut self) -> (*const u8, *mut u8) {
        (self.as_ptr(), core::ptr::null_mut())
    }
}

impl Data for Io<'_> {
    const WRITABLE: bool = true;

    #[inline(always)]
    fn input(&self) -> &[u8] {
        Io::input(self)
    }

    #[inline(always)]
    fn output(&mut self) -> &mut [u8] {
        Io::output(self)
    }

    #[inline(always)]
    fn skip(&mut self, len: usize) {
        self.take(len);
    }

    #[inline(always)]
    fn pointers(&mut self) -> (*const u8, *mut u8) {
        Io::pointers(self)
    }
}
