//! P on the states of different messages, which lie in memory one after another.

use super::suits_rows;
use crate::primitive::block::Block;
use crate::primitive::one::{InVectors, OneState};
use crate::primitive::round::{each_round, round_of_sets};
use crate::primitive::set::SetWord;
use aeadkit_common::cpu::target::WIDEST_VECTOR;
use aeadkit_common::cpu::{Packed, Simd, Vector, Words, align_frame};
use aeadkit_common::{array, each, inlined};

/// The most states that any level permutes at once.
pub const MOST_AT_ONCE: usize = if WIDEST_VECTOR > 16 { 2 * WIDEST_VECTOR / 8 } else { 2 };

/// One word of each state of a set.
pub type WideWord<S> = Packed<u64, <S as Simd>::Wide>;

/// A state of a message in a batch.
pub type WideState<S> = InVectors<S, <S as Simd>::Wide>;

/// The most states that are as fast one by one as in a set.
pub const fn most_one_by_one<S: Simd>() -> usize {
    if suits_rows::<S>() || S::Wide::LANES == 1 { 1 } else { 2 }
}

/// How many sets to permute at once. One set's four chains leave a wide x86 core half idle, so two
/// are worth their spills.
pub const fn most_sets<S: Simd>() -> usize {
    if S::Wide::LANES > 1 { 2 } else { 1 }
}

/// Applies P, or its inverse, to `N` sets held by words.
#[inline(always)]
pub fn permute_all<S: Simd, const INVERSE: bool, const N: usize>(
    sets: &mut [[WideWord<S>; 16]; N],
    rounds: u8,
) {
    if const { N == 1 || INVERSE } {
        return each!(n in N => sets[n] = SetWord::permute::<S, INVERSE>(sets[n], rounds));
    }
    for _ in each_round(rounds) {
        round_of_sets(sets, 2);
    }
}

/// More than the stack that [`permute_chosen`] uses, which its callers wipe once for a whole batch.
pub const PERMUTE_FRAMES: usize = 1664;

/// Applies P, or its inverse, to each state whose bit is set in `chosen`. The states are whole sets.
#[inline(always)]
pub fn permute_chosen<S: Simd, const INVERSE: bool>(
    states: &mut [WideState<S>],
    chosen: u32,
    rounds: u8,
) {
    if chosen == 0 {
        return;
    }
    S::call_unwiped(inlined!(move || {
        let (mut states, mut chosen, count) = (states, chosen, WideWord::<S>::COUNT);
        let has_many =
            |bits: u32| (bits & ((1 << count) - 1)).count_ones() as usize > most_one_by_one::<S>();
        while chosen != 0 {
            let mut taken = count;
            if !has_many(chosen) {
                for (_, state) in
                    states[..count].iter_mut().enumerate().filter(|(i, _)| chosen >> i & 1 == 1)
                {
                    state.permute::<INVERSE>(rounds);
                }
            } else if const { most_sets::<S>() == 2 && !INVERSE } && has_many(chosen >> count) {
                permute_sets::<S, INVERSE, 2>(states, chosen, rounds);
                taken = 2 * count;
            } else {
                permute_sets::<S, INVERSE, 1>(states, chosen, rounds);
            }
            (states, chosen) = (&mut states[taken..], chosen >> taken);
        }
    }));
}

#[inline(always)]
fn permute_sets<S: Simd, const INVERSE: bool, const N: usize>(
    states: &mut [WideState<S>],
    chosen: u32,
    rounds: u8,
) {
    S::call_unwiped(inlined!(move || {
        align_frame();
        let count = WideWord::<S>::COUNT;
        let states = &mut states[..N * count];
        let mut sets: [_; N] =
            array!(n => WideWord::<S>::gather(inlined!(|i| states[n * count + i].first())));
        permute_all::<S, INVERSE, N>(&mut sets, rounds);
        each!(n in N => SetWord::scatter(sets[n], inlined!(|i, bytes| if chosen >> (n * count + i) & 1 == 1 {
            states[n * count + i] = WideState::load(bytes);
        })));
    }));
}
