//! Deoxys-II's decryption in pieces, which needs only one pass once the tag is known.

use crate::aeads::{DeoxysII, hash_ad};
use crate::alone::Alone;
use crate::bc::{Bc, Schedule};
use crate::deoxys_ii;
use aead::consts::U16;
use aeadkit_common::cpu::{Block, HasBackend, Vector};
use aeadkit_common::mode::{Direction, Job, Next, OnePass, Part, Tag};
use aeadkit_common::secret::Secret;
use aeadkit_common::{kernel, mode};

/// A ciphertext between two pieces.
pub struct Progress {
    nonce: [u8; 15],
    received: Tag,
    blocks: u64,
    /// Auth, over the associated data and the blocks so far.
    auth: Secret<Block>,
}

kernel! {
    #[cfg_attr(not(debug_assertions), inline)]
    fn decrypt<A: Aes>(progress: &mut Progress, job: &mut Job<'_, Schedule>, next: Next) {
        let Progress { nonce, received, blocks, auth } = progress;
        let before = *blocks;
        *blocks += job.io.len() as u64 / 16;
        let piece = &mut Job { nonce, tag: received, ..job.reborrow() };
        let cipher = &mut Alone::new(Bc::<A>::new(piece.key), piece);
        (cipher.first, cipher.sum) = (before, Vector::load(&**auth));
        deoxys_ii::decrypt(cipher);
        if next == Next::End {
            deoxys_ii::generate_tag(cipher, before, Part::Output);
            cipher.sum.store(job.tag);
        } else {
            **auth = cipher.sum.to_block();
        }
    }
}

impl OnePass for DeoxysII {
    type Progress = Progress;

    #[cfg_attr(not(debug_assertions), inline)]
    fn start(job: &mut Job<'_, Schedule>) -> Progress {
        let auth = Secret(hash_ad(job.key.backend(), job));
        Progress { nonce: job.nonce.as_chunks().0[0], received: *job.tag, blocks: 0, auth }
    }
}

impl mode::Progress for Progress {
    type Key = Schedule;
    type BlockSize = U16;

    /// Encryption takes two passes, so the types are not `Piecewise`, and nothing asks for it.
    #[cfg_attr(not(debug_assertions), inline)]
    fn advance(&mut self, job: &mut Job<'_, Schedule>, next: Next, direction: Direction) {
        debug_assert!(direction == Direction::Decrypt);
        decrypt(job.key.backend(), self, job, next);
    }
}
