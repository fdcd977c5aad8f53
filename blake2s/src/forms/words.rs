//! The compression function on sixteen integers.

use crate::primitive::{BLOCK, Chain, G, IV, SIGMA, last_row, word};
use aeadkit_common::cpu::target::WIDE_WORDS;
use aeadkit_common::cpu::{Bits, Words};
use aeadkit_common::{array, each, inlined, repeat, square};

/// How many calls of G overlap. On a 32-bit CPU, more than one would only cause register spills.
const TOGETHER: usize = if WIDE_WORDS { 4 } else { 1 };

/// Does what `Compress::compress` does.
#[inline(always)]
pub fn compress(chain: &mut Chain, blocks: &[[u8; BLOCK]], mut counter: u64, is_last: bool) {
    for block in blocks {
        let lower_rows = [IV[0], last_row(counter, is_last)];
        let mut v: [u32; 16] = array!(i => match i {
            ..8 => u32::read_le(&chain[4 * i..]),
            _ => lower_rows[i / 4 - 2][i % 4],
        });
        // Some 32-bit CPUs read an unaligned word by bytes, and must not do so in every round.
        let words: [u32; 16] = array!(i => word(block, i as u8));
        repeat!(round in 10 => {
            let g = G(inlined!(|call: usize, half: usize| match SIGMA[round][2 * call + half] {
                index if !WIDE_WORDS => words[usize::from(index % 16)],
                index => word(block, index),
            }));
            square::round(&mut v, &g, TOGETHER);
        });
        each!(i in 8 => {
            let bytes = &mut chain[4 * i..];
            // Without `hide`, LLVM works back from these stores and vectorises half of G.
            (u32::read_le(bytes) ^ v[i] ^ v[i + 8]).hide().write_le(bytes);
        });
        counter = counter.wrapping_add(BLOCK as u64);
    }
}
