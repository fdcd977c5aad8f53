//! What the last byte of a tweak adds to each round's subtweakey.

use super::schedule::H_POWERS;
use aeadkit_common::internal::Block;

/// The constants of one round.
#[derive(Clone, Copy)]
#[cfg_attr(not(target_arch = "avr"), repr(align(16)))]
pub struct Row {
    /// The shuffle that turns a batch's seed into its share of the subtweakey.
    pub spread: Block,
    /// What each of the block number's low bits adds to the subtweakey.
    pub steps: [Block; 6],
}

pub const FORWARD: &[Row; 17] = &rows(false);
pub const INVERSE: &[Row; 17] = &rows(true);

const fn rows(inverse: bool) -> [Row; 17] {
    let mut rows = [Row { spread: [0x80; 16], steps: [[0; 16]; 6] }; 17];
    let mut round = 0;
    while round < rows.len() {
        let row = &mut rows[round];
        // Where the tweak's last byte has got to.
        let mut at = 0;
        while H_POWERS[round][at] != 15 {
            at += 1;
        }
        if inverse && round > 0 {
            let mut i = 0;
            while i < 4 {
                let below = at / 4 * 4 + (at + i) % 4;
                row.spread[below] = i as u8;
                set_steps(row, below, [14, 9, 13, 11][i]);
                i += 1;
            }
        } else {
            row.spread[at] = 15;
            set_steps(row, at, 1);
        }
        if !inverse {
            row.spread = H_POWERS[round];
        }
        round += 1;
    }
    rows
}

/// Puts `factor` times each power of two, in AES's field, at one position of the steps.
const fn set_steps(row: &mut Row, at: usize, mut factor: u8) {
    let mut bit = 0;
    while bit < row.steps.len() {
        row.steps[bit][at] = factor;
        factor = xtime(factor);
        bit += 1;
    }
}

/// The constants of one round, for batches of 8 single blocks.
#[derive(Clone, Copy)]
#[cfg_attr(not(target_arch = "avr"), repr(align(16)))]
pub struct Walk {
    /// What the number of each batch in a window adds to the subtweakey.
    pub batches: [Block; 32],
    /// The steps from block to block in Gray code's order. Repeats have their own places, so that
    /// each is an instruction's memory operand.
    pub steps: [Block; 7],
}

/// h has order 8, so round r has the walk `r % 8`.
pub static FORWARD_WALKS: [Walk; 8] = walks(FORWARD);
/// Not for round 0, which has no InvMixColumns.
pub static INVERSE_WALKS: [Walk; 8] = walks(INVERSE);

const fn walks(rows: &[Row; 17]) -> [Walk; 8] {
    let mut walks = [Walk { batches: [[0; 16]; 32], steps: [[0; 16]; 7] }; 8];
    let mut entry = 0;
    while entry < 8 * 32 {
        let (round, i) = (entry / 32, entry % 32);
        let row = &rows[8 + round];
        walks[round].batches[i] = share(row, 8 * i as u8);
        if i < 7 {
            walks[round].steps[i] = row.steps[(i + 1).trailing_zeros() as usize];
        }
        entry += 1;
    }
    walks
}

/// What a whole last byte adds: its product with what 1 adds, in AES's field.
const fn share(row: &Row, byte: u8) -> Block {
    let (mut product, mut at) = ([0; 16], 0);
    while at < 16 {
        let (mut factor, mut bits) = (row.steps[0][at], byte);
        while bits > 0 {
            product[at] ^= factor * (bits & 1);
            (factor, bits) = (xtime(factor), bits >> 1);
        }
        at += 1;
    }
    product
}

const fn xtime(byte: u8) -> u8 {
    (byte << 1) ^ (0x1b * (byte >> 7))
}
