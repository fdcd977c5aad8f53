//! OPP and MRO on several messages, whose calls of the cipher queue up until they fill the vectors.

use crate::block::Key;
use crate::group::{Caller, Group};
use crate::mem::{Call, Variables};
use crate::mro::mro;
use crate::opp::{Piece, opp};
use crate::permutation::{PERMUTE_FRAMES, SetWord, State, permute_chosen, suits_batches};
use aeadkit_common::cpu::{Simd, Words};
use aeadkit_common::mode::{Direction, Grouping, Job};
use aeadkit_common::secret::{Scratch, wipe_below};
use aeadkit_common::{inlined, kernel};

/// Sets of two repay the queue only with three-input logic. Without it, short messages took up to a
/// fifth longer than one by one in the Cortex-A55's model.
const fn has_queue<S: Simd>() -> bool {
    suits_batches::<S>() && (SetWord::<S>::COUNT > 2 || S::TERNARY)
}

kernel! {
    pub fn opp_lanes<S: Simd>() -> Option<&'static Grouping<Key>> {
        if const { has_queue::<S>() } { Some(&Queue::<S>::OPP) } else { None }
    }

    pub fn mro_lanes<S: Simd>() -> Option<&'static Grouping<Key>> {
        if const { has_queue::<S>() } { Some(&Queue::<S>::MRO) } else { None }
    }
}

/// The most messages in a group, and the most calls that wait: two of the widest sets.
const MOST: usize = 16;

/// Room for the calls that wait: their masked blocks, and their masks.
struct Queue<'a, S: Simd> {
    states: &'a mut [State<S>],
    masks: &'a mut [State<S>],
}

type InLanes<'a, 'j, S> = Group<'a, 'j, S, SetWord<S>, State<S>, Queue<'a, S>>;

impl<S: Simd> Queue<'_, S> {
    const COUNT: usize = SetWord::<S>::COUNT;

    const WIDTH: usize = if Self::COUNT > 4 { MOST } else { 8 };

    const OPP: Grouping<Key> = Grouping::new(Self::WIDTH, 5, |jobs, direction| {
        Self::run(jobs, inlined!(|group| opp(group, Piece::WHOLE, direction)))
    });

    const MRO: Grouping<Key> = Grouping::new(Self::WIDTH, 5, |jobs, direction| {
        Self::run(jobs, inlined!(|group| mro(group, direction)))
    });

    #[inline(always)]
    fn run<'j>(jobs: &mut [Job<'j, Key>], mode: impl Fn(&mut InLanes<'_, 'j, S>)) {
        let mode = |group: &mut InLanes<'_, 'j, S>| {
            S::call(inlined!(|| {
                mode(group);
                wipe_below(PERMUTE_FRAMES);
            }))
        };
        // No more room than is near to being used, as it has to be wiped.
        match jobs.len().max(Self::COUNT) {
            ..=4 => Self::with_room::<4>(jobs, mode),
            5..=8 => Self::with_room::<8>(jobs, mode),
            _ => Self::with_room::<MOST>(jobs, mode),
        }
    }

    #[inline(always)]
    fn with_room<'j, const ROOM: usize>(
        jobs: &mut [Job<'j, Key>],
        mode: impl Fn(&mut InLanes<'_, 'j, S>),
    ) {
        S::call(inlined!(move || {
            let variables = &mut Scratch::<[_; ROOM]>::default();
            let [states, masks] = &mut *Scratch::<[[_; ROOM]; 2]>::default();
            mode(&mut Group::new(&mut **variables, jobs, Queue { states, masks }));
        }));
    }
}

impl<S: Simd> Caller<State<S>> for Queue<'_, S> {
    const FEWEST_IN_A_SET: usize = Self::COUNT;

    #[inline(always)]
    fn calls(
        &mut self,
        (variables, jobs): (&mut [Variables<State<S>>], &mut [Job<'_, Key>]),
        turns: usize,
        direction: Direction,
        call: impl Fn(&mut Variables<State<S>>, Job<'_, Key>, usize) -> Option<Call<State<S>>>,
        result: impl Fn(&mut Variables<State<S>>, Job<'_, Key>, usize, &State<S>),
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
