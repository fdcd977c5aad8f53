//! Operations that only combine those of [`Vector`], and so are the same on every back end.

use super::vector::{EVERY_BYTE, IN_ORDER};
use super::{Block, Vector, Word};
use crate::secret::Zero;

/// [`load_nth`](Vector::load_nth) of whole lanes, which spares the code for a part of one.
#[inline(always)]
pub fn load_blocks<V: Vector>(bytes: &[u8], index: usize) -> V {
    match bytes.get(index * V::BYTES..) {
        _ if const { V::EMULATED } => V::load_nth(bytes, index),
        Some(rest) if rest.len() >= V::BYTES => V::load(rest),
        Some(rest) if V::LANES > 1 => V::from_lanes(crate::inlined!(|lane| {
            match rest.get(16 * lane..16 * lane + 16) {
                Some(block) if lane + 1 < V::LANES => V::Lane::load(block),
                _ => Zero::zeroed(),
            }
        })),
        _ => V::zeroed(),
    }
}

/// [`store_nth`](Vector::store_nth) of whole lanes.
#[inline(always)]
pub fn store_blocks<V: Vector>(v: V, bytes: &mut [u8], index: usize) {
    match bytes.get_mut(index * V::BYTES..) {
        _ if const { V::EMULATED } => v.store_nth(bytes, index),
        Some(rest) if rest.len() >= V::BYTES => v.store(rest),
        Some(rest) => {
            crate::each!(lane in 3 => if lane + 1 < V::LANES && rest.len() >= 16 * lane + 16 {
                v.lane(lane).store(&mut rest[16 * lane..]);
            })
        }
        None => {}
    }
}

/// Zeroes what would lie past the end if this were the `index`th vector of `len` bytes.
#[cfg_attr(opt_level_1, inline)]
#[cfg_attr(optimised, inline(always))]
pub fn clip_nth<V: Vector>(v: V, len: usize, index: usize) -> V {
    let left = len.saturating_sub(index * V::BYTES);
    if left >= V::BYTES { v } else { v & V::first_bytes(left) }
}

/// `byte` at `position` in the whole vector, and zeros elsewhere.
#[cfg_attr(not(opt_level_0), inline(always))]
pub fn byte_at<V: Vector>(position: usize, byte: u8) -> V {
    if const { V::EMULATED } {
        return (V::first_bytes(position) ^ V::first_bytes(position + 1)) & V::splat_word(byte);
    }
    static ONE_BYTE_SET: [u8; 128] = {
        let mut bytes = [0; _];
        bytes[64] = 0xff;
        bytes
    };
    V::load(&ONE_BYTE_SET[64 - position.min(64)..]) & V::splat_word(byte)
}

/// [`splat_u128`](Vector::splat_u128) of a value that is not a constant. Without the barrier, LLVM may
/// store it in two halves and load it whole, which defeats store forwarding.
#[inline(always)]
pub fn from_integer<V: Vector>(value: u128) -> V {
    V::splat_u128(value).hide()
}

/// Word i is the word `order[i]` of the same lane, for 32-bit words.
#[cfg_attr(opt_level_1, inline)]
#[cfg_attr(optimised, inline(always))]
pub fn shuffle_u32<V: Vector>(v: V, order: [u8; 4]) -> V {
    let [a, b, c, d] = order;
    let firsts = u128::from(a) | u128::from(b) << 32 | u128::from(c) << 64 | u128::from(d) << 96;
    v.shuffle_bytes(V::splat_u128(firsts * 0x0404_0404 + 0x0302_0100 * (u128::MAX / 0xffff_ffff)))
}

/// Reverses the bytes of each word.
#[cfg_attr(not(opt_level_0), inline(always))]
pub fn swap_bytes<W: Word, V: Vector>(v: V) -> V {
    v.shuffle_bytes(V::splat_u128(IN_ORDER ^ (EVERY_BYTE * (W::BYTES as u128 - 1))))
}

/// The low and the high nibble of every byte, each as a value from 0 to 15.
#[cfg_attr(not(opt_level_0), inline(always))]
pub fn nibbles<V: Vector>(v: V) -> (V, V) {
    (v & V::splat_word(0x0f_u8), v.shr::<u8>(4))
}

/// The 16 bytes of `v || next` from `start` on, for one lane and any `start` up to 16.
#[inline(always)]
pub fn sixteen_from<V: Vector>(v: V, next: V, start: usize) -> V {
    if const { V::EMULATED } {
        return V::load(&[v.to_block(), next.to_block()].as_flattened()[start..]);
    }
    const SLIDE: &[Block; 3] = &[[0x80; 16], IN_ORDER.to_le_bytes(), [0x80; 16]];
    let indices = SLIDE.as_flattened();
    v.shuffle_bytes(V::load(&indices[16 + start..]))
        | next.shuffle_bytes(V::load(&indices[start..]))
}
