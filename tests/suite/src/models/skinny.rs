//! SKINNY, and Deoxys-II over it.

use super::deoxys::{blocks_over, deoxys_ii_over};
use crate::vectors::Inputs;

fn sbox(cell: u8) -> u8 {
    let mut a: [u8; 8] = std::array::from_fn(|bit| cell >> bit & 1);
    for (target, x, y) in
        [(4, 7, 6), (0, 3, 2), (6, 2, 1), (5, 4, 0), (1, 0, 3), (7, 6, 5), (3, 5, 4), (2, 1, 7)]
    {
        a[target] ^= 1 ^ (a[x] | a[y]);
    }
    [5, 4, 0, 3, 1, 6, 7, 2].iter().fold(0, |cell, &bit| cell << 1 | a[bit])
}

/// SKINNY-128 as its specification reads.
fn skinny(key: &[u8], tweak: u128, block: u128) -> u128 {
    let permute =
        |tk: [u8; 16]| [9, 15, 8, 13, 10, 14, 12, 11, 0, 1, 2, 3, 4, 5, 6, 7].map(|i| tk[i]);
    let (rounds, mut tk2, mut tk3) = match key.as_chunks().0 {
        [key] => (48, *key, [0; 16]),
        [first, second] => (56, *first, *second),
        _ => panic!("a key has 16 or 32 bytes"),
    };
    let (mut tk1, mut s, mut rc) = (tweak.to_be_bytes(), block.to_be_bytes(), 0);
    for _ in 0..rounds {
        rc = rc << 1 & 0x3f | (rc >> 5 ^ rc >> 4 ^ 1) & 1;
        s = s.map(sbox);
        (0..8).for_each(|i| s[i] ^= tk1[i] ^ tk2[i] ^ tk3[i]);
        (s[0], s[4], s[8]) = (s[0] ^ rc & 15, s[4] ^ rc >> 4, s[8] ^ 2);
        (0..4).for_each(|row| s[4 * row..][..4].rotate_right(row));
        for i in 0..4 {
            let (a, b, c, d) = (s[i], s[i + 4], s[i + 8], s[i + 12]);
            (s[i], s[i + 4], s[i + 8], s[i + 12]) = (a ^ c ^ d, a, b ^ c, a ^ c);
        }
        (tk1, tk2, tk3) = (permute(tk1), permute(tk2), permute(tk3));
        for i in 0..8 {
            tk2[i] = tk2[i] << 1 | (tk2[i] >> 7 ^ tk2[i] >> 5) & 1;
            tk3[i] = tk3[i] >> 1 | (tk3[i] << 7 ^ tk3[i] << 1) & 0x80;
        }
    }
    u128::from_be_bytes(s)
}

pub fn blocks(inputs: &Inputs) -> Vec<u8> {
    blocks_over(skinny, inputs)
}

pub fn deoxys_ii(inputs: &Inputs) -> Vec<u8> {
    deoxys_ii_over(skinny, inputs)
}
