//! Deoxys-BC on one vector of blocks, each under a tweak of its own, with AES rounds in software.
//!
//! Those rounds are long, so all callers share one copy of each direction.

use super::schedule::Schedule;
use aeadkit_common::aes::Rounds;
use aeadkit_common::cpu::Simd;
use aeadkit_common::inlined;

/// h moves each column up by one byte, and then does ShiftRows. The result is for `round`.
#[inline(always)]
fn h<R: Rounds>(tweak: R::State, round: usize) -> R::State {
    R::shift_rows(R::roll_columns(tweak, 1, round - 1), 1)
}

#[inline(always)]
fn inverse_h<R: Rounds>(tweak: R::State, round: usize) -> R::State {
    R::roll_columns(R::shift_rows(tweak, 3), 3, round)
}

/// Encrypts, or decrypts.
#[inline(always)]
pub fn crypt<R: Rounds, const INVERSE: bool>(
    key: &Schedule,
    tweaks: R::Blocks,
    blocks: R::Blocks,
) -> R::Blocks {
    if const { INVERSE } {
        decrypt::<R>(key, tweaks, blocks)
    } else {
        encrypt::<R>(key, tweaks, blocks)
    }
}

#[inline(always)]
fn encrypt<R: Rounds>(key: &Schedule, tweaks: R::Blocks, blocks: R::Blocks) -> R::Blocks {
    R::Cpu::call(inlined!(|| {
        let mut tweak = R::enter(tweaks, 0);
        let mut state = R::enter(blocks, 0) ^ R::unpack_key(key.key(0)) ^ tweak;
        for round in 1..key.rounds() + 1 {
            tweak = h::<R>(tweak, round);
            state = R::round(state, R::unpack_key(key.key(round)) ^ tweak, round);
        }
        R::leave(state, key.rounds())
    }))
}

#[inline(always)]
fn decrypt<R: Rounds>(key: &Schedule, tweaks: R::Blocks, blocks: R::Blocks) -> R::Blocks {
    R::Cpu::call(inlined!(|| {
        // h has order 8, so the last round's tweak is h^-2 or h^0 of the first's.
        let (last, mut tweak) = (key.rounds(), R::enter(tweaks, 16));
        if last == 14 {
            tweak = inverse_h::<R>(inverse_h::<R>(tweak, 15), 14);
        }
        let mut state = R::enter(blocks, last) ^ R::unpack_key(key.key(last)) ^ tweak;
        for round in (0..last).rev() {
            tweak = inverse_h::<R>(tweak, round);
            let subtweakey = R::unpack_key(key.key(round)) ^ tweak;
            state = R::inverse_last_round(R::unmix(state, round + 1), subtweakey);
        }
        R::leave(state, 0)
    }))
}
