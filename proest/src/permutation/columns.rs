//! One state in four vectors, each with the four lanes of a column, for AVX-512.
//!
//! SubRows then does all rows at once, and a round is 29 instructions. A 16-bit lane
//! fills both halves of its word, so that rotating the word rotates the lane.

use super::sbox::sub_row;
use crate::block::Block;
use crate::size::{ColumnConstants, Size};
use crate::state::State;
use aeadkit_common::cpu::bits::transpose_words;
use aeadkit_common::cpu::{Vector, Word, shuffle_u32};
use aeadkit_common::secret::Zero;
use aeadkit_common::{array, each};
use core::marker::PhantomData;

/// The state.
#[derive(Clone, Copy)]
pub struct Columns<P, V>([V; 4], PhantomData<P>);

/// MixSlices of `x`, plus `own ^ x`.
///
/// Row r of the result is a sum over the rows r, r ^ 1, r ^ 2 and r ^ 3. One shuffle a column
/// fetches r ^ 1, and one more fetches the terms of the other two, already summed.
#[inline(always)]
fn mix_slices<V: Vector>(x: [V; 4], own: [V; 4]) -> [V; 4] {
    let near: [V; 4] = array!(c => shuffle_u32(x[c], [1, 0, 3, 2]).hide());
    let far = [
        near[0].xor3(x[2], near[2]) ^ near[3],
        near[0].xor3(x[3], near[3]),
        near[0].xor3(x[0], x[1]),
        near[1].xor3(x[1], x[2]),
    ];
    array!(c => {
        let own = if c == 0 { own[0] ^ near[0] } else { own[c] };
        own.xor3(near[(c + 3) % 4], shuffle_u32(far[c], [2, 3, 0, 1]))
    })
}

#[inline(always)]
fn add_constants<V: Vector>(x: [V; 4], constants: &ColumnConstants) -> [V; 4] {
    array!(c => x[c] ^ V::load(constants.0[c].as_flattened()))
}

impl<P: Size, V: Vector> State<P> for Columns<P, V> {
    #[inline(always)]
    fn load(bytes: &[u8]) -> Self {
        let rows: [V; 4] = array!(row => if P::Lane::BITS == 32 {
            V::load_nth(bytes, row)
        } else {
            let pair = V::load_nth(bytes, row / 2);
            if row.is_multiple_of(2) { pair.zip_low::<u16>(pair) } else { pair.zip_high::<u16>(pair) }
        });
        Self(transpose_words(rows), PhantomData)
    }

    #[inline(always)]
    fn to_block(&self) -> Block<P> {
        let (rows, mut block) = (transpose_words(self.0), Block::zeroed());
        if P::Lane::BITS == 32 {
            each!(row in 4 => rows[row].store_nth(&mut block, row));
        } else {
            let rows: [V; 4] =
                array!(row => rows[row].shuffle_bytes(V::splat_word(0x0d0c_0908_0504_0100_u64)));
            each!(i in 2 => rows[2 * i].zip_low::<u64>(rows[2 * i + 1]).store_nth(&mut block, i));
        }
        block
    }

    #[inline(always)]
    fn add(&mut self, other: &Self) {
        self.0 = array!(c => self.0[c] ^ other.0[c]);
    }

    #[inline(always)]
    fn set_low(&mut self, other: &Self) {
        self.0 = array!(c => V::splat_u128(u64::MAX.into()).select(other.0[c], self.0[c]));
    }

    #[inline(always)]
    fn permute(&mut self) {
        for rounds in P::COLUMN_CONSTANTS[..P::ROUNDS].as_chunks::<2>().0 {
            each!(parity in 2 => {
                let x = sub_row(self.0);
                let y = mix_slices(x, add_constants(x, &rounds[parity]));
                self.0 = array!(c => y[c].rotr_each_u32(P::SHIFTS[parity]));
            });
        }
    }

    #[inline(always)]
    fn invert(&mut self) {
        for rounds in P::COLUMN_CONSTANTS[..P::ROUNDS].as_chunks::<2>().0.iter().rev() {
            each!(step in 2 => {
                let back = array!(row => (32 - P::SHIFTS[1 - step][row]) % 32);
                let y = add_constants(array!(c => self.0[c].rotr_each_u32(back)), &rounds[1 - step]);
                self.0 = sub_row(mix_slices(y, y));
            });
        }
    }
}
