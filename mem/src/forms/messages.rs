//! The steps of OPP and MRO, on one message or on several.
//!
//! A string's whole blocks go to a [`Bulk`] as far as they fill its vectors. The rest, and every
//! other call of the cipher, go to a [`Caller`], which in a batch shares vectors among the messages.

use super::bulk::Bulk;
use crate::mode::mem::{Call, Messages, Step, Variables, keystream};
use crate::primitive::block::{BLOCK, Block, Key, without_gather};
use crate::primitive::one::OneState;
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

/// Messages whose bulk goes to `W`, and whose single calls go to `C`.
pub struct Group<'a, 'j, W, B, C> {
    variables: &'a mut [Variables<B>],
    jobs: &'a mut [Job<'j, Key>],
    caller: C,
    bulk: PhantomData<W>,
}

impl<'a, 'j, W: Bulk, B: OneState, C: Caller<B>> Group<'a, 'j, W, B, C> {
    #[inline(always)]
    pub fn new(variables: &'a mut [Variables<B>], jobs: &'a mut [Job<'j, Key>], caller: C) -> Self {
        Self { variables: &mut variables[..jobs.len()], jobs, caller, bulk: PhantomData }
    }

    /// How many of the whole blocks in `len` bytes are left to single calls.
    #[inline(always)]
    fn singles(len: usize) -> usize {
        match len / BLOCK % W::WIDTH {
            _ if !W::TAKES_MASKED_BLOCKS => len / BLOCK,
            rest if rest < C::FEWEST_IN_A_SET => rest,
            _ => 0,
        }
    }

    /// How many of `len` bytes go to the bulk form.
    #[inline(always)]
    fn bulk_len(len: usize) -> usize {
        (len / BLOCK - Self::singles(len)) * BLOCK
    }

    /// Makes a call for each whole block of `part` that follows its bulk. The closures get its offset.
    #[inline(always)]
    fn after_bulk(
        &mut self,
        part: Part,
        direction: Direction,
        call: impl Fn(&mut Variables<B>, Job<'_, Key>, usize) -> Call<B>,
        result: impl Fn(&mut Variables<B>, Job<'_, Key>, usize, &B),
    ) {
        if const { W::WIDTH == 1 && W::TAKES_MASKED_BLOCKS } {
            return;
        }
        let len = |job: &Job<'_, Key>| if part == Part::Ad { job.ad.len() } else { job.io.len() };
        let offset = |job: &Job<'_, Key>, turn: usize| Self::bulk_len(len(job)) + turn * BLOCK;
        let turns =
            self.jobs.iter().fold(0, |most, job| Self::singles(without_gather(len(job))).max(most));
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
    fn hash_after_bulk(&mut self, part: Part) {
        self.after_bulk(
            part,
            Direction::Encrypt,
            inlined!(|v, job, at| under_next_mask(v, &job.string(part)[at..])),
            inlined!(|v, _, _, output| v.S ^= output),
        );
    }

    #[inline(always)]
    fn xor_keystream_after_bulk(&mut self) {
        if const { W::WIDTH == 1 } {
            return;
        }
        self.after_bulk(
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
    let call = Call { D: v.D, X: B::load(&bytes[..BLOCK]) };
    v.D = v.D.phi0();
    call
}

impl<W: Bulk, B: OneState, C: Caller<B>> Messages<B> for Group<'_, '_, W, B, C> {
    #[inline(always)]
    fn each<'a>(&'a mut self) -> impl Iterator<Item = (&'a mut Variables<B>, Job<'a, Key>)>
    where
        B: 'a,
    {
        self.variables.iter_mut().zip(self.jobs.iter_mut().map(Job::reborrow))
    }

    #[inline(always)]
    fn take(&mut self, step: impl Step<B>) {
        self.caller.calls(
            (self.variables, self.jobs),
            1,
            Direction::Encrypt,
            inlined!(|v, job, _| step.call(v, job)),
            inlined!(|v, job, _, output| step.finish(v, job, output)),
        );
    }

    #[inline(always)]
    fn take_both(&mut self, first: impl Step<B>, second: impl Step<B>) {
        if let ([v], [job], true) = (&mut *self.variables, &mut *self.jobs, B::PAIRS_WELL)
            && let Some(b) = second.call(v, job.reborrow())
            && let Some(a) = first.call(v, job.reborrow())
        {
            let states = &mut [a.X ^ a.D, b.X ^ b.D];
            B::permute_both(states, job.key.rounds);
            first.finish(v, job.reborrow(), &(states[0] ^ a.D));
            second.finish(v, job.reborrow(), &(states[1] ^ b.D));
        } else {
            self.take(first);
            self.take(second);
        }
    }

    #[inline(always)]
    fn sum_encrypted_blocks(&mut self, part: Part) {
        for (v, job) in self.each() {
            let (rounds, string) = (job.key.rounds, job.string(part));
            if let len @ 1.. = Self::bulk_len(string.len()) {
                W::hash(rounds, &mut v.D, &mut v.S, &string[..len]);
            }
        }
        self.hash_after_bulk(part);
    }

    #[inline(always)]
    fn crypt_blocks_and_sum(&mut self, direction: Direction) {
        for (v, Job { key, io, .. }) in self.each() {
            match (Self::bulk_len(io.len()), direction) {
                (0, _) => {}
                (len, Direction::Encrypt) => {
                    W::crypt::<B, true>(key.rounds, &mut v.D, &mut v.S, io.front(len))
                }
                (len, Direction::Decrypt) => {
                    super::decrypt_bulk::<W, B>(key.rounds, &mut v.D, &mut v.S, io.front(len))
                }
            }
        }
        self.after_bulk(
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
                if W::WIDTH == 1 { io.len() / BLOCK * BLOCK } else { Self::bulk_len(io.len()) };
            if len > 0 {
                let call = &keystream(&v.L, tag, 0);
                W::xor_keystream(key.rounds, call, 0, io.front(len));
            }
        }
        self.xor_keystream_after_bulk();
    }

    #[inline(always)]
    fn xor_keystream_and_sum(&mut self) {
        if const { !W::TAKES_MASKED_BLOCKS } {
            self.xor_keystream();
            return self.sum_encrypted_blocks(Part::Output);
        }
        for (v, Job { key, mut io, tag, .. }) in self.each() {
            let len = Self::bulk_len(io.len());
            for offset in (0..len).step_by(STRETCH) {
                let (mut stretch, call) =
                    (io.take(STRETCH.min(len - offset)), &keystream(&v.L, tag, 0));
                W::xor_keystream(key.rounds, call, (offset / BLOCK) as u64, stretch.reborrow());
                W::hash(key.rounds, &mut v.D, &mut v.S, stretch.output());
            }
        }
        self.xor_keystream_after_bulk();
        self.hash_after_bulk(Part::Output);
    }
}
