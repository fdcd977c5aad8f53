//! The compression function on four vectors, each of which holds a row of the state.

use crate::primitive::{BLOCK, Chain, G, IV, SIGMA, last_row, word};
use aeadkit_common::cpu::{Bits, Simd, Vector, Words};
use aeadkit_common::square::Row;
use aeadkit_common::{array, each, inlined, square};

/// Does what `Compress::compress` does.
#[inline(always)]
pub fn compress<S: Simd>(
    chain: &mut Chain,
    blocks: &[[u8; BLOCK]],
    mut counter: u64,
    is_last: bool,
) {
    let mut h: [Row<u32, S::V128>; 2] = array!(i => Row::read_le(&chain[16 * i..]));
    for block in blocks {
        let mut v =
            [h[0], h[1], Row::from_words(IV[0]), Row::from_words(last_row(counter, is_last))];
        each!(round in 10 => {
            let g = G(inlined!(|first_call: usize, half: usize| gather::<S>(array!(i => {
                let call = if first_call == 0 { i } else { square::diagonal_at(i) };
                word(block, SIGMA[round][2 * call + half])
            }))));
            square::round_of_rows(&mut v, &g);
        });
        h = array!(i => h[i].xor3(v[i], v[i + 2]));
        counter = counter.wrapping_add(BLOCK as u64);
    }
    each!(i in 2 => h[i].write_le(&mut chain[16 * i..]));
}

/// A row of four message words.
#[inline(always)]
fn gather<S: Simd>(words: [u32; 4]) -> Row<u32, S::V128> {
    if const { S::UpTo256::LANES == 1 } {
        return Row::from_words(words);
    }
    // From AVX2 on, broadcasts and blends can do this. They leave the shuffle unit free for G.
    let mut row = Row::splat(words[0]).hide();
    each!(i in 4 => if i > 0 {
        let here = Row::from_words(array!(j => if j == i { !0 } else { 0 }));
        row = (Row::splat(words[i]).hide() & here) | (row & !here);
    });
    row
}
