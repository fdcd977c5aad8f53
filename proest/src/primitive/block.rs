//! A block of the permutation's size, which is also an element of a field.

use crate::primitive::size::Size;
use aead::array::Array;
use aeadkit_common::cpu::target::Align4;
use aeadkit_common::secret::Zero;
use core::ops::{BitXor, BitXorAssign, Deref, DerefMut};

/// The first byte of all padding. Zeros follow.
pub const PAD_MARKER: u8 = 0x80;

/// The bytes of one state.
///
/// A block is aligned, because small CPUs read unaligned words a byte at a time. On those CPUs its
/// operations are also kept out of line, to save flash.
#[derive(Clone, Copy)]
pub struct Block<P: Size>(pub Array<u8, P::Whole>, Align4);

impl<P: Size> Block<P> {
    /// Up to a block of `bytes`, then zeros.
    #[cfg_attr(target_pointer_width = "64", inline(always))]
    #[cfg_attr(not(target_pointer_width = "64"), inline(never))]
    pub fn new(bytes: &[u8]) -> Self {
        let mut block = Self::zeroed();
        block[..bytes.len()].copy_from_slice(bytes);
        block
    }

    /// Less than a block of `bytes`, then padding.
    #[cfg_attr(target_pointer_width = "64", inline(always))]
    #[cfg_attr(not(target_pointer_width = "64"), inline(never))]
    pub fn padded(bytes: &[u8]) -> Self {
        let mut block = Self::new(bytes);
        block[bytes.len()] = PAD_MARKER;
        block
    }

    /// Zeros, then `half`.
    pub fn from_high(half: &[u8]) -> Self {
        let mut block = Self::zeroed();
        block[P::HALF..].copy_from_slice(half);
        block
    }

    /// The first half.
    #[inline(always)]
    pub fn low(&self) -> &[u8] {
        &self[..P::HALF]
    }

    /// The second half.
    #[inline(always)]
    pub fn high(&self) -> &[u8] {
        &self[P::HALF..]
    }

    #[cfg_attr(target_pointer_width = "64", inline(always))]
    #[cfg_attr(not(target_pointer_width = "64"), inline(never))]
    pub fn add(&mut self, other: &Self) {
        for (word, other) in self.as_chunks_mut().0.iter_mut().zip(other.as_chunks().0) {
            *word = (usize::from_ne_bytes(*word) ^ usize::from_ne_bytes(*other)).to_ne_bytes();
        }
    }

    /// Multiplies by the polynomial whose coefficients are the bits of a public `factor`.
    #[cfg_attr(target_pointer_width = "64", inline(always))]
    #[cfg_attr(not(target_pointer_width = "64"), inline(never))]
    pub fn times(self, factor: u8) -> Self {
        let mut product = self;
        for bit in (0..factor.ilog2()).rev() {
            product = Self(P::double(&product.0), Align4);
            if factor >> bit & 1 == 1 {
                product ^= self;
            }
        }
        product
    }
}

impl<P: Size> Zero for Block<P> {
    #[inline(always)]
    fn zeroed() -> Self {
        Self(Array::default(), Align4)
    }
}

impl<P: Size> BitXorAssign for Block<P> {
    #[inline(always)]
    fn bitxor_assign(&mut self, other: Self) {
        self.add(&other);
    }
}

impl<P: Size> BitXor for Block<P> {
    type Output = Self;

    #[inline(always)]
    fn bitxor(mut self, other: Self) -> Self {
        self ^= other;
        self
    }
}

impl<P: Size> Deref for Block<P> {
    type Target = [u8];

    #[inline(always)]
    fn deref(&self) -> &[u8] {
        &self.0
    }
}

impl<P: Size> DerefMut for Block<P> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [u8] {
        &mut self.0
    }
}
