//! A row of the state in vector registers.

use crate::cpu::{Bits, Packed, Vector, Word, Words, shuffle_u32};
use crate::secret::Zero;
use crate::{array, each};
use core::ops::{BitAnd, BitOr, BitXor, Not};

/// Four words of 32 or 64 bits, from each of [`STATES`](Self::STATES) states.
///
/// A vector with room for several rows holds the same row of several states, one after another.
/// One with room for half a row gets a second register. So one state of 32-bit words is
/// `Row<u32, S::V128>`, and one of 64-bit words `Row<u64, S::UpTo256>`, on every CPU.
#[derive(Clone, Copy)]
pub struct Row<W, V> {
    low: Packed<W, V>,
    /// Words 2 and 3 of a split row. Otherwise nothing reads it, and it takes no register.
    high: Packed<W, V>,
}

impl<W: Word, V: Vector> Row<W, V> {
    /// Whether the row takes two registers.
    pub const IS_SPLIT: bool = V::BYTES < 4 * W::BYTES;
    /// How many registers it takes.
    pub const REGISTERS: usize = if Self::IS_SPLIT { 2 } else { 1 };
    /// How many states lie side by side.
    pub const STATES: usize = Self::COUNT / 4;

    /// The row whose bytes are those of `vector(0)`, and then of `vector(1)` if it is split.
    #[inline(always)]
    pub fn from_vectors(mut vector: impl FnMut(usize) -> V) -> Self {
        let low = Packed::new(vector(0));
        Self { low, high: if Self::IS_SPLIT { Packed::new(vector(1)) } else { low } }
    }

    /// The `index`th register: 0, or 1 if the row is split.
    #[inline(always)]
    pub fn vector(self, index: usize) -> V {
        if index == 0 { self.low.0 } else { self.high.0 }
    }

    /// The same four words in every state.
    #[inline(always)]
    pub fn from_words(words: [W; 4]) -> Self {
        let mut bytes = [0; 64];
        each!(i in 16 => if i < Self::COUNT {
            words[i % 4].write_le(&mut bytes[i * W::BYTES..]);
        });
        Self::read_le(&bytes)
    }

    /// The words of the first state.
    #[inline(always)]
    pub fn to_words(self) -> [W; 4] {
        let mut bytes = [0; 64];
        self.write_le(&mut bytes);
        array!(i => W::read_le(&bytes[i * W::BYTES..]))
    }

    /// Word i of each state becomes its word `(i + by) % 4`, for `by` from 1 to 3.
    #[cfg_attr(opt_level_1, inline)]
    #[cfg_attr(optimised, inline(always))]
    pub fn turn(self, by: u8) -> Self {
        let (low, high) = (self.low.0, self.high.0);
        let [low, high] = if W::BITS == 32 {
            [shuffle_u32(low, [by % 4, (by + 1) % 4, (by + 2) % 4, (by + 3) % 4]); 2]
        } else if !Self::IS_SPLIT {
            [low.permute_u32(V::load(&TURNS_OF_HALF_WORDS[usize::from(by)])); 2]
        } else if by == 2 {
            [high, low]
        } else {
            let (middle, ends) = (low.align_bytes::<8>(high), high.align_bytes::<8>(low));
            if by == 1 { [middle, ends] } else { [ends, middle] }
        };
        Self { low: Packed::new(low), high: Packed::new(high) }
    }
}

/// The indices of `permute_u32` that turn each row of 64-bit words.
const TURNS_OF_HALF_WORDS: [[u8; 64]; 4] = {
    let mut turns = [[0; 64]; 4];
    let mut entry = 0;
    while entry < 4 * 16 {
        let (by, half) = (entry / 16, entry % 16);
        turns[by][4 * half] = (half / 8 * 8 + (half + 2 * by) % 8) as u8;
        entry += 1;
    }
    turns
};

/// Forwards methods of `Row` to its registers.
macro_rules! forward {
    ($($name:ident($($other:ident),* $(; $count:ident)?))*) => {$(
        #[inline(always)]
        fn $name(self $(, $other: Self)* $(, $count: u32)?) -> Self {
            let low = self.low.$name($($other.low),* $($count)?);
            if const { !Self::IS_SPLIT } {
                return Self { low, high: low };
            }
            Self { low, high: self.high.$name($($other.high),* $($count)?) }
        }
    )*};
}

impl<W: Word, V: Vector> BitXor for Row<W, V> {
    type Output = Self;
    forward!(bitxor(b));
}

impl<W: Word, V: Vector> BitAnd for Row<W, V> {
    type Output = Self;
    forward!(bitand(b));
}

impl<W: Word, V: Vector> BitOr for Row<W, V> {
    type Output = Self;
    forward!(bitor(b));
}

impl<W: Word, V: Vector> Not for Row<W, V> {
    type Output = Self;
    forward!(not());
}

impl<W: Word, V: Vector> Zero for Row<W, V> {
    #[inline(always)]
    fn zeroed() -> Self {
        Self { low: Packed::zeroed(), high: Packed::zeroed() }
    }
}

impl<W: Word, V: Vector> Bits for Row<W, V> {
    forward!(and_not(b) xor3(b, c) xor_and(b, c) xor_and_not(b, c) xor_or(b, c) select(b, c) hide() pin());
}

impl<W: Word, V: Vector> Words for Row<W, V> {
    type Word = W;
    const COUNT: usize = if Self::IS_SPLIT { 4 } else { V::BYTES / W::BYTES };

    #[inline(always)]
    fn splat(word: W) -> Self {
        let low = Packed::splat(word);
        Self { low, high: low }
    }

    #[inline(always)]
    fn read_le(bytes: &[u8]) -> Self {
        Self::from_vectors(
            #[inline(always)]
            |i| V::load(&bytes[i * V::BYTES..]),
        )
    }

    #[inline(always)]
    fn write_le(self, bytes: &mut [u8]) {
        self.low.write_le(bytes);
        if Self::IS_SPLIT {
            self.high.write_le(&mut bytes[V::BYTES..]);
        }
    }

    forward!(swap_bytes() add(b) sub(b) shl(; n) shr(; n) rotr(; n));
}
