//! The mode on one message, whole or in pieces.

use super::mode::{self, Chains, Form, State, inner_block, inner_len};
use crate::one_at_a_time;
use crate::rounds::schedule::GiftKey;
use crate::rounds::single::{OneAtATime, prefers_columns};
use aead::consts::U16;
use aeadkit_common::cpu::{Block, HasBackend, Vector};
use aeadkit_common::kernel;
use aeadkit_common::mode::{Data, Direction, Job, Next, Progress};
use aeadkit_common::secret::{Secret, Zero};
use core::iter;

struct Alone<'a, 'j, C: OneAtATime<State: Form>> {
    cipher: &'a C,
    state: State<C::State>,
    job: &'a mut Job<'j, GiftKey>,
}

impl<'a, 'j, C: OneAtATime<State: Form>> Alone<'a, 'j, C> {
    #[inline(always)]
    fn new(cipher: &'a C, job: &'a mut Job<'j, GiftKey>) -> Self {
        Self { cipher, state: Zero::zeroed(), job }
    }
}

impl<C: OneAtATime<State: Form>> Chains for Alone<'_, '_, C> {
    type Key = GiftKey;
    type Form = C::State;

    #[inline(always)]
    fn each(&mut self) -> impl Iterator<Item = (&mut State<C::State>, Job<'_, GiftKey>)> {
        iter::once((&mut self.state, self.job.reborrow()))
    }

    #[inline(always)]
    fn encipher(&mut self, chosen: impl Fn(&Job<'_, GiftKey>) -> bool) {
        if chosen(self.job) {
            self.state.Y = self.cipher.encrypt(self.state.Y);
        }
    }

    #[inline(always)]
    fn absorb_blocks(&mut self) {
        let inner = &self.job.ad[..inner_len(self.job.ad.len())];
        inner_blocks(self.cipher, &mut self.state, inner, Direction::Encrypt);
    }

    #[inline(always)]
    fn crypt_blocks(&mut self, direction: Direction) {
        let len = inner_len(self.job.io.len());
        inner_blocks(self.cipher, &mut self.state, self.job.io.reborrow().front(len), direction);
    }
}

#[inline(always)]
fn inner_blocks<C: OneAtATime<State: Form>, D: Data>(
    cipher: &C,
    state: &mut State<C::State>,
    mut data: D,
    direction: Direction,
) {
    while data.input().len() >= 16 {
        let output = inner_block(state, Vector::load_nth(&data.input()[..16], 0), direction);
        if D::WRITABLE {
            output.store(data.output());
        }
        data.skip(16);
        state.Y = cipher.encrypt(state.Y);
    }
}

/// A message between two of its pieces.
#[derive(Default)]
pub struct Unfinished {
    y: Secret<Block>,
    l: Secret<u64>,
    /// The associated data cannot end until it is known whether the message is empty.
    text_has_begun: bool,
}

impl Unfinished {
    pub(super) fn start(job: &mut Job<'_, GiftKey>) -> Self {
        let mut message = Self::default();
        take_step(job.key.backend(), &mut message, job, None);
        message
    }

    #[inline(always)]
    fn take_step<C: OneAtATime<State: Form<Half = u64>>>(
        &mut self,
        mut chain: Alone<'_, '_, C>,
        piece: Option<(Next, Direction)>,
    ) {
        chain.state = State { Y: Form::from_bytes(Vector::load(&*self.y)), L: *self.l };
        if piece.is_some() && !core::mem::replace(&mut self.text_has_begun, true) {
            mode::end_associated_data(&mut chain);
        }
        match piece {
            None => mode::start(&mut chain),
            Some((Next::End, direction)) => mode::process_text(&mut chain, direction),
            Some((_, direction)) => {
                inner_blocks(chain.cipher, &mut chain.state, chain.job.io.reborrow(), direction);
            }
        }
        (*self.y, *self.l) = (chain.state.Y.to_bytes().to_block(), chain.state.L);
    }
}

impl Progress for Unfinished {
    type Key = GiftKey;
    type BlockSize = U16;
    const MARKS_LAST_BLOCK: bool = true;

    fn advance(&mut self, job: &mut Job<'_, GiftKey>, next: Next, direction: Direction) {
        take_step(job.key.backend(), self, job, Some((next, direction)));
    }
}

kernel! {
    #[compile_if(prefers_columns::<S>())]
    pub fn crypt<S: Simd>(job: &mut Job<'_, GiftKey>, direction: Direction) {
        one_at_a_time!(S, job.key, |cipher| mode::cofb(&mut Alone::new(cipher, job), direction))
    }

    #[compile_if(prefers_columns::<S>())]
    /// Takes in a piece of the text, or else the nonce and the associated data.
    fn take_step<S: Simd>(
        message: &mut Unfinished,
        job: &mut Job<'_, GiftKey>,
        piece: Option<(Next, Direction)>,
    ) {
        one_at_a_time!(S, job.key, |cipher| message.take_step(Alone::new(cipher, job), piece))
    }
}
