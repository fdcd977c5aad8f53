//! The mode on several messages side by side, for p = 1.

use crate::group::{Group, MOST};
use crate::mode::{Branches, Domain, Duplexes, ManyStates, OneState, Piece, norx};
use crate::word::{Key, State, Width};
use aeadkit_common::cpu::Simd;
use aeadkit_common::cpu::target::Aligned;
use aeadkit_common::mode::{Direction, Grouping, Job};
use aeadkit_common::secret::Scratch;
use aeadkit_common::{inlined, kernel};

kernel! {
    #[compile_if(Group::<S, W>::WIDTH > 1)]
    pub fn lanes<S: Simd, W: Width>() -> Option<&'static Grouping<Key<W>>> {
        if const { Group::<S, W>::WIDTH > 1 } { Some(&SideBySide::<S, W>::LANES) } else { None }
    }
}

struct SideBySide<'a, 'j, S, W: Width> {
    group: Group<S, W>,
    states: &'a mut [State<W>],
    jobs: &'a mut [Job<'j, Key<W>>],
}

impl<S: Simd, W: Width> SideBySide<'_, '_, S, W> {
    const LANES: Grouping<Key<W>> = Grouping::new(Group::<S, W>::WIDTH, 3, |jobs, direction| {
        // No more states than can be used, as they have to be wiped.
        if const { Group::<S, W>::WIDTH <= 4 } {
            Self::crypt::<4>(jobs, direction);
        } else if const { Group::<S, W>::WIDTH <= 8 } {
            Self::crypt::<8>(jobs, direction);
        } else {
            Self::crypt::<MOST>(jobs, direction);
        }
    })
    .in_lanes(1.4);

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
