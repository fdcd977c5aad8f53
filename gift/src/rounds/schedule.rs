//! The round keys.

use super::variant::{MAX_LAPS, MAX_ROWS, Variant};
use aead::{array::Array, consts::U16};
use aeadkit_common::internal::{Block, Secret, Vector, Words};
use aeadkit_common::{Backend, repeat};
use core::marker::PhantomData;

/// The bytes of one row's keys.
const ROW_BYTES: usize = 8 * MAX_LAPS;

/// The words V and U of every round, fixsliced, by row and lap.
///
/// They are little-endian bytes, so that the vector forms can read a whole row at once.
#[derive(Clone)]
#[repr(C)]
#[cfg_attr(not(target_arch = "avr"), repr(align(4)))]
pub struct Schedule<G> {
    rows: Secret<[[u8; ROW_BYTES]; MAX_ROWS]>,
    backend: Backend,
    variant: PhantomData<G>,
}

impl<G: Variant> Schedule<G> {
    /// Runs the key schedule, which is the same for every back end.
    #[inline]
    pub fn new(key: &Array<u8, U16>, backend: Backend) -> Self {
        let mut schedule = Self { rows: Secret::default(), backend, variant: PhantomData };
        schedule.expand(&key.0);
        schedule
    }

    fn expand(&mut self, key: &Block) {
        let word = |i: usize| u32::from_be_bytes(key.as_chunks().0[i]);
        let mut register = [word(0), word(1), word(2), word(3)];
        for lap in 0..G::LAPS {
            for row in &mut self.rows[..G::ROWS] {
                let [k0, k1, k2, k3] = register;
                let [v, u] = G::key_words(k3, k1);
                // The S-box counts on whatever reaches slices 1 and 2 being complemented.
                (if G::KEYED == 1 { !v } else { v }).write_le(&mut row[8 * lap..]);
                (!u).write_le(&mut row[8 * lap + 4..]);
                let (high, low) =
                    (((k3 >> 16) as u16).rotate_right(2), (k3 as u16).rotate_right(12));
                register = [u32::from(high) << 16 | u32::from(low), k0, k1, k2];
            }
        }
        repeat!(row in MAX_ROWS => if row < G::ROWS {
            for word in self.rows[row].as_chunks_mut().0 {
                *word = G::reorder(row, u32::from_le_bytes(*word)).to_le_bytes();
            }
        });
    }

    /// The back end given to `new`.
    #[inline]
    pub fn backend(&self) -> Backend {
        self.backend
    }

    /// One round's V and U.
    #[inline(always)]
    pub(super) fn words(&self, row: usize, lap: usize) -> [u32; 2] {
        [u32::read_le(&self.rows[row][8 * lap..]), u32::read_le(&self.rows[row][8 * lap + 4..])]
    }

    /// Lane i holds V and U of lap `2 * (first + i)`, and then those of the next lap.
    #[inline(always)]
    pub(super) fn lap_pairs<V: Vector>(&self, row: usize, first: usize) -> V {
        V::load(&self.rows[row][16 * first..])
    }
}
