//! OPP: Granger, Jovanovic, Mennink and Neves, "Improved Masking for Tweakable Blockciphers with
//! Applications to Authenticated Encryption" (Eurocrypt 2016), as its designers repaired it in April
//! 2018. The plain model is `tests/suite/src/models/mem.rs`.
//!
//! ```text
//! H    = the XOR of E(i, 0, 0; A[i]) for whole blocks, and of E(i, 1, 0; pad(A[i])) for a tail
//! C[i] = E(i, 0, 1; M[i]) for the m whole blocks, and M[m] ^ E(m, 1, 1; 0) for a tail
//! S    = the XOR of all pad(M[i])
//! T    = H ^ E(m, β, 1; S)                          β = 3 if M has a tail, else 2
//! ```
//!
//! The version of 2016 left m out of the tag's tweak, so blocks of zeros could be cut off a message.
#![forbid(unsafe_code)]
#![allow(non_snake_case, reason = "the specification's symbols")]

use crate::mode::mask::{phi1, phi2};
use crate::mode::mem::{Call, DeriveL, Messages, Step, Variables, hash_associated_data};
use crate::primitive::block::{BLOCK, Block, Key};
use aeadkit_common::mode::{Direction, Job, Part, tail};

/// Which part of a message the jobs hold. Only the last can have a tail.
#[derive(Clone, Copy)]
pub struct Piece {
    pub is_first: bool,
    pub is_last: bool,
}

impl Piece {
    pub const WHOLE: Self = Self { is_first: true, is_last: true };
}

/// Encrypts or decrypts. The last piece sets the tags.
#[inline(always)]
pub fn opp<B: Block>(messages: &mut impl Messages<B>, piece: Piece, direction: Direction) {
    if piece.is_first {
        messages.take(DeriveL);
        hash_associated_data(messages, 1);
        for (v, _) in messages.each() {
            start_text(v);
        }
    }
    messages.crypt_blocks_and_sum(direction);
    if piece.is_last {
        let compute_tag = ComputeTag { plaintext: direction.plaintext(Part::Input, Part::Output) };
        match direction {
            // The tag reads the plaintext, so it comes before the step that may overwrite that.
            Direction::Encrypt => messages.take_both(compute_tag, CryptTail),
            Direction::Decrypt => {
                messages.take(CryptTail);
                messages.take(compute_tag);
            }
        }
    }
}

/// Keeps the hash of A as H, starts the sum S of the plaintext, and sets D to the mask (0, 0, 1).
#[inline(always)]
fn start_text<B: Block>(v: &mut Variables<B>) {
    v.H = v.S.first();
    v.S = B::zeroed();
    v.D = phi2(&v.L);
}

/// `C[m] = M[m] ^ E(m, 1, 1; 0)`, if there is a tail.
struct CryptTail;

impl<B: Block> Step<B> for CryptTail {
    #[inline(always)]
    fn call(&self, v: &Variables<B>, job: Job<'_, Key>) -> Option<Call<B>> {
        match job.io.len() % BLOCK {
            0 => None,
            _ => Some(Call { D: phi1(&v.D, 1), X: B::zeroed() }),
        }
    }

    #[inline(always)]
    fn finish(&self, _: &mut Variables<B>, job: Job<'_, Key>, Y: &B) {
        Y.xor_into(job.io.tail(BLOCK));
    }
}

/// `T = H ^ E(m, β, 1; S)`, once any tail of the plaintext has been added to S.
struct ComputeTag {
    plaintext: Part,
}

impl<B: Block> Step<B> for ComputeTag {
    #[inline(always)]
    fn call(&self, v: &Variables<B>, job: Job<'_, Key>) -> Option<Call<B>> {
        Some(match tail(job.string(self.plaintext), BLOCK) {
            [] => Call { D: phi1(&v.D, 2), X: v.S },
            M => Call { D: phi1(&v.D, 3), X: v.S ^ B::padded(M) },
        })
    }

    #[inline(always)]
    fn finish(&self, v: &mut Variables<B>, job: Job<'_, Key>, Y: &B) {
        (*Y ^ B::load(&v.H)).store(job.tag);
    }
}
