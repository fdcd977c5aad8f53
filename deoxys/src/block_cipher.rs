//! Deoxys-BC and SKINNY behind `cipher`'s tweak traits.

use crate::forms::kernels::{bc_key, decrypt_bc, decrypt_skinny, encrypt_bc, encrypt_skinny};
use crate::primitive::bc::Schedule;
use crate::primitive::skinny;
use aead::array::Array;
use aead::consts::{U16, U32};
use aeadkit_common::cpu::{Block, HasBackend};
use aeadkit_common::impl_keyed;
use aeadkit_common::mode::Direction;
use cipher::{BlockSizeUser, InOut, tweak};

/// Deoxys-BC-256 (v1.43): a 16-byte key, tweak and block. A bare permutation, with no integrity.
pub struct DeoxysBc256(Schedule);

/// Deoxys-BC-384 (v1.43): a 32-byte key, a 16-byte tweak and block. A bare permutation, with no
/// integrity.
pub struct DeoxysBc384(Schedule);

/// SKINNY-128-256, with the tweak as TK1 and a 16-byte key as TK2. A bare permutation, with no
/// integrity.
pub struct Skinny128_256(skinny::Schedule);

/// SKINNY-128-384 with all 56 rounds, the tweak as TK1 and a 32-byte key as TK2 and TK3. A bare
/// permutation, with no integrity.
pub struct Skinny128_384(skinny::Schedule);

/// A key that can encrypt or decrypt blocks in place, under one tweak.
trait BlockFunction {
    fn crypt(&self, tweak: &Block, blocks: &mut [u8], direction: Direction);
}

impl BlockFunction for Schedule {
    #[inline]
    fn crypt(&self, tweak: &Block, block: &mut [u8], direction: Direction) {
        match direction {
            Direction::Encrypt => encrypt_bc(self.backend(), self, tweak, block),
            Direction::Decrypt => decrypt_bc(self.backend(), self, tweak, block),
        }
    }
}

impl BlockFunction for skinny::Schedule {
    #[inline]
    fn crypt(&self, tweak: &Block, blocks: &mut [u8], direction: Direction) {
        match direction {
            Direction::Encrypt => encrypt_skinny(self.backend(), self, tweak, blocks),
            Direction::Decrypt => decrypt_skinny(self.backend(), self, tweak, blocks),
        }
    }
}

/// What `cipher` calls a back end.
struct Keyed<'a, F>(&'a F);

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
        block: InOut<'_, '_, cipher::Block<Self>>,
    ) {
        self.0.crypt(&tweak.0, block.into_out_with_copied_in(), Direction::Encrypt);
    }
}

impl<F: BlockFunction> tweak::TweakBlockCipherDecBackend for Keyed<'_, F> {
    fn decrypt_block_inout(
        &self,
        tweak: &tweak::Tweak<Self>,
        block: InOut<'_, '_, cipher::Block<Self>>,
    ) {
        self.0.crypt(&tweak.0, block.into_out_with_copied_in(), Direction::Decrypt);
    }
}

macro_rules! impl_tweakable_ciphers {
    ($($name:ident, key: $key_size:ty, new: $new:path;)*) => {$(
        impl_keyed!($name, key: $key_size, new: |key, backend| Self($new(key, backend)));

        impl BlockSizeUser for $name {
            type BlockSize = U16;
        }

        impl tweak::TweakSizeUser for $name {
            type TweakSize = U16;
        }

        impl tweak::TweakBlockCipherEncrypt for $name {
            fn encrypt_with_backend(&self, f: impl tweak::TweakBlockCipherEncClosure<BlockSize = U16, TweakSize = U16>) {
                f.call(&Keyed(&self.0));
            }

            // The provided method is generic, so a debug build would compile it in the caller's crate,
            // unoptimised. That took as long as the cipher itself.
            #[cfg_attr(not(debug_assertions), inline)]
            fn encrypt_block(&self, tweak: &tweak::Tweak<Self>, block: &mut cipher::Block<Self>) {
                self.0.crypt(&tweak.0, block, Direction::Encrypt);
            }
        }

        impl tweak::TweakBlockCipherDecrypt for $name {
            fn decrypt_with_backend(&self, f: impl tweak::TweakBlockCipherDecClosure<BlockSize = U16, TweakSize = U16>) {
                f.call(&Keyed(&self.0));
            }

            #[cfg_attr(not(debug_assertions), inline)]
            fn decrypt_block(&self, tweak: &tweak::Tweak<Self>, block: &mut cipher::Block<Self>) {
                self.0.crypt(&tweak.0, block, Direction::Decrypt);
            }
        }
    )*};
}

impl_tweakable_ciphers! {
    DeoxysBc256, key: U16, new: bc_key;
    DeoxysBc384, key: U32, new: bc_key;
    Skinny128_256, key: U16, new: skinny::Schedule::new;
    Skinny128_384, key: U32, new: skinny::Schedule::new;
}

macro_rules! impl_many_blocks {
    ($($name:ident)*) => {$(
        impl $name {
            /// Encrypts every block under the same tweak. Long runs are bitsliced, and far faster
            /// than one `encrypt_block` after another.
            #[inline]
            pub fn encrypt_blocks(&self, tweak: &tweak::Tweak<Self>, blocks: &mut [cipher::Block<Self>]) {
                self.0.crypt(&tweak.0, Array::slice_as_flattened_mut(blocks), Direction::Encrypt);
            }

            /// Undoes [`encrypt_blocks`](Self::encrypt_blocks).
            #[inline]
            pub fn decrypt_blocks(&self, tweak: &tweak::Tweak<Self>, blocks: &mut [cipher::Block<Self>]) {
                self.0.crypt(&tweak.0, Array::slice_as_flattened_mut(blocks), Direction::Decrypt);
            }
        }
    )*};
}
impl_many_blocks!(Skinny128_256 Skinny128_384);
