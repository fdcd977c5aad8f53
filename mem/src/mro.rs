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

use crate::block::{BLOCK, Block};
use crate::mem::{Call, Messages, hash_associated_data, hash_tail, initialise, keystream, step};
use aeadkit_common::inlined;
use aeadkit_common::mode::{Direction, Part};

/// Encrypts or decrypts, and sets the tags.
#[inline(always)]
pub fn mro<B: Block>(messages: &mut impl Messages<B>, direction: Direction) {
    initialise(messages);
    hash_associated_data(messages, 0);

    for (v, _) in messages.each() {
        v.D.set::<B>(&v.L.phi1(1));
    }
    match direction {
        Direction::Encrypt => messages.hash_blocks(Part::Input),
        Direction::Decrypt => {
            messages.xor_keystream_and_hash();
            crypt_tail(messages);
        }
    }
    hash_tail(messages, direction.plaintext(Part::Input, Part::Output), 0);

    messages.encrypt(step::<B>(
        inlined!(|v, job| {
            let (A, M) = (job.ad.len() as u64, job.io.len() as u64);
            let lengths = B::from_words([0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, A, M]);
            Some(Call { D: v.L.phi1(2), X: v.S ^ lengths })
        }),
        inlined!(|_, job, T| T.store(job.tag)),
    ));
    if direction == Direction::Encrypt {
        messages.xor_keystream();
        crypt_tail(messages);
    }
}

#[inline(always)]
fn crypt_tail<B: Block>(messages: &mut impl Messages<B>) {
    messages.encrypt(step::<B>(
        inlined!(|v, job| match job.io.len() % BLOCK {
            0 => None,
            _ => Some(keystream::<B>(&v.L, job.tag, (job.io.len() / BLOCK) as u64)),
        }),
        inlined!(|_, job, Y| Y.xor_into(job.io.tail(BLOCK))),
    ));
}
