//! Deoxys-I: "Deoxys v1.43" (Jean, Nikolić, Peyrin and Seurin), the nonce-respecting mode. The plain
//! model is `tests/suite/src/models/deoxys.rs`.
//!
//! ```text
//! C[j]  = E(0000 || N || j, M[j])                  for the l whole blocks; Checksum is their XOR
//! Final = E(0001 || N || l, Checksum)              if there is no short last block M*, and else
//! C*    = M* ^ E(0100 || N || l, 0)
//! Final = E(0101 || N || l + 1, Checksum ^ pad(M*))
//! Auth  = the XOR of E(0010 || i, A[i]) for every whole block, and of E(0110 || la, pad(A*))
//! tag   = Final ^ Auth
//! ```
//!
//! `before` counts the blocks of M that came in earlier pieces.
#![forbid(unsafe_code)]
#![allow(non_snake_case, reason = "the specification's symbols")]

use crate::tweaks::prefix::{ASSOCIATED_DATA, MESSAGE, PADDED, TAG};
use crate::tweaks::{Call, Invertible, last_block, tweak};
use aeadkit_common::cpu::{Vector, Words};
use aeadkit_common::inlined;
use aeadkit_common::mode::{Direction, Io, Job, Part, pad, tail};

/// Encrypts or decrypts, and sets the tags.
#[inline(always)]
pub fn deoxys_i(E: &mut impl Invertible, direction: Direction) {
    whole_blocks(E, direction);
    finish(E, 0, direction);
}

/// Leaves the Checksum as the sum.
#[inline(always)]
pub fn whole_blocks(E: &mut impl Invertible, direction: Direction) {
    E.crypt_blocks(inlined!(|job| with_nonce(MESSAGE, job.nonce, 0)), direction);
}

/// Encrypts or decrypts any short last block, and sets the tags.
#[inline(always)]
pub fn finish(E: &mut impl Invertible, before: u64, direction: Direction) {
    match direction {
        Direction::Encrypt => E.encrypt(
            inlined!(|job, Checksum| [
                last_block(ASSOCIATED_DATA, 0, job.ad),
                pad_call(&job, before),
                Some(final_call(job, before, Checksum, Part::Input)),
            ]),
            inlined!(|job, _, [of_A, Pad, Final]| {
                xor_last_block(job.io, Pad);
                Final ^ of_A
            }),
        ),
        Direction::Decrypt => {
            E.encrypt(
                inlined!(|job, _| [pad_call(&job, before)]),
                inlined!(|job, Checksum, [Pad]| {
                    xor_last_block(job.io, Pad);
                    Checksum
                }),
            );
            E.encrypt(
                inlined!(|job, Checksum| [
                    last_block(ASSOCIATED_DATA, 0, job.ad),
                    Some(final_call(job, before, Checksum, Part::Output)),
                ]),
                inlined!(|_, _, [of_A, Final]| Final ^ of_A),
            );
        }
    }
    E.add_blocks(ASSOCIATED_DATA, Part::Ad);
    E.write_tags();
}

/// The tweak `prefix || N || number`.
#[inline(always)]
fn with_nonce<B: Vector>(prefix: u8, N: &[u8], number: u64) -> B {
    tweak(prefix, u128::from(u64::read_le(N).swap_bytes()) << 60 | u128::from(number))
}

#[inline(always)]
fn pad_call<K, B: Vector>(job: &Job<'_, K>, before: u64) -> Option<Call<B>> {
    if job.io.len().is_multiple_of(16) {
        return None;
    }
    let l = before + job.io.len() as u64 / 16;
    Some(Call { tweak: with_nonce(MESSAGE | PADDED, job.nonce, l), block: B::zeroed() })
}

#[inline(always)]
fn final_call<K, B: Vector>(job: Job<'_, K>, before: u64, Checksum: B, M: Part) -> Call<B> {
    let (N, l) = (job.nonce, before + job.io.len() as u64 / 16);
    match tail(job.string(M), 16) {
        [] => Call { tweak: with_nonce(TAG, N, l), block: Checksum },
        last => Call { tweak: with_nonce(TAG | PADDED, N, l + 1), block: Checksum ^ pad(last) },
    }
}

#[inline(always)]
fn xor_last_block<B: Vector>(text: Io<'_>, Pad: B) {
    let mut last = text.tail(16);
    if !last.is_empty() {
        last.store(0, Pad ^ last.load(0));
    }
}
