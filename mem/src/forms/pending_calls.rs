//! OPP and MRO on several messages, whose single calls of the cipher wait until they fill the vectors.

use super::batch_states::{PERMUTE_FRAMES, WideState, WideWord, permute_chosen};
use super::bulk::InSets;
use super::messages::{Caller, Group};
use crate::mode::mem::{Call, Variables};
use crate::mode::mro::mro;
use crate::mode::opp::{Piece, opp};
use crate::primitive::block::Key;
use aeadkit_common::cpu::{Simd, Words};
use aeadkit_common::inlined;
use aeadkit_common::mode::{Direction, Job};
use aeadkit_common::secret::{Scratch, wipe_below};

/// The most messages in a group, and the most calls that wait: two of the widest sets.
const MOST: usize = 16;

/// Room for the calls that wait: their masked blocks, and their masks.
pub struct PendingCalls<'a, S: Simd> {
    states: &'a mut [WideState<S>],
    masks: &'a mut [WideState<S>],
}

type Batch<'a, 'j, S> = Group<'a, 'j, InSets<S, WideWord<S>>, WideState<S>, PendingCalls<'a, S>>;

impl<S: Simd> PendingCalls<'_, S> {
    const COUNT: usize = WideWord::<S>::COUNT;

    /// The most messages in a group.
    pub const WIDTH: usize = if Self::COUNT > 4 { MOST } else { 8 };

    /// Encrypts or decrypts a group of OPP.
    pub fn opp(jobs: &mut [Job<'_, Key>], direction: Direction) {
        Self::run(jobs, inlined!(|group| opp(group, Piece::WHOLE, direction)));
    }

    /// Encrypts or decrypts a group of MRO.
    pub fn mro(jobs: &mut [Job<'_, Key>], direction: Direction) {
        Self::run(jobs, inlined!(|group| mro(group, direction)));
    }

    #[inline(always)]
    fn run<'j>(jobs: &mut [Job<'j, Key>], mode: impl Fn(&mut Batch<'_, 'j, S>)) {
        let mode = |group: &mut Batch<'_, 'j, S>| {
            S::call(inlined!(|| {
                mode(group);
                wipe_below(PERMUTE_FRAMES);
            }))
        };
        // The room has to be wiped, so a small group gets less of it.
        match jobs.len().max(Self::COUNT) {
            ..=4 => Self::with_room::<4>(jobs, mode),
            5..=8 => Self::with_room::<8>(jobs, mode),
            _ => Self::with_room::<MOST>(jobs, mode),
        }
    }

    #[inline(always)]
    fn with_room<'j, const ROOM: usize>(
        jobs: &mut [Job<'j, Key>],
        mode: impl Fn(&mut Batch<'_, 'j, S>),
    ) {
        S::call(inlined!(move || {
            let variables = &mut Scratch::<[_; ROOM]>::default();
            let [states, masks] = &mut *Scratch::<[[_; ROOM]; 2]>::default();
            mode(&mut Group::new(&mut **variables, jobs, PendingCalls { states, masks }));
        }));
    }
}

impl<S: Simd> Caller<WideState<S>> for PendingCalls<'_, S> {
    const FEWEST_IN_A_SET: usize = Self::COUNT;

    #[inline(always)]
    fn calls(
        &mut self,
        (variables, jobs): (&mut [Variables<WideState<S>>], &mut [Job<'_, Key>]),
        turns: usize,
        direction: Direction,
        call: impl Fn(&mut Variables<WideState<S>>, Job<'_, Key>, usize) -> Option<Call<WideState<S>>>,
        result: impl Fn(&mut Variables<WideState<S>>, Job<'_, Key>, usize, &WideState<S>),
    ) {
        let (mut turn, mut message) = (0, 0);
        while turn < turns {
            let (mut callers, mut count) = ([(0, 0); MOST], 0);
            while count < self.states.len() && turn < turns {
                if let Some(Call { D, X }) =
                    call(&mut variables[message], jobs[message].reborrow(), turn)
                {
                    (self.states[count], self.masks[count]) = (X ^ D, D);
                    callers[count] = (message as u8, turn as u8);
                    count += 1;
                }
                (turn, message) =
                    if message + 1 < jobs.len() { (turn, message + 1) } else { (turn + 1, 0) };
            }
            let (chosen, rounds) = ((1 << count) - 1, jobs[0].key.rounds);
            match direction {
                Direction::Encrypt => permute_chosen::<S, false>(self.states, chosen, rounds),
                Direction::Decrypt => permute_chosen::<S, true>(self.states, chosen, rounds),
            }
            for i in 0..count {
                let (message, turn) = (usize::from(callers[i].0), callers[i].1.into());
                let output = self.states[i] ^ self.masks[i];
                result(&mut variables[message], jobs[message].reborrow(), turn, &output);
            }
        }
    }
}
