//! The two forms over a block cipher of the user's choice.

use super::buffered;
use super::steps::{Saved, step};
use crate::mode::{Cipher, State};
use aead::array::Array;
use aead::consts::U16;
use aeadkit_common::cpu::{Block, Portable, Simd, Vector};
use aeadkit_common::inlined;
use aeadkit_common::mode::{Direction, Foreign, Io, Job, Next};
use aeadkit_common::secret::{FOREIGN_CIPHER, Secret, wiping_stack};
use cipher::{BlockCipherDecrypt, BlockCipherEncrypt};

type Integer = <Portable as Simd>::V128;

/// The stored key.
pub type Key<C> = Foreign<WithL<C>>;

/// The cipher `C`, and L = E(0), from which all masks come.
#[derive(Clone)]
pub struct WithL<C> {
    pub cipher: C,
    pub l: Secret<Block>,
}

/// The mode's own loops, which call the cipher for one block at a time.
pub struct BlockByBlock<'a, C>(pub &'a WithL<C>);

impl<C: BlockCipherEncrypt<BlockSize = U16> + BlockCipherDecrypt> BlockByBlock<'_, C> {
    /// Takes one [`step`].
    #[inline(always)]
    pub fn step(
        &self,
        saved: Option<&mut Saved>,
        job: &mut Job<'_, Key<C>>,
        place: (u8, Next),
        direction: Direction,
    ) {
        wiping_stack(FOREIGN_CIPHER, inlined!(|| step(self, saved, job, place, direction)));
    }
}

impl<C: BlockCipherEncrypt<BlockSize = U16> + BlockCipherDecrypt> Cipher for BlockByBlock<'_, C> {
    type Block = Integer;

    fn L(&self) -> Integer {
        Vector::load(&*self.0.l)
    }

    fn encrypt(&self, block: Integer) -> Integer {
        let mut block = block.to_block().into();
        self.0.cipher.encrypt_block(&mut block);
        Vector::load(&block)
    }

    fn decrypt(&self, block: Integer) -> Integer {
        let mut block = block.to_block().into();
        self.0.cipher.decrypt_block(&mut block);
        Vector::load(&block)
    }
}

/// Gives the cipher a buffer of blocks in each call, which it may take in parallel.
pub struct InBuffer<'a, C>(pub &'a WithL<C>);

impl<C: BlockCipherEncrypt<BlockSize = U16> + BlockCipherDecrypt> InBuffer<'_, C> {
    /// Takes one [`step`].
    #[inline(always)]
    pub fn step(
        &self,
        saved: Option<&mut Saved>,
        job: &mut Job<'_, Key<C>>,
        place: (u8, Next),
        direction: Direction,
    ) {
        // The cipher's frame may also hold as many blocks as it takes at once, and wider round keys.
        wiping_stack(4 * FOREIGN_CIPHER, inlined!(|| step(self, saved, job, place, direction)));
    }

    fn encrypt_all(&self, bytes: &mut [u8]) {
        self.0.cipher.encrypt_blocks(Array::slice_as_chunks_mut(bytes).0);
    }

    fn decrypt_all(&self, bytes: &mut [u8]) {
        self.0.cipher.decrypt_blocks(Array::slice_as_chunks_mut(bytes).0);
    }
}

impl<C: BlockCipherEncrypt<BlockSize = U16> + BlockCipherDecrypt> Cipher for InBuffer<'_, C> {
    type Block = Integer;

    fn L(&self) -> Integer {
        BlockByBlock(self.0).L()
    }

    fn encrypt(&self, block: Integer) -> Integer {
        BlockByBlock(self.0).encrypt(block)
    }

    fn decrypt(&self, block: Integer) -> Integer {
        BlockByBlock(self.0).decrypt(block)
    }

    #[inline(always)]
    fn hash_blocks(&self, mask: &mut Integer, blocks: &[u8]) -> Integer {
        buffered::hash::<Portable>(|bytes| self.encrypt_all(bytes), mask, blocks)
    }

    #[inline(always)]
    fn crypt_blocks(&self, state: &mut State<Integer>, io: Io<'_>, direction: Direction) {
        match direction {
            Direction::Encrypt => {
                buffered::crypt::<Portable, false>(|bytes| self.encrypt_all(bytes), state, io)
            }
            Direction::Decrypt => {
                buffered::crypt::<Portable, true>(|bytes| self.decrypt_all(bytes), state, io)
            }
        }
    }
}
