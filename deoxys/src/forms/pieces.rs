//! A message that arrives in pieces.

use super::alone::{Alone, Tweakable};
use super::bc::Bc;
use crate::mode::deoxys_ii::Messages;
use crate::mode::prefix::MESSAGE;
use crate::mode::{deoxys_i, tweak};
use crate::primitive::bc::Schedule;
use aeadkit_common::aes::Aes;
use aeadkit_common::cpu::{Block, Vector};
use aeadkit_common::mode::{Direction, Job, Next, Tag};
use aeadkit_common::secret::Secret;

/// A message of Deoxys-I between two pieces.
pub struct ProgressI {
    nonce: [u8; 8],
    blocks: u64,
    checksum: Secret<Block>,
    ad_hash: Secret<Block>,
}

impl ProgressI {
    #[inline(always)]
    pub(super) fn new(job: &Job<'_, Schedule>, ad_hash: Secret<Block>) -> Self {
        Self { nonce: job.nonce.as_chunks().0[0], blocks: 0, checksum: Secret::default(), ad_hash }
    }

    #[inline(always)]
    pub(super) fn take<A: Aes>(
        &mut self,
        job: Job<'_, Schedule>,
        next: Next,
        direction: Direction,
    ) {
        let (blocks, job) = (job.io.len() as u64 / 16, &mut Job { nonce: &self.nonce, ..job });
        let piece = &mut Alone::new(Bc::<A>::new(job.key), job);
        (piece.first, piece.sum) = (self.blocks, Vector::load(&*self.checksum));
        if next == Next::End {
            deoxys_i::finish(piece, self.blocks, direction);
            (piece.sum ^ Vector::load(&*self.ad_hash)).store(job.tag);
        } else {
            deoxys_i::Messages::crypt_blocks(piece, direction);
            (*self.checksum, self.blocks) = (piece.sum.to_block(), self.blocks + blocks);
        }
    }
}

/// A ciphertext of Deoxys-II between two pieces. Once the tag is known, decryption needs only one pass.
pub struct ProgressII {
    nonce: [u8; 15],
    received: Block,
    blocks: u64,
    /// Auth, over the associated data and the blocks so far.
    auth: Secret<Block>,
}

impl ProgressII {
    #[inline(always)]
    pub(super) fn new(job: &Job<'_, Schedule>, auth: Secret<Block>) -> Self {
        Self {
            nonce: job.nonce.as_chunks().0[0],
            received: job.tag.as_chunks().0[0],
            blocks: 0,
            auth,
        }
    }

    /// How many bytes of the text have been hashed.
    #[inline(always)]
    pub(super) fn hashed_len(&self) -> u64 {
        16 * self.blocks
    }

    /// Writes the keystream that follows those bytes.
    #[inline(always)]
    pub(super) fn write_keystream<A: Aes>(&self, key: &Schedule, stretch: &mut [u8]) {
        let tag = &mut Tag::default();
        tag[..16].copy_from_slice(&self.received);
        stretch.fill(0);
        let job = &mut Job { key, nonce: &self.nonce, ad: &[], io: stretch.into(), tag };
        let piece = &mut Alone::new(Bc::<A>::new(key), job);
        piece.first = self.blocks;
        piece.xor_keystream();
    }

    /// Hashes whole blocks that have been decrypted already.
    #[inline(always)]
    pub(super) fn hash<A: Aes>(&mut self, key: &Schedule, plaintext: &[u8]) {
        let hash = Bc::<A>::new(key).hash_blocks(tweak(MESSAGE, 0), self.blocks, plaintext);
        *self.auth = (hash ^ Vector::load(&*self.auth)).to_block();
        self.blocks += plaintext.len() as u64 / 16;
    }

    #[inline(always)]
    pub(super) fn decrypt<A: Aes>(&mut self, job: Job<'_, Schedule>, next: Next) {
        job.tag[..16].copy_from_slice(&self.received);
        let (blocks, job) =
            (job.io.len() as u64 / 16, &mut Job { nonce: &self.nonce, ad: &[], ..job });
        let piece = &mut Alone::new(Bc::<A>::new(job.key), job);
        (piece.first, piece.sum) = (self.blocks, Vector::load(&*self.auth));
        let auth = piece.decrypt_and_hash();
        if next == Next::End {
            piece.write_tags(auth);
        } else {
            (*self.auth, self.blocks) = (auth.to_block(), self.blocks + blocks);
        }
    }
}
