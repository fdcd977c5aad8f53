//! The mode on several messages side by side, for p = 1.

use crate::group::{Group, MOST};
use crate::mode::{Branches, Domain, Duplexes, ManyStates, OneState, Piece, norx};
use crate::word::{Key, State, Width};
use aeadkit_common::internal::batch::{Cost, Groups, Lanes};
use aeadkit_common::internal::mode::{Direction, Job};
use aeadkit_common::internal::secret::Scratch;
use aeadkit_common::internal::simd::{Simd, Vector};
use aeadkit_common::internal::target::Aligned;
use aeadkit_common::{inlined, kernel};

kernel! {
    pub fn lanes<S: Simd, W: Width>() -> Option<&'static Lanes<Key<W>>>
    where (Group::<S, W>::WIDTH > 1) {
        if const { Group::<S, W>::WIDTH > 1 } { Some(&SideBySide::<S, W>::LANES) } else { None }
    }
}

struct SideBySide<'a, 'j, S, W: Width> {
    group: Group<S, W>,
    states: &'a mut [State<W>],
    jobs: &'a mut [Job<'j, Key<W>>],
}

impl<S: Simd, W: Width> SideBySide<'_, '_, S, W> {
    /// The cycles for a block of one message alone, and then of one, two and four sets. They were
    /// measured with four rounds on Zen 3, for SSSE3 and AVX2, and stand in for the other levels.
    /// The 330 is scaled from Zen 5.
    const CYCLES: [f32; 4] = match (W::BITS, S::Wide::LANES) {
        (32, 1) => [190.0, 200.0, 240.0, 430.0],
        (32, _) => [172.0, 175.0, 240.0, 375.0],
        (_, 1) => [230.0, 240.0, 330.0, f32::MAX],
        _ => [190.0, 200.0, 260.0, 350.0],
    };

    /// With `1 << log_sets` sets. A message takes three steps, and on average half of one for padding.
    const fn cost(log_sets: usize) -> (usize, Cost) {
        let (width, block) = (Group::<S, W>::PER_SET << log_sets, Self::CYCLES[1 + log_sets]);
        (width, Cost::new(3.5 * block + 80.0 * width as f32 + 200.0, block / W::BLOCK as f32))
    }

    const LANES: Lanes<Key<W>> = Lanes {
        alone: Cost::new(3.5 * Self::CYCLES[0], Self::CYCLES[0] / W::BLOCK as f32),
        groups: Groups::new(
            const {
                match Group::<S, W>::SETS {
                    4 => &[Self::cost(0), Self::cost(1), Self::cost(2)],
                    _ => &[Self::cost(0), Self::cost(1)],
                }
            },
        ),
        crypt: |jobs, direction| {
            // No more states than can be used, as they have to be wiped.
            if const { Group::<S, W>::WIDTH <= 4 } {
                Self::crypt::<4>(jobs, direction);
            } else if const { Group::<S, W>::WIDTH <= 8 } {
                Self::crypt::<8>(jobs, direction);
            } else {
                Self::crypt::<MOST>(jobs, direction);
            }
        },
    };

    #[inline(always)]
    fn crypt<const ROOM: usize>(jobs: &mut [Job<'_, Key<W>>], direction: Direction) {
        S::call(inlined!(move || {
            let Aligned(states) = &mut Aligned(Scratch::<[State<W>; ROOM]>::default());
            let (group, states) =
                (Group::<S, W>::new(jobs[0].key.rounds), &mut states[..jobs.len()]);
            let branches = None::<Branches<'_, W, Group<S, W>>>;
            norx(&mut SideBySide { group, states, jobs }, branches, Piece::WHOLE, &[], direction);
        }));
    }
}

impl<'j, S: Simd, W: Width> Duplexes<'j, W, W::RowVector<S>> for SideBySide<'_, 'j, S, W> {
    #[inline(always)]
    fn each<'a>(
        &'a mut self,
    ) -> impl Iterator<Item = (impl OneState<W, W::RowVector<S>>, &'a mut Job<'j, Key<W>>)>
    where
        'j: 'a,
    {
        self.states.iter_mut().map(|state| self.group.one(state)).zip(&mut *self.jobs)
    }

    #[inline(always)]
    fn step(&mut self, v: Domain, chosen: impl Fn(&Job<'j, Key<W>>) -> bool) {
        let chosen = self.jobs.iter().rfold(0, |set, job| set << 1 | u32::from(chosen(job)));
        if chosen != 0 {
            self.group.step_chosen(self.states, v, chosen);
        }
    }

    #[inline(always)]
    fn absorb_blocks(&mut self, v: Domain, string: impl Fn(&Job<'j, Key<W>>) -> &'j [u8]) {
        if self.jobs.iter().any(|job| string(job).len() >= W::BLOCK) {
            self.group.blocks(self.states, v, self.jobs.iter().map(string), Direction::Encrypt);
        }
    }

    #[inline(always)]
    fn crypt_blocks(&mut self, direction: Direction) {
        if self.jobs.iter().any(|job| job.io.len() >= W::BLOCK) {
            let texts = self.jobs.iter_mut().map(|job| job.io.reborrow());
            self.group.blocks(self.states, Domain::Payload, texts, direction);
        }
    }
}
