//! SKINNY as the mode's cipher, and on blocks under one tweak.

use super::alone::Tweakable;
use super::skinny_sliced_len;
use crate::mode::Call;
use crate::primitive::skinny::strings::{apply, hash, xor_keystream};
use crate::primitive::skinny::{Schedule, shuffled};
use aeadkit_common::cpu::{Packed, Simd, Vector, clip_nth};
use aeadkit_common::mode::Io;
use aeadkit_common::secret::Zero;
use aeadkit_common::{array, inlined};
use core::marker::PhantomData;

/// A key on one CPU level.
pub struct Skinny<'a, S>(&'a Schedule, PhantomData<S>);

impl<'a, S: Simd> Skinny<'a, S> {
    /// The blocks in one call of [`shuffled::encrypt`].
    const STEP: usize = 2 * S::UpTo256::LANES;

    #[inline(always)]
    pub fn new(key: &'a Schedule) -> Self {
        Self(key, PhantomData)
    }

    #[inline(always)]
    fn sliced_len(len: usize) -> usize {
        skinny_sliced_len::<S>(len, 16 * Self::STEP)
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
            on_sliced_words!(apply::<INVERSE>(key, tweak, bulk));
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

/// A string's `first` must be a multiple of 128, which is the largest batch.
impl<S: Simd> Tweakable for Skinny<'_, S> {
    type Block = S::V128;

    #[inline(always)]
    fn encrypt_each<const N: usize>(&self, calls: [Option<Call<S::V128>>; N]) -> [S::V128; N] {
        array!(n => match calls[n] {
            None => Zero::zeroed(),
            // Without byte shuffles, the bitsliced form is the fastest even for one block.
            Some(Call { tweak, block }) if const { !S::HAS_VECTORS } => self.hash_blocks(tweak, 0, &block.to_block()),
            Some(Call { tweak, block }) => shuffled::encrypt::<S, _, 1>(self.0, [tweak], [block])[0],
        })
    }

    #[inline(always)]
    fn hash_blocks(&self, base: S::V128, first: u64, blocks: &[u8]) -> S::V128 {
        let (key, (bulk, rest)) = (self.0, blocks.split_at(Self::sliced_len(blocks.len())));
        let mut sum = if bulk.is_empty() {
            S::V128::zeroed()
        } else {
            on_sliced_words!(hash(key, base, first, bulk))
        };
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
            on_sliced_words!(xor_keystream(key, base, first, block, bulk));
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
