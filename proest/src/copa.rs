//! COPA: two layers of encryption, each parallel, joined by a running XOR.
//!
//! ```text
//! G = 2^i * E(0)
//! chain ^= E(message[i] ^ 3 * G)
//! ciphertext[i] = E(chain) ^ 2 * G
//! tag = E(E(checksum ^ 5 * G) ^ chain) ^ 7 * G        with the last block's G
//! ```
//!
//! The chain starts as a hash of the associated data and the nonce.

use crate::batch::Batch;
use crate::block::Block;
use crate::blocks::Blocks;
use crate::even_mansour::EvenMansour;
use crate::padded::PaddedMode;
use crate::size::Size;
use aeadkit_common::Backend;
use aeadkit_common::internal::{Io, Kernel, Simd, Verdict, Zero};

/// COPA over the permutation `P`.
#[derive(Clone)]
pub struct Copa<P: Size>(EvenMansour<P>);

/// How far a message has come.
struct Progress<P: Size> {
    chain: Block<P>,
    checksum: Block<P>,
    last_mask: Block<P>,
    next_mask: Block<P>,
}

impl<P: Size> Copa<P> {
    /// Sets up a key.
    pub fn new(key: &[u8], backend: Backend) -> Self {
        Self(EvenMansour::new(key, backend))
    }

    /// The back end given to `new`.
    pub fn backend(&self) -> Backend {
        self.0.backend
    }

    /// Transforms the blocks, and returns the tag in the low half of a block.
    fn run(&self, sealing: bool, nonce: &[u8], ad: &[u8], mut blocks: Blocks<'_>) -> Block<P> {
        let (cipher, base) = (&self.0, *self.0.base);
        let hash = cipher.absorb(ad, nonce, base.times(15));
        let final_mask = if hash.full { hash.mask.times(3) } else { hash.mask.times(5) };
        let mut at = Progress {
            chain: cipher.encrypt(hash.sum ^ final_mask) ^ base,
            checksum: Block::zeroed(),
            last_mask: Block::zeroed(),
            next_mask: base,
        };
        if blocks.len() > P::BYTES {
            let (at, blocks) = (&mut at, &mut blocks);
            if sealing {
                cipher.backend.run(Batches::<P, true> { cipher, at, blocks });
            } else {
                cipher.backend.run(Batches::<P, false> { cipher, at, blocks });
            }
        }
        while blocks.len() > 0 {
            (at.last_mask, at.next_mask) = (at.next_mask, at.next_mask.times(2));
            let (twice, thrice) = (at.next_mask, at.next_mask ^ at.last_mask);
            let input = Block::new(blocks.input(0, P::BYTES));
            if sealing {
                at.checksum ^= input;
                at.chain ^= cipher.encrypt(input ^ thrice);
                blocks.put(&(cipher.encrypt(at.chain) ^ twice));
            } else {
                let chain = cipher.decrypt(input ^ twice);
                let message = cipher.decrypt(chain ^ at.chain) ^ thrice;
                (at.chain, at.checksum) = (chain, at.checksum ^ message);
                blocks.put(&message);
            }
        }
        let hidden_checksum = cipher.encrypt(at.checksum ^ at.last_mask.times(5));
        cipher.encrypt(hidden_checksum ^ at.chain) ^ at.last_mask.times(7)
    }
}

impl<P: Size> PaddedMode for Copa<P> {
    type Size = P;
    const BLOCK: usize = P::BYTES;

    fn seal(&self, nonce: &[u8], ad: &[u8], blocks: Blocks<'_>, tag: &mut [u8]) {
        tag.copy_from_slice(self.run(true, nonce, ad, blocks).low());
    }

    fn open(&self, nonce: &[u8], ad: &[u8], blocks: Blocks<'_>, tag: &[u8]) -> Verdict {
        Verdict::compare(self.run(false, nonce, ad, blocks).low(), tag)
    }
}

/// Transforms as many blocks as batches pay for.
struct Batches<'a, 'data, P: Size, const SEAL: bool> {
    cipher: &'a EvenMansour<P>,
    at: &'a mut Progress<P>,
    blocks: &'a mut Blocks<'data>,
}

impl<P: Size, const SEAL: bool> Kernel for Batches<'_, '_, P, SEAL> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self) {
        let Self { cipher, at, blocks } = self;
        if const { S::REGISTERS == 0 } || !Batch::<P, S>::pays_for(blocks.len() / P::BYTES) {
            return;
        }
        let (key, zero) = (&Batch::<P, S>::splat(&cipher.key), &Batch::zeroed());
        let (mut chain, mut scratch) = (&mut Batch::splat(&at.chain), None);
        let mut middle = &mut Batch::zeroed();
        let [data, twice, thrice, checksums]: &mut [Batch<P, S>; 4] = &mut Zero::zeroed();
        twice.load_doublings(&at.next_mask.times(2));
        thrice.load_doublings(&at.next_mask.times(3));
        loop {
            let len = blocks.transform(
                Batch::<P, S>::BYTES,
                &mut scratch,
                #[inline(always)]
                |mut io: Io<'_>, len| {
                    data.load::<1>(io.input());
                    if SEAL {
                        checksums.add_first(len / P::BYTES, data);
                        middle.permute::<false>([data, thrice, key], [key, zero]);
                        chain.accumulate(middle);
                        data.permute::<false>([chain, zero, key], [key, twice]);
                    } else {
                        middle.permute::<true>([data, twice, key], [key, zero]);
                        chain.precede(middle);
                        data.permute::<true>([chain, middle, key], [key, thrice]);
                        checksums.add_first(len / P::BYTES, data);
                        core::mem::swap(&mut chain, &mut middle);
                    }
                    data.store::<1>(io.output());
                },
            );
            if !Batch::<P, S>::pays_for(blocks.len() / P::BYTES) {
                let last = len / P::BYTES - 1;
                (at.chain, at.checksum) = (chain.block(last), checksums.sum());
                at.next_mask = twice.block(last);
                at.last_mask = at.next_mask ^ thrice.block(last);
                return;
            }
            twice.advance();
            thrice.advance();
        }
    }
}
