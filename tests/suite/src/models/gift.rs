//! GIFT as its specification reads, one bit at a time.

use crate::vectors::Inputs;

const SBOX: [u128; 16] = [1, 0xa, 4, 0xc, 6, 0xf, 3, 9, 2, 0xd, 0xb, 7, 5, 0, 8, 0xe];

pub fn number(bytes: &[u8]) -> u128 {
    bytes.iter().fold(0, |number, &byte| number << 8 | u128::from(byte))
}

/// GIFT-128 or GIFT-64, by the length of `block`.
pub fn gift(key: &[u8], block: &[u8]) -> Vec<u8> {
    let (columns, rounds) = if block.len() == 16 { (32, 40) } else { (16, 28) };
    let (mut state, mut key, mut lfsr) = (number(block), number(key), 0_u128);
    for _ in 0..rounds {
        lfsr = lfsr << 1 & 0x3f | (lfsr >> 5 ^ lfsr >> 4 ^ 1) & 1;
        let constant = lfsr | 1 << (columns - 1);
        let added = if columns == 32 {
            [0, key, key >> 64, constant]
        } else {
            [key, key >> 16, 0, constant]
        };
        let mut next = 0;
        for i in 0..columns {
            let column = SBOX[(state >> (4 * i)) as usize & 15];
            for j in 0..4 {
                let to = i / 4 + columns / 4 * ((j + 4 - i % 4) % 4);
                next ^= (column >> j & 1) << (4 * to + j) ^ (added[j] >> i & 1) << (4 * i + j);
            }
        }
        let (high, low) = (((key >> 16) as u16).rotate_right(2), (key as u16).rotate_right(12));
        (state, key) = (next, u128::from(high) << 112 | u128::from(low) << 96 | key >> 32);
    }
    state.to_be_bytes()[16 - block.len()..].to_vec()
}

/// GIFT-128 on a block whose words are the slices.
pub fn gift_128b(key: &[u8], block: &[u8]) -> Vec<u8> {
    let sliced = |bit: usize| 32 * (3 - bit % 4) + bit / 4;
    let input = number(block);
    let input = (0..128).fold(0, |sum, bit| sum | (input >> sliced(bit) & 1) << bit);
    let output = number(&gift(key, &input.to_be_bytes()));
    (0..128).fold(0, |sum, bit| sum | (output >> bit & 1) << sliced(bit)).to_be_bytes().to_vec()
}

pub fn blocks<const LEN: usize>(inputs: &Inputs) -> Vec<u8> {
    inputs.message.chunks(LEN).flat_map(|block| gift(&inputs.key, block)).collect()
}

pub fn blocks_128b(inputs: &Inputs) -> Vec<u8> {
    inputs.message.chunks(16).flat_map(|block| gift_128b(&inputs.key, block)).collect()
}
