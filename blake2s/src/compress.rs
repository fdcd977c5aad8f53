//! The compression function F: RFC 7693, sections 3.1 and 3.2.

use aeadkit_common::cpu::target::{FREE_ROTATE, MANY_REGISTERS, WIDE_WORDS};
use aeadkit_common::cpu::{Bits, Simd, Vector, Words};
use aeadkit_common::square::{Mix, Row};
use aeadkit_common::{array, each, kernel, repeat, square};

pub const BLOCK: usize = 64;

/// The eight words that carry over from one block to the next, little-endian.
pub type Chain = [u8; 32];

pub const IV: [[u32; 4]; 2] = [
    [0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a],
    [0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19],
];

/// The order in which each round takes the words of the block.
const SIGMA: [[u8; 16]; 10] = [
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

/// The function G, given a way to get the first or second message word of a call.
struct G<M>(M);

impl<T: Words<Word = u32>, M: Fn(usize, usize) -> T> Mix<T> for G<M> {
    #[inline(always)]
    fn line(&self, [mut a, mut b, mut c, mut d]: [T; 4], line: usize, call: usize) -> [T; 4] {
        let rotation = [16, 12, 8, 7][line];
        if line.is_multiple_of(2) {
            // b arrives last, so the message must go in first, whatever the optimiser prefers.
            a = a.add(self.0(call, line / 2)).hide().add(b);
            d = (d ^ a).rotr(rotation);
        } else {
            c = c.add(d);
            b = (b ^ c).rotr(rotation);
        }
        [a, b, c, d]
    }
}

kernel! {
    #[compile_if(S::HAS_VECTORS && !FREE_ROTATE)]
    /// Compresses `blocks` into `chain`. `counter` counts the bytes up to the end of the first
    /// block's data.
    pub fn compress<S: Simd>(chain: &mut Chain, blocks: &[[u8; BLOCK]], counter: u64, is_last: bool) {
        let call = Compress { chain, blocks, counter, is_last };
        // A block is one chain of 240 operations.
        if const { S::HAS_VECTORS && !S::SLOW_CHAINS } { call.by_rows::<S>() } else { call.by_words() }
    }
}

struct Compress<'a> {
    chain: &'a mut Chain,
    blocks: &'a [[u8; BLOCK]],
    counter: u64,
    is_last: bool,
}

impl Compress<'_> {
    /// The last row of the state for the `index`th block.
    #[inline(always)]
    fn last_row(&self, index: usize) -> [u32; 4] {
        let counter = self.counter.wrapping_add((index * BLOCK) as u64);
        let extra = [counter as u32, (counter >> 32) as u32, if self.is_last { !0 } else { 0 }, 0];
        array!(i => IV[1][i] ^ extra[i])
    }

    #[inline(always)]
    fn by_words(self) {
        // More calls of G in flight than this would only spill.
        const TOGETHER: usize = if MANY_REGISTERS { 4 } else { 1 };
        for (index, block) in self.blocks.iter().enumerate() {
            let lower = [IV[0], self.last_row(index)];
            let mut v: [u32; 16] = array!(i => match i {
                ..8 => u32::read_le(&self.chain[4 * i..]),
                _ => lower[i / 4 - 2][i % 4],
            });
            // Some 32-bit CPUs read an unaligned word by bytes, and must not do so in every round.
            let words: [u32; 16] = array!(i => word(block, i as u8));
            repeat!(round in 10 => {
                let g = G(
                    #[inline(always)]
                    |call: usize, half: usize| match SIGMA[round][2 * call + half] {
                        index if !WIDE_WORDS => words[usize::from(index % 16)],
                        index => word(block, index),
                    },
                );
                square::round(&mut v, &g, TOGETHER);
            });
            each!(i in 8 => {
                let bytes = &mut self.chain[4 * i..];
                // Hidden, or the optimiser works back from these stores and vectorises half of G.
                (u32::read_le(bytes) ^ v[i] ^ v[i + 8]).hide().write_le(bytes);
            });
        }
    }

    #[inline(always)]
    fn by_rows<S: Simd>(self) {
        let mut chain: [Row<u32, S::V128>; 2] = array!(i => Row::read_le(&self.chain[16 * i..]));
        for (index, block) in self.blocks.iter().enumerate() {
            let mut v =
                [chain[0], chain[1], Row::from_words(IV[0]), Row::from_words(self.last_row(index))];
            each!(round in 10 => {
                let g = G(
                    #[inline(always)]
                    |first_call: usize, half: usize| gather::<S>(array!(i => {
                        let call = if first_call == 0 { i } else { square::diagonal_at(i) };
                        word(block, SIGMA[round][2 * call + half])
                    })),
                );
                square::round_of_rows(&mut v, &g);
            });
            chain = array!(i => chain[i].xor3(v[i], v[i + 2]));
        }
        each!(i in 2 => chain[i].write_le(&mut self.chain[16 * i..]));
    }
}

#[inline(always)]
fn word(block: &[u8; BLOCK], index: u8) -> u32 {
    u32::read_le(&block[4 * usize::from(index % 16)..])
}

/// A row of four words from the block.
#[inline(always)]
fn gather<S: Simd>(words: [u32; 4]) -> Row<u32, S::V128> {
    if const { S::UpTo256::LANES == 1 } {
        return Row::from_words(words);
    }
    // From AVX2 on, broadcasts and blends leave the shuffle unit to G, whose chain needs it.
    let mut row = Row::splat(words[0]).hide();
    each!(i in 4 => if i > 0 {
        let here = Row::from_words(array!(j => if j == i { !0 } else { 0 }));
        row = (Row::splat(words[i]).hide() & here) | (row & !here);
    });
    row
}
