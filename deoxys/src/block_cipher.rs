//! Deoxys-BC behind `cipher`'s tweak traits.

use crate::bc::{Schedule, decrypt, encrypt};
use aead::consts::{U16, U32};
use aeadkit_common::internal::{Aes, AesKernel, Block, Vector};
use cipher::{BlockSizeUser, InOut, tweak};

/// Deoxys-BC-256 (v1.43): a 16-byte key, tweak and block. A bare permutation, with no integrity.
#[derive(Clone)]
pub struct DeoxysBc256(Schedule);

/// Deoxys-BC-384 (v1.43): a 32-byte key, a 16-byte tweak and block. A bare permutation, with no
/// integrity.
#[derive(Clone)]
pub struct DeoxysBc384(Schedule);

struct OneBlock<'a, const INVERSE: bool> {
    key: &'a Schedule,
    tweak: &'a Block,
    block: &'a Block,
}

impl<const INVERSE: bool> AesKernel for OneBlock<'_, INVERSE> {
    type Output = Block;

    #[inline(always)]
    fn run<A: Aes>(self) -> Block {
        let (tweak, block) = (A::V128::load(self.tweak), A::V128::load(self.block));
        if INVERSE {
            decrypt::<A::One>(self.key, tweak, block).to_block()
        } else {
            encrypt::<A::One>(self.key, tweak, block).to_block()
        }
    }
}

impl BlockFunction for Schedule {
    fn encrypt(&self, tweak: &Block, block: &Block) -> Block {
        self.backend().run_aes(OneBlock::<false> { key: self, tweak, block })
    }

    fn decrypt(&self, tweak: &Block, block: &Block) -> Block {
        self.backend().run_aes(OneBlock::<true> { key: self, tweak, block })
    }
}

/// A key that can transform one block under one tweak.
pub trait BlockFunction {
    fn encrypt(&self, tweak: &Block, block: &Block) -> Block;
    fn decrypt(&self, tweak: &Block, block: &Block) -> Block;
}

/// What `cipher` calls a back end.
pub struct Keyed<'a, F>(pub &'a F);

impl<F> BlockSizeUser for Keyed<'_, F> {
    type BlockSize = U16;
}

impl<F> tweak::TweakSizeUser for Keyed<'_, F> {
    type TweakSize = U16;
}

impl<F: BlockFunction> tweak::TweakBlockCipherEncBackend for Keyed<'_, F> {
    fn encrypt_block_inout(
        &self,
        tweak: &tweak::Tweak<Self>,
        mut block: InOut<'_, '_, cipher::Block<Self>>,
    ) {
        block.get_out().0 = self.0.encrypt(&tweak.0, &block.get_in().0);
    }
}

impl<F: BlockFunction> tweak::TweakBlockCipherDecBackend for Keyed<'_, F> {
    fn decrypt_block_inout(
        &self,
        tweak: &tweak::Tweak<Self>,
        mut block: InOut<'_, '_, cipher::Block<Self>>,
    ) {
        block.get_out().0 = self.0.decrypt(&tweak.0, &block.get_in().0);
    }
}

/// All the traits of a newtype around a [`BlockFunction`].
macro_rules! impl_tweakable_cipher {
    ($name:ident($core:ty), key: $key_size:ty) => {
        const _: () = {
            use cipher::{BlockSizeUser, tweak};
            use $crate::block_cipher::Keyed;

    aeadkit_common::impl_named!([] $name, stringify!($name));
    aeadkit_common::old_impl_keyed!([] $name, $core, key: $key_size);

            impl BlockSizeUser for $name {
                type BlockSize = U16;
            }

            impl tweak::TweakSizeUser for $name {
                type TweakSize = U16;
            }

            impl tweak::TweakBlockCipherEncrypt for $name {
                fn encrypt_with_backend(
                    &self,
                    f: impl tweak::TweakBlockCipherEncClosure<BlockSize = U16, TweakSize = U16>,
                ) {
                    f.call(&Keyed(&self.0));
                }
            }

            impl tweak::TweakBlockCipherDecrypt for $name {
                fn decrypt_with_backend(
                    &self,
                    f: impl tweak::TweakBlockCipherDecClosure<BlockSize = U16, TweakSize = U16>,
                ) {
                    f.call(&Keyed(&self.0));
                }
            }
        };
    };
}
pub(crate) use impl_tweakable_cipher;

impl_tweakable_cipher!(DeoxysBc256(Schedule), key: U16);
impl_tweakable_cipher!(DeoxysBc384(Schedule), key: U32);
