//! Prøst-OTR: Kavun, Lauridsen, Leander, Rechberger, Schwabe and Yalçın, "Prøst v1.1" (2014).
//! The plain model is `tests/suite/src/models/proest.rs`.
//!
//! ```text
//! U = E(pad(N));  G = 4·U
//! for each pair M[i], M[i + 1] of blocks of pad(M):
//!     C[i] = E(G ^ M[i]) ^ M[i + 1];  C[i + 1] = E(G ^ U ^ C[i]) ^ M[i];  Sum ^= M[i + 1];  G = 2·G
//! for a last block M[m] without a partner:  C[m] = E(G) ^ M[m];  Sum ^= M[m]
//! T = E(Sum ^ 3·G ^ U) ^ TA, or with 2·U if there was no such block
//!
//! TA = 0 if A is empty, and otherwise with Q = E(0):
//! (S, G) = absorb(A, 4·Q);  TA = E(S ^ G ^ 2·Q), or with Q after padding
//! ```
#![forbid(unsafe_code)]
#![allow(non_snake_case, reason = "the specification's symbols")]

use crate::mode::blocks::Blocks;
use crate::mode::chunk::Chunk;
use crate::mode::even_mansour::{Cipher, FORWARD, Key, absorb};
use crate::primitive::block::Block;
use crate::primitive::size::Size;
use aeadkit_common::inlined;
use aeadkit_common::mode::Direction;
use aeadkit_common::secret::Zero;

/// A key of OTR.
pub trait OtrKey<P: Size>: Key<P> {
    /// [`feistel`] on as many of the pairs as are faster sliced.
    fn feistel_sliced(&self, at: &mut Progress<P>, pairs: &mut Blocks<'_>, direction: Direction);
}

/// How far a message has come.
pub struct Progress<P: Size> {
    U: Block<P>,
    G: Block<P>,
    Sum: Block<P>,
}

/// Encrypts or decrypts the blocks, and returns the tag in the low half of a block.
pub fn otr<P: Size>(
    E: &impl OtrKey<P>,
    N: &[u8],
    A: &[u8],
    mut blocks: Blocks<'_>,
    direction: Direction,
) -> Block<P> {
    let U = E.encrypt(Block::padded(N));
    let at = &mut Progress { U, G: U.times(4), Sum: Block::zeroed() };
    let is_odd = blocks.len() / P::BYTES % 2 == 1;
    let unpaired = is_odd.then(|| core::mem::take(&mut blocks.last));
    E.feistel_sliced(at, &mut blocks, direction);
    feistel::<P, Block<P>>(E, at, &mut blocks, direction);
    if let Some(last) = unpaired {
        let input = Block::new(last);
        let output = E.encrypt(at.G) ^ input;
        last.copy_from_slice(&output);
        at.Sum.add(direction.plaintext(&input, &output));
    }
    E.encrypt(at.Sum ^ at.G.times(3) ^ if is_odd { U } else { U.times(2) }) ^ TA(E, A)
}

fn TA<P: Size>(E: &impl Key<P>, A: &[u8]) -> Block<P> {
    if A.is_empty() {
        return Block::zeroed();
    }
    let Q = E.of_zero();
    let hash = absorb(E, A, &[], Q.times(4));
    E.encrypt(hash.S ^ hash.G ^ if hash.is_whole { Q.times(2) } else { Q })
}

/// Takes pairs through both Feistel rounds, for as long as chunks `T` pay. Decryption exchanges the
/// masks of the two rounds.
#[inline(always)]
pub fn feistel<P: Size, T: Chunk<P>>(
    E: &impl Cipher<T>,
    at: &mut Progress<P>,
    pairs: &mut Blocks<'_>,
    direction: Direction,
) {
    if !T::pays_for(pairs.len() / (2 * P::BYTES)) {
        return;
    }
    let buffers = &mut Zero::zeroed();
    let [G, GU, Sum]: &mut [T; 3] = &mut Zero::zeroed();
    G.load_doublings(&at.G);
    loop {
        *GU = T::splat(&at.U);
        GU.add_first(T::COUNT, G);
        let masks = if direction == Direction::Encrypt { [&*G, GU] } else { [&*GU, G] };
        let count = T::transform::<2>(
            pairs,
            buffers,
            inlined!(|[left, right], [first, second], count| {
                E.apply::<FORWARD>(first, left, Some(masks[0]), Some(right));
                E.apply::<FORWARD>(second, first, Some(masks[1]), Some(left));
                Sum.add_first(count, direction.plaintext(right, second));
            }),
        );
        if !T::pays_for(pairs.len() / (2 * P::BYTES)) {
            at.Sum.add(&Sum.sum());
            at.G = G.block(count - 1);
            at.G.advance();
            return;
        }
        G.advance();
    }
}
