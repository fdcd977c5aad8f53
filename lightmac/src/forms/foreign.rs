//! A block cipher of the user's choice.

use super::cipher::MacCipher;
use aead::array::ArraySize;
use aead::array::typenum::Unsigned;
use aeadkit_common::secret::{FOREIGN_CIPHER, wipe, wiping_stack};
use cipher::{
    Block, BlockCipherEncBackend, BlockCipherEncClosure, BlockCipherEncrypt, BlockSizeUser,
    ParBlocks,
};
use core::marker::PhantomData;

/// The cipher `C`, with a counter of `S` bytes.
#[derive(Clone)]
pub struct Foreign<C, S>(pub C, pub PhantomData<S>);

impl<C: BlockCipherEncrypt, S: ArraySize> MacCipher for Foreign<C, S> {
    type BlockSize = C::BlockSize;
    const COUNTER_LEN: usize = S::USIZE;
    type Gathered = [u8; 256];

    fn encrypt_block(&self, block: &mut Block<C>) {
        wiping_stack(FOREIGN_CIPHER, || self.0.encrypt_block(block));
    }

    fn add_chunks(&self, first: u64, chunks: &[u8], sum: &mut Block<C>) {
        let work = AddChunks::<C, S> { first, chunks, sum, counter_size: PhantomData };
        // The cipher's frame also holds as many blocks as it takes at once, which may be 2 KiB.
        wiping_stack(3 * FOREIGN_CIPHER, || self.0.encrypt_with_backend(work));
    }
}

struct AddChunks<'a, C: BlockSizeUser, S> {
    first: u64,
    chunks: &'a [u8],
    sum: &'a mut Block<C>,
    counter_size: PhantomData<S>,
}

impl<C: BlockSizeUser, S> BlockSizeUser for AddChunks<'_, C, S> {
    type BlockSize = C::BlockSize;
}

impl<C: BlockSizeUser, S: ArraySize> BlockCipherEncClosure for AddChunks<'_, C, S> {
    #[inline(always)]
    fn call<B: BlockCipherEncBackend<BlockSize = C::BlockSize>>(self, backend: &B) {
        let (chunk_len, width) = (C::BlockSize::USIZE - S::USIZE, B::ParBlocksSize::USIZE);
        let (mut blocks, mut counter) = (ParBlocks::<B>::default(), self.first);
        // Unlike the caller's sum, a local one can stay in registers.
        let mut sum = self.sum.clone();
        for chunks in self.chunks.chunks(width * chunk_len) {
            for (block, chunk) in blocks.iter_mut().zip(chunks.chunks_exact(chunk_len)) {
                block[..S::USIZE].copy_from_slice(&counter.to_be_bytes()[8 - S::USIZE..]);
                block[S::USIZE..].copy_from_slice(chunk);
                counter += 1;
            }
            let count = chunks.len() / chunk_len;
            if count == width {
                backend.encrypt_par_blocks_inplace(&mut blocks);
            } else {
                backend.encrypt_tail_blocks_inplace(&mut blocks[..count]);
            }
            for block in &blocks[..count] {
                sum.iter_mut().zip(block).for_each(|(sum, byte)| *sum ^= byte);
            }
        }
        self.sum.copy_from_slice(&sum);
        wipe(&mut sum);
        blocks.iter_mut().for_each(wipe);
    }
}
