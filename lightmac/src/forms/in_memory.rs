//! Passes through a cipher in software, which takes a buffer of blocks in each call.

use super::cipher::OnLevel;
use super::passes::Pass;
use aeadkit_common::aes::{Aes, KeyedAes, in_memory};
use aeadkit_common::cpu::target::WIDE_WORDS;
use aeadkit_common::cpu::{Block, Simd, Vector};
use aeadkit_common::mode::MAX_WIDTH;
use aeadkit_common::secret::Scratch;
use aeadkit_common::{array, each, inlined};
use aeadkit_gift::internal::GiftKey;
use core::marker::PhantomData;
use core::ptr;

/// How many blocks the cipher is given at a time.
pub const STRETCH: usize = if WIDE_WORDS { 128 } else { 8 };

/// AES in software, as the cipher of a pool.
pub struct SoftwareAes<A>(PhantomData<A>);

impl<A: Aes> SoftwareAes<A> {
    fn encrypt(cipher: &KeyedAes, blocks: &mut [u8]) {
        A::call(inlined!(|| in_memory::<A, false>(&cipher.key.for_encryption(), blocks)));
    }
}

impl<A: Aes> OnLevel for SoftwareAes<A> {
    type Cipher = KeyedAes;
    type Cpu = A;

    #[inline(always)]
    fn run_each<'k>(passes: impl Iterator<Item = (&'k KeyedAes, impl Pass)>) {
        run_each::<A, _>(passes, Self::encrypt);
    }

    #[inline(always)]
    fn encrypt_each<'k>(key: impl Fn(usize) -> &'k KeyedAes, blocks: &mut [Block]) {
        encrypt_each(key, blocks, Self::encrypt);
    }
}

/// `Gift128b`, as the cipher of a pool.
pub struct GiftOn<S>(PhantomData<S>);

impl<S: Simd> OnLevel for GiftOn<S> {
    type Cipher = GiftKey;
    type Cpu = S;

    #[inline(always)]
    fn run_each<'k>(passes: impl Iterator<Item = (&'k GiftKey, impl Pass)>) {
        run_each::<S, _>(passes, GiftKey::encrypt_sliced);
    }

    #[inline(always)]
    fn encrypt_each<'k>(key: impl Fn(usize) -> &'k GiftKey, blocks: &mut [Block]) {
        encrypt_each(key, blocks, GiftKey::encrypt_sliced);
    }
}

/// Runs one pass of any length.
#[inline(always)]
pub fn run<S: Simd>(pass: impl Pass, encrypt: impl Fn(&mut [u8])) {
    // Integers take only a few blocks at once, so a large buffer would just be more to zero and to wipe.
    if const { WIDE_WORDS && !S::HAS_VECTORS } {
        run_in_stretches::<S, 16>(pass, encrypt);
    } else {
        run_in_stretches::<S, STRETCH>(pass, encrypt);
    }
}

#[inline(always)]
fn run_in_stretches<S: Simd, const N: usize>(mut pass: impl Pass, encrypt: impl Fn(&mut [u8])) {
    let mut buffer = Scratch::<[Block; N]>::default();
    for start in (0..pass.blocks()).step_by(N) {
        let blocks = &mut buffer[..N.min(pass.blocks() - start)];
        write_inputs::<S>(&pass, start, blocks);
        encrypt(blocks.as_flattened_mut());
        read_outputs::<S>(&mut pass, start, blocks);
    }
    pass.finish::<S::V128>();
}

/// Runs passes of a [`STRETCH`] at most. Neighbours that have the same key share the cipher's calls.
#[inline(always)]
fn run_each<'k, S: Simd, K: 'k>(
    passes: impl Iterator<Item = (&'k K, impl Pass)>,
    encrypt: impl Fn(&K, &mut [u8]),
) {
    let (mut passes, mut buffer) = (passes.peekable(), Scratch::<[Block; STRETCH]>::default());
    while let Some(&(key, _)) = passes.peek() {
        let (mut waiting, mut filled) = ([const { None }; MAX_WIDTH], 0);
        for slot in &mut waiting {
            let Some((_, pass)) = passes.next_if(|(other, pass)| {
                ptr::eq(*other, key) && (filled == 0 || filled + pass.blocks() <= STRETCH)
            }) else {
                break;
            };
            write_inputs::<S>(&pass, 0, &mut buffer[filled..][..pass.blocks()]);
            filled += slot.insert(pass).blocks();
        }
        encrypt(key, buffer[..filled].as_flattened_mut());
        let mut outputs = &buffer[..filled];
        for pass in waiting.iter_mut().map_while(Option::as_mut) {
            let own;
            (own, outputs) = outputs.split_at(pass.blocks());
            read_outputs::<S>(pass, 0, own);
            pass.finish::<S::V128>();
        }
    }
}

/// Encrypts block i under `key(i)`, with one call for neighbours that have the same key.
#[inline(always)]
fn encrypt_each<'k, K: 'k>(
    key: impl Fn(usize) -> &'k K,
    blocks: &mut [Block],
    encrypt: impl Fn(&K, &mut [u8]),
) {
    let mut start = 0;
    for end in 1..=blocks.len() {
        if end == blocks.len() || !ptr::eq(key(end), key(start)) {
            encrypt(key(start), blocks[start..end].as_flattened_mut());
            start = end;
        }
    }
}

/// How many of `count` blocks from `start` on can be taken as pairs of the widest vectors.
#[inline(always)]
fn in_pairs<S: Simd>(pass: &impl Pass, start: usize, count: usize) -> usize {
    let whole = if S::HAS_VECTORS { count.min(pass.whole_blocks() - start) } else { 0 };
    whole - whole % (2 * S::Wide::LANES)
}

#[inline(always)]
fn write_inputs<S: Simd>(pass: &impl Pass, start: usize, blocks: &mut [Block]) {
    let (step, paired) = (2 * S::Wide::LANES, in_pairs::<S>(pass, start, blocks.len()));
    let (wide, single) = blocks.split_at_mut(paired);
    for (n, blocks) in wide.chunks_exact_mut(step).enumerate() {
        let inputs = pass.inputs::<S::Wide, 2>(start + n * step);
        each!(i in 2 => inputs[i].store(blocks[i * step / 2..].as_flattened_mut()));
    }
    for (n, block) in single.iter_mut().enumerate() {
        pass.inputs::<S::V128, 1>(start + paired + n)[0].store(block);
    }
}

#[inline(always)]
fn read_outputs<S: Simd>(pass: &mut impl Pass, start: usize, blocks: &[Block]) {
    let (step, paired) = (2 * S::Wide::LANES, in_pairs::<S>(pass, start, blocks.len()));
    let (wide, single) = blocks.split_at(paired);
    for (n, blocks) in wide.chunks_exact(step).enumerate() {
        let outputs = array!(i => Vector::load(blocks[i * step / 2..].as_flattened()));
        pass.outputs::<S::Wide, 2>(start + n * step, outputs);
    }
    for (n, block) in single.iter().enumerate() {
        pass.outputs(start + paired + n, [S::V128::load(block)]);
    }
}
