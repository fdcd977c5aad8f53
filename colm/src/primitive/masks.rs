//! The masks of consecutive blocks, each twice the one before.
//!
//! | Lanes | How they are made |
//! |---|---|
//! | One or two | Doubling is the cheapest product, so each lane doubles its way through a stretch of blocks. The *rows* that result are then put in the order of the blocks |
//! | Four | That chain would be slower than AES, so each vector is one larger product away from an earlier one. Those need the bytes reversed |

use aeadkit_common::cpu::Vector;
use aeadkit_common::gf128::{double, double_times, times_x_to};
use aeadkit_common::{array, each, inlined};

/// The `N` vectors of masks that follow `last`.
#[inline(always)]
pub fn after<V: Vector, const N: usize>(mut last: V::Lane) -> [V; N] {
    if const { N == 1 } {
        let masks = V::from_lanes(inlined!(|_| {
            last = double(last);
            last
        }));
        return [masks; N];
    }
    if const { V::LANES == 4 } {
        let first = V::from_lanes(inlined!(|lane| times_x_to(last.reverse_bytes(), lane + 1)));
        return array!(n => times_x_to(first, 4 * n).reverse_bytes());
    }
    let mut row = V::from_lanes(inlined!(|lane| double_times(last, N * lane)));
    in_order(array!(_ => {
        row = double(row);
        row
    }))
}

/// The last of `masks` that `len` bytes use.
#[inline(always)]
pub fn last<V: Vector, const N: usize>(masks: [V; N], len: usize) -> V::Lane {
    if len >= N * V::BYTES {
        masks[N - 1].lane(V::LANES - 1)
    } else {
        double_times(masks[0].lane(0), len / 16 - 1)
    }
}

/// Transposes rows, in which each lane has consecutive masks, to the order of the blocks.
#[inline(always)]
fn in_order<V: Vector, const N: usize>(rows: [V; N]) -> [V; N] {
    array!(n => V::from_lanes(inlined!(|lane| {
        let block = n * V::LANES + lane;
        rows[block % N].lane(block / N)
    })))
}

/// The input masks and the output masks of a pipeline. Eight steps make the next four vectors of each.
pub struct BothSequences<V> {
    /// The latest row. With two lanes, each has one of the sequences.
    row: V,
    /// With one lane, the sequence that is waiting for its turn.
    other: V,
    /// With four lanes, the masks of the next steps, reversed.
    ahead: [V; 8],
    /// What the latest eight steps have made.
    rows: [V; 8],
}

impl<V: Vector> BothSequences<V> {
    /// The sequences that follow these two masks.
    #[inline(always)]
    pub fn after(lasts: [V::Lane; 2]) -> Self {
        let row = V::from_lanes(inlined!(|lane| lasts[if V::LANES == 2 { lane } else { 1 }]));
        let next: [[V; 4]; 2] = array!(sequence => after(lasts[sequence]));
        let ahead = array!(n => next[n / 4][n % 4].reverse_bytes());
        Self { row, other: V::splat(lasts[0]), ahead, rows: [row; 8] }
    }

    /// Takes step `n`, from 0 to 7.
    #[inline(always)]
    pub fn step(&mut self, n: usize) {
        if const { V::LANES == 4 } {
            let masks = self.ahead[n].pin();
            (self.rows[n], self.ahead[n]) = (masks.reverse_bytes(), times_x_to(masks, 16).pin());
            return;
        }
        if V::LANES == 1 && n.is_multiple_of(4) {
            (self.row, self.other) = (self.other, self.row);
        }
        // Without the first barrier, LLVM doubles the waiting sequence early, and spills it once more.
        let row = if const { V::LANES == 1 } { self.row.pin() } else { self.row };
        self.row = double(row).pin();
        self.rows[n] = self.row;
    }

    /// Leaves out one mask of a `sequence`, 0 or 1. It must be called between step 7 and step 0, and
    /// needs two or four lanes.
    #[inline(always)]
    pub fn skip(&mut self, sequence: usize) {
        if const { V::LANES == 4 } {
            each!(n in 4 => self.ahead[4 * sequence + n] = times_x_to(self.ahead[4 * sequence + n], 1));
        } else {
            assert!(V::LANES == 2);
            let (row, doubled) = (self.row, double(self.row));
            self.row = V::from_lanes(inlined!(
                |lane| if lane == sequence { doubled } else { row }.lane(lane)
            ));
        }
    }

    /// The result of the steps.
    #[inline(always)]
    pub fn take(&self) -> [[V; 4]; 2] {
        let both = if const { V::LANES == 4 } { self.rows } else { in_order(self.rows) };
        [array!(n => both[n]), array!(n => both[4 + n])]
    }
}
