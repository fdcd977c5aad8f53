//! The mode on a message that arrives in pieces, a step at a time.

use super::Task;
use super::one::OneSponge;
use crate::mode::{self, Sponges};
use crate::primitive::{Format, Key, Permutation, State, StateWord};
use aead::consts::U16;
use aeadkit_common::inlined;
use aeadkit_common::mode::{Direction, Io, Job, Next};
use aeadkit_common::secret::Secret;
use core::marker::PhantomData;

/// A part of the mode.
#[derive(Clone, Copy)]
pub enum Step {
    /// The key and the nonce.
    Initialise,
    /// Whole blocks of associated data, after which more follows.
    AssociatedBlocks,
    /// The rest of the associated data, which is empty only if all of it is.
    AssociatedRest,
    /// Whole blocks of the text.
    TextBlocks(Direction),
    /// The rest of the text, and the tag.
    TextRest(Direction),
}

type TakeStep = fn(&mut State<u64>, &mut Job<'_, Key>, Step);

/// One message in progress, of any of the ciphers.
#[derive(Clone)]
pub struct Progress {
    state: Secret<State<u64>>,
    /// A function pointer in place of a type parameter gives all the ciphers one type of encryptor.
    take_step: TakeStep,
}

impl Progress {
    pub(super) fn new(key: &Key, nonce: &[u8], take_step: TakeStep) -> Self {
        let mut progress = Self { state: Secret::default(), take_step };
        progress.step_without_text(key, nonce, &[], Step::Initialise);
        progress
    }

    /// Takes one of the two steps of associated data.
    pub(crate) fn take_associated_data(&mut self, key: &Key, ad: &[u8], step: Step) {
        self.step_without_text(key, &[], ad, step);
    }

    fn step_without_text(&mut self, key: &Key, nonce: &[u8], ad: &[u8], step: Step) {
        let job = &mut Job { key, nonce, ad, io: Io::apart(&[], &mut []), tag: &mut [0; _] };
        (self.take_step)(&mut self.state, job, step);
    }
}

impl aeadkit_common::mode::Progress for Progress {
    type Key = Key;
    type BlockSize = U16;

    #[inline]
    fn advance(&mut self, job: &mut Job<'_, Key>, next: Next, direction: Direction) {
        let step = if next == Next::End { Step::TextRest } else { Step::TextBlocks };
        (self.take_step)(&mut self.state, job, step(direction));
    }
}

/// Takes any step on a stored state.
pub struct AnyStep<'a, 'j, F> {
    pub state: &'a mut State<u64>,
    pub job: &'a mut Job<'j, Key>,
    pub step: Step,
    pub format: PhantomData<F>,
}

impl<F: Format> Task for AnyStep<'_, '_, F> {
    #[inline(always)]
    fn run<P: Permutation>(self) {
        P::Word::with_stored(
            self.state,
            inlined!(|state| {
                let sponge = &mut OneSponge::<P, false> { state, job: self.job };
                match self.step {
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
}

/// Takes [`Step::TextBlocks`], and has no code for any other step.
///
/// The text is passed by reference, because copying it with wide loads would defeat store forwarding.
pub struct TextBlocks<'a, 'j, F> {
    pub state: &'a mut State<u64>,
    pub text: &'a mut Io<'j>,
    pub direction: Direction,
    pub format: PhantomData<F>,
}

impl<F: Format> Task for TextBlocks<'_, '_, F> {
    #[inline(always)]
    fn run<P: Permutation>(self) {
        P::Word::with_stored(
            self.state,
            inlined!(|state| P::blocks_inline::<F, _>(state, self.text.reborrow(), self.direction)),
        );
    }
}
