//! COFB: "GIFT-COFB" (Banik, Chakraborti, Iwata, Minematsu, Nandi, Peyrin, Sasaki, Sim and Todo),
//! the submission to NIST. The plain model is `tests/suite/src/models/cofb.rs`.
//!
//! ```text
//! Y = E(N);  L = the first half of Y
//! for each block X of A, and then of M. An empty A has one empty block, and an empty M has none.
//!     C[i] = X ^ Y                for M only
//!     L = 2·L                     but for a last block 3·L if it is whole, and 3²·L if it is not
//!     L = 3²·L                    only for the last block of all, if M is empty
//!     Y = E(pad(X) ^ G(Y) ^ (L || 0^64))
//! T = Y
//! ```
#![allow(non_snake_case, reason = "the specification's symbols")]

use crate::primitive::field::{times_2, times_3_to};
use aeadkit_common::cpu::{Vector, Words, byte_at, clip_nth};
use aeadkit_common::mode::{Direction, Job, pad};
use aeadkit_common::secret::Zero;
use core::ops::BitXor;

/// A block, or one in each lane, in the representation that the cipher works on.
pub trait Representation: Copy + BitXor<Output = Self> {
    /// The same as it is in memory.
    type Bytes: Vector;
    /// Half a block, as a big-endian number.
    type Half: Words<Word = u64>;

    fn from_bytes(bytes: Self::Bytes) -> Self;
    fn to_bytes(self) -> Self::Bytes;
    /// `half || 0^64`.
    fn from_first_half(half: Self::Half) -> Self;
    fn first_half(self) -> Self::Half;
    fn swap_halves(self) -> Self;
    /// Rotates the second half left by one bit.
    fn rotate_second_half(self) -> Self;
}

/// What passes from block to block. Just before a call of E, Y holds that call's input.
#[derive(Clone, Copy)]
pub struct State<B: Representation> {
    pub Y: B,
    pub L: B::Half,
}

impl<B: Representation> Zero for State<B> {
    #[inline(always)]
    fn zeroed() -> Self {
        Self { Y: B::from_bytes(Zero::zeroed()), L: Zero::zeroed() }
    }
}

/// The state of one message, or those of several that take each step together.
pub trait Chains {
    type Key;
    type Block: Representation;

    /// Each state, with its message.
    fn each(&mut self) -> impl Iterator<Item = (&mut State<Self::Block>, Job<'_, Self::Key>)>;
    /// Replaces Y with E(Y) for the `chosen` messages.
    fn encipher(&mut self, chosen: impl Fn(&Job<'_, Self::Key>) -> bool);
    /// Does [`inner_block`] and then E, for each block of A but the last.
    fn absorb_blocks(&mut self);
    /// The same for the text, whose blocks it replaces.
    fn crypt_blocks(&mut self, direction: Direction);
}

/// Encrypts or decrypts, and sets the tags.
#[inline(always)]
pub fn cofb(chains: &mut impl Chains, direction: Direction) {
    start(chains);
    end_associated_data(chains);
    process_text(chains, direction);
}

/// Takes in N and A, as far as that does not depend on whether M is empty.
#[inline(always)]
pub fn start<B: Representation>(chains: &mut impl Chains<Block = B>) {
    for (State { Y, .. }, Job { nonce: N, .. }) in chains.each() {
        *Y = B::from_bytes(Vector::load(N));
    }
    chains.encipher(|_| true);
    for (State { Y, L }, _) in chains.each() {
        *L = Y.first_half();
    }
    chains.absorb_blocks();
    for (State { Y, L }, Job { ad: A, .. }) in chains.each() {
        let last = &A[inner_len(A.len())..];
        *L = times_3_to(if last.len() == 16 { 1 } else { 2 }, *L);
        *Y = B::from_bytes(pad(last)) ^ G(*Y);
    }
}

/// Takes in the last block of A, whose mask depends on whether M is empty.
#[inline(always)]
pub fn end_associated_data<B: Representation>(chains: &mut impl Chains<Block = B>) {
    for (State { Y, L }, Job { io: text, .. }) in chains.each() {
        *L = times_3_to(if text.is_empty() { 2 } else { 0 }, *L);
        *Y = *Y ^ B::from_first_half(*L);
    }
    chains.encipher(|_| true);
}

/// Encrypts or decrypts what is left of the text, and sets the tags.
#[inline(always)]
pub fn process_text<B: Representation>(chains: &mut impl Chains<Block = B>, direction: Direction) {
    chains.crypt_blocks(direction);
    for (State { Y, L }, Job { io: text, .. }) in chains.each() {
        let inner = inner_len(text.len());
        let (len, mut last) = (text.len() - inner, text.after(inner));
        if len > 0 {
            let input = last.load::<B::Bytes>(0);
            let output = input ^ Y.to_bytes();
            last.store(0, output);
            let padded = direction.plaintext(input, clip_nth(output, len, 0)) ^ byte_at(len, 0x80);
            *L = times_3_to(if len == 16 { 1 } else { 2 }, *L);
            *Y = B::from_bytes(padded) ^ B::from_first_half(*L) ^ G(*Y);
        }
    }
    chains.encipher(|job| !job.io.is_empty());
    for (State { Y, .. }, Job { tag: T, .. }) in chains.each() {
        Y.to_bytes().store(T);
    }
}

/// Takes in a block that is not the last, and returns its output. E must follow.
#[inline(always)]
pub fn inner_block<B: Representation>(
    state: &mut State<B>,
    input: B::Bytes,
    direction: Direction,
) -> B::Bytes {
    let State { Y, L } = *state;
    // In a decryption the plaintext is `input ^ Y`.
    let feedback = if direction == Direction::Decrypt { G(Y) ^ Y } else { G(Y) };
    state.L = times_2(L);
    state.Y = B::from_bytes(input) ^ B::from_first_half(state.L) ^ feedback;
    input ^ Y.to_bytes()
}

/// `G(Y[1] || Y[2]) = Y[2] || (Y[1] <<< 1)`.
#[inline(always)]
fn G<B: Representation>(Y: B) -> B {
    Y.swap_halves().rotate_second_half()
}

/// The length of all blocks but the last, which has 1 to 16 bytes unless the string is empty.
#[inline(always)]
pub fn inner_len(len: usize) -> usize {
    len.saturating_sub(1) / 16 * 16
}
