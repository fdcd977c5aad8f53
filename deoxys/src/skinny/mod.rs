//! SKINNY-128, with the tweak as TK1 and the key as TK2 and TK3.
//!
//! A block is four rows of four cells, one byte each. A round sends each cell through the S-box,
//! adds a subtweakey to rows 0 and 1, rotates row i by i cells, and mixes the rows. Long runs of
//! blocks are [`sliced`] into bits, and short ones are [`shuffled`] as bytes.
//!
//! Few programs use SKINNY, and it takes as long to compile as the rest of this crate. So in a
//! release build its entry points are `#[inline]`, and only a crate that calls them compiles them.
//! A debug build compiles them here, where a profile's override of the opt-level reaches them.

mod masks;
mod runs;
mod sbox;
mod schedule;
mod shuffled;
mod sliced;

pub use schedule::Schedule;

use crate::alone::Tweakable;
use crate::tweaks::Call;
use aeadkit_common::cpu::{Packed, Simd, Vector, clip_nth};
use aeadkit_common::mode::Io;
use aeadkit_common::secret::Zero;
use aeadkit_common::{array, inlined};
use core::marker::PhantomData;
use sliced::Cells;

/// A key on one CPU level.
pub struct Skinny<'a, S>(&'a Schedule, PhantomData<S>);

/// Calls a function of [`runs`] on the widest words that the level has.
macro_rules! sliced {
    ($function:ident $(::<$option:ident>)? ($($argument:expr),*)) => {
        S::call(
            inlined!(move || {
                if const { !S::HAS_VECTORS } {
                    runs::$function::<S, u32 $(, $option)?>($($argument),*)
                } else {
                    runs::$function::<S, Packed<u32, S::Wide> $(, $option)?>($($argument),*)
                }
            }),
        )
    };
}

impl<'a, S: Simd> Skinny<'a, S> {
    /// The blocks in one call of [`shuffled::encrypt`].
    const STEP: usize = 2 * S::UpTo256::LANES;

    /// So many such calls take about as long as one bitsliced batch.
    const STEPS_IN_A_BATCH: usize = if S::TERNARY { 4 } else { 6 };

    #[inline(always)]
    pub fn new(key: &'a Schedule) -> Self {
        Self(key, PhantomData)
    }

    /// How many of `len` bytes to bitslice. A last batch that is nearly empty is left out.
    #[inline(always)]
    fn sliced_len(len: usize) -> usize {
        let rest = len % (16 * Packed::<u32, S::Wide>::BATCH);
        if S::HAS_VECTORS && rest <= 16 * Self::STEP * Self::STEPS_IN_A_BATCH {
            len - rest
        } else {
            len
        }
    }

    /// The tweaks of a step whose first block has the given number.
    #[inline(always)]
    fn tweaks(base: S::V128, first: u64) -> [S::UpTo256; 2] {
        array!(n => Vector::from_lanes(
            inlined!(|lane| {
                let number = first + (n * S::UpTo256::LANES + lane) as u64;
                base ^ Vector::splat_u128(u128::from(number).swap_bytes())
            }),
        ))
    }

    /// Encrypts, or decrypts, whole blocks under one tweak.
    #[inline(always)]
    pub fn apply<const INVERSE: bool>(&self, tweak: S::V128, mut io: Io<'_>) {
        let (key, bulk) = (self.0, io.take(Self::sliced_len(io.len())));
        if !bulk.is_empty() {
            sliced!(apply::<INVERSE>(key, tweak, bulk));
        }
        while const { S::HAS_VECTORS } && !io.is_empty() {
            let mut step = io.take(io.len().min(16 * Self::STEP));
            let (tweak, blocks) = (S::UpTo256::splat(tweak), array!(n => step.load(n)));
            let [front, back] = if const { INVERSE } {
                shuffled::decrypt(key, tweak, blocks)
            } else {
                shuffled::encrypt::<S, _, 2>(key, [tweak; 2], blocks)
            };
            step.store(0, front);
            step.store(1, back);
        }
    }
}

/// A run's `first` must be a multiple of 128, which is the largest batch.
impl<S: Simd> Tweakable for Skinny<'_, S> {
    type Block = S::V128;

    #[inline(always)]
    fn encrypt_each<const N: usize>(&self, calls: [Option<Call<S::V128>>; N]) -> [S::V128; N] {
        array!(n => match calls[n] {
            None => Zero::zeroed(),
            // Without byte shuffles, a batch of one is as fast as anything.
            Some(Call { tweak, block }) if const { !S::HAS_VECTORS } => self.hash_blocks(tweak, 0, &block.to_block()),
            Some(Call { tweak, block }) => shuffled::encrypt::<S, _, 1>(self.0, [tweak], [block])[0],
        })
    }

    #[inline(always)]
    fn hash_blocks(&self, base: S::V128, first: u64, blocks: &[u8]) -> S::V128 {
        let (key, (bulk, rest)) = (self.0, blocks.split_at(Self::sliced_len(blocks.len())));
        let mut sum =
            if bulk.is_empty() { S::V128::zeroed() } else { sliced!(hash(key, base, first, bulk)) };
        if const { S::HAS_VECTORS } {
            let mut number = first + bulk.len() as u64 / 16;
            for step in rest.chunks(16 * Self::STEP) {
                let blocks = array!(n => Vector::load_nth(step, n));
                let [front, back] =
                    shuffled::encrypt::<S, _, 2>(key, Self::tweaks(base, number), blocks);
                sum = sum ^ (clip_nth(front, step.len(), 0) ^ clip_nth(back, step.len(), 1)).fold();
                number += Self::STEP as u64;
            }
        }
        sum
    }

    #[inline(always)]
    fn xor_keystream(&self, keystream: Call<S::V128>, first: u64, mut io: Io<'_>) {
        let Call { tweak: base, block } = keystream;
        let (key, bulk) = (self.0, io.take(Self::sliced_len(io.len())));
        let mut number = first + bulk.len() as u64 / 16;
        if !bulk.is_empty() {
            sliced!(xor_keystream(key, base, first, block, bulk));
        }
        while const { S::HAS_VECTORS } && !io.is_empty() {
            let mut step = io.take(io.len().min(16 * Self::STEP));
            let blocks = [S::UpTo256::splat(block); 2];
            let [front, back] =
                shuffled::encrypt::<S, _, 2>(key, Self::tweaks(base, number), blocks);
            step.store(0, front ^ step.load(0));
            step.store(1, back ^ step.load(1));
            number += Self::STEP as u64;
        }
    }
}
