//! The modes on several messages at once, with AES instructions.
//!
//! One short message spends most of its time waiting for a round to finish. Here each step of the
//! mode is taken for all messages before the next, four messages (a *quad*) at a time. No quad waits
//! for another, so the CPU overlaps them too.

mod passes;
mod quad;

pub use quad::LONGEST;

use super::instructions::{Shuffled, cipher};
use super::schedule::Schedule;
use crate::tweaks::{Call, Ciphers, Invertible, tweak};
use aeadkit_common::aes::{Aes, Blocks};
use aeadkit_common::cpu::Vector;
use aeadkit_common::mode::{Direction, Job, MAX_WIDTH, Part};
use aeadkit_common::secret::{Scratch, Zero};
use aeadkit_common::{array, each, inlined};
use passes::{Crypting, Hashing, Masking, Pass};
use quad::{Quad, has_one_key};

/// A debug build compiles the pools whether they are used or not, and so keeps one copy of each step.
const SHARES_CODE: bool = cfg!(debug_assertions);

pub struct Pooled<'a, 'j, A: Aes> {
    quads: &'a mut [[Job<'j, Schedule>; 4]],
    sums: &'a mut [[A::V128; 4]],
}

impl<A: Aes> Pooled<'_, '_, A> {
    /// Runs a mode on messages none of whose strings is over [`LONGEST`].
    #[inline(always)]
    pub fn run(quads: &mut [[Job<'_, Schedule>; 4]], mode: impl FnOnce(&mut Pooled<'_, '_, A>)) {
        let mut sums = Scratch::<[_; MAX_WIDTH / 4]>::default();
        mode(&mut Pooled { sums: &mut sums[..quads.len()], quads });
    }

    /// One copy for every caller.
    #[inline(always)]
    fn hash_apart(&mut self, prefix: u8, part: Part) {
        A::call(inlined!(move || {
            // Otherwise only associated data comes here, and saying so spares a test for each message.
            let part = if const { SHARES_CODE } { part } else { Part::Ad };
            self.take::<_, false>(Hashing(tweak(prefix, 0), part));
        }));
    }

    #[inline(always)]
    fn take<P: Pass<A>, const INVERSE: bool>(&mut self, pass: P) {
        for (jobs, sums) in self.quads.iter_mut().zip(&mut *self.sums) {
            Quad::<A, P, INVERSE> { pass: &pass, jobs, sums }.run();
        }
    }
}

#[inline(always)]
fn make_calls_apart<A: Aes>(
    quad: &[Job<'_, Schedule>; 4],
    calls: [Call<A::V128>; 4],
) -> [A::V128; 4] {
    A::call(inlined!(move || make_calls::<A>(quad, calls)))
}

/// Makes one call for each message. One key is cheaper to spread over the lanes than four.
#[inline(always)]
fn make_calls<A: Aes>(quad: &[Job<'_, Schedule>; 4], calls: [Call<A::V128>; 4]) -> [A::V128; 4] {
    if has_one_key(quad) {
        make_calls_under::<A>([quad[0].key; 4], calls)
    } else {
        make_calls_under::<A>(array!(m => quad[m].key), calls)
    }
}

#[inline(always)]
fn make_calls_under<A: Aes>(keys: [&Schedule; 4], calls: [Call<A::V128>; 4]) -> [A::V128; 4] {
    match () {
        _ if const { Blocks::<A>::LANES == 1 } => make_calls_in::<A, 4>(keys, calls),
        _ if const { Blocks::<A>::LANES == 2 } => make_calls_in::<A, 2>(keys, calls),
        _ => make_calls_in::<A, 1>(keys, calls),
    }
}

#[inline(always)]
fn make_calls_in<A: Aes, const N: usize>(
    keys: [&Schedule; 4],
    calls: [Call<A::V128>; 4],
) -> [A::V128; 4] {
    let lanes = 4 / N;
    let tweaks = array!(n => Vector::from_lanes(inlined!(|i| calls[n * lanes + i].tweak)));
    let inputs = array!(n => Vector::from_lanes(inlined!(|i| calls[n * lanes + i].block)));
    let subtweakeys = Shuffled::<_, _, N, false>::new(
        tweaks,
        inlined!(|n: usize, round| {
            Vector::from_lanes(inlined!(|i: usize| Vector::load(keys[n * lanes + i].key(round))))
        }),
    );
    let outputs = cipher::<A::Many, _, N, false>(keys[0].rounds(), subtweakeys, inputs);
    array!(m => outputs[m / lanes].lane(m % lanes))
}

impl<A: Aes> Ciphers for Pooled<'_, '_, A> {
    type Key = Schedule;
    type Block = A::V128;

    #[inline(always)]
    fn add_blocks(&mut self, prefix: u8, part: Part) {
        if const { SHARES_CODE } {
            self.hash_apart(prefix, part);
        } else if part == Part::Ad {
            self.hash_apart(prefix, Part::Ad);
        } else {
            self.take::<_, false>(Hashing(tweak(prefix, 0), part));
        }
    }

    #[inline(always)]
    fn encrypt<const N: usize>(
        &mut self,
        calls: impl Fn(Job<'_, Schedule>, A::V128) -> [Option<Call<A::V128>>; N],
        then: impl Fn(Job<'_, Schedule>, A::V128, [A::V128; N]) -> A::V128,
    ) {
        let zero = A::V128::zeroed();
        for (quad, sums) in self.quads.iter_mut().zip(&mut *self.sums) {
            let outputs: [[_; 4]; N] = array!(n => {
                let calls: [_; 4] = array!(m => calls(quad[m].reborrow(), sums[m])[n]);
                if calls.iter().all(Option::is_none) {
                    return [zero; 4];
                }
                let filled = array!(m => calls[m].unwrap_or(Call { tweak: zero, block: zero }));
                let outputs = if const { SHARES_CODE } { make_calls_apart::<A>(quad, filled) } else { make_calls::<A>(quad, filled) };
                array!(m => if calls[m].is_some() { outputs[m] } else { zero })
            });
            each!(m in 4 => sums[m] = then(quad[m].reborrow(), sums[m], array!(n => outputs[n][m])));
        }
    }

    #[inline(always)]
    fn xor_keystream(&mut self, first: impl Fn(Job<'_, Schedule>, A::V128) -> Call<A::V128>) {
        self.take::<_, false>(Masking(first));
    }

    /// A subroutine, which spreads the pool over units of code that each compile in less memory.
    #[inline(always)]
    fn xor_keystream_and_add(
        &mut self,
        first: impl Fn(Job<'_, Schedule>, A::V128) -> Call<A::V128>,
        prefix: u8,
    ) {
        A::call(inlined!(move || {
            self.xor_keystream(first);
            self.add_blocks(prefix, Part::Output);
        }));
    }

    #[inline(always)]
    fn write_tags(&mut self) {
        for (quad, sums) in self.quads.iter_mut().zip(&*self.sums) {
            each!(m in 4 => sums[m].store(quad[m].tag));
        }
    }
}

impl<A: Aes> Invertible for Pooled<'_, '_, A> {
    #[inline(always)]
    fn crypt_blocks(&mut self, tweak: impl Fn(Job<'_, Schedule>) -> A::V128, direction: Direction) {
        match direction {
            Direction::Encrypt => self.take::<_, false>(Crypting::<_, false>(tweak)),
            // A subroutine for the same reason as `xor_keystream_and_add`.
            Direction::Decrypt => {
                A::call(inlined!(move || self.take::<_, true>(Crypting::<_, true>(tweak))));
            }
        }
    }
}
