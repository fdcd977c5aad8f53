//! COFB's operations on the halves of a block, in each representation. The first half is slices 0 and 1.
//!
//! With them, the chaining value need not be converted to bytes and back between two calls of the cipher.

use crate::mode::Representation;
use crate::primitive::columns::ByParity;
use crate::primitive::layout::Layout;
use crate::primitive::single::State;
use crate::primitive::words::Slices;
use aeadkit_common::cpu::{Block, Packed, Vector, Words, swap_bytes};

/// Blocks as they are in memory, one in each lane.
impl<V: Vector> Representation for V {
    type Bytes = V;
    /// Every second word is zero.
    type Half = Packed<u64, V>;

    #[inline(always)]
    fn from_bytes(bytes: V) -> V {
        bytes
    }

    #[inline(always)]
    fn to_bytes(self) -> V {
        self
    }

    #[inline(always)]
    fn from_first_half(half: Self::Half) -> V {
        half.swap_bytes().0
    }

    #[inline(always)]
    fn first_half(self) -> Self::Half {
        Packed::new(self.zip_low::<u64>(V::zeroed())).swap_bytes()
    }

    #[inline(always)]
    fn swap_halves(self) -> V {
        self.align_bytes::<8>(self)
    }

    #[inline(always)]
    fn rotate_second_half(self) -> V {
        let second = swap_bytes::<u64, _>(self.zip_high::<u64>(self));
        self.zip_low::<u64>(swap_bytes::<u64, _>(second.rotr::<u64>(63)))
    }
}

impl Representation for Slices {
    type Bytes = <Self as State>::Block;
    type Half = u64;

    #[inline(always)]
    fn from_bytes(bytes: Self::Bytes) -> Self {
        Self::enter(Layout::Slices, bytes)
    }

    #[inline(always)]
    fn to_bytes(self) -> Self::Bytes {
        self.leave(Layout::Slices)
    }

    #[inline(always)]
    fn from_first_half(half: u64) -> Self {
        Self([(half >> 32) as u32, half as u32, 0, 0])
    }

    #[inline(always)]
    fn first_half(self) -> u64 {
        u64::from(self.0[0]) << 32 | u64::from(self.0[1])
    }

    #[inline(always)]
    fn swap_halves(self) -> Self {
        let [a, b, c, d] = self.0;
        Self([c, d, a, b])
    }

    #[inline(always)]
    fn rotate_second_half(self) -> Self {
        let [a, b, c, d] = self.0;
        Self([a, b, c << 1 | d >> 31, d << 1 | c >> 31])
    }
}

/// Bit j of each byte is in slice j.
impl<V: Vector<Lane = V>> Representation for ByParity<V> {
    type Bytes = V;
    type Half = u64;

    #[inline(always)]
    fn from_bytes(bytes: V) -> Self {
        Self::enter(Layout::Slices, bytes)
    }

    #[inline(always)]
    fn to_bytes(self) -> V {
        self.leave(Layout::Slices)
    }

    #[inline(always)]
    fn from_first_half(half: u64) -> Self {
        Self::from_bytes(V::splat_u128(half.swap_bytes().into()))
    }

    #[inline(always)]
    fn first_half(self) -> u64 {
        u64::read_le(&self.to_bytes().to_block()).swap_bytes()
    }

    #[inline(always)]
    fn swap_halves(self) -> Self {
        self.through(&[0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15])
    }

    #[inline(always)]
    fn rotate_second_half(self) -> Self {
        // What leaves the last column of one slice enters the first column of the other.
        const CROSSED: Block = [0, 0, 0, 0, 8, 8, 8, 8, 4, 4, 4, 4, 12, 12, 12, 12];
        let (Self([even, odd]), Self([_, wrapped])) = (self, self.through(&CROSSED));
        let second = V::splat_word(0b1100_u8);
        Self([second.select(wrapped.align_bytes::<15>(odd), even), second.select(even, odd)])
    }
}
