//! OPP, MRO and the block cipher on one message, whole or a piece at a time.

use super::Task;
use super::bulk::{self, Bulk};
use super::messages::{Caller, Group};
use crate::mode::mem::{Call, DeriveL, Messages, Variables};
use crate::mode::mro::mro;
use crate::mode::opp::{Piece, opp};
use crate::primitive::block::{Bytes, Key};
use crate::primitive::one::OneState;
use aeadkit_common::cpu::target::{PREFERS_CALLS, UNOPTIMISED};
use aeadkit_common::inlined;
use aeadkit_common::mode::{Direction, Job, Tag};
use aeadkit_common::secret::{Scratch, Secret};
use core::slice;

/// Makes each call at once.
struct OneByOne;

impl<B: OneState> Caller<B> for OneByOne {
    const FEWEST_IN_A_SET: usize = bulk::FEWEST_IN_A_SET;

    #[inline(always)]
    fn calls(
        &mut self,
        (variables, jobs): (&mut [Variables<B>], &mut [Job<'_, Key>]),
        turns: usize,
        direction: Direction,
        call: impl Fn(&mut Variables<B>, Job<'_, Key>, usize) -> Option<Call<B>>,
        result: impl Fn(&mut Variables<B>, Job<'_, Key>, usize, &B),
    ) {
        let (v, job) = (&mut variables[0], &mut jobs[0]);
        for turn in 0..turns {
            if let Some(call) = &mut call(v, job.reborrow(), turn) {
                make_call(call, job.key.rounds, direction);
                result(v, job.reborrow(), turn, &call.X);
            }
        }
    }
}

/// Replaces the call's block with its result.
#[inline(always)]
fn make_call<B: OneState>(call: &mut Call<B>, rounds: u8, direction: Direction) {
    match direction {
        Direction::Encrypt => masked::<B, false>(call, rounds),
        Direction::Decrypt => masked::<B, true>(call, rounds),
    }
}

#[inline(always)]
fn masked<B: OneState, const INVERSE: bool>(Call { D: mask, X: block }: &mut Call<B>, rounds: u8) {
    if const { PREFERS_CALLS || UNOPTIMISED } {
        return B::shared(inlined!(move || {
            *block ^= mask;
            block.permute::<INVERSE>(rounds);
            *block ^= mask;
        }));
    }
    // P gets a copy, so that the call itself need not be in memory.
    let mut state = *block ^ *mask;
    state.permute::<INVERSE>(rounds);
    *block = state ^ *mask;
}

/// One message, as the modes see it.
#[inline(always)]
fn one_message<'a, W: Bulk, B: OneState>(
    v: &'a mut Variables<B>,
    job: &'a mut Job<'_, Key>,
) -> impl Messages<B> {
    Group::<W, B, _>::new(slice::from_mut(v), slice::from_mut(job), OneByOne)
}

/// What OPP keeps between two pieces: the variables D, S and H.
#[derive(Default)]
pub struct Progress {
    mask: Secret<Bytes>,
    sum: Secret<Bytes>,
    hash: Secret<Tag>,
}

/// A message of OPP. If it is not whole, it continues from `progress` and updates that.
pub struct OppPiece<'a, 'j> {
    pub job: &'a mut Job<'j, Key>,
    pub piece: Piece,
    pub progress: Option<&'a mut Progress>,
    pub direction: Direction,
}

impl Task for OppPiece<'_, '_> {
    #[inline(always)]
    fn run<W: Bulk, B: OneState>(self) {
        let Self { job, piece, progress, direction } = self;
        let v = &mut *Scratch::<Variables<B>>::default();
        if let Some(Progress { mask, sum, hash }) = &progress {
            (v.D, v.S, v.H) = (B::load(&**mask), B::load(&**sum), **hash);
        }
        opp(&mut one_message::<W, B>(v, &mut job.reborrow()), piece, direction);
        if let Some(Progress { mask, sum, hash }) = progress {
            v.D.store(&mut **mask);
            v.S.store(&mut **sum);
            **hash = v.H;
        }
    }
}

/// A message of MRO.
pub struct MroMessage<'a, 'j> {
    pub job: &'a mut Job<'j, Key>,
    pub direction: Direction,
}

impl Task for MroMessage<'_, '_> {
    #[inline(always)]
    fn run<W: Bulk, B: OneState>(self) {
        mro(
            &mut one_message::<W, B>(&mut Scratch::default(), &mut self.job.reborrow()),
            self.direction,
        );
    }
}

/// Whole blocks for the block cipher.
pub struct CipherBlocks<'a, 'j> {
    pub job: &'a mut Job<'j, Key>,
    /// Turns L into the mask of the first block.
    pub select_mask: &'a dyn Fn(&mut Bytes),
    pub direction: Direction,
}

impl Task for CipherBlocks<'_, '_> {
    #[inline(always)]
    fn run<W: Bulk, B: OneState>(self) {
        let Self { job, select_mask, direction } = self;
        let v = &mut *Scratch::<Variables<B>>::default();
        one_message::<W, B>(v, job).take(DeriveL);
        let mut mask = Scratch(v.L.first());
        select_mask(&mut mask);
        super::cipher_blocks::<W, B>(v, job, &mask, direction);
    }
}

/// The block cipher on exactly one block.
#[inline(always)]
pub fn lone_block<B: OneState>(job: &mut Job<'_, Key>, mask: &Bytes, direction: Direction) {
    let call = &mut Call { D: B::load(mask), X: B::load(job.io.input()) };
    make_call(call, job.key.rounds, direction);
    call.X.store(job.io.output());
}

/// The block cipher on any number of blocks. This is OPP's pass over its text, whose sum goes unused.
#[inline(always)]
pub fn consecutive_blocks<W: Bulk, B: OneState>(
    v: &mut Variables<B>,
    job: &mut Job<'_, Key>,
    first_mask: &Bytes,
    direction: Direction,
) {
    v.D = B::load(first_mask);
    one_message::<W, B>(v, job).crypt_blocks_and_sum(direction);
}
