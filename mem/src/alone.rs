//! OPP, MRO and the block cipher on one message, whole or a piece at a time.

use crate::block::{BLOCK, Bytes, Key};
use crate::group::{Caller, Group};
use crate::mem::{Call, Messages, Variables, initialise};
use crate::opp::Piece;
use crate::permutation::{Many, One, with_forms};
use crate::runs;
use aeadkit_common::cpu::Simd;
use aeadkit_common::cpu::target::{PREFERS_CALLS, UNOPTIMISED};
use aeadkit_common::mode::{Direction, Job, Tag};
use aeadkit_common::secret::{Scratch, Secret};
use aeadkit_common::{inlined, kernel};
use core::slice;

/// Makes each call at once.
struct OneByOne;

impl<B: One> Caller<B> for OneByOne {
    const FEWEST_IN_A_SET: usize = runs::FEWEST_IN_A_SET;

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
fn make_call<B: One>(call: &mut Call<B>, rounds: u8, direction: Direction) {
    match direction {
        Direction::Encrypt => masked::<B, false>(call, rounds),
        Direction::Decrypt => masked::<B, true>(call, rounds),
    }
}

#[inline(always)]
fn masked<B: One, const INVERSE: bool>(Call { D: mask, X: block }: &mut Call<B>, rounds: u8) {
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

/// What OPP keeps between two pieces: the variables D, S and H.
pub struct Progress(Secret<[Bytes; 2]>, Secret<Tag>);

impl Progress {
    #[inline]
    pub fn new() -> Self {
        Self(Secret::default(), Secret::default())
    }
}

kernel! {
    #[compile_if(S::HAS_VECTORS || S::NEON_ASSEMBLY)]
    /// A message that is not whole goes on from `progress`, and updates it.
    pub fn opp<S: Simd>(job: &mut Job<'_, Key>, piece: Piece, progress: Option<&mut Progress>, direction: Direction) {
        with_forms!(run_opp::<S>(job, piece, progress, direction))
    }

    #[compile_if(S::HAS_VECTORS || S::NEON_ASSEMBLY)]
    pub fn mro<S: Simd>(job: &mut Job<'_, Key>, direction: Direction) {
        with_forms!(run_mro::<S>(job, direction))
    }

    #[compile_if(S::HAS_VECTORS || S::NEON_ASSEMBLY)]
    /// Encrypts or decrypts whole blocks, from the mask into which `select` turns L.
    pub fn blocks<S: Simd>(job: &mut Job<'_, Key>, select: &dyn Fn(&mut Bytes), direction: Direction) {
        with_forms!(run_blocks::<S>(job, select, direction))
    }
}

#[inline(always)]
fn alone<'a, S: Simd, T: Many, B: One>(
    v: &'a mut Variables<B>,
    job: &'a mut Job<'_, Key>,
) -> impl Messages<B> {
    Group::<S, T, B, _>::new(slice::from_mut(v), slice::from_mut(job), OneByOne)
}

#[inline(always)]
fn run_opp<S: Simd, T: Many, B: One>(
    job: &mut Job<'_, Key>,
    piece: Piece,
    progress: Option<&mut Progress>,
    direction: Direction,
) {
    let v = &mut *Scratch::<Variables<B>>::default();
    if let Some(Progress(blocks, hash)) = &progress {
        v.D.set(&B::load(&blocks[0]));
        (v.S, v.H) = (B::load(&blocks[1]), **hash);
    }
    crate::opp::opp(&mut alone::<S, T, B>(v, &mut job.reborrow()), piece, direction);
    if let Some(Progress(blocks, hash)) = progress {
        (blocks[0], **hash) = (*v.D.bytes(), v.H);
        v.S.store(&mut blocks[1]);
    }
}

#[inline(always)]
fn run_mro<S: Simd, T: Many, B: One>(job: &mut Job<'_, Key>, direction: Direction) {
    crate::mro::mro(&mut alone::<S, T, B>(&mut Scratch::default(), &mut job.reborrow()), direction);
}

#[inline(always)]
fn run_blocks<S: Simd, T: Many, B: One>(
    job: &mut Job<'_, Key>,
    select: &dyn Fn(&mut Bytes),
    direction: Direction,
) {
    let v = &mut *Scratch::<Variables<B>>::default();
    initialise(&mut alone::<S, T, B>(v, job));
    let mut mask = Scratch(*v.L.bytes());
    select(&mut mask);
    if PREFERS_CALLS && job.io.len() == BLOCK {
        // A small CPU takes as long over the masks that would follow as over the block.
        let call = &mut Call { D: B::load(&*mask), X: B::load(job.io.input()) };
        make_call(call, job.key.rounds, direction);
        return call.X.store(job.io.output());
    }
    v.D.set(&B::load(&*mask));
    alone::<S, T, B>(v, job).crypt_blocks(direction);
}
