//! Deoxys-II: "Deoxys v1.43" (Jean, Nikolić, Peyrin and Seurin), the nonce-misuse resistant mode.
//! The plain model is `tests/suite/src/models/deoxys.rs`.
//!
//! ```text
//! Auth = the XOR of E(0010 || i, A[i]) and of E(0000 || j, M[j]) for every whole block,
//!        and of E(0110 || la, pad(A*)) and E(0100 || l, pad(M*)) for short last ones
//! tag  = E(0001 || 0000 || N, Auth)
//! C[j] = M[j] ^ E((1 || tag) ^ j, 0^8 || N)          the tag without its first bit
//! ```
#![allow(non_snake_case, reason = "the specification's symbols")]

use super::Call;
use super::prefix::TAG;
use aeadkit_common::cpu::{Vector, Words, from_integer};
use aeadkit_common::mode::{Direction, Job, Part};

/// One message, or several that take each step together.
pub trait Messages {
    /// The Auth of each message.
    type Auth;

    /// Hashes A, and the plaintext `M`.
    fn hash(&mut self, M: Part) -> Self::Auth;
    /// Sets each job's tag to the result of its [`tag_call`].
    fn write_tags(&mut self, Auth: Self::Auth);
    /// XORs the keystream into the text. For block j, the tweak of [`keystream_call`] is XORed with j.
    fn xor_keystream(&mut self);

    /// Decrypts under the received tag, and hashes the result. A form may interleave the two.
    #[inline(always)]
    fn decrypt_and_hash(&mut self) -> Self::Auth {
        self.xor_keystream();
        self.hash(Part::Output)
    }
}

/// Encrypts or decrypts, and sets the tags.
#[inline(always)]
pub fn deoxys_ii(messages: &mut impl Messages, direction: Direction) {
    match direction {
        Direction::Encrypt => {
            let Auth = messages.hash(Part::Input);
            messages.write_tags(Auth);
            messages.xor_keystream();
        }
        Direction::Decrypt => {
            let Auth = messages.decrypt_and_hash();
            messages.write_tags(Auth);
        }
    }
}

/// The call that gives the tag.
#[inline(always)]
pub fn tag_call<B: Vector>(N: &[u8], Auth: B) -> Call<B> {
    Call { tweak: B::splat_u128((TAG << 4).into()) ^ after_zeros(N), block: Auth }
}

/// The call that gives block 0 of the keystream, from the job's tag.
#[inline(always)]
pub fn keystream_call<K, B: Vector>(job: &Job<'_, K>) -> Call<B> {
    Call { tweak: B::load(job.tag) | B::splat_u128(0x80), block: after_zeros(job.nonce) }
}

/// `0^8 || N`.
#[inline(always)]
fn after_zeros<B: Vector>(N: &[u8]) -> B {
    let (front, back) = (u64::read_le(&N[..15]), u64::read_le(&N[7..15]));
    from_integer::<B>(u128::from(front << 8) | u128::from(back) << 64)
}
