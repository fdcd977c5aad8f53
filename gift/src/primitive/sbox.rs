//! The S-box, without its NOT gate.
//!
//! It takes slice 1 complemented, and gives slice 2 complemented. The stored round keys complement
//! both slices again, so slice 1 is complemented between any two rounds, at no cost.

use super::variant::Variant;
use aeadkit_common::cpu::{Bits, Block};

const GIFT: Block = [1, 0xa, 4, 0xc, 6, 0xf, 3, 9, 2, 0xd, 0xb, 7, 5, 0, 8, 0xe];

/// The S-box on a column.
pub const TABLE: Block = {
    let (mut table, mut column) = ([0; 16], 0);
    while column < 16 {
        table[column] = GIFT[column ^ 0b0010] ^ 0b0100;
        column += 1;
    }
    table
};

/// What a round adds to each slice, given its stored words. In GIFT-64 no key meets slice 2.
#[inline(always)]
pub fn round_key<G: Variant, B: Bits>(v: B, u: B, constant: B) -> [B; 4] {
    if G::KEYED == 1 { [B::zeroed(), v, u, constant] } else { [v, u, !B::zeroed(), constant] }
}

/// The S-box on whole slices, and then `key`, which three-input gates add almost for nothing.
#[inline(always)]
pub fn forward<B: Bits>([a, b, c, d]: [B; 4], key: Option<[B; 4]>) -> [B; 4] {
    let b = b.xor_and(a, c);
    let a = a.xor_and_not(d, b);
    let c = c.xor_and_not(b, a);
    let d = d ^ c;
    match key {
        Some(key) => [d ^ key[0], b.xor3(d, key[1]), c.xor3(key[2], a & (b ^ d)), a ^ key[3]],
        None => [d, b ^ d, c.xor_and(a, b ^ d), a],
    }
}

/// Undoes [`forward`] with the same key.
#[inline(always)]
pub fn inverse<B: Bits>([d, b, c, a]: [B; 4], key: [B; 4]) -> [B; 4] {
    let (d, b, a) = (d ^ key[0], b ^ key[1], a ^ key[3]);
    let c = (c ^ key[2]).xor_and(a, b);
    let b = b ^ d;
    let d = d ^ c;
    let c = c.xor_and_not(b, a);
    let a = a.xor_and_not(d, b);
    [a, b.xor_and(a, c), c, d]
}
