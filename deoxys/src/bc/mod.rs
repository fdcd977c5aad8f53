//! Deoxys-BC: AES rounds under subtweakeys that mix the key with a tweak.
//!
//! Round r adds `RK[r] ^ h^r(tweak)`, where h moves bytes, and every round has MixColumns.
//!
//! | File | Takes | Makes a subtweakey by |
//! |---|---|---|
//! | [`software`] | one vector, without AES instructions | moving the tweak in the rounds' own form |
//! | [`planes`] | eight vectors, without them | spreading it over bit planes |
//! | [`assembly`] | up to eight blocks, on 32-bit ARM | shuffling the tweak |
//! | [`instructions`] | a few vectors | shuffling the tweak |
//! | [`window`] | long runs | one XOR with a table |
//!
//! [`runs`] takes one message through them, and [`pool`] or [`queue`] several.

mod assembly;
mod instructions;
mod planes;
mod pool;
mod queue;
mod runs;
mod schedule;
mod software;
mod tables;
mod uses;
mod window;

pub use pool::{LONGEST, Pooled};
pub use queue::Queued;
pub use runs::crypt_vector;
pub use schedule::Schedule;

use crate::alone::{BothWays, Tweakable, in_two_passes};
use crate::tweaks::Call;
use aeadkit_common::aes::{Aes, Blocks};
use aeadkit_common::cpu::Vector;
use aeadkit_common::mode::{Direction, Io};
use aeadkit_common::secret::Zero;
use aeadkit_common::{array, inlined};
use core::marker::PhantomData;
use runs::{run, run_apart};
use uses::{Checksummed, Hash, Keystream};

/// Decryption hashes each stretch of this many bytes while it is still in the nearest cache.
const STRETCH: usize = 8192;

/// A key on the CPU level that expanded it. For `Only`, see [`Sealing`](aeadkit_common::mode::Sealing).
pub struct Bc<'a, A, Only = ()>(&'a Schedule, PhantomData<(A, Only)>);

impl<'a, A: Aes, Only> Bc<'a, A, Only> {
    #[inline(always)]
    pub fn new(key: &'a Schedule) -> Self {
        Self(key, PhantomData)
    }
}

impl<A: Aes, Only> Tweakable for Bc<'_, A, Only> {
    type Block = A::V128;

    #[inline(always)]
    fn encrypt_each<const N: usize>(&self, calls: [Option<Call<A::V128>>; N]) -> [A::V128; N] {
        let zero = A::V128::zeroed();
        // The CPU overlaps separate calls in hardware. In software they share the bit planes.
        if const { N == 1 || N > Blocks::<A>::LANES || A::HARDWARE }
            || calls.iter().all(Option::is_none)
        {
            return array!(n => match calls[n] {
                Some(call) => crypt_vector::<A::One, false>(self.0, call.tweak, call.block),
                None => zero,
            });
        }
        let call = |lane: usize| calls.get(lane).copied().flatten();
        let (tweaks, blocks) = (
            Vector::from_lanes(inlined!(|lane| call(lane).map_or(zero, |call| call.tweak))),
            Vector::from_lanes(inlined!(|lane| call(lane).map_or(zero, |call| call.block))),
        );
        let outputs = crypt_vector::<A::Many, false>(self.0, tweaks, blocks);
        array!(n => if calls[n].is_some() { outputs.lane(n) } else { zero })
    }

    #[inline(always)]
    fn hash_blocks(&self, base: A::V128, first: u64, blocks: &[u8]) -> A::V128 {
        run::<A, Hash<_>, false>(self.0, base, first, blocks)
    }

    #[inline(always)]
    fn hash_ad(&self, base: A::V128, blocks: &[u8]) -> A::V128 {
        run_apart::<A, Hash<_>, false>(self.0, base, 0, blocks)
    }

    #[inline(always)]
    fn xor_keystream(&self, keystream: Call<A::V128>, first: u64, io: Io<'_>) {
        run::<A, Keystream<_>, false>(self.0, keystream.tweak, first, (keystream.block, io));
    }

    #[inline(always)]
    fn xor_keystream_and_hash(
        &self,
        keystream: Call<A::V128>,
        base: A::V128,
        mut first: u64,
        mut io: Io<'_>,
    ) -> A::V128 {
        let mut sum = A::V128::zeroed();
        while const { A::HARDWARE } && io.len() > STRETCH {
            let mut stretch = io.take(STRETCH);
            let source = (keystream.block, stretch.reborrow());
            run_apart::<A, Keystream<_>, false>(self.0, keystream.tweak, first, source);
            sum = sum ^ run_apart::<A, Hash<_>, false>(self.0, base, first, stretch.into_output());
            first += STRETCH as u64 / 16;
        }
        sum ^ in_two_passes(self, keystream, base, first, io)
    }
}

impl<A: Aes, Only> BothWays for Bc<'_, A, Only> {
    #[inline(always)]
    fn crypt_blocks(&self, base: A::V128, first: u64, io: Io<'_>, direction: Direction) -> A::V128 {
        match direction {
            Direction::Encrypt => run::<A, Checksummed<_, false>, false>(self.0, base, first, io),
            Direction::Decrypt => run::<A, Checksummed<_, true>, true>(self.0, base, first, io),
        }
    }
}
