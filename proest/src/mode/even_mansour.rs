//! The block cipher `E(X) = P(X ^ K) ^ K` of COPA and OTR, and the hash that they share:
//! Kavun, Lauridsen, Leander, Rechberger, Schwabe and Yalçın, "Prøst v1.1" (2014).
//! The plain model is `tests/suite/src/models/proest.rs`.
//!
//! ```text
//! absorb(X, G):  for each block Y of X but the last:  S ^= E(Y ^ G);  G = 2·G
//!                S ^= the last block, padded unless it is whole
//! ```
#![forbid(unsafe_code)]
#![allow(non_snake_case, reason = "the specification's symbols")]

use crate::mode::chunk::Chunk;
use crate::primitive::block::Block;
use crate::primitive::size::Size;
use aeadkit_common::secret::Zero;

pub const FORWARD: bool = false;
pub const INVERSE: bool = true;

/// E on each block of a chunk `T`.
pub trait Cipher<T> {
    /// `output = E(input ^ before) ^ after`, or the same with the inverse of E.
    fn apply<const IS_INVERSE: bool>(
        &self,
        output: &mut T,
        input: &T,
        before: Option<&T>,
        after: Option<&T>,
    );
}

/// E under one key.
pub trait Key<P: Size>: Cipher<Block<P>> {
    fn encrypt(&self, X: Block<P>) -> Block<P>;
    /// E(0), from which masks are derived.
    fn of_zero(&self) -> Block<P>;
    /// [`absorb_chunks`] on as many of the blocks as are faster sliced.
    fn absorb_sliced(&self, hash: &mut Absorbed<P>, blocks: &mut &[u8]);
}

/// A hash of the associated data, before its final encryption.
pub struct Absorbed<P: Size> {
    pub S: Block<P>,
    /// The mask that the next block would have.
    pub G: Block<P>,
    /// Whether the last block needed no padding.
    pub is_whole: bool,
}

/// Hashes `data || suffix`, which is not empty. The suffix is at most a block.
pub fn absorb<P: Size>(E: &impl Key<P>, data: &[u8], suffix: &[u8], G: Block<P>) -> Absorbed<P> {
    let before_last = (data.len() + suffix.len() - 1) / P::BYTES;
    let (mut blocks, rest) = data.split_at(before_last.min(data.len() / P::BYTES) * P::BYTES);
    let end = &mut [0; 128][..rest.len() + suffix.len()];
    end[..rest.len()].copy_from_slice(rest);
    end[rest.len()..].copy_from_slice(suffix);
    let (joined, last) = end.split_at((end.len() - 1) / P::BYTES * P::BYTES);

    let is_whole = last.len() == P::BYTES;
    let S = if is_whole { Block::new(last) } else { Block::padded(last) };
    let mut hash = Absorbed { S, G, is_whole };
    E.absorb_sliced(&mut hash, &mut blocks);
    for Y in blocks.chunks_exact(P::BYTES).chain(joined.chunks_exact(P::BYTES)) {
        absorb_chunks::<P, Block<P>>(E, &mut hash, &mut &*Y);
    }
    hash
}

/// Absorbs `blocks` for as long as chunks `T` pay.
#[inline(always)]
pub fn absorb_chunks<P: Size, T: Chunk<P>>(
    E: &impl Cipher<T>,
    hash: &mut Absorbed<P>,
    blocks: &mut &[u8],
) {
    if !T::pays_for(blocks.len() / P::BYTES) {
        return;
    }
    let [Y, encrypted, G, S]: &mut [T; 4] = &mut Zero::zeroed();
    G.load_doublings(&hash.G);
    loop {
        let (count, bytes) = (T::COUNT.min(blocks.len() / P::BYTES), *blocks);
        Y.read(&bytes[..count * P::BYTES]);
        *blocks = &bytes[count * P::BYTES..];
        E.apply::<FORWARD>(encrypted, Y, Some(G), None);
        S.add_first(count, encrypted);
        if !T::pays_for(blocks.len() / P::BYTES) {
            hash.S.add(&S.sum());
            hash.G = G.block(count - 1).times(2);
            return;
        }
        G.advance();
    }
}
