//! GF(2^128) modulo x^128 + x^7 + x^2 + x + 1, one element in each vector lane.
//!
//! In memory an element is a big-endian integer whose bit i is the coefficient of x^i. This is
//! the order of COLM, CMAC and OCB, not that of GCM or XTS.

use crate::cpu::{Bits, Vector};

/// x^128, reduced.
const TAIL: u8 = 0x87;

/// Multiplies by x, in memory order: each byte doubles and takes the next byte's top bit.
#[cfg_attr(opt_level_1, inline)]
#[cfg_attr(optimised, inline(always))]
pub fn double<V: Vector>(v: V) -> V {
    const CARRIES: [u8; 16] = [1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, TAIL];
    if const { V::EMULATED } {
        return by_integers::<V, true>(v, 1);
    }
    let next_top_bit = v.align_bytes::<1>(v).spread_top_bits();
    v.add::<u8>(v).xor_and(next_top_bit, V::splat_block(&CARRIES))
}

/// Multiplies by x^`k`, in memory order. `k` is public and at most 56.
#[inline(always)]
pub fn double_times<V: Vector>(v: V, k: usize) -> V {
    match k {
        _ if const { V::EMULATED } => by_integers::<V, true>(v, k),
        0 => v,
        1 => double(v),
        _ => times_x_to(v.reverse_bytes(), k).reverse_bytes(),
    }
}

/// Multiplies byte-reversed elements by x^`k`. `k` is public and at most 56.
#[cfg_attr(opt_level_1, inline)]
#[cfg_attr(optimised, inline(always))]
pub fn times_x_to<V: Vector>(v: V, k: usize) -> V {
    debug_assert!(k <= 56);
    if k == 0 {
        return v;
    }
    if const { V::EMULATED } {
        return by_integers::<V, false>(v, k);
    }
    let spilled = v.shr::<u64>(64 - k as u32);
    let reduced = spilled.carryless_mul(TAIL);
    if k.is_multiple_of(8) {
        return v.shift_bytes_up(k / 8) ^ reduced;
    }
    v.shl::<u64>(k as u32).xor3(spilled.shift_bytes_up(8), reduced)
}

/// Multiplies by x^`k` in general registers, where `k` is small.
#[inline(always)]
fn by_integers<V: Vector, const BIG_ENDIAN: bool>(v: V, k: usize) -> V {
    V::from_lanes(
        #[inline(always)]
        |lane| {
            let lane = u128::from_le_bytes(v.lane(lane).to_block());
            Vector::splat_u128(integer_times_x_to::<BIG_ENDIAN>(lane, k))
        },
    )
}

#[cfg_attr(all(wide_words, not(aeadkit_compact)), inline(always))]
#[cfg_attr(any(not(wide_words), aeadkit_compact), inline(never))]
fn integer_times_x_to<const BIG_ENDIAN: bool>(lane: u128, k: usize) -> u128 {
    let mut element = if BIG_ENDIAN { lane.swap_bytes() } else { lane };
    for _ in 0..k {
        let carry = ((element >> 127) as u32).wrapping_neg().hide();
        element = element << 1 ^ u128::from(carry & u32::from(TAIL));
    }
    if BIG_ENDIAN { element.swap_bytes() } else { element }
}
