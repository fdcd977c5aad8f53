//! AES-128.

use crate::keyed::{Cipher, Counted, OnLevel};
use crate::passes::Pass;
use crate::pool::Pooled;
use crate::{ctr, memory};
use aead::array::Array;
use aead::consts::U16;
use aeadkit_common::aes::{Aes, Aes128Key, Blocks, KeyedAes, Rounds, in_memory};
use aeadkit_common::cpu::target::WIDE_WORDS;
use aeadkit_common::cpu::{Block, Vector, pin_reference};
use aeadkit_common::mode::Grouping;
use aeadkit_common::{Backend, array, each, inlined, kernel};
use core::marker::PhantomData;

impl Cipher for KeyedAes {
    #[inline]
    fn new(key: &Array<u8, U16>, backend: Backend) -> Self {
        Self::expand(&key.0, backend)
    }

    fn encrypt_block(&self, block: &mut Block) {
        encrypt_block(self.backend, &self.key, block);
    }

    #[inline]
    fn run(&self, pass: impl Pass) {
        run(self.backend, &self.key, &mut Some(pass));
    }
}

kernel! {
    fn encrypt_block<A: Aes>(key: &Aes128Key, block: &mut Block) {
        if const { A::HARDWARE } {
            key.for_encryption::<A::One>().apply_one(Vector::load(block)).store(block);
        } else {
            let keys = key.for_encryption::<A::Many>();
            keys.apply_one(Vector::load_nth(block, 0)).store_nth(block, 0);
        }
    }

    /// Passed by value, the pass would be copied with wide loads, which wait for its narrow stores.
    fn run<A: Aes, P: Pass>(key: &Aes128Key, pass: &mut Option<P>) {
        let Some(pass) = pass.take() else { return };
        if const { A::HARDWARE } {
            with_instructions::<A>(key, pass);
        } else {
            let keys = key.for_encryption::<A::Many>();
            memory::run::<A>(pass, inlined!(|blocks| in_memory::<A, false>(&keys, blocks)));
        }
    }

    pub fn pool<A: Aes>() -> Option<&'static Grouping<ctr::Key<Counted<KeyedAes, 8>>>> {
        if const { WIDE_WORDS && (A::HARDWARE || A::IN_EIGHTS || Blocks::<A>::LANES > 1) } { Some(&Pooled::<AesOn<A>>::POOL) } else { None }
    }
}

struct AesOn<A>(PhantomData<A>);

impl<A: Aes> OnLevel for AesOn<A> {
    type Cipher = KeyedAes;
    type Cpu = A;

    #[inline(always)]
    fn run_each<'k>(passes: impl Iterator<Item = (&'k KeyedAes, impl Pass)>) {
        if const { A::HARDWARE } {
            // Packing the blocks of all messages in memory took 1.3 to 1.5 times as long at 64 bytes.
            for (cipher, pass) in passes {
                with_instructions::<A>(&cipher.key, pass);
            }
        } else {
            memory::run_each::<A, _>(passes, unpack_and_encrypt::<A>);
        }
    }

    #[inline(always)]
    fn encrypt_each<'k>(key: impl Fn(usize) -> &'k KeyedAes, blocks: &mut [Block]) {
        if const { !A::HARDWARE } {
            return memory::encrypt_each(key, blocks, unpack_and_encrypt::<A>);
        }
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

fn unpack_and_encrypt<A: Aes>(cipher: &KeyedAes, blocks: &mut [u8]) {
    A::call(inlined!(|| in_memory::<A, false>(&cipher.key.for_encryption(), blocks)));
}

#[inline(always)]
fn with_instructions<A: Aes>(key: &Aes128Key, mut pass: impl Pass) {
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
    pass.finish();
}

/// Takes `N` vectors from block `at` if there are so many whole blocks, and returns what is next.
#[inline(always)]
fn step_if_it_fits<R: Rounds, const N: usize>(
    key: &Aes128Key,
    pass: &mut impl Pass,
    at: usize,
) -> usize {
    if pass.whole_blocks() - at < N * R::Blocks::LANES {
        return at;
    }
    // Otherwise the round keys would be read once for all steps, and then spilled.
    let keys = pin_reference(key).for_encryption::<R>();
    pass.outputs(at, keys.apply_then_xor::<N>(pass.inputs(at)));
    at + N * R::Blocks::LANES
}
