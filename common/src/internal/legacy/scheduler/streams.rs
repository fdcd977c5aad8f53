//! The data that each lane is working through.

use super::MAX_LANES;
use crate::internal::{Io, Secret};
use core::mem;

/// Bytes that a phase reads and may replace: `&[u8]`, `&mut [u8]` or `Io`.
///
/// With it, one loop can serve both associated data and a message.
pub trait Data {
    /// Whether there is an output.
    const WRITABLE: bool;

    /// No bytes.
    fn empty() -> Self;
    /// The bytes to read.
    fn input(&self) -> &[u8];
    /// The bytes to write: as many as there are to read if `WRITABLE`, and otherwise none.
    fn output(&mut self) -> &mut [u8];
    /// Drops the first `len` bytes. Panics if there are fewer.
    fn skip(&mut self, len: usize);
    /// Where the input and the output start, for assembly. Both stay valid until `self` is used.
    fn pointers(&mut self) -> (*const u8, *mut u8);
}

impl Data for &[u8] {
    const WRITABLE: bool = false;

    #[inline(always)]
    fn empty() -> Self {
        &[]
    }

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

impl Data for &mut [u8] {
    const WRITABLE: bool = true;

    #[inline(always)]
    fn empty() -> Self {
        &mut []
    }

    #[inline(always)]
    fn input(&self) -> &[u8] {
        self
    }

    #[inline(always)]
    fn output(&mut self) -> &mut [u8] {
        self
    }

    #[inline(always)]
    fn skip(&mut self, len: usize) {
        *self = &mut mem::take(self)[len..];
    }

    #[inline(always)]
    fn pointers(&mut self) -> (*const u8, *mut u8) {
        let start = self.as_mut_ptr();
        (start, start)
    }
}

impl Data for Io<'_> {
    const WRITABLE: bool = true;

    #[inline(always)]
    fn empty() -> Self {
        Io::apart(&[], &mut [])
    }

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

/// The most bytes in one access.
const MAX_ACCESS: usize = 128;

/// What is left of each lane's data. An idle lane reads zeros and writes to scratch space, so a
/// kernel treats all lanes alike.
///
/// An access takes at most 128 bytes, and must lie within the length that the kernel was given.
/// Pass a constant `len`, and the slice returned needs no further bounds check.
pub struct Streams<D> {
    data: [D; MAX_LANES],
    scratch: Secret<[u8; MAX_ACCESS]>,
}

impl<D: Data> Streams<D> {
    /// The `len` bytes at `offset` in a lane's input.
    #[inline(always)]
    pub fn input(&self, lane: usize, offset: usize, len: usize) -> &[u8] {
        self.data[lane].input().get(offset..offset + len).unwrap_or(&[0; MAX_ACCESS][..len])
    }

    /// The `len` bytes at `offset` in a lane's output.
    #[inline(always)]
    pub fn output(&mut self, lane: usize, offset: usize, len: usize) -> &mut [u8] {
        self.data[lane].output().get_mut(offset..offset + len).unwrap_or(&mut self.scratch[..len])
    }

    #[inline(always)]
    pub(super) fn new() -> Self {
        Self { data: core::array::from_fn(|_| D::empty()), scratch: Secret::default() }
    }

    #[inline(always)]
    pub(super) fn replace(&mut self, lane: usize, data: D) -> D {
        mem::replace(&mut self.data[lane], data)
    }

    /// The least length among the first `width` lanes, idle ones aside.
    #[inline(always)]
    pub(super) fn shortest(&self, width: usize) -> usize {
        // An idle lane's length wraps round to the greatest.
        let lengths = self.data[..width].iter().map(|data| data.input().len().wrapping_sub(1));
        lengths.fold(usize::MAX, usize::min).wrapping_add(1)
    }

    /// Moves a lane on by `len` bytes unless it is idle, and returns how many are left.
    #[inline(always)]
    pub(super) fn skip(&mut self, lane: usize, len: usize) -> usize {
        let data = &mut self.data[lane];
        data.skip(len.min(data.input().len()));
        data.input().len()
    }
}
