//! SUNDAE: "SUNDAE-GIFT v1.0" (Banik, Bogdanov, Peyrin, Sasaki, Sim, Tischhauser and Todo), which
//! adds nonces to the mode of ToSC 2018. The plain model is `tests/suite/src/models/sundae.rs`.
//!
//! ```text
//! V = E(flags)
//! for each of N || A and M, unless it is empty:
//!     V = E(V ^ block)                for each block but the last
//!     V = E(2 × (V ^ pad(last)))      with 4 in place of 2 if the last block is whole
//! T = V
//! C = M ^ (E(T) || E(E(T)) || ..)
//! ```
//!
//! Here V is always E's next *input*, so that every step is `V = E(V) ^ block`.
#![allow(non_snake_case, reason = "the specification's symbols")]

use aeadkit_common::Backend;
use aeadkit_common::cpu::{Block, HasBackend, Vector, Words, from_integer};
use aeadkit_common::mode::{Direction, Job, pad};
use aeadkit_common::secret::Secret;

/// A key of SUNDAE over the cipher `E`, for one size of nonce.
#[derive(Clone)]
pub struct Key<E> {
    pub cipher: E,
    /// `E(flags)` without and with a message, if `N || A` is not empty. They are as secret as a key.
    pub starts: Secret<[Block; 2]>,
}

impl<E: HasBackend> HasBackend for Key<E> {
    #[inline]
    fn backend(&self) -> Backend {
        self.cipher.backend()
    }
}

/// The V of one message, or those of several that take each step together.
pub trait Chains {
    type Cipher;
    type Block: Vector;

    /// Each V, with its message.
    fn each(&mut self) -> impl Iterator<Item = (&mut Self::Block, Job<'_, Key<Self::Cipher>>)>;
    /// For each block of a message's `string`, `V = E(V) ^ pad(block)`. Then [`end_string`].
    fn absorb(&mut self, string: impl Fn(Job<'_, Key<Self::Cipher>>) -> &[u8]);
    /// Sets each job's tag to `E(V)`.
    fn write_tags(&mut self);
    /// XORs `E(T) || E(E(T)) || ..` into the text, where T is the job's tag.
    fn xor_keystream(&mut self);
    /// Does that, and absorbs the result. The two chains can run side by side, one block apart.
    fn decrypt_and_absorb(&mut self);
}

/// Encrypts or decrypts, and sets the tags.
#[inline(always)]
pub fn sundae(chains: &mut impl Chains, direction: Direction) {
    let mut has_more_blocks = false;
    for (V, Job { key, nonce: N, ad: A, io: M, .. }) in chains.each() {
        let len = N.len() + A.len();
        *V = match len {
            0 => flags(0, false, !M.is_empty()),
            _ => first_block(N, A, &key.starts[usize::from(!M.is_empty())]),
        };
        if len <= 16 {
            *V = end_string(*V, len);
        } else {
            has_more_blocks = true;
        }
    }
    if has_more_blocks {
        chains.absorb(|Job { nonce: N, ad: A, .. }| A.get(16 - N.len()..).unwrap_or_default());
    }
    match direction {
        Direction::Encrypt => chains.absorb(text),
        Direction::Decrypt => chains.decrypt_and_absorb(),
    }
    chains.write_tags();
    if direction == Direction::Encrypt {
        chains.xor_keystream();
    }
}

/// The block that starts the MAC.
#[inline(always)]
pub fn flags<B: Vector>(nonce_len: usize, has_N_or_A: bool, has_M: bool) -> B {
    let nonce_code = (nonce_len as u8 / 4).saturating_sub(1);
    B::splat_u128((u8::from(has_N_or_A) << 7 | u8::from(has_M) << 6 | nonce_code << 4).into())
}

/// `start ^ pad(the first block of N || A)`.
#[inline(always)]
fn first_block<B: Vector>(N: &[u8], A: &[u8], start: &Block) -> B {
    let A: B = if A.is_empty() { pad(&[]) } else { pad(&A[..A.len().min(16)]) };
    let word = |at: usize| u128::from(u64::read_le(&N[at..]));
    let block = match N.len() {
        0 => A,
        8 => from_integer::<B>(word(0)) ^ A.shift_bytes_up(8),
        12 => from_integer::<B>(word(0) | word(4) >> 32 << 64) ^ A.shift_bytes_up(12),
        _ => B::load_nth(N, 0),
    };
    block ^ B::load_nth(start, 0)
}

/// The job's input, which is M when encrypting.
#[inline(always)]
pub fn text<K>(job: Job<'_, K>) -> &[u8] {
    job.io.into_input()
}

/// Marks the end of a string of `len` bytes, whose last block has just been added.
#[inline(always)]
pub fn end_string<B: Vector>(V: B, len: usize) -> B {
    if len == 0 {
        return V;
    }
    let doubled = times_2(V);
    if len.is_multiple_of(16) { times_2(doubled) } else { doubled }
}

/// Multiplies by x, modulo x^16 + x^5 + x^3 + x + 1. The coefficients are whole bytes.
#[inline(always)]
fn times_2<B: Vector>(block: B) -> B {
    const NONE: u8 = 0x80;
    const CARRY: Block =
        [NONE, NONE, NONE, NONE, NONE, NONE, NONE, NONE, NONE, NONE, 0, NONE, 0, NONE, 0, NONE];
    block.align_bytes::<1>(block) ^ block.shuffle_bytes(B::splat_block(&CARRY))
}
