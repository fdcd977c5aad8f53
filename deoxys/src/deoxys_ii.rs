//! Deoxys-II: "Deoxys v1.43" (Jean, Nikolić, Peyrin and Seurin), the nonce-misuse resistant mode.
//! The plain model is `tests/suite/src/models/deoxys.rs`.
//!
//! ```text
//! Auth = the XOR of E(0010 || i, A[i]) and of E(0000 || j, M[j]) for every whole block,
//!        and of E(0110 || la, pad(A*)) and E(0100 || l, pad(M*)) for short last ones
//! tag  = E(0001 || 0000 || N, Auth)
//! C[j] = M[j] ^ E((1 || tag) ^ j, 0^8 || N)          the tag without its first bit
//! ```
#![forbid(unsafe_code)]
#![allow(non_snake_case, reason = "the specification's symbols")]

use crate::tweaks::prefix::{ASSOCIATED_DATA, MESSAGE, TAG};
use crate::tweaks::{Call, Ciphers, last_block, tweak};
use aeadkit_common::cpu::{Vector, Words, from_integer};
use aeadkit_common::inlined;
use aeadkit_common::mode::{Direction, Part};

/// Encrypts or decrypts, and sets the tags.
#[inline(always)]
pub fn deoxys_ii(E: &mut impl Ciphers, direction: Direction) {
    match direction {
        Direction::Encrypt => {
            E.add_blocks(MESSAGE, Part::Input);
            generate_tag(E, 0, Part::Input);
            E.xor_keystream(inlined!(|job, tag| keystream(tag, job.nonce)));
        }
        Direction::Decrypt => {
            decrypt(E);
            generate_tag(E, 0, Part::Output);
        }
    }
    E.write_tags();
}

/// Decrypts under the received tag, and adds the whole blocks of M to Auth.
#[inline(always)]
pub fn decrypt(E: &mut impl Ciphers) {
    E.xor_keystream_and_add(
        inlined!(|job, _| keystream(Vector::load(job.tag), job.nonce)),
        MESSAGE,
    );
}

/// Adds the rest to Auth, and replaces it with the tag. `before` blocks of M came in earlier pieces.
#[inline(always)]
pub fn generate_tag(E: &mut impl Ciphers, before: u64, M: Part) {
    E.add_blocks(ASSOCIATED_DATA, Part::Ad);
    E.encrypt(
        inlined!(|job, _| [
            last_block(ASSOCIATED_DATA, 0, job.ad),
            last_block(MESSAGE, before, job.string(M))
        ]),
        inlined!(|_, Auth, [of_A, of_M]| Auth ^ of_A ^ of_M),
    );
    E.encrypt(inlined!(|job, Auth| [Some(tag_call(job.nonce, Auth))]), inlined!(|_, _, [tag]| tag));
}

#[inline(always)]
fn tag_call<B: Vector>(N: &[u8], Auth: B) -> Call<B> {
    Call { tweak: tweak::<B>(TAG, 0) ^ after_zeros(N), block: Auth }
}

/// The call for block 0 of the keystream.
#[inline(always)]
fn keystream<B: Vector>(tag: B, N: &[u8]) -> Call<B> {
    Call { tweak: tag | B::splat_u128(0x80), block: after_zeros(N) }
}

/// `0^8 || N`.
#[inline(always)]
fn after_zeros<B: Vector>(N: &[u8]) -> B {
    let (front, back) = (u64::read_le(&N[..15]), u64::read_le(&N[7..15]));
    from_integer::<B>(u128::from(front << 8) | u128::from(back) << 64)
}
