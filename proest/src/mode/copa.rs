//! Prøst-COPA: Kavun, Lauridsen, Leander, Rechberger, Schwabe and Yalçın, "Prøst v1.1" (2014).
//! The plain model is `tests/suite/src/models/proest.rs`.
//!
//! ```text
//! L = E(0);  (S, G) = absorb(A || N, 15·L);  V = E(S ^ 3·G) ^ L, or with 5·G after padding
//! for each block M[i] of pad(M), with G = 2^i·L:
//!     V ^= E(M[i] ^ 3·G);  C[i] = E(V) ^ 2·G;  Sum ^= M[i]
//! T = E(E(Sum ^ 5·G) ^ V) ^ 7·G                              with the last block's G
//! ```
#![forbid(unsafe_code)]
#![allow(non_snake_case, reason = "the specification's symbols")]

use crate::mode::blocks::Blocks;
use crate::mode::chunk::Chunk;
use crate::mode::even_mansour::{Cipher, FORWARD, INVERSE, Key, absorb};
use crate::primitive::block::Block;
use crate::primitive::size::Size;
use aeadkit_common::inlined;
use aeadkit_common::mode::Direction;
use aeadkit_common::secret::Zero;

/// A key of COPA.
pub trait CopaKey<P: Size>: Key<P> {
    /// [`layers`] on as many of the blocks as are faster sliced.
    fn layers_sliced(&self, at: &mut Progress<P>, blocks: &mut Blocks<'_>, direction: Direction);
}

/// How far a message has come.
pub struct Progress<P: Size> {
    V: Block<P>,
    Sum: Block<P>,
    last_G: Block<P>,
    next_G: Block<P>,
}

/// Encrypts or decrypts the blocks, and returns the tag in the low half of a block.
pub fn copa<P: Size>(
    E: &impl CopaKey<P>,
    N: &[u8],
    A: &[u8],
    mut blocks: Blocks<'_>,
    direction: Direction,
) -> Block<P> {
    let L = E.of_zero();
    let hash = absorb(E, A, N, L.times(15));
    let V = E.encrypt(hash.S ^ if hash.is_whole { hash.G.times(3) } else { hash.G.times(5) }) ^ L;
    let at = &mut Progress { V, Sum: Block::zeroed(), last_G: Block::zeroed(), next_G: L };
    E.layers_sliced(at, &mut blocks, direction);
    layers::<P, Block<P>>(E, at, &mut blocks, direction);
    E.encrypt(E.encrypt(at.Sum ^ at.last_G.times(5)) ^ at.V) ^ at.last_G.times(7)
}

/// Takes blocks through both layers of E, for as long as chunks `T` pay.
#[inline(always)]
pub fn layers<P: Size, T: Chunk<P>>(
    E: &impl Cipher<T>,
    at: &mut Progress<P>,
    blocks: &mut Blocks<'_>,
    direction: Direction,
) {
    if !T::pays_for(blocks.len() / P::BYTES) {
        return;
    }
    let (mut V, mut W, buffers) = (&mut T::splat(&at.V), &mut T::zeroed(), &mut Zero::zeroed());
    let [G2, G3, Sum]: &mut [T; 3] = &mut Zero::zeroed();
    G2.load_doublings(&at.next_G.times(2));
    G3.load_doublings(&at.next_G.times(3));
    loop {
        let count = T::transform::<1>(
            blocks,
            buffers,
            inlined!(|[input], [output], count| {
                if direction == Direction::Encrypt {
                    E.apply::<FORWARD>(W, input, Some(G3), None);
                    V.accumulate(W);
                    E.apply::<FORWARD>(output, V, None, Some(G2));
                } else {
                    E.apply::<INVERSE>(W, input, Some(G2), None);
                    V.precede(W);
                    E.apply::<INVERSE>(output, V, Some(W), Some(G3));
                    core::mem::swap(&mut V, &mut W);
                }
                Sum.add_first(count, direction.plaintext(input, output));
            }),
        );
        if !T::pays_for(blocks.len() / P::BYTES) {
            at.Sum.add(&Sum.sum());
            (at.V, at.next_G) = (V.block(count - 1), G2.block(count - 1));
            at.last_G = at.next_G ^ G3.block(count - 1);
            return;
        }
        G2.advance();
        G3.advance();
    }
}
