//! The steps of OPP and MRO, on one message or on several.
//!
//! A string's whole blocks go through [`Runs`] as far as they fill its vectors. The rest, and every
//! other call of the cipher, go to a [`Caller`], which in a batch shares vectors among the messages.

use crate::block::{BLOCK, Block, Key, one_by_one};
use crate::mem::{Call, Messages, Step, Variables, keystream};
use crate::permutation::{Many, One};
use crate::runs::Runs;
use aeadkit_common::cpu::target::{COMPACT, FREE_ROTATE, MANY_REGISTERS};
use aeadkit_common::cpu::{Portable, Simd};
use aeadkit_common::inlined;
use aeadkit_common::mode::{Direction, Job, Part};
use core::marker::PhantomData;

/// Decryption hashes each stretch of this size while it is still in the nearest cache.
const STRETCH: usize = 128 * BLOCK;

/// Makes single calls of the cipher.
pub trait Caller<B>: Sized {
    /// The fewest blocks that should have a set of their own, rather than be single calls.
    const FEWEST_IN_A_SET: usize;

    /// Gives each message `turns` chances to make a call, and hands it each result with the number
    /// of its turn. A call may be asked for before the results of earlier ones are known.
    fn calls(
        &mut self,
        messages: (&mut [Variables<B>], &mut [Job<'_, Key>]),
        turns: usize,
        direction: Direction,
        call: impl Fn(&mut Variables<B>, Job<'_, Key>, usize) -> Option<Call<B>>,
        result: impl Fn(&mut Variables<B>, Job<'_, Key>, usize, &B),
    );
}

/// Messages at the level `S`, whose runs hold a word of a set of blocks as `T`.
pub struct Group<'a, 'j, S, T, B, C> {
    variables: &'a mut [Variables<B>],
    jobs: &'a mut [Job<'j, Key>],
    caller: C,
    types: PhantomData<(S, T)>,
}

impl<'a, 'j, S: Simd, T: Many, B: One, C: Caller<B>> Group<'a, 'j, S, T, B, C> {
    #[inline(always)]
    pub fn new(variables: &'a mut [Variables<B>], jobs: &'a mut [Job<'j, Key>], caller: C) -> Self {
        Self { variables: &mut variables[..jobs.len()], jobs, caller, types: PhantomData }
    }

    /// Whether runs get a window of masks. For one block at a time that is a little faster than
    /// single calls, but much larger.
    const HAS_WINDOWS: bool = T::COUNT > 1 || !COMPACT;

    /// How many of the whole blocks in `len` bytes are left to single calls.
    #[inline(always)]
    fn singles(len: usize) -> usize {
        match len / BLOCK % T::COUNT {
            _ if !Self::HAS_WINDOWS => len / BLOCK,
            rest if rest < C::FEWEST_IN_A_SET => rest,
            _ => 0,
        }
    }

    /// How many of `len` bytes go in a run.
    #[inline(always)]
    fn run_len(len: usize) -> usize {
        (len / BLOCK - Self::singles(len)) * BLOCK
    }

    /// Makes a call for each whole block of `part` that follows its run. The closures get its offset.
    #[inline(always)]
    fn after_runs(
        &mut self,
        part: Part,
        direction: Direction,
        call: impl Fn(&mut Variables<B>, Job<'_, Key>, usize) -> Call<B>,
        result: impl Fn(&mut Variables<B>, Job<'_, Key>, usize, &B),
    ) {
        if const { T::COUNT == 1 && Self::HAS_WINDOWS } {
            return;
        }
        let len = |job: &Job<'_, Key>| if part == Part::Ad { job.ad.len() } else { job.io.len() };
        let offset = |job: &Job<'_, Key>, turn: usize| Self::run_len(len(job)) + turn * BLOCK;
        let turns =
            self.jobs.iter().fold(0, |most, job| Self::singles(one_by_one(len(job))).max(most));
        self.caller.calls(
            (self.variables, self.jobs),
            turns,
            direction,
            inlined!(|v, job, turn| {
                let at = offset(&job, turn);
                if turn < Self::singles(len(&job)) { Some(call(v, job, at)) } else { None }
            }),
            inlined!(|v, job, turn, output| {
                let at = offset(&job, turn);
                result(v, job, at, output);
            }),
        );
    }

    #[inline(always)]
    fn hash_after_runs(&mut self, part: Part) {
        self.after_runs(
            part,
            Direction::Encrypt,
            inlined!(|v, job, at| under_next_mask(v, &job.string(part)[at..])),
            inlined!(|v, _, _, output| v.S ^= output),
        );
    }

    #[inline(always)]
    fn xor_keystream_after_runs(&mut self) {
        if const { T::COUNT == 1 } {
            return;
        }
        self.after_runs(
            Part::Input,
            Direction::Encrypt,
            inlined!(|v, job, at| keystream(&v.L, job.tag, (at / BLOCK) as u64)),
            inlined!(|_, job, at, stream| {
                let mut block = job.io.after(at).front(BLOCK);
                (*stream ^ B::load(block.input())).store(block.output());
            }),
        );
    }
}

/// The call on the first block of `bytes` under the mask D, which moves on.
#[inline(always)]
fn under_next_mask<B: Block>(v: &mut Variables<B>, bytes: &[u8]) -> Call<B> {
    let call = Call { D: B::load(v.D.bytes()), X: B::load(&bytes[..BLOCK]) };
    v.D.set::<B>(&v.D.phi0());
    call
}

impl<S: Simd, T: Many, B: One, C: Caller<B>> Messages<B> for Group<'_, '_, S, T, B, C> {
    #[inline(always)]
    fn each<'a>(&'a mut self) -> impl Iterator<Item = (&'a mut Variables<B>, Job<'a, Key>)>
    where
        B: 'a,
    {
        self.variables.iter_mut().zip(self.jobs.iter_mut().map(Job::reborrow))
    }

    #[inline(always)]
    fn encrypt(&mut self, step: impl Step<B>) {
        self.caller.calls(
            (self.variables, self.jobs),
            1,
            Direction::Encrypt,
            inlined!(|v, job, _| step.call(v, job)),
            inlined!(|v, job, _, output| step.result(v, job, output)),
        );
    }

    #[inline(always)]
    fn encrypt_both(&mut self, first: impl Step<B>, second: impl Step<B>) {
        if let ([v], [job], true) = (&mut *self.variables, &mut *self.jobs, B::PAIRS_WELL)
            && let Some(b) = second.call(v, job.reborrow())
            && let Some(a) = first.call(v, job.reborrow())
        {
            let states = &mut [a.X ^ a.D, b.X ^ b.D];
            B::permute_both(states, job.key.rounds);
            first.result(v, job.reborrow(), &(states[0] ^ a.D));
            second.result(v, job.reborrow(), &(states[1] ^ b.D));
        } else {
            self.encrypt(first);
            self.encrypt(second);
        }
    }

    #[inline(always)]
    fn hash_blocks(&mut self, part: Part) {
        for (v, job) in self.each() {
            let (runs, string) = (Runs::<S, T, B>::new(job.key.rounds), job.string(part));
            if let len @ 1.. = Self::run_len(string.len()) {
                runs.hash(&mut v.D, &mut v.S, &string[..len]);
            }
        }
        self.hash_after_runs(part);
    }

    #[inline(always)]
    fn crypt_blocks(&mut self, direction: Direction) {
        for (v, Job { key, io, .. }) in self.each() {
            let (runs, len) = (Runs::<S, T, B>::new(key.rounds), Self::run_len(io.len()));
            match (len, direction) {
                (0, _) => {}
                (_, Direction::Encrypt) => runs.crypt::<true>(&mut v.D, &mut v.S, io.front(len)),
                // Undoing a line of G takes two instructions where an XOR rotates its operand. The
                // models of all cores find that faster than two blocks in NEON.
                (_, Direction::Decrypt) if const { FREE_ROTATE && MANY_REGISTERS } => {
                    Runs::<Portable, u64, B>::new(key.rounds).crypt::<false>(
                        &mut v.D,
                        &mut v.S,
                        io.front(len),
                    );
                }
                (_, Direction::Decrypt) => runs.crypt::<false>(&mut v.D, &mut v.S, io.front(len)),
            }
        }
        self.after_runs(
            Part::Input,
            direction,
            inlined!(|v, job, at| {
                let call = under_next_mask(v, &job.io.input()[at..]);
                if direction == Direction::Encrypt {
                    v.S ^= &call.X;
                }
                call
            }),
            inlined!(|v, mut job, at, output| {
                output.store(&mut job.io.output()[at..][..BLOCK]);
                if direction == Direction::Decrypt {
                    v.S ^= output;
                }
            }),
        );
    }

    #[inline(always)]
    fn xor_keystream(&mut self) {
        for (v, Job { key, io, tag, .. }) in self.each() {
            let len =
                if T::COUNT == 1 { io.len() / BLOCK * BLOCK } else { Self::run_len(io.len()) };
            if len > 0 {
                let call = &keystream(&v.L, tag, 0);
                Runs::<S, T, B>::new(key.rounds).xor_keystream(call, 0, io.front(len));
            }
        }
        self.xor_keystream_after_runs();
    }

    #[inline(always)]
    fn xor_keystream_and_hash(&mut self) {
        if const { !Self::HAS_WINDOWS } {
            self.xor_keystream();
            return self.hash_blocks(Part::Output);
        }
        for (v, Job { key, mut io, tag, .. }) in self.each() {
            let (runs, len) = (|| Runs::<S, T, B>::new(key.rounds), Self::run_len(io.len()));
            for offset in (0..len).step_by(STRETCH) {
                let (mut stretch, call) =
                    (io.take(STRETCH.min(len - offset)), &keystream(&v.L, tag, 0));
                runs().xor_keystream(call, (offset / BLOCK) as u64, stretch.reborrow());
                runs().hash(&mut v.D, &mut v.S, stretch.output());
            }
        }
        self.xor_keystream_after_runs();
        self.hash_after_runs(Part::Output);
    }
}
