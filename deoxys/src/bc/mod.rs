//! Deoxys-BC: AES rounds under subtweakeys that mix the key with a tweak.

mod any_tweak;
mod counter;
mod rows;
mod runs;
mod schedule;
mod window;

pub use any_tweak::{decrypt, encrypt};
pub use schedule::{KeySize, Schedule};

use crate::tweakable::{Call, Tweakable};
use aeadkit_common::array;
use aeadkit_common::internal::{Aes, Io, Vector, Zero};
use core::marker::PhantomData;
use runs::{Blocks, Checksummed, Hash, Keystream, run};

/// A key on the CPU level that expanded it.
pub struct Bc<'a, A> {
    key: &'a Schedule,
    level: PhantomData<A>,
}

impl<'a, A: Aes> Bc<'a, A> {
    #[inline(always)]
    pub fn new(key: &'a Schedule) -> Self {
        Self { key, level: PhantomData }
    }

    /// Encrypts whole blocks numbered from `first`, and returns the XOR of their plaintext.
    #[inline(always)]
    pub fn encrypt_blocks(&self, base: A::V128, first: u64, io: Io<'_>) -> A::V128 {
        self.checksummed::<false>(base, first, io)
    }

    /// Decrypts whole blocks numbered from 0, and returns the XOR of their plaintext.
    #[inline(always)]
    pub fn decrypt_blocks(&self, base: A::V128, io: Io<'_>) -> A::V128 {
        self.checksummed::<true>(base, 0, io)
    }

    #[inline(always)]
    fn checksummed<const INVERSE: bool>(&self, base: A::V128, first: u64, io: Io<'_>) -> A::V128 {
        if io.is_empty() {
            return Zero::zeroed();
        }
        let key = self.key;
        A::call(
            #[inline(always)]
            move || {
                let mut job = Checksummed::<_, INVERSE> { io, sum: Blocks::<A>::zeroed() };
                run::<A, _>(key, base, first, &mut job);
                job.sum.fold()
            },
        )
    }
}

impl<A: Aes> Tweakable for Bc<'_, A> {
    type Block = A::V128;

    #[inline(always)]
    fn encrypt_each<const N: usize>(&self, calls: [Option<Call<A::V128>>; N]) -> [A::V128; N] {
        let zero = A::V128::zeroed();
        // The CPU overlaps separate calls in hardware. In software they share the bit planes.
        if const { N == 1 || N > Blocks::<A>::LANES || A::HARDWARE }
            || calls.iter().all(Option::is_none)
        {
            return array!(n => match calls[n] {
                Some(call) => encrypt::<A::One>(self.key, call.tweak, call.block),
                None => zero,
            });
        }
        let call = |lane: usize| {
            calls.get(lane).copied().flatten().unwrap_or(Call { tweak: zero, block: zero })
        };
        let tweaks = Blocks::<A>::from_lanes(|lane| call(lane).tweak);
        let outputs =
            encrypt::<A::Many>(self.key, tweaks, Vector::from_lanes(|lane| call(lane).block));
        array!(n => if calls[n].is_some() { outputs.lane(n) } else { zero })
    }

    #[inline(always)]
    fn hash_blocks(&self, base: A::V128, first: u64, blocks: &[u8]) -> A::V128 {
        if blocks.is_empty() {
            return Zero::zeroed();
        }
        let key = self.key;
        A::call(
            #[inline(always)]
            move || {
                let mut job = Hash { blocks, sum: Blocks::<A>::zeroed() };
                run::<A, _>(key, base, first, &mut job);
                job.sum.fold()
            },
        )
    }

    #[inline(always)]
    fn xor_keystream(&self, base: A::V128, first: u64, block: A::V128, io: Io<'_>) {
        let key = self.key;
        A::call(
            #[inline(always)]
            move || {
                run::<A, _>(
                    key,
                    base,
                    first,
                    &mut Keystream { io, block: Blocks::<A>::splat(block) },
                )
            },
        );
    }
}
