//! The mode on several messages side by side, for p = 1.

use super::many_states::{Group, Lanes, MOST_STATES, SideBySide};
use super::one_state::Rows;
use crate::mode::{Branches, Duplexes, OneState, Piece, norx};
use crate::primitive::{Domain, Key, State, Width};
use aeadkit_common::cpu::Simd;
use aeadkit_common::cpu::target::Aligned;
use aeadkit_common::inlined;
use aeadkit_common::mode::{Direction, Job};
use aeadkit_common::secret::Scratch;
use core::marker::PhantomData;

/// A group of messages, with a state for each.
pub struct Messages<'a, 'j, S, W: Width> {
    states: &'a mut [State<W>],
    jobs: &'a mut [Job<'j, Key<W>>],
    rounds: u8,
    level: PhantomData<S>,
}

impl<S: Simd, W: Width> Messages<'_, '_, S, W> {
    /// The most messages in a group.
    pub const WIDTH: usize = <SideBySide as Group<S, W>>::WIDTH;

    /// Encrypts or decrypts a group.
    pub fn crypt(jobs: &mut [Job<'_, Key<W>>], direction: Direction) {
        // The states have to be wiped, so there is room for no more than the level can use.
        if const { Self::WIDTH <= 4 } {
            Self::crypt_with_room::<4>(jobs, direction);
        } else if const { Self::WIDTH <= 8 } {
            Self::crypt_with_room::<8>(jobs, direction);
        } else {
            Self::crypt_with_room::<MOST_STATES>(jobs, direction);
        }
    }

    #[inline(always)]
    fn crypt_with_room<const ROOM: usize>(jobs: &mut [Job<'_, Key<W>>], direction: Direction) {
        S::call(inlined!(move || {
            let Aligned(states) = &mut Aligned(Scratch::<[State<W>; ROOM]>::default());
            let (states, rounds) = (&mut states[..jobs.len()], jobs[0].key.rounds);
            let messages = &mut Messages { states, jobs, rounds, level: PhantomData::<S> };
            let no_branches = None::<Branches<'_, W, Lanes<'_, S, SideBySide, W>>>;
            norx(messages, no_branches, Piece::WHOLE, &[], direction);
        }));
    }
}

impl<'j, S: Simd, W: Width> Duplexes<'j, W, W::RowVector<S>> for Messages<'_, 'j, S, W> {
    #[inline(always)]
    fn each<'a>(
        &'a mut self,
    ) -> impl Iterator<Item = (impl OneState<W, W::RowVector<S>>, &'a mut Job<'j, Key<W>>)>
    where
        'j: 'a,
    {
        self.states.iter_mut().map(Rows::<S, W>::new).zip(&mut *self.jobs)
    }

    #[inline(always)]
    fn step(&mut self, v: Domain, chosen: impl Fn(&Job<'j, Key<W>>) -> bool) {
        let chosen = self.jobs.iter().rfold(0, |set, job| set << 1 | u32::from(chosen(job)));
        if chosen != 0 {
            <SideBySide as Group<S, W>>::step(self.states, v, self.rounds, chosen);
        }
    }

    #[inline(always)]
    fn absorb_blocks(&mut self, v: Domain, string: impl Fn(&Job<'j, Key<W>>) -> &'j [u8]) {
        if self.jobs.iter().any(|job| string(job).len() >= W::BLOCK) {
            let strings = self.jobs.iter().map(string);
            SideBySide::blocks::<S, W>(self.states, v, self.rounds, strings, Direction::Encrypt);
        }
    }

    #[inline(always)]
    fn crypt_blocks(&mut self, direction: Direction) {
        if self.jobs.iter().any(|job| job.io.len() >= W::BLOCK) {
            let texts = self.jobs.iter_mut().map(|job| job.io.reborrow());
            SideBySide::blocks::<S, W>(self.states, Domain::Payload, self.rounds, texts, direction);
        }
    }
}
