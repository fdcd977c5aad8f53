//! Slower ways to do some operations of [`Vector`], for back ends that lack the instruction.

use super::vector::{EVERY_BYTE, IN_ORDER};
use super::{Vector, Word};
use crate::secret::Zero;

/// The shuffle that rotates each word right by a whole number of `bytes`.
#[cfg_attr(not(opt_level_0), inline(always))]
#[allow(dead_code, reason = "only some architectures shuffle bytes")]
pub(super) fn byte_rotation<W: Word>(bytes: u32) -> u128 {
    let within_word = EVERY_BYTE * (W::BYTES as u128 - 1);
    (IN_ORDER & !within_word) | ((IN_ORDER + EVERY_BYTE * u128::from(bytes)) & within_word)
}

/// `permute_u32` for a single lane.
#[cfg_attr(not(opt_level_0), inline(always))]
#[allow(dead_code, reason = "only some architectures shuffle bytes")]
pub(super) fn permute_u32_by_bytes<V: Vector>(v: V, indices: V) -> V {
    let firsts = indices.shl::<u32>(2).shuffle_bytes(V::splat_u128(IN_ORDER & !(3 * EVERY_BYTE)));
    v.shuffle_bytes(firsts | V::splat_word(0x0302_0100_u32))
}

#[cfg_attr(not(opt_level_0), inline(always))]
pub(super) fn carryless_mul_by_shifts<V: Vector>(v: V, factor: u8) -> V {
    let (v, mut product) = (v.shift_bytes_down(8), V::zeroed());
    crate::each!(bit in 8 => if factor >> bit & 1 == 1 {
        product = product ^ v.shl::<u64>(bit as u32);
    });
    product
}

/// `load_short` by way of general registers. A copy through memory would defeat store forwarding.
#[cfg_attr(not(opt_level_0), inline(always))]
pub(super) fn load_short_by_lanes<V: Vector>(bytes: &[u8]) -> V {
    V::from_lanes(
        #[inline(always)]
        |lane| match bytes.get(16 * lane..) {
            Some(rest) if V::LANES > 1 && rest.len() >= 16 => V::Lane::load(rest),
            Some(rest) if !rest.is_empty() => V::Lane::splat_u128(read_short(rest)),
            _ => V::Lane::zeroed(),
        },
    )
}

#[cfg_attr(not(opt_level_0), inline(always))]
pub(super) fn store_short_by_lanes<V: Vector>(v: V, bytes: &mut [u8]) {
    for lane in 0..V::LANES {
        match bytes.get_mut(16 * lane..) {
            Some(rest) if V::LANES > 1 && rest.len() >= 16 => v.lane(lane).store(rest),
            Some(rest) if !rest.is_empty() => {
                write_short(u128::from_le_bytes(v.lane(lane).to_block()), rest);
            }
            _ => {}
        }
    }
}

/// Reads 1 to 15 bytes as two words that overlap.
#[cfg_attr(optimised, inline(always))]
fn read_short(bytes: &[u8]) -> u128 {
    #[cfg_attr(not(opt_level_0), inline(always))]
    fn ends<W: Word>(bytes: &[u8]) -> u128 {
        let last = bytes.len() - W::BYTES;
        let (front, back): (u64, u64) =
            (W::read_le(bytes).into(), W::read_le(&bytes[last..]).into());
        if W::BYTES < 8 {
            return (front | back << (8 * last)).into();
        }
        // This takes two shifts, because a single shift by 64 bits would overflow.
        u128::from(front) | u128::from(back >> 8 >> (56 - 8 * (last % 8))) << 64
    }
    match bytes.len() {
        8.. => ends::<u64>(bytes),
        4.. => ends::<u32>(bytes),
        2.. => ends::<u16>(bytes),
        _ => ends::<u8>(bytes),
    }
}

/// Writes 1 to 15 bytes as two words that overlap.
#[cfg_attr(optimised, inline(always))]
fn write_short(value: u128, bytes: &mut [u8]) {
    #[cfg_attr(not(opt_level_0), inline(always))]
    fn ends<W: Word>(value: u128, bytes: &mut [u8]) {
        let last = bytes.len() - W::BYTES;
        W::truncate(if W::BYTES < 8 {
            value as u64 >> (8 * last)
        } else {
            (value >> (8 * (last % 8))) as u64
        })
        .write_le(&mut bytes[last..]);
        W::truncate(value as u64).write_le(bytes);
    }
    match bytes.len() {
        8.. => ends::<u64>(value, bytes),
        4.. => ends::<u32>(value, bytes),
        2.. => ends::<u16>(value, bytes),
        _ => ends::<u8>(value, bytes),
    }
}
