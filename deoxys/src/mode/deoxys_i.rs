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
#![allow(non_snake_case, reason = "the specification's symbols")]

use super::prefix::{ASSOCIATED_DATA, MESSAGE, PADDED, TAG};
use super::{Call, last_block, tweak};
use aeadkit_common::cpu::{Vector, Words};
use aeadkit_common::inlined;
use aeadkit_common::mode::{Direction, Io, Job, Part, pad, tail};

/// The cipher E under the key of one message, or under those of several that take each step together.
///
/// Each message has a running sum. It starts as zeros, is the Checksum at first, and ends as the tag.
pub trait Messages {
    type Key;
    /// A block or a tweak.
    type Block: Vector<Lane = Self::Block>;

    /// Encrypts or decrypts each whole block j of the text under [`first_tweak`] XORed with j, and adds its
    /// plaintext to the sum.
    fn crypt_blocks(&mut self, direction: Direction);

    /// Makes up to `N` independent calls for each message, and replaces its sum with what `then`
    /// makes of the results. An absent call gives zeros.
    fn encrypt<const N: usize>(
        &mut self,
        calls: impl Fn(Job<'_, Self::Key>, Self::Block) -> [Option<Call<Self::Block>>; N],
        then: impl Fn(Job<'_, Self::Key>, Self::Block, [Self::Block; N]) -> Self::Block,
    );

    /// Adds `E(0010 || i, A[i])` to the sum, for each whole block of A.
    fn hash_whole_ad(&mut self);

    /// Makes each message's sum its tag.
    fn write_tags(&mut self);
}

/// Encrypts or decrypts, and sets the tags.
#[inline(always)]
pub fn deoxys_i(E: &mut impl Messages, direction: Direction) {
    E.crypt_blocks(direction);
    finish(E, 0, direction);
}

/// The tweak of block 0 of the text.
#[inline(always)]
pub fn first_tweak<B: Vector>(N: &[u8]) -> B {
    with_nonce(MESSAGE, N, 0)
}

/// Encrypts or decrypts any short last block, and sets the tags.
#[inline(always)]
pub fn finish(E: &mut impl Messages, before: u64, direction: Direction) {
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
    E.hash_whole_ad();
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
