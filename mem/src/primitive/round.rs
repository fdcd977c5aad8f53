//! A round of P, and its inverse.

use aeadkit_common::cpu::target::FREE_ROTATE;
use aeadkit_common::cpu::{Vector, Words};
use aeadkit_common::square::{Mix, Row};
use aeadkit_common::{each, square};
use core::ops::Range;

/// BLAKE2b's quarter-round.
struct G;

impl<T: Words<Word = u64>> Mix<T> for G {
    #[inline(always)]
    fn line(&self, [mut a, mut b, mut c, mut d]: [T; 4], line: usize, _: usize) -> [T; 4] {
        match line {
            0 | 2 => {
                a = a.add(b);
                // Otherwise x86 rotates by 32 with two shuffles, one of d and one of a.
                let hide = line == 0 && T::COUNT > 1 && !FREE_ROTATE;
                d = if hide { (d ^ a).hide() } else { d ^ a };
                d = d.rotr(if line == 0 { 32 } else { 16 });
            }
            _ => {
                c = c.add(d);
                b = (b ^ c).rotr(if line == 1 { 24 } else { 63 });
            }
        }
        [a, b, c, d]
    }
}

/// Its inverse.
struct InverseG;

impl<T: Words<Word = u64>> Mix<T> for InverseG {
    #[inline(always)]
    fn line(&self, [mut a, mut b, mut c, mut d]: [T; 4], line: usize, _: usize) -> [T; 4] {
        match line {
            0 | 2 => {
                b = b.rotl(if line == 0 { 63 } else { 24 }) ^ c;
                c = c.sub(d);
            }
            _ => {
                d = d.rotl(if line == 1 { 16 } else { 32 }) ^ a;
                a = a.sub(b);
            }
        }
        [a, b, c, d]
    }
}

/// The rounds, as a range that LLVM can see is not empty. It then emits no branch around the loop.
#[inline(always)]
pub fn each_round(rounds: u8) -> Range<u8> {
    0..rounds.max(1)
}

/// A round on a state held by words, overlapping `together` calls of G.
#[inline(always)]
pub fn round<T: Words<Word = u64>, const INVERSE: bool>(state: &mut [T; 16], together: usize) {
    if INVERSE {
        square::inverse_round(state, &InverseG, together)
    } else {
        square::round(state, &G, together)
    }
}

/// A round of P on each of several sets held by words, half a round of each in turn.
#[inline(always)]
pub fn round_of_sets<T: Words<Word = u64>, const N: usize>(
    sets: &mut [[T; 16]; N],
    together: usize,
) {
    each!(n in N => square::columns(&mut sets[n], &G, together));
    each!(n in N => square::diagonals(&mut sets[n], &G, together));
}

/// A round on a state held by rows.
#[inline(always)]
pub fn round_of_rows<V: Vector, const INVERSE: bool>(rows: &mut [Row<u64, V>; 4]) {
    if INVERSE {
        square::inverse_round_of_rows(rows, &InverseG)
    } else {
        square::round_of_rows(rows, &G)
    }
}
