//! The transpositions that bitsliced ciphers start and end with. Each is its own inverse.

use crate::cpu::{Simd, Vector, Words};
use crate::each;

/// In every byte position, exchanges bit i of `rows[j]` with bit j of `rows[i]`.
#[inline(always)]
pub fn transpose_bits<S: Simd, W: Words<Word = u32>>(rows: &mut [W; 8]) {
    each!(step in 3 => each!(i in 8 => {
        let (distance, stays) = (1 << step, W::splat([0x5555_5555, 0x3333_3333, 0x0f0f_0f0f][step]));
        if i & distance == 0 {
            let (low, high, by) = (rows[i], rows[i | distance], distance as u32);
            // The CPUs with 32 registers also have a bitwise select instruction.
            (rows[i], rows[i | distance]) = if const { S::REGISTERS >= 32 } {
                (stays.select(low, high.shl(by)), stays.select(low.shr(by), high))
            } else {
                let change = (low.shr(by) ^ high) & stays;
                (low ^ change.shl(by), high ^ change)
            };
        }
    }));
}

/// In every lane, exchanges the 32-bit word i of `rows[j]` with word j of `rows[i]`.
#[inline(always)]
pub fn transpose_words<V: Vector>([a, b, c, d]: [V; 4]) -> [V; 4] {
    let (ab_low, ab_high) = (a.zip_low::<u32>(b), a.zip_high::<u32>(b));
    let (cd_low, cd_high) = (c.zip_low::<u32>(d), c.zip_high::<u32>(d));
    [
        ab_low.zip_low::<u64>(cd_low),
        ab_low.zip_high::<u64>(cd_low),
        ab_high.zip_low::<u64>(cd_high),
        ab_high.zip_high::<u64>(cd_high),
    ]
}
