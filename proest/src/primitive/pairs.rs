//! One Prøst-128 state in eight general registers, each with the lanes of two rows.
//!
//! That halves the logic and fits a 32-bit CPU. Exchanging the two rows is a rotation by 16, which
//! ARM does for free inside the next instruction.

use super::sbox::sub_row;
use crate::primitive::block::Block;
use crate::primitive::size::{P128, Size, constant};
use crate::primitive::state::State;
use aeadkit_common::cpu::{Bits, Words};
use aeadkit_common::secret::Zero;
use aeadkit_common::{array, each, repeat};

/// A word for each column, with the even row in its low half.
type TwoRows = [u32; 4];

/// The state.
#[derive(Clone, Copy)]
pub struct Pairs([TwoRows; 2]);

/// What AddConstants adds, by round.
const CONSTANTS: &[[TwoRows; 2]; P128::ROUNDS] = &{
    let (mut table, mut entry) = ([[[0; 4]; 2]; _], 0);
    while entry < 16 * P128::ROUNDS {
        let (round, lane) = (entry / 16, entry % 16);
        let half = constant::<P128>(round, lane) >> 16 << (lane / 4 % 2 * 16);
        table[round][lane / 8][lane % 4] |= half;
        entry += 1;
    }
    table
};

#[inline(always)]
fn xor(a: TwoRows, b: TwoRows) -> TwoRows {
    array!(c => a[c] ^ b[c])
}

/// A row is an element of GF(16), and row r becomes `x[r] + 9 x[r^1] + 4 x[r^2] + 13 x[r^3]`.
#[inline(always)]
fn mix_slices(x: [TwoRows; 2]) -> [TwoRows; 2] {
    let [a, b, c, d] = xor(x[0], x[1]);
    let nine_times_both = [a ^ d, a, b, c];
    array!(pair => {
        let [a, b, c, d] = x[1 - pair];
        let four_times_other = [c, d, a ^ b, b ^ c];
        let crossing = xor(nine_times_both, four_times_other);
        xor(xor(x[pair], four_times_other), array!(c => crossing[c].rotate_right(16)))
    })
}

/// Rotates each half right. Once a half is copied into both halves, a shift rotates it.
#[inline(always)]
fn rotate_halves(word: u32, [low_by, high_by]: [u32; 2]) -> u32 {
    const LOW: u32 = 0xffff;
    // With `hide`, each line stays one PKHBT or PKHTB on ARM.
    let low = if low_by == 0 { word } else { (word & LOW | word << 16).hide() >> low_by };
    let high = (word & !LOW | word >> 16).hide() << (16 - high_by);
    low & LOW | high & !LOW
}

impl State<P128> for Pairs {
    #[cfg_attr(not(aeadkit_compact), inline(always))]
    #[cfg_attr(aeadkit_compact, inline(never))]
    fn load(bytes: &[u8]) -> Self {
        let mut state = Self([[0; 4]; 2]);
        for (words, bytes) in state.0.iter_mut().zip(bytes.as_chunks::<16>().0) {
            let lane = |j: usize| u32::from(u16::read_le(&bytes[2 * j..]));
            *words = array!(c => lane(c) | lane(4 + c) << 16);
        }
        state
    }

    #[cfg_attr(not(aeadkit_compact), inline(always))]
    #[cfg_attr(aeadkit_compact, inline(never))]
    fn to_block(&self) -> Block<P128> {
        let mut block = Block::zeroed();
        for (words, bytes) in self.0.iter().zip(block.as_chunks_mut::<16>().0) {
            each!(j in 8 => ((words[j % 4] >> (j / 4 * 16)) as u16).write_le(&mut bytes[2 * j..]));
        }
        block
    }

    #[inline(always)]
    fn add(&mut self, other: &Self) {
        self.0 = array!(pair => xor(self.0[pair], other.0[pair]));
    }

    #[inline(always)]
    fn set_low(&mut self, other: &Self) {
        self.0[0] = other.0[0];
    }

    #[inline(never)]
    fn permute(&mut self) {
        let mut x = self.0;
        for rounds in CONSTANTS.as_chunks::<2>().0 {
            repeat!(parity in 2 => {
                let y = mix_slices([sub_row(x[0]), sub_row(x[1])]);
                x = array!(pair => {
                    let by = array!(row => P128::SHIFTS[parity][2 * pair + row]);
                    xor(array!(c => rotate_halves(y[pair][c], by)), rounds[parity][pair])
                });
            });
        }
        self.0 = x;
    }

    #[inline(never)]
    fn invert(&mut self) {
        let mut x = self.0;
        for rounds in CONSTANTS.as_chunks::<2>().0.iter().rev() {
            repeat!(step in 2 => {
                let y = mix_slices(array!(pair => {
                    let back = array!(row => (16 - P128::SHIFTS[1 - step][2 * pair + row]) % 16);
                    let rotated = xor(x[pair], rounds[1 - step][pair]);
                    array!(c => rotate_halves(rotated[c], back))
                }));
                x = [sub_row(y[0]), sub_row(y[1])];
            });
        }
        self.0 = x;
    }
}
