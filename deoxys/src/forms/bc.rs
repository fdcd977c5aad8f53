//! Deoxys-BC on a message of any length, or a piece of one. Each pass over a long string is a subroutine.

use super::alone::{Alone, Invertible, Tweakable};
use super::passes::{Checksummed, Hash, Keystream};
use super::{crypt_vector, has_all_steps, steps, take_string};
use crate::mode::deoxys_ii::deoxys_ii;
use crate::mode::prefix::MESSAGE;
use crate::mode::{Call, tweak};
use crate::primitive::bc::Schedule;
use aeadkit_common::aes::{Aes, Blocks};
use aeadkit_common::cpu::Vector;
use aeadkit_common::mode::{Direction, Io, Job};
use aeadkit_common::secret::Zero;
use aeadkit_common::{each, inlined};
use core::marker::PhantomData;

/// Decryption hashes each stretch of this many bytes while it is still in the level 1 cache.
const STRETCH: usize = 8192;

/// A key on the CPU level that expanded it. For `Only`, see [`Sealing`](aeadkit_common::mode::Sealing).
pub struct Bc<'a, A, Only = ()>(&'a Schedule, PhantomData<(A, Only)>);

impl<'a, A: Aes, Only> Bc<'a, A, Only> {
    #[inline(always)]
    pub fn new(key: &'a Schedule) -> Self {
        Self(key, PhantomData)
    }
}

/// Deoxys-II over [`Bc`]. Where the kernel has a form for packets too, this is a subroutine, so that a packet
/// does not pay to wipe its frame.
#[inline(always)]
pub fn any_length_ii<A: Aes, Only>(job: &mut Job<'_, Schedule>, direction: Direction) {
    if const { has_all_steps::<A>() } {
        A::call(inlined!(move || deoxys_ii(
            &mut Alone::new(Bc::<A, Only>::new(job.key), job),
            direction
        )));
    } else {
        deoxys_ii(&mut Alone::new(Bc::<A, Only>::new(job.key), job), direction);
    }
}

impl<A: Aes, Only> Tweakable for Bc<'_, A, Only> {
    type Block = A::V128;

    #[inline(always)]
    fn encrypt_each<const N: usize>(&self, calls: [Option<Call<A::V128>>; N]) -> [A::V128; N] {
        let (lanes, zero) = (Blocks::<A>::LANES, A::V128::zeroed());
        let mut outputs = [zero; N];
        // As many calls as a vector has lanes share it, unless only one of them is present.
        each!(start in N => if start.is_multiple_of(lanes) {
            let call = |lane: usize| calls.get(start + lane).copied().flatten();
            let present = (0..lanes).filter(|&lane| call(lane).is_some()).count();
            if const { N > 1 && Blocks::<A>::LANES > 1 } && present > 1 {
                let tweaks = Vector::from_lanes(inlined!(|lane| call(lane).map_or(zero, |call| call.tweak)));
                let blocks = Vector::from_lanes(inlined!(|lane| call(lane).map_or(zero, |call| call.block)));
                let vector = crypt_vector::<A::Many, false>(self.0, tweaks, blocks);
                each!(lane in N => if lane < lanes && call(lane).is_some() {
                    outputs[start + lane] = vector.lane(lane);
                });
            } else {
                each!(lane in N => if lane < lanes && let Some(call) = call(lane) {
                    outputs[start + lane] = crypt_vector::<A::One, false>(self.0, call.tweak, call.block);
                });
            }
        });
        outputs
    }

    #[inline(always)]
    fn hash_blocks(&self, base: A::V128, first: u64, blocks: &[u8]) -> A::V128 {
        take_string::<A, Hash<_>, false>(self.0, base, first, blocks)
    }

    #[inline(always)]
    fn xor_keystream(&self, keystream: Call<A::V128>, first: u64, io: Io<'_>) {
        take_string::<A, Keystream<_>, false>(
            self.0,
            keystream.tweak,
            first,
            (keystream.block, io),
        );
    }

    #[inline(always)]
    fn decrypt_front(&self, keystream: Call<A::V128>, first: &mut u64, io: &mut Io<'_>) -> A::V128 {
        let mut auth = A::V128::zeroed();
        while const { A::HARDWARE } && io.len() > STRETCH {
            let mut stretch = io.take(STRETCH);
            let source = (keystream.block, stretch.reborrow());
            steps::in_subroutine::<A, Keystream<_>, false>(self.0, keystream.tweak, *first, source);
            auth = auth ^ self.hash_blocks(tweak(MESSAGE, 0), *first, stretch.into_output());
            *first += STRETCH as u64 / 16;
        }
        auth
    }
}

impl<A: Aes, Only> Invertible for Bc<'_, A, Only> {
    #[inline(always)]
    fn crypt_blocks(&self, base: A::V128, first: u64, io: Io<'_>, direction: Direction) -> A::V128 {
        match direction {
            Direction::Encrypt => {
                take_string::<A, Checksummed<_, false>, false>(self.0, base, first, io)
            }
            Direction::Decrypt => {
                take_string::<A, Checksummed<_, true>, true>(self.0, base, first, io)
            }
        }
    }
}
