//! MRO: Granger, Jovanovic, Mennink and Neves, "Improved Masking for Tweakable Blockciphers with
//! Applications to Authenticated Encryption" (Eurocrypt 2016). The plain model is
//! `tests/suite/src/models/mem.rs`.
//!
//! ```text
//! S    = (0, .., 0, |A|, |M|) ^ the XOR of all E(i, 0, 0; pad(A[i])) and E(i, 1, 0; pad(M[i]))
//! T    = E(0, 2, 0; S)
//! C[i] = M[i] ^ E(0, 0, 1; (T, 0, .., 0, i))
//! ```
#![forbid(unsafe_code)]
#![allow(non_snake_case, reason = "the specification's symbols")]

use crate::mode::mask::phi1;
use crate::mode::mem::{
    Call, DeriveL, HashTail, Messages, Step, Variables, hash_associated_data, keystream,
};
use crate::primitive::block::{BLOCK, Block, Key};
use aeadkit_common::mode::{Direction, Job, Part};

/// Encrypts or decrypts, and sets the tags.
#[inline(always)]
pub fn mro<B: Block>(messages: &mut impl Messages<B>, direction: Direction) {
    messages.take(DeriveL);
    hash_associated_data(messages, 0);

    for (v, _) in messages.each() {
        v.D = phi1(&v.L, 1);
    }
    match direction {
        Direction::Encrypt => messages.sum_encrypted_blocks(Part::Input),
        Direction::Decrypt => {
            messages.xor_keystream_and_sum();
            messages.take(CryptTail);
        }
    }
    messages.take(HashTail { part: direction.plaintext(Part::Input, Part::Output), beta: 0 });
    messages.take(ComputeTag);
    if direction == Direction::Encrypt {
        messages.xor_keystream();
        messages.take(CryptTail);
    }
}

/// `T = E(0, 2, 0; S)`, once the lengths have been added to S.
struct ComputeTag;

impl<B: Block> Step<B> for ComputeTag {
    #[inline(always)]
    fn call(&self, v: &Variables<B>, job: Job<'_, Key>) -> Option<Call<B>> {
        let (A, M) = (job.ad.len() as u64, job.io.len() as u64);
        let lengths = B::from_words([0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, A, M]);
        Some(Call { D: phi1(&v.L, 2), X: v.S ^ lengths })
    }

    #[inline(always)]
    fn finish(&self, _: &mut Variables<B>, job: Job<'_, Key>, T: &B) {
        T.store(job.tag);
    }
}

/// XORs the next block of the keystream into the tail, if there is one.
struct CryptTail;

impl<B: Block> Step<B> for CryptTail {
    #[inline(always)]
    fn call(&self, v: &Variables<B>, job: Job<'_, Key>) -> Option<Call<B>> {
        match job.io.len() % BLOCK {
            0 => None,
            _ => Some(keystream(&v.L, job.tag, (job.io.len() / BLOCK) as u64)),
        }
    }

    #[inline(always)]
    fn finish(&self, _: &mut Variables<B>, job: Job<'_, Key>, Y: &B) {
        Y.xor_into(job.io.tail(BLOCK));
    }
}
