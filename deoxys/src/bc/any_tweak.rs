//! Deoxys-BC on one vector of blocks, each under a tweak of its own.
//!
//! Round r adds the subtweakey `RK[r] ^ h^r(tweak)`, and every round has MixColumns.

use super::Schedule;
use aeadkit_common::internal::{Rounds, Simd};

#[inline(always)]
pub fn encrypt<R: Rounds>(key: &Schedule, tweaks: R::Blocks, blocks: R::Blocks) -> R::Blocks {
    shared_if_long::<R>(
        #[inline(always)]
        || {
            let tweak = R::enter(tweaks, 0);
            let mut both = (R::enter(blocks, 0) ^ R::unpack_key(key.key(0)) ^ tweak, tweak);
            if const { R::HARDWARE } {
                key.unroll_rounds(
                    #[inline(always)]
                    |r| both = round::<R>(key, both, r),
                );
            } else {
                for r in 1..key.rounds() + 1 {
                    both = round::<R>(key, both, r);
                }
            }
            R::leave(both.0, key.rounds())
        },
    )
}

#[inline(always)]
fn round<R: Rounds>(
    key: &Schedule,
    (state, tweak): (R::State, R::State),
    r: usize,
) -> (R::State, R::State) {
    let tweak = R::shift_rows(R::roll_columns(tweak, 1, r + 3), 1);
    (R::round(state, R::unpack_key(key.key(r)) ^ tweak, r), tweak)
}

#[inline(always)]
pub fn decrypt<R: Rounds>(key: &Schedule, tweaks: R::Blocks, blocks: R::Blocks) -> R::Blocks {
    shared_if_long::<R>(
        #[inline(always)]
        || {
            let last = key.rounds();
            // h has order 8, so the last round's tweak is h^-2 or h^0 of the first's.
            let mut tweak = R::enter(tweaks, 16);
            if last == 14 {
                tweak = R::roll_columns(
                    R::shift_rows(R::roll_columns(R::shift_rows(tweak, 3), 3, 15), 3),
                    3,
                    14,
                );
            }
            let mut state = R::enter(blocks, last) ^ R::unpack_key(key.key(last)) ^ tweak;
            for round in (0..last).rev() {
                tweak = R::roll_columns(R::shift_rows(tweak, 3), 3, round);
                state = R::inverse_last_round(
                    R::unmix(state, round + 1),
                    R::unpack_key(key.key(round)) ^ tweak,
                );
            }
            R::leave(state, 0)
        },
    )
}

/// Software rounds are long, so all callers share one copy of them.
#[inline(always)]
fn shared_if_long<R: Rounds>(body: impl FnOnce() -> R::Blocks) -> R::Blocks {
    if const { R::HARDWARE } { body() } else { R::Cpu::call(body) }
}
