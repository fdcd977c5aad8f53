//! Deoxys-BC on one vector of blocks, each under a tweak of its own.
//!
//! Round r adds the subtweakey `RK[r] ^ h^r(tweak)`, and every round has MixColumns.

use super::Schedule;
use aeadkit_common::internal::{Rounds, Simd, Zero};

#[inline(always)]
pub fn encrypt<R: Rounds>(key: &Schedule, tweaks: R::Blocks, blocks: R::Blocks) -> R::Blocks {
    shared_if_long::<R>(
        #[inline(always)]
        || {
            let keys = key.keys();
            let mut tweak = R::enter(tweaks, 0);
            let mut subtweakey = R::unpack_key(&keys[0]) ^ tweak;
            let mut state = R::enter(blocks, 0);
            if !R::KEY_FIRST {
                state = state ^ subtweakey;
            }
            for round in 1..keys.len() {
                tweak = R::skew(tweak, round);
                let next = R::unpack_key(&keys[round]) ^ tweak;
                state = if R::KEY_FIRST {
                    R::round(state ^ subtweakey, Zero::zeroed(), round)
                } else {
                    R::round(state, next, round)
                };
                subtweakey = next;
            }
            R::leave(if R::KEY_FIRST { state ^ subtweakey } else { state }, keys.len() - 1)
        },
    )
}

#[inline(always)]
pub fn decrypt<R: Rounds>(key: &Schedule, tweaks: R::Blocks, blocks: R::Blocks) -> R::Blocks {
    shared_if_long::<R>(
        #[inline(always)]
        || {
            let keys = key.keys();
            let last = keys.len() - 1;
            // h has order 8, so the last round's tweak is h^-2 or h^0 of the first's.
            let mut tweak = R::enter(tweaks, 16);
            if last == 14 {
                tweak = R::unskew(R::unskew(tweak, 15), 14);
            }
            let mut state = R::enter(blocks, last) ^ R::unpack_key(&keys[last]) ^ tweak;
            for round in (0..last).rev() {
                tweak = R::unskew(tweak, round);
                state = R::inverse_last_round(
                    R::unmix(state, round + 1),
                    R::unpack_key(&keys[round]) ^ tweak,
                );
            }
            R::leave(state, 0)
        },
    )
}

/// Software rounds are long, so all callers share one copy of them.
#[inline(always)]
fn shared_if_long<R: Rounds>(body: impl FnOnce() -> R::Blocks) -> R::Blocks {
    if R::HARDWARE { body() } else { R::Cpu::call(body) }
}
