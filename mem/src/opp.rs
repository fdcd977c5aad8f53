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

use crate::block::{BLOCK, Block};
use crate::mem::{Call, Messages, hash_associated_data, initialise, step};
use aeadkit_common::inlined;
use aeadkit_common::mode::{Direction, Part, tail};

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
        initialise(messages);
        hash_associated_data(messages, 1);
        for (v, _) in messages.each() {
            (v.H, v.S) = (v.S.first(), B::zeroed());
            v.D.set::<B>(&v.L.phi2());
        }
    }
    messages.crypt_blocks(direction);
    if piece.is_last {
        finish(messages, direction);
    }
}

#[inline(always)]
fn finish<B: Block>(messages: &mut impl Messages<B>, direction: Direction) {
    let crypt_tail = step::<B>(
        inlined!(|v, job| match job.io.len() % BLOCK {
            0 => None,
            _ => Some(Call { D: v.D.phi1(1), X: B::zeroed() }),
        }),
        inlined!(|_, job, Y| Y.xor_into(job.io.tail(BLOCK))),
    );
    let tag = step::<B>(
        inlined!(|v, job| {
            Some(match tail(job.string(direction.plaintext(Part::Input, Part::Output)), BLOCK) {
                [] => Call { D: v.D.phi1(2), X: v.S },
                M => Call { D: v.D.phi1(3), X: v.S ^ B::padded(M) },
            })
        }),
        inlined!(|v, job, Y| (*Y ^ B::load(&v.H)).store(job.tag)),
    );
    match direction {
        // The tag reads the plaintext, so it comes before the step that may overwrite that.
        Direction::Encrypt => messages.encrypt_both(tag, crypt_tail),
        Direction::Decrypt => {
            messages.encrypt(crypt_tail);
            messages.encrypt(tag);
        }
    }
}
