//! The mode on one message, whole or a step at a time.

use crate::compact::{exchange_all, goes_by_bytes};
use crate::format::Format;
use crate::key::Key;
use crate::mode::{self, Sponges};
use crate::permutation::{State, StateWord};
use crate::sponge::{Sponge, in_words, permute_fully};
use crate::word::{helps_one_state, in_best_words};
use aeadkit_common::cpu::Simd;
use aeadkit_common::mode::{Data, Direction, Job};
use aeadkit_common::secret::Scratch;
use aeadkit_common::{inlined, kernel};
use core::iter;
use core::marker::PhantomData;

struct Alone<'a, 'j, S, T> {
    state: &'a mut State<T>,
    job: &'a mut Job<'j, Key>,
    level: PhantomData<S>,
}

impl<S: Simd, T: StateWord> Alone<'_, '_, S, T> {
    /// The mode always asks for a string's tail right after its blocks. A loop over bytes takes both
    /// here, which leaves nothing to `exchange_bytes`.
    #[inline(always)]
    fn blocks<F: Format>(state: &mut State<T>, string: impl Data, direction: Direction) {
        if const { goes_by_bytes::<S>() } {
            exchange_all::<S, T, F, _>(state, 0, string, direction);
        } else {
            Sponge::<S, T, F>::blocks(state, string, direction);
        }
    }
}

impl<S: Simd, T: StateWord, F: Format> Sponges<F> for Alone<'_, '_, S, T> {
    type Word = T;

    #[inline(always)]
    fn each(&mut self) -> impl Iterator<Item = (&mut State<T>, Job<'_, Key>)> {
        iter::once((&mut *self.state, self.job.reborrow()))
    }

    #[inline(always)]
    fn permute_fully(&mut self) {
        permute_fully::<S, T>(self.state);
    }

    #[inline(always)]
    fn permute(&mut self, chosen: impl Fn(&Job<'_, Key>) -> bool) {
        if chosen(self.job) {
            Sponge::<S, T, F>::permute(self.state);
        }
    }

    #[inline(always)]
    fn absorb_blocks(&mut self) {
        Self::blocks::<F>(self.state, self.job.ad, Direction::Encrypt);
    }

    #[inline(always)]
    fn crypt_blocks(&mut self, direction: Direction) {
        Self::blocks::<F>(self.state, self.job.io.reborrow(), direction);
    }

    #[inline(always)]
    fn exchange_bytes(state: &mut State<T>, bytes: impl Data, direction: Direction) {
        if const { !goes_by_bytes::<S>() } {
            Sponge::<S, T, F>::exchange_bytes(state, bytes, direction);
        }
    }
}

/// A part of the mode, for a message that arrives in pieces.
#[derive(Clone, Copy)]
pub enum Step {
    Initialise,
    /// Whole blocks of associated data, after which more follows.
    AssociatedBlocks,
    /// The rest of it, which is empty only if all of it is.
    AssociatedRest,
    /// Whole blocks of the text.
    TextBlocks(Direction),
    /// The rest of it, and the tag.
    TextRest(Direction),
}

kernel! {
    #[compile_if(helps_one_state::<S>())]
    pub fn crypt<S: Simd, F: Format>(job: &mut Job<'_, Key>, direction: Direction) {
        in_best_words!(whole::<S, F>(job, direction))
    }

    #[compile_if(helps_one_state::<S>())]
    pub fn take_step<S: Simd, F: Format>(state: &mut State<u64>, job: &mut Job<'_, Key>, step: Step) {
        in_best_words!(part::<S, F>(state, job, step))
    }
}

#[inline(always)]
fn whole<S: Simd, T: StateWord, F: Format>(job: &mut Job<'_, Key>, direction: Direction) {
    // With the tag, the last state gives away the key.
    let state = &mut Scratch::<State<T>>::default();
    mode::ascon::<F>(&mut Alone::<S, T> { state, job, level: PhantomData }, direction);
}

#[inline(always)]
fn part<S: Simd, T: StateWord, F: Format>(
    stored: &mut State<u64>,
    job: &mut Job<'_, Key>,
    step: Step,
) {
    in_words(
        stored,
        inlined!(|state| {
            let sponge = &mut Alone::<S, T> { state, job, level: PhantomData };
            match step {
                Step::Initialise => mode::initialise::<F>(sponge),
                Step::AssociatedBlocks => Sponges::<F>::absorb_blocks(sponge),
                Step::AssociatedRest => mode::process_associated_data::<F, _>(sponge),
                Step::TextBlocks(direction) => Sponges::<F>::crypt_blocks(sponge, direction),
                Step::TextRest(direction) => {
                    mode::process_text::<F, _>(sponge, direction);
                    mode::finalise::<F>(sponge);
                }
            }
        }),
    );
}
