//! Deoxys-BC on many vectors with consecutive block numbers, for CPUs with AES instructions.
//!
//! A batch starts at a multiple of its size, so the tweak of its vector n is that of vector 0 XOR
//! a constant. The tweak schedule is linear, so the same goes for the subtweakeys. Each round
//! shuffles one tweak into place, and every other vector's subtweakey is then a single XOR away
//! from an earlier one. None of that waits for the AES units.
//!
//! Decryption wants InvMixColumns of the subtweakeys, which is linear too, so the constants have
//! been through it already.

use super::rows::{FORWARD, INVERSE, Row};
use super::schedule::Schedule;
use aeadkit_common::internal::{Bits, Block, Rounds, Vector, Zero};
use aeadkit_common::{array, each};
use core::hint::black_box;

/// One round's subtweakey for the first vector of a batch, and the round's constants.
pub type First<'a, R> = (<R as Rounds>::State, &'a Row);

/// Adds a batch's `seed`, shuffled into place, to a round's key.
#[inline(always)]
pub fn spread<R: Rounds>(key: &Block, row: &Row, seed: R::Blocks) -> R::State {
    R::unpack_key(key) ^ R::enter(seed.shuffle_bytes(Vector::splat_block(&row.spread)), 0)
}

/// Whether a batch has no loop over its rounds, as ARM's widest does not.
const fn is_unrolled<R: Rounds, const N: usize>() -> bool {
    R::KEY_FIRST && N == 16
}

/// Keeps an unrolled batch's loads where they are. Hoisted out of its loop, they would be spilled.
#[inline(always)]
pub fn unhoisted<R: Rounds, const N: usize, T>(table: &T) -> &T {
    if const { is_unrolled::<R, N>() } { black_box(table) } else { table }
}

/// Replaces each state with `step(state, subtweakey)`.
#[inline(always)]
fn with_subtweakeys<R: Rounds, const N: usize>(
    states: &mut [R::State; N],
    (first, row): First<R>,
    step: impl Fn(R::State, R::State) -> R::State,
) {
    let lane_bits = R::Blocks::LANES.ilog2() as usize;
    let mut subtweakeys = [first; N];
    each!(n in N => {
        if n > 0 {
            let lowest_bit = &row.steps[lane_bits + n.trailing_zeros() as usize];
            subtweakeys[n] = subtweakeys[n & (n - 1)] ^ R::unpack_key(lowest_bit);
        }
        states[n] = step(states[n], subtweakeys[n]);
    });
}

/// Adds subtweakey 0, and runs `round` with subtweakeys 1 to `count`, which is at least `FEWEST`.
#[inline(always)]
#[allow(clippy::redundant_closure, reason = "a call through `&impl Fn` need not be inlined")]
fn run_rounds<'a, R: Rounds, const N: usize, const FEWEST: usize>(
    states: &mut [R::State; N],
    count: usize,
    first: impl Fn(usize) -> First<'a, R>,
    round: impl Fn(R::State, R::State) -> R::State,
) {
    if const { R::KEY_FIRST } {
        let mut done = 0;
        if const { is_unrolled::<R, N>() } {
            each!(i in FEWEST => {
                with_subtweakeys::<R, N>(
                    states,
                    first(i),
                    #[inline(always)]
                    |state, key| round(state ^ key, Zero::zeroed()),
                );
                // Or the next rounds' subtweakeys are made early, and spilled.
                each!(n in N => states[n] = R::enter(R::leave(states[n], 0).pin(), 0));
            });
            done = FEWEST;
        }
        for i in done..count {
            with_subtweakeys::<R, N>(
                states,
                first(i),
                #[inline(always)]
                |state, key| round(state ^ key, Zero::zeroed()),
            );
        }
        with_subtweakeys::<R, N>(
            states,
            first(count),
            #[inline(always)]
            |state, key| state ^ key,
        );
    } else {
        with_subtweakeys::<R, N>(
            states,
            first(0),
            #[inline(always)]
            |state, key| state ^ key,
        );
        for i in 1..count + 1 {
            with_subtweakeys::<R, N>(
                states,
                first(i),
                #[inline(always)]
                |state, key| round(state, key),
            );
        }
    }
}

/// Encrypts a batch whose first vector has the given `tweaks`.
#[inline(always)]
pub fn encrypt<R: Rounds, const N: usize>(
    key: &Schedule,
    tweaks: R::Blocks,
    blocks: [R::Blocks; N],
) -> [R::Blocks; N] {
    let (key, rows) = (unhoisted::<R, N, _>(key), unhoisted::<R, N, _>(FORWARD));
    let mut states = array!(n => R::enter(blocks[n], 0));
    run_rounds::<R, N, 14>(
        &mut states,
        key.rounds(),
        #[inline(always)]
        |r| (spread::<R>(key.key(r), &rows[r], tweaks), &rows[r]),
        #[inline(always)]
        |state, key| R::round(state, key, 0),
    );
    array!(n => R::leave(states[n], 0))
}

/// Undoes [`encrypt`]. Many batches are faster with a window's keys.
#[inline(always)]
pub fn decrypt<R: Rounds, const N: usize>(
    key: &Schedule,
    tweaks: R::Blocks,
    blocks: [R::Blocks; N],
) -> [R::Blocks; N] {
    decrypt_with::<R, N>(
        key.rounds(),
        blocks,
        #[inline(always)]
        |r| {
            let subtweakey = spread::<R>(key.key(r), &FORWARD[r], tweaks);
            (if r == 0 { subtweakey } else { R::unmix(subtweakey, 0) }, &INVERSE[r])
        },
    )
}

/// Decrypts a batch, given each round's subtweakey as the inverse cipher wants it.
#[inline(always)]
pub fn decrypt_with<'a, R: Rounds, const N: usize>(
    rounds: usize,
    blocks: [R::Blocks; N],
    first: impl Fn(usize) -> First<'a, R>,
) -> [R::Blocks; N] {
    let mut states = array!(n => R::unmix(R::enter(blocks[n], 0), 0));
    run_rounds::<R, N, 13>(
        &mut states,
        rounds - 1,
        #[inline(always)]
        |i| first(rounds - i),
        #[inline(always)]
        |state, key| R::inverse_round(state, key, 0),
    );
    with_subtweakeys::<R, N>(
        &mut states,
        first(0),
        #[inline(always)]
        |state, key| R::inverse_last_round(state, key),
    );
    array!(n => R::leave(states[n], 0))
}
