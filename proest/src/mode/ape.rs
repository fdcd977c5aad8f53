//! Prøst-APE: Kavun, Lauridsen, Leander, Rechberger, Schwabe and Yalçın, "Prøst v1.1" (2014).
//! The plain model is `tests/suite/src/models/proest.rs`.
//!
//! ```text
//! S = 0 || K;  for each block Y of N || pad(A):  lo(S) ^= Y;  S = P(S)
//! IV = S ^ 1 in the last byte
//! S = IV;  for each block M[i] of pad(M):  lo(S) ^= M[i];  S = P(S);  C[i] = lo(S)
//! T = hi(S) ^ K
//! ```
//!
//! A block is half a state. Decryption starts from the tag, runs backwards, and must arrive at IV.
#![forbid(unsafe_code)]
#![allow(non_snake_case, reason = "the specification's symbols")]

use crate::mode::blocks::Blocks;
use crate::primitive::block::Block;
use crate::primitive::size::Size;
use crate::primitive::state::State;

/// IV, for the key in the high half of `K`.
#[inline(always)]
pub fn start<P: Size, T: State<P>>(K: &Block<P>, N: &[u8], A: &[u8]) -> Block<P> {
    let (whole, rest) = A.split_at(A.len() / P::HALF * P::HALF);
    let (last, mut S) = (Block::<P>::padded(rest), T::load(K));
    for blocks in [N, whole, last.low()] {
        for Y in blocks.chunks_exact(P::HALF) {
            S.add(&T::load(Y));
            S.permute();
        }
    }
    let mut IV = S.to_block();
    IV[P::BYTES - 1] ^= 1;
    IV
}

/// Encrypts, and returns the tag in the high half of a block.
#[inline(always)]
pub fn encrypt<P: Size, T: State<P>>(
    K: &Block<P>,
    IV: &Block<P>,
    blocks: &mut Blocks<'_>,
) -> Block<P> {
    let mut S = T::load(IV);
    while blocks.len() > 0 {
        S.add(&T::load(blocks.input(0, P::HALF)));
        S.permute();
        blocks.put(S.to_block().low());
    }
    S.to_block() ^ *K
}

/// Decrypts, and returns a state whose high half is IV's if the message is authentic.
#[inline(always)]
pub fn decrypt<P: Size, T: State<P>>(
    K: &Block<P>,
    IV: &Block<P>,
    blocks: &mut Blocks<'_>,
    tag: &[u8],
) -> Block<P> {
    let (mut S, mut C) = (T::load(&(Block::from_high(tag) ^ *K)), T::load(&blocks.last[..P::HALF]));
    for i in (0..blocks.len() / P::HALF).rev() {
        S.set_low(&C);
        S.invert();
        C = T::load(if i == 0 { IV.low() } else { blocks.input(i - 1, P::HALF) });
        let mut M = S;
        M.add(&C);
        blocks.output(i, P::HALF).copy_from_slice(M.to_block().low());
    }
    S.to_block()
}
