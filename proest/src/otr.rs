//! OTR: a Feistel network of two rounds on each pair of blocks, so only E itself is needed.
//!
//! ```text
//! U = E(nonce), G = 2^(i + 2) * U
//! ciphertext[2i]     = E(G ^ message[2i]) ^ message[2i + 1]
//! ciphertext[2i + 1] = E(G ^ U ^ ciphertext[2i]) ^ message[2i]
//! ```
//!
//! Decryption is the same with U moved to the first round. A last block without a partner is XORed
//! with E(G). The tag encrypts the XOR of that block and the second of each pair.

use crate::batch::Batch;
use crate::block::Block;
use crate::blocks::Blocks;
use crate::even_mansour::EvenMansour;
use crate::padded::PaddedMode;
use crate::size::Size;
use aeadkit_common::Backend;
use aeadkit_common::internal::{Io, Kernel, Simd, Verdict, Zero};

/// OTR over the permutation `P`.
#[derive(Clone)]
pub struct Otr<P: Size>(EvenMansour<P>);

/// How far a message has come.
struct Progress<P: Size> {
    sealing: bool,
    /// What each round adds to the mask.
    offsets: [Block<P>; 2],
    mask: Block<P>,
    checksum: Block<P>,
}

impl<P: Size> Otr<P> {
    /// Sets up a key.
    pub fn new(key: &[u8], backend: Backend) -> Self {
        Self(EvenMansour::new(key, backend))
    }

    /// The back end given to `new`.
    pub fn backend(&self) -> Backend {
        self.0.backend
    }

    fn hash(&self, ad: &[u8]) -> Block<P> {
        if ad.is_empty() {
            return Block::zeroed();
        }
        let base = *self.0.base;
        let hash = self.0.absorb(ad, &[], base.times(4));
        self.0.encrypt(hash.sum ^ hash.mask ^ if hash.full { base.times(2) } else { base })
    }

    /// Transforms the blocks, and returns the tag in the low half of a block.
    fn run(&self, sealing: bool, nonce: &[u8], ad: &[u8], mut blocks: Blocks<'_>) -> Block<P> {
        let (cipher, zero) = (&self.0, Block::zeroed());
        let u = cipher.encrypt(Block::padded(nonce));
        let offsets = if sealing { [zero, u] } else { [u, zero] };
        let mut at = Progress { sealing, offsets, mask: u.times(4), checksum: zero };
        let is_odd = blocks.len() / P::BYTES % 2 == 1;
        let unpaired = is_odd.then(|| core::mem::take(&mut blocks.last));

        if blocks.len() > 2 * P::BYTES {
            cipher.backend.run(Batches { cipher, at: &mut at, pairs: &mut blocks });
        }
        while blocks.len() > 0 {
            let left = Block::new(blocks.input(0, P::BYTES));
            let right = Block::new(blocks.input(1, P::BYTES));
            let first = cipher.encrypt(at.mask ^ offsets[0] ^ left) ^ right;
            let second = cipher.encrypt(at.mask ^ offsets[1] ^ first) ^ left;
            blocks.put(&first);
            blocks.put(&second);
            at.checksum ^= if sealing { right } else { second };
            at.mask = at.mask.times(2);
        }
        if let Some(last) = unpaired {
            let input = Block::new(last);
            let output = cipher.encrypt(at.mask) ^ input;
            last.copy_from_slice(&output);
            at.checksum ^= if sealing { input } else { output };
        }
        let final_mask = at.mask.times(3) ^ if is_odd { u } else { u.times(2) };
        cipher.encrypt(at.checksum ^ final_mask) ^ self.hash(ad)
    }
}

impl<P: Size> PaddedMode for Otr<P> {
    type Size = P;
    const BLOCK: usize = P::BYTES;

    fn seal(&self, nonce: &[u8], ad: &[u8], blocks: Blocks<'_>, tag: &mut [u8]) {
        tag.copy_from_slice(self.run(true, nonce, ad, blocks).low());
    }

    fn open(&self, nonce: &[u8], ad: &[u8], blocks: Blocks<'_>, tag: &[u8]) -> Verdict {
        Verdict::compare(self.run(false, nonce, ad, blocks).low(), tag)
    }
}

/// Transforms as many pairs as batches pay for.
struct Batches<'a, 'data, P: Size> {
    cipher: &'a EvenMansour<P>,
    at: &'a mut Progress<P>,
    pairs: &'a mut Blocks<'data>,
}

impl<P: Size> Kernel for Batches<'_, '_, P> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self) {
        let (Self { cipher, at, pairs }, pair) = (self, 2 * P::BYTES);
        if const { S::REGISTERS == 0 } || !Batch::<P, S>::pays_for(pairs.len() / pair) {
            return;
        }
        let (key, mut scratch) = (&Batch::<P, S>::splat(&cipher.key), None);
        let first_key = &Batch::splat(&(*cipher.key ^ at.offsets[0]));
        let second_key = &Batch::splat(&(*cipher.key ^ at.offsets[1]));
        let [left, right, first, second, masks, checksums]: &mut [Batch<P, S>; 6] =
            &mut Zero::zeroed();
        masks.load_doublings(&at.mask);
        loop {
            let len = pairs.transform(
                2 * Batch::<P, S>::BYTES,
                &mut scratch,
                #[inline(always)]
                |mut io: Io<'_>, len| {
                    left.load::<2>(io.input());
                    right.load::<2>(&io.input()[P::BYTES..]);
                    first.permute::<false>([left, masks, first_key], [key, right]);
                    second.permute::<false>([first, masks, second_key], [key, left]);
                    first.store::<2>(io.output());
                    second.store::<2>(&mut io.output()[P::BYTES..]);
                    checksums.add_first(len / pair, if at.sealing { right } else { second });
                },
            );
            if !Batch::<P, S>::pays_for(pairs.len() / pair) {
                (at.checksum, at.mask) = (checksums.sum(), masks.block(len / pair - 1).times(2));
                return;
            }
            masks.advance();
        }
    }
}
