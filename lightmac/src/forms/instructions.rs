//! Passes through AES instructions, in which the blocks stay in registers.

use super::cipher::OnLevel;
use super::passes::Pass;
use aeadkit_common::aes::{Aes, Aes128Key, Blocks, KeyedAes, Rounds};
use aeadkit_common::cpu::{Block, Vector, pin_reference};
use aeadkit_common::{array, each};
use core::marker::PhantomData;

/// The cipher of a pool.
pub struct AesInstructions<A>(PhantomData<A>);

impl<A: Aes> OnLevel for AesInstructions<A> {
    type Cipher = KeyedAes;
    type Cpu = A;

    #[inline(always)]
    fn run_each<'k>(passes: impl Iterator<Item = (&'k KeyedAes, impl Pass)>) {
        // Packing the blocks of all messages in memory takes 1.3 to 1.5 times as long at 64 bytes.
        for (cipher, pass) in passes {
            run::<A>(&cipher.key, pass);
        }
    }

    #[inline(always)]
    fn encrypt_each<'k>(key: impl Fn(usize) -> &'k KeyedAes, blocks: &mut [Block]) {
        let (eights, rest) = blocks.as_chunks_mut::<8>();
        for (first, blocks) in (0..).step_by(8).zip(&mut *eights) {
            let (keys, inputs) =
                (array!(i => &key(first + i).key), array!(i => Vector::load(&blocks[i])));
            let outputs = Aes128Key::encrypt_each::<A::One, 8>(&keys, inputs);
            each!(i in 8 => outputs[i].store(&mut blocks[i]));
        }
        for (i, block) in (8 * eights.len()..).zip(rest) {
            key(i).key.for_encryption::<A::One>().apply_one(Vector::load(block)).store(block);
        }
    }
}

/// Runs one pass of any length: eight vectors at a time, and then the remainder in halving steps.
#[inline(always)]
pub fn run<A: Aes>(key: &Aes128Key, mut pass: impl Pass) {
    let (lanes, whole, mut at) = (Blocks::<A>::LANES, pass.whole_blocks(), 0);
    if whole >= 8 * lanes {
        let keys = key.for_encryption::<A::Many>();
        while whole - at >= 8 * lanes {
            pass.outputs(at, keys.apply_then_xor::<8>(pass.inputs(at)));
            at += 8 * lanes;
        }
    }
    // The CPU overlaps the narrow steps that remain, with each other and with the next pass.
    let at = step_if_it_fits::<A::Many, 4>(key, &mut pass, at);
    let mut at = step_if_it_fits::<A::Many, 2>(key, &mut pass, at);
    if const { Blocks::<A>::LANES > 2 } {
        at = step_if_it_fits::<A::One, 4>(key, &mut pass, at);
    }
    if const { Blocks::<A>::LANES > 1 } {
        at = step_if_it_fits::<A::One, 2>(key, &mut pass, at);
    }
    for at in at..pass.blocks() {
        pass.outputs(at, Aes128Key::encrypt_each::<A::One, 1>(&[key], pass.inputs(at)));
    }
    pass.finish::<A::V128>();
}

/// Takes `N` vectors from block `at` if there are so many whole blocks, and returns the next block.
#[inline(always)]
fn step_if_it_fits<R: Rounds, const N: usize>(
    key: &Aes128Key,
    pass: &mut impl Pass,
    at: usize,
) -> usize {
    if pass.whole_blocks() - at < N * R::Blocks::LANES {
        return at;
    }
    // Without the barrier, LLVM loads the round keys once for all steps, and spills them.
    let keys = pin_reference(key).for_encryption::<R>();
    pass.outputs(at, keys.apply_then_xor::<N>(pass.inputs(at)));
    at + N * R::Blocks::LANES
}
