//! A block in each vector lane, for when there are too few to bitslice.

use super::sbox;
use super::schedule::{FIRST_PAIR, NEXT_PAIR, PERIOD, PREVIOUS_PAIR, Schedule, shuffle};
use aeadkit_common::cpu::{Block, Simd, Vector};
use aeadkit_common::{array, each, inlined};

/// As a row or as a cell's index, this gives zeros.
const NONE: u8 = 0x80;

/// The linear layer and its inverse are each the XOR of three shuffles.
const MIX: [Block; 3] = terms([[0, 0, 1, 0], [2, NONE, 2, 2], [3, NONE, NONE, NONE]], false);
const UNMIX: [Block; 3] = terms([[1, 1, 1, 0], [NONE, 3, 3, 3], [NONE, 2, NONE, NONE]], true);

/// Shuffles that copy the given rows, rotated before they are copied or back after it.
const fn terms(sources: [[u8; 4]; 3], inverse: bool) -> [Block; 3] {
    let (mut terms, mut n) = ([[NONE; 16]; 3], 0_u8);
    while n < 48 {
        let (term, row, column) = (n as usize / 16, n / 4 % 4, n % 4);
        let source = sources[term][row as usize];
        if source != NONE {
            let rotation = if inverse { row } else { 4 - source };
            terms[term][n as usize % 16] = 4 * source + (column + rotation) % 4;
        }
        n += 1;
    }
    terms
}

#[inline(always)]
fn linear<V: Vector>(cells: V, terms: &[Block; 3]) -> V {
    // If LLVM can see the indices, it moves the shuffles across XORs and ends up with more of them.
    let [a, b, c] = array!(term => cells.shuffle_bytes(V::splat_block(&terms[term]).hide()));
    a.xor3(b, c)
}

/// The subtweakeys of two rounds, with the constant 2 that each adds to row 2.
#[inline(always)]
fn subtweakeys<V: Vector>(tweak_pair: V, key_pair: &Block) -> [V; 2] {
    let (pair, constant) = (tweak_pair ^ V::splat_block(key_pair), V::splat_word(2_u64));
    [pair.zip_low::<u64>(constant), pair.zip_high::<u64>(constant)]
}

/// Encrypts `N` vectors side by side, each block under its own tweak.
#[inline(always)]
pub fn encrypt<S: Simd, V: Vector, const N: usize>(
    key: &Schedule,
    tweaks: [V; N],
    blocks: [V; N],
) -> [V; N] {
    S::call(inlined!(move || {
        let (mut tweaks, mut blocks): ([V; N], _) =
            (array!(n => shuffle(tweaks[n], &FIRST_PAIR)), blocks);
        for pair in key.pairs() {
            let keys: [_; N] = array!(n => subtweakeys(tweaks[n], pair));
            each!(round in 2 => each!(n in N => {
                blocks[n] = linear(sbox::on_bytes(blocks[n], keys[n][round]), &MIX);
            }));
            tweaks = array!(n => shuffle(tweaks[n], &NEXT_PAIR));
        }
        blocks
    }))
}

/// Decrypts two vectors side by side.
#[inline(always)]
pub fn decrypt<V: Vector>(key: &Schedule, tweak: V, mut blocks: [V; 2]) -> [V; 2] {
    let mut tweak = shuffle(tweak, &FIRST_PAIR);
    for _ in 0..key.pairs().len() % PERIOD {
        tweak = shuffle(tweak, &NEXT_PAIR);
    }
    for pair in key.pairs().iter().rev() {
        tweak = shuffle(tweak, &PREVIOUS_PAIR);
        let keys = subtweakeys(tweak, pair);
        each!(undone in 2 => each!(n in 2 => {
            blocks[n] = sbox::inverse_on_bytes(linear(blocks[n], &UNMIX) ^ keys[1 - undone]);
        }));
    }
    blocks
}
