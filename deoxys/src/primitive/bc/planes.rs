//! Deoxys-BC on eight vectors as bit planes, where h is one shuffle of each plane.

use super::schedule::Schedule;
use super::tables::H_POWERS;
use aeadkit_common::aes::planes::{cipher, in_phase, own_keys, shared_key, transpose, xor};
use aeadkit_common::aes::{Aes, Blocks};
use aeadkit_common::cpu::{Bits, Vector};
use aeadkit_common::{array, each, inlined};
use core::ptr;

/// Takes consecutive blocks under one key. `first` has the tweaks of the first vector, and numbers
/// its first block with a multiple of how many there are.
#[inline(always)]
pub fn crypt_consecutive<A: Aes, const INVERSE: bool>(
    key: &Schedule,
    first: Blocks<A>,
    blocks: &mut [Blocks<A>; 8],
) {
    A::call(inlined!(move || {
        *blocks = cipher::<A, _, INVERSE, true>(
            *blocks,
            key.rounds(),
            inlined!(|round: usize| {
                let h = Vector::splat_block(&H_POWERS[round]);
                let mut planes =
                    shared_key(first.shuffle_bytes(h) ^ Vector::splat_block(key.key(round)), round);
                // The tweaks differ only in three bits of their last byte, which count the vectors.
                let last_byte =
                    Blocks::<A>::splat_u128(0xff << 120).shuffle_bytes(in_phase(h, round));
                each!(bit in 3 => {
                    let plane = &mut planes[bit + Blocks::<A>::LANES.ilog2() as usize];
                    *plane = plane.xor_and(last_byte, Vector::splat_word([0xaa_u8, 0xcc, 0xf0][bit]));
                });
                planes
            }),
        );
    }));
}

/// Takes blocks that each have a key and a tweak of their own. The keys have equally many rounds.
#[inline(always)]
pub fn crypt_each<A: Aes, const INVERSE: bool>(
    keys: &[&Schedule],
    tweaks: &[u8],
    blocks: &mut [u8],
) {
    A::call(inlined!(move || {
        let (lanes, bytes) = (Blocks::<A>::LANES, Blocks::<A>::BYTES);
        let keys = &keys[..8 * lanes];
        let is_shared = keys.iter().all(|&key| ptr::eq(key, keys[0]));
        let tweaks = transpose::<A, Blocks<A>>(array!(n => Vector::load(&tweaks[n * bytes..])));
        let inputs = array!(n => Vector::load(&blocks[n * bytes..]));
        let outputs = cipher::<A, Blocks<A>, INVERSE, true>(
            inputs,
            keys[0].rounds(),
            inlined!(|round: usize| {
                let from_keys = if is_shared {
                    shared_key(Vector::splat_block(keys[0].key(round)), round)
                } else {
                    let keys = array!(n => Vector::from_lanes(inlined!(|i: usize| Vector::load(keys[n * lanes + i].key(round)))));
                    own_keys::<A, _>(keys, round)
                };
                let h = in_phase(Vector::splat_block(&H_POWERS[round]), round);
                xor(from_keys, array!(b => tweaks[b].shuffle_bytes(h)))
            }),
        );
        each!(n in 8 => outputs[n].store(&mut blocks[n * bytes..]));
    }));
}
