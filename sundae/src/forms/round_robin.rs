//! The mode on several messages, one block of each in turn, with AES instructions.
//!
//! ```text
//! for each position:
//!     for each message that has a block there:  V = E(V) ^ block, under that message's key
//! ```
//!
//! Neighbouring steps are independent, so an out-of-order CPU overlaps them by itself. Unlike lanes, this
//! has nothing to set up and does no work for a message that has ended, which suits short messages.

use crate::mode::{self, Chains, Key, end_string};
use aeadkit_common::aes::{Aes, KeyedAes};
use aeadkit_common::cpu::{Vector, byte_at, clip_nth};
use aeadkit_common::inlined;
use aeadkit_common::mode::{Direction, Job, MAX_WIDTH, pad};
use aeadkit_common::secret::Scratch;

type AesJob<'j> = Job<'j, Key<KeyedAes>>;

/// Does what `Mode::crypt` does, for each job.
#[inline(always)]
pub fn crypt<A: Aes>(jobs: &mut [AesJob<'_>], direction: Direction) {
    A::call(inlined!(move || {
        let macs = &mut Scratch::default();
        mode::sundae(&mut RoundRobin::<A> { macs, jobs }, direction);
    }));
}

struct RoundRobin<'a, 'j, A: Aes> {
    macs: &'a mut [A::V128; MAX_WIDTH],
    jobs: &'a mut [AesJob<'j>],
}

#[inline(always)]
fn encrypt<A: Aes>(job: &AesJob<'_>, block: A::V128) -> A::V128 {
    job.key.cipher.key.for_encryption::<A::One>().apply_one(block)
}

impl<A: Aes> RoundRobin<'_, '_, A> {
    /// Calls `step` with a V, its job and an offset, for each block of each job's string. `len` gives the
    /// length of that string.
    #[inline(always)]
    fn for_each_block(
        &mut self,
        len: impl Fn(&mut AesJob<'_>) -> usize,
        mut step: impl FnMut(&mut A::V128, &mut AesJob<'_>, usize),
    ) {
        // The jobs are sorted from the longest down, so this count soon leaves out those that have ended.
        let (mut offset, mut unfinished) = (0, self.jobs.len());
        while unfinished > 0 {
            let jobs = self.macs.iter_mut().zip(&mut self.jobs[..unfinished]);
            unfinished = 0;
            for (index, (mac, job)) in jobs.enumerate() {
                let len = len(job);
                if offset < len {
                    step(mac, job, offset);
                }
                if offset + 16 < len {
                    unfinished = index + 1;
                }
            }
            offset += 16;
        }
    }
}

impl<A: Aes> Chains for RoundRobin<'_, '_, A> {
    type Cipher = KeyedAes;
    type Block = A::V128;

    #[inline(always)]
    fn each(&mut self) -> impl Iterator<Item = (&mut A::V128, AesJob<'_>)> {
        self.macs.iter_mut().zip(self.jobs.iter_mut().map(Job::reborrow))
    }

    #[inline(always)]
    fn absorb(&mut self, string: impl Fn(AesJob<'_>) -> &[u8]) {
        self.for_each_block(
            |job| string(job.reborrow()).len(),
            inlined!(|mac, job, offset| {
                let (encrypted, rest) =
                    (encrypt::<A>(job, *mac), &string(job.reborrow())[offset..]);
                *mac = if rest.len() > 16 {
                    encrypted ^ Vector::load(rest)
                } else {
                    end_string(encrypted ^ pad(rest), rest.len())
                };
            }),
        );
    }

    #[inline(always)]
    fn write_tags(&mut self) {
        for (mac, job) in self.macs.iter_mut().zip(&mut *self.jobs) {
            *mac = encrypt::<A>(job, *mac);
            mac.store(job.tag);
        }
    }

    /// Each V is its tag by now, and serves as the state of the keystream.
    #[inline(always)]
    fn xor_keystream(&mut self) {
        self.for_each_block(
            |job| job.io.len(),
            inlined!(|keystream, job, offset| {
                *keystream = encrypt::<A>(job, *keystream);
                let mut rest = job.io.reborrow().after(offset);
                rest.store(0, *keystream ^ rest.load(0));
            }),
        );
    }

    /// The job's tag serves as the state of the keystream, until `write_tags` replaces it.
    #[inline(always)]
    fn decrypt_and_absorb(&mut self) {
        self.for_each_block(
            |job| job.io.len(),
            inlined!(|mac, job, offset| {
                let (keystream, encrypted) =
                    (encrypt::<A>(job, Vector::load(job.tag)), encrypt::<A>(job, *mac));
                keystream.store(job.tag);
                let mut rest = job.io.reborrow().after(offset);
                let (plaintext, len) = (keystream ^ rest.load(0), rest.len());
                rest.store(0, plaintext);
                *mac = if len > 16 {
                    encrypted ^ plaintext
                } else {
                    end_string(encrypted ^ clip_nth(plaintext, len, 0) ^ byte_at(len, 0x80), len)
                };
            }),
        );
    }
}
