//! The mode on one message, whole or in pieces.

use crate::mode::{self, Chains, Representation, State, inner_block, inner_len};
use crate::primitive::schedule::GiftKey;
use crate::primitive::single::OneAtATime;
use aeadkit_common::cpu::{Block, Vector};
use aeadkit_common::mode::{Data, Direction, Job, Next};
use aeadkit_common::secret::{Secret, Zero};
use core::{iter, mem};

/// Does what `Mode::crypt` does, with `cipher` standing for the job's key.
#[inline(always)]
pub fn crypt<C: OneAtATime<State: Representation>>(
    cipher: &C,
    job: &mut Job<'_, GiftKey>,
    direction: Direction,
) {
    mode::cofb(&mut OneMessage { cipher, state: Zero::zeroed(), job }, direction);
}

struct OneMessage<'a, 'j, C: OneAtATime<State: Representation>> {
    cipher: &'a C,
    state: State<C::State>,
    job: &'a mut Job<'j, GiftKey>,
}

impl<C: OneAtATime<State: Representation>> Chains for OneMessage<'_, '_, C> {
    type Key = GiftKey;
    type Block = C::State;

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

/// Takes the state through whole blocks, none of which is the last of its string.
#[inline(always)]
fn inner_blocks<C: OneAtATime<State: Representation>, D: Data>(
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

/// What one call takes in.
#[derive(Clone, Copy)]
pub enum Step {
    /// The nonce and the associated data.
    Start,
    /// A piece of the text.
    Text(Next, Direction),
}

impl Unfinished {
    /// Takes in that part of the job, with `cipher` standing for its key.
    #[inline(always)]
    pub fn take_step<C: OneAtATime<State: Representation<Half = u64>>>(
        &mut self,
        cipher: &C,
        job: &mut Job<'_, GiftKey>,
        step: Step,
    ) {
        let state = State { Y: Representation::from_bytes(Vector::load(&*self.y)), L: *self.l };
        let mut chain = OneMessage { cipher, state, job };
        if matches!(step, Step::Text(..)) && !mem::replace(&mut self.text_has_begun, true) {
            mode::end_associated_data(&mut chain);
        }
        match step {
            Step::Start => mode::start(&mut chain),
            Step::Text(Next::End, direction) => mode::process_text(&mut chain, direction),
            Step::Text(_, direction) => {
                inner_blocks(cipher, &mut chain.state, chain.job.io.reborrow(), direction);
            }
        }
        (*self.y, *self.l) = (chain.state.Y.to_bytes().to_block(), chain.state.L);
    }
}
