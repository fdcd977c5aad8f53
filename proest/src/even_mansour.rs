//! The block cipher `E(X) = P(X ^ K) ^ K` of COPA and OTR, and the hash that they share.

use crate::batch::{Batch, MAX_BYTES};
use crate::block::Block;
use crate::permutation::{invert, permute};
use crate::size::Size;
use aeadkit_common::Backend;
use aeadkit_common::internal::{Kernel, Secret, Simd, Zero};

/// A key.
#[derive(Clone)]
pub struct EvenMansour<P: Size> {
    /// K.
    pub key: Secret<Block<P>>,
    /// E(0), from which masks are derived.
    pub base: Secret<Block<P>>,
    /// Where the permutation runs.
    pub backend: Backend,
}

/// A hash of the associated data, before its final encryption.
pub struct Absorbed<P: Size> {
    /// The encryptions of all blocks but the last, XORed with the last.
    pub sum: Block<P>,
    /// The mask that the last block would have had.
    pub mask: Block<P>,
    /// Whether the last block needed no padding.
    pub full: bool,
}

impl<P: Size> EvenMansour<P> {
    /// Sets up a key of one block.
    pub fn new(key: &[u8], backend: Backend) -> Self {
        let key = Secret(Block::new(key));
        Self { base: Secret(permute(backend, &key) ^ *key), key, backend }
    }

    /// E.
    #[cfg_attr(not(aeadkit_compact), inline)]
    #[cfg_attr(aeadkit_compact, inline(never))]
    pub fn encrypt(&self, block: Block<P>) -> Block<P> {
        permute(self.backend, &(block ^ *self.key)) ^ *self.key
    }

    /// The inverse of E.
    #[cfg_attr(not(aeadkit_compact), inline)]
    #[cfg_attr(aeadkit_compact, inline(never))]
    pub fn decrypt(&self, block: Block<P>) -> Block<P> {
        invert(self.backend, &(block ^ *self.key)) ^ *self.key
    }

    /// Hashes `data || suffix`, which is not empty. The suffix is at most a block.
    pub fn absorb(&self, data: &[u8], suffix: &[u8], mask: Block<P>) -> Absorbed<P> {
        let before_last = (data.len() + suffix.len() - 1) / P::BYTES;
        let (mut blocks, rest) = data.split_at(before_last.min(data.len() / P::BYTES) * P::BYTES);
        let mut hash = Absorbed { sum: Block::zeroed(), mask, full: false };
        if blocks.len() > P::BYTES {
            blocks = self.backend.run(HashBatches { cipher: self, hash: &mut hash, blocks });
        }

        let end = &mut [0; 128][..rest.len() + suffix.len()];
        end[..rest.len()].copy_from_slice(rest);
        end[rest.len()..].copy_from_slice(suffix);
        let (joined, last) = end.split_at((end.len() - 1) / P::BYTES * P::BYTES);
        for block in blocks.chunks_exact(P::BYTES).chain(joined.chunks_exact(P::BYTES)) {
            hash.sum ^= self.encrypt(Block::new(block) ^ hash.mask);
            hash.mask = hash.mask.times(2);
        }
        hash.full = last.len() == P::BYTES;
        hash.sum ^= if hash.full { Block::new(last) } else { Block::padded(last) };
        hash
    }
}

/// Hashes as many blocks as batches pay for, and returns the others.
struct HashBatches<'a, 'data, P: Size> {
    cipher: &'a EvenMansour<P>,
    hash: &'a mut Absorbed<P>,
    blocks: &'data [u8],
}

impl<'data, P: Size> Kernel for HashBatches<'_, 'data, P> {
    type Output = &'data [u8];

    #[inline(always)]
    fn run<S: Simd>(self) -> &'data [u8] {
        let Self { cipher, hash, mut blocks } = self;
        if const { S::REGISTERS == 0 } || !Batch::<P, S>::pays_for(blocks.len() / P::BYTES) {
            return blocks;
        }
        let (key, zero, size) = (Batch::splat(&cipher.key), Batch::zeroed(), Batch::<P, S>::BYTES);
        let [input, output, masks, sums]: &mut [Batch<P, S>; 4] = &mut Zero::zeroed();
        masks.load_doublings(&hash.mask);
        loop {
            let bytes;
            (bytes, blocks) = blocks.split_at(size.min(blocks.len()));
            if bytes.len() == size {
                input.load::<1>(bytes);
            } else {
                let mut staged = [0; MAX_BYTES];
                staged[..bytes.len()].copy_from_slice(bytes);
                input.load::<1>(&staged);
            }
            let count = bytes.len() / P::BYTES;
            output.permute::<false>([input, masks, &key], [&key, &zero]);
            sums.add_first(count, output);
            if !Batch::<P, S>::pays_for(blocks.len() / P::BYTES) {
                (hash.sum, hash.mask) = (sums.sum(), masks.block(count - 1).times(2));
                return blocks;
            }
            masks.advance();
        }
    }
}
