//! SKINNY behind `cipher`'s tweak traits, and on many blocks at once.

use super::{Schedule, Skinny};
use crate::block_cipher::{BlockFunction, impl_tweakable_cipher};
use aead::array::Array;
use aead::consts::{U16, U32};
use aeadkit_common::internal::{Block, Io, Kernel, Simd, Vector};
use cipher::tweak::Tweak;

/// SKINNY-128-256, with the tweak as TK1 and a 16-byte key as TK2. A bare permutation, with no
/// integrity.
#[derive(Clone)]
pub struct Skinny128_256(Schedule);

/// SKINNY-128-384 with all 56 rounds, the tweak as TK1 and a 32-byte key as TK2 and TK3. A bare
/// permutation, with no integrity.
#[derive(Clone)]
pub struct Skinny128_384(Schedule);

struct Apply<'a, const INVERSE: bool>(&'a Schedule, &'a Block, Io<'a>);

impl<const INVERSE: bool> Kernel for Apply<'_, INVERSE> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self) {
        Skinny::<S>::new(self.0).apply::<INVERSE>(Vector::load(self.1), self.2);
    }
}

impl Schedule {
    fn apply<const INVERSE: bool>(&self, tweak: &Block, blocks: &mut [u8]) {
        self.backend().run(Apply::<INVERSE>(self, tweak, blocks.into()));
    }
}

impl BlockFunction for Schedule {
    fn encrypt(&self, tweak: &Block, &(mut block): &Block) -> Block {
        self.apply::<false>(tweak, &mut block);
        block
    }

    fn decrypt(&self, tweak: &Block, &(mut block): &Block) -> Block {
        self.apply::<true>(tweak, &mut block);
        block
    }
}

macro_rules! impl_skinny {
    ($name:ident, key: $key_size:ty) => {
        impl_tweakable_cipher!($name(Schedule), key: $key_size);

        impl $name {
            /// Encrypts every block under one tweak. Long runs are bitsliced, and far faster than
            /// one `encrypt_block` after another.
            pub fn encrypt_blocks(&self, tweak: &Tweak<Self>, blocks: &mut [cipher::Block<Self>]) {
                self.0.apply::<false>(&tweak.0, Array::slice_as_flattened_mut(blocks));
            }

            /// Undoes [`encrypt_blocks`](Self::encrypt_blocks).
            pub fn decrypt_blocks(&self, tweak: &Tweak<Self>, blocks: &mut [cipher::Block<Self>]) {
                self.0.apply::<true>(&tweak.0, Array::slice_as_flattened_mut(blocks));
            }
        }
    };
}

impl_skinny!(Skinny128_256, key: U16);
impl_skinny!(Skinny128_384, key: U32);
