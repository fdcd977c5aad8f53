//! The input and output of a kernel, which may be the same memory.
#![allow(unsafe_code)]

use crate::cpu::{Vector, byte_at, hide};
use crate::{array, each};
use aead::array::{Array, ArraySize};
use aead::inout::InOutBuf;
use core::marker::PhantomData;
use core::ops::Range;
use core::slice;

/// An input and an output of equal length, which may overlap.
///
/// Unlike `InOutBuf`, the output may start before the input within one buffer, as when
/// intermediate tags are dropped. A kernel must therefore read a byte before it writes that
/// position or a later one, and must never rely on what the output held.
pub struct Io<'a> {
    // Both are valid for `len` bytes and for `'a`, and nothing else can write to either.
    input: *const u8,
    output: *mut u8,
    len: usize,
    borrow: PhantomData<&'a mut [u8]>,
}

impl<'a> Io<'a> {
    /// Separate buffers. Panics if the output is shorter than the input; any excess is ignored.
    #[inline(always)]
    pub fn apart(input: &'a [u8], output: &'a mut [u8]) -> Self {
        assert!(input.len() <= output.len());
        Self::from_raw(input.as_ptr(), output.as_mut_ptr(), input.len())
    }

    /// Reads `buffer[input]` and writes from `buffer[output]` on, which must be no later.
    #[inline(always)]
    pub fn within(buffer: &'a mut [u8], input: Range<usize>, output: usize) -> Self {
        assert!(output <= input.start && input.start <= input.end && input.end <= buffer.len());
        let start = buffer.as_mut_ptr();
        Self::from_raw(start.wrapping_add(input.start), start.wrapping_add(output), input.len())
    }

    /// The bytes of a block cipher's blocks.
    #[inline(always)]
    pub fn from_blocks<N: ArraySize>(blocks: InOutBuf<'a, 'a, Array<u8, N>>) -> Self {
        // An `Array<u8, N>` is `N` bytes with no padding.
        let len = blocks.len() * N::USIZE;
        let (input, output) = blocks.into_raw();
        Self::from_raw(input.cast(), output.cast(), len)
    }

    #[inline(always)]
    fn from_raw(input: *const u8, output: *mut u8, len: usize) -> Self {
        Self { input, output, len, borrow: PhantomData }
    }

    /// The number of bytes left.
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether no bytes are left.
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The bytes to read.
    #[inline(always)]
    pub fn input(&self) -> &[u8] {
        // SAFETY: valid by the invariant, and writing needs `&mut self`.
        unsafe { slice::from_raw_parts(self.input, self.len) }
    }

    /// The bytes to write.
    #[inline(always)]
    pub fn output(&mut self) -> &mut [u8] {
        // SAFETY: valid by the invariant, and `&mut self` excludes any view of the input.
        unsafe { slice::from_raw_parts_mut(self.output, self.len) }
    }

    /// The bytes to read, for as long as the buffers are borrowed.
    #[inline(always)]
    pub fn into_input(self) -> &'a [u8] {
        // SAFETY: valid by the invariant, and no way to write is left.
        unsafe { slice::from_raw_parts(self.input, self.len) }
    }

    /// The bytes to write, for as long as the buffers are borrowed.
    #[inline(always)]
    pub fn into_output(self) -> &'a mut [u8] {
        // SAFETY: valid by the invariant, and no view of the input is left.
        unsafe { slice::from_raw_parts_mut(self.output, self.len) }
    }

    #[inline(always)]
    pub(crate) fn pointers(&mut self) -> (*const u8, *mut u8) {
        (self.input, self.output)
    }

    /// The same bytes, for a shorter time.
    #[inline(always)]
    pub fn reborrow(&mut self) -> Io<'_> {
        Io::from_raw(self.input, self.output, self.len)
    }

    /// Splits off the first `len` bytes. Panics if there are fewer.
    ///
    /// The two parts may overlap, so `self` stays borrowed while the front is in use.
    #[inline(always)]
    pub fn take(&mut self, len: usize) -> Io<'_> {
        assert!(len <= self.len);
        let front = Io::from_raw(self.input, self.output, len);
        self.input = self.input.wrapping_add(len);
        self.output = self.output.wrapping_add(len);
        self.len -= len;
        front
    }

    /// The first `len` bytes and no more. Panics if there are fewer.
    #[inline(always)]
    pub fn front(self, len: usize) -> Self {
        assert!(len <= self.len);
        Self { len, ..self }
    }

    /// What follows the first `len` bytes. Panics if there are fewer.
    #[inline(always)]
    pub fn after(mut self, len: usize) -> Self {
        self.take(len);
        self
    }

    /// The whole blocks of `size` bytes.
    #[inline(always)]
    pub fn blocks(self, size: usize) -> Self {
        Self { len: self.len / size * size, ..self }
    }

    /// What follows the whole blocks of `size` bytes.
    #[inline(always)]
    pub fn tail(self, size: usize) -> Self {
        let (whole, len) = (self.len / size * size, self.len % size);
        Self::from_raw(self.input.wrapping_add(whole), self.output.wrapping_add(whole), len)
    }

    /// The `index`th vector of the input, with zeros for whatever lies past the end.
    ///
    /// Where the compiler knows the length, as after `take` of a constant, this is one load.
    #[inline(always)]
    pub fn load<V: Vector>(&self, index: usize) -> V {
        V::load_nth(self.input(), index)
    }

    /// Writes the `index`th vector of the output, as far as it fits.
    #[inline(always)]
    pub fn store<V: Vector>(&mut self, index: usize, vector: V) {
        vector.store_nth(self.output(), index);
    }

    /// XORs in as much of `keystream` as there are bytes.
    #[inline(always)]
    pub fn xor<V: Vector, const N: usize>(mut self, keystream: [V; N]) {
        if const { V::EMULATED } {
            return each!(n in N => self.store(n, keystream[n] ^ self.load(n)));
        }
        let (whole, mut last) = (self.len / V::BYTES, keystream[0]);
        // In pairs, which ARM loads and stores with one instruction.
        each!(n in N => if n.is_multiple_of(2) && n + 2 <= N && n + 2 <= whole {
            let inputs: [V; 2] = array!(i => V::load(&self.input()[(n + i) * V::BYTES..]));
            each!(i in 2 => (inputs[i] ^ keystream[n + i]).store(&mut self.output()[(n + i) * V::BYTES..]));
        } else if n.is_multiple_of(2) && n < whole {
            let input = V::load(&self.input()[n * V::BYTES..]);
            (input ^ keystream[n]).store(&mut self.output()[n * V::BYTES..]);
        });
        // Whichever vector is last, a single copy of the code handles its short part.
        if whole < N && !self.len.is_multiple_of(V::BYTES) {
            each!(n in N => if n == whole { last = keystream[n] });
            let mut rest = self.tail(V::BYTES);
            (V::load_short(rest.input()) ^ last).store_short(rest.output());
        }
    }
}

impl<'a> From<&'a mut [u8]> for Io<'a> {
    #[inline(always)]
    fn from(buffer: &'a mut [u8]) -> Self {
        let start = buffer.as_mut_ptr();
        Self::from_raw(start, start, buffer.len())
    }
}

impl<'a, 'i: 'a, 'o: 'a> From<InOutBuf<'i, 'o, u8>> for Io<'a> {
    #[inline(always)]
    fn from(buffer: InOutBuf<'i, 'o, u8>) -> Self {
        let len = buffer.len();
        let (input, output) = buffer.into_raw();
        // Without the barriers, LLVM loads both pointers as one vector, which defeats store forwarding from
        // the caller.
        Self::from_raw(input, output.map_addr(hide), hide(len))
    }
}

/// What follows the whole blocks of `size` bytes.
#[inline(always)]
pub fn tail(data: &[u8], size: usize) -> &[u8] {
    &data[data.len() / size * size..]
}

/// A last block of up to 16 bytes, followed by 0x80 and zeros unless it is whole.
#[inline(always)]
pub fn pad<B: Vector>(last: &[u8]) -> B {
    B::load_nth(last, 0) ^ byte_at::<B>(last.len(), 0x80)
}
