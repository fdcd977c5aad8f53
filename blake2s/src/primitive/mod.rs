//! The parts of the compression function F that every form shares: RFC 7693, sections 3.1 and 3.2.

use aeadkit_common::cpu::target::PREFERS_CALLS;
use aeadkit_common::cpu::{Bits, Words};
use aeadkit_common::mode::copy_piece;
use aeadkit_common::square::Mix;
use aeadkit_common::{array, each};

/// The bytes in a block.
pub const BLOCK: usize = 64;

/// The eight words that carry over from one block to the next, little-endian.
pub type Chain = [u8; 32];

/// The initialisation vector, as two rows of the state.
pub const IV: [[u32; 4]; 2] = [
    [0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a],
    [0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19],
];

/// The order in which each round takes the words of the block.
pub const SIGMA: [[u8; 16]; 10] = [
    [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15],
    [14, 10, 4, 8, 9, 15, 13, 6, 1, 12, 0, 2, 11, 7, 5, 3],
    [11, 8, 12, 0, 5, 2, 15, 13, 10, 14, 3, 6, 7, 1, 9, 4],
    [7, 9, 3, 1, 13, 12, 11, 14, 2, 6, 5, 10, 4, 0, 15, 8],
    [9, 0, 5, 7, 2, 4, 10, 15, 14, 1, 11, 12, 6, 8, 3, 13],
    [2, 12, 6, 10, 0, 11, 8, 3, 4, 13, 7, 5, 15, 14, 1, 9],
    [12, 5, 1, 15, 14, 13, 4, 10, 0, 7, 6, 3, 9, 2, 8, 11],
    [13, 11, 7, 14, 12, 1, 3, 9, 5, 0, 15, 4, 8, 6, 2, 10],
    [6, 15, 14, 9, 11, 3, 0, 8, 12, 2, 13, 7, 1, 4, 10, 5],
    [10, 2, 8, 4, 7, 6, 1, 5, 15, 11, 9, 14, 3, 12, 13, 0],
];

/// The function G. `M` takes the number of a call of G in its round, and 0 or 1, and returns that call's
/// first or second message word.
pub struct G<M>(pub M);

impl<T: Words<Word = u32>, M: Fn(usize, usize) -> T> Mix<T> for G<M> {
    #[inline(always)]
    fn line(&self, [mut a, mut b, mut c, mut d]: [T; 4], line: usize, call: usize) -> [T; 4] {
        let rotation = [16, 12, 8, 7][line];
        if line.is_multiple_of(2) {
            // b is the last to be ready. Without `hide`, LLVM may add it before the message word.
            a = a.add(self.0(call, line / 2)).hide().add(b);
            d = (d ^ a).rotr(rotation);
        } else {
            c = c.add(d);
            b = (b ^ c).rotr(rotation);
        }
        [a, b, c, d]
    }
}

/// The last row of the state at the start of a block. `counter` is the number of bytes of input up to the
/// end of that block.
#[inline(always)]
pub fn last_row(counter: u64, is_last: bool) -> [u32; 4] {
    let extra = [counter as u32, (counter >> 32) as u32, if is_last { !0 } else { 0 }, 0];
    array!(i => IV[1][i] ^ extra[i])
}

/// The message word at `index`, from 0 to 15.
#[inline(always)]
pub fn word(block: &[u8; BLOCK], index: u8) -> u32 {
    u32::read_le(&block[4 * usize::from(index % 16)..])
}

/// [`copy_piece`], with no call of `memcpy` for a whole block either.
#[inline(always)]
pub fn copy_input(from: &[u8], to: &mut [u8]) {
    if !PREFERS_CALLS && from.len() == BLOCK {
        // LLVM would merge a copy of the whole slice with the other branch.
        each!(i in 4 => to[16 * i..][..16].copy_from_slice(&from[16 * i..][..16]));
    } else {
        copy_piece(from, to);
    }
}

/// Copies the first bytes of `chain`. It loads single words, because F has just stored single words, and a
/// wider load would defeat store forwarding.
#[inline(always)]
pub fn write_digest(chain: &Chain, output: &mut [u8]) {
    if const { PREFERS_CALLS } {
        return output.copy_from_slice(&chain[..output.len()]);
    }
    let (words, rest) = output.as_chunks_mut::<4>();
    for (to, from) in words.iter_mut().zip(chain.as_chunks().0) {
        *to = u32::from_ne_bytes(*from).hide().to_ne_bytes();
    }
    rest.copy_from_slice(&chain[4 * words.len()..][..rest.len()]);
}
