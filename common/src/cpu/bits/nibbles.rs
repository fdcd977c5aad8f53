//! Between four *slices* of 32 bits and the 32 nibbles, or *columns*, that have a bit of each.

use crate::cpu::{Block, Packed, Vector, Words};

/// Exchanges the bits under `mask` with those `distance` above them.
#[cfg_attr(opt_level_1, inline)]
#[cfg_attr(optimised, inline(always))]
pub fn delta_swap<W: Words<Word = u32>>(word: W, (distance, mask): (u32, u32)) -> W {
    let change = (word ^ word.shr(distance)) & W::splat(mask);
    word.xor3(change, change.shl(distance))
}

const SWAPS: [(u32, u32); 3] = [(6, 0x00cc_00cc), (12, 0x0000_f0f0), (3, 0x0a0a_0a0a)];
/// The order in which [`bytes_to_nibbles`] takes the slices, which saves a fourth swap.
pub const BYTE_OF_SLICE: [usize; 4] = [0, 2, 1, 3];
/// Puts the slices' bytes in that order, a word for every eight columns, and back.
const GATHER: Block = [0, 8, 4, 12, 1, 9, 5, 13, 2, 10, 6, 14, 3, 11, 7, 15];
const SCATTER: Block = [0, 4, 8, 12, 2, 6, 10, 14, 1, 5, 9, 13, 3, 7, 11, 15];

/// From one byte of each slice to those eight columns.
#[inline(always)]
pub fn bytes_to_nibbles<W: Words<Word = u32>>(word: W) -> W {
    delta_swap(delta_swap(delta_swap(word, SWAPS[0]), SWAPS[1]), SWAPS[2])
}

/// Undoes [`bytes_to_nibbles`].
#[inline(always)]
pub fn nibbles_to_bytes<W: Words<Word = u32>>(word: W) -> W {
    delta_swap(delta_swap(delta_swap(word, SWAPS[2]), SWAPS[1]), SWAPS[0])
}

/// From four little-endian slices to 32 nibbles, the first column first.
#[inline(always)]
pub fn interleave<V: Vector>(slices: V) -> V {
    bytes_to_nibbles(Packed::new(slices.shuffle_bytes(V::splat_block(&GATHER)))).0
}

/// Undoes [`interleave`].
#[inline(always)]
pub fn deinterleave<V: Vector>(nibbles: V) -> V {
    nibbles_to_bytes(Packed::new(nibbles)).0.shuffle_bytes(V::splat_block(&SCATTER))
}
