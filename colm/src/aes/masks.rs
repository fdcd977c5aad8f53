//! The masks of consecutive blocks, each twice the one before.
//!
//! Doubling is the cheapest product, so each lane doubles its way through a stretch of blocks. The
//! *rows* that result are then put in the order of the blocks.

use aeadkit_common::internal::gf128::{double, double_times};
use aeadkit_common::internal::simd::Vector;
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

#[inline(always)]
fn in_order<V: Vector, const N: usize>(mut rows: [V; N]) -> [V; N] {
    if const { V::LANES == 4 && N >= 4 } {
        each!(n in N => if n.is_multiple_of(4) { V::transpose_lanes(&mut rows[n..]) });
        return array!(n => rows[n % (N / 4) * 4 + n / (N / 4)]);
    }
    array!(n => V::from_lanes(inlined!(|lane| {
        let block = n * V::LANES + lane;
        rows[block % N].lane(block / N)
    })))
}

/// Two sequences of masks, which eight steps take on by four vectors each.
pub struct Two<V> {
    /// The latest row. The first sequence has the lower half of the lanes.
    row: V,
    /// Where there is only one lane, the sequence that is waiting for its turn.
    other: V,
    rows: [V; 8],
}

impl<V: Vector> Two<V> {
    #[inline(always)]
    pub fn after(lasts: [V::Lane; 2]) -> Self {
        let row = V::from_lanes(inlined!(|lane| match V::LANES {
            1 => lasts[1],
            2 => lasts[lane],
            _ => double_times(lasts[lane / 2], 8 * (lane % 2)),
        }));
        Self { row, other: V::splat(lasts[0]), rows: [row; 8] }
    }

    #[inline(always)]
    pub fn step(&mut self, n: usize) {
        if V::LANES == 1 && n.is_multiple_of(4) {
            (self.row, self.other) = (self.other, self.row);
        }
        self.row = double(self.row).pin();
        self.rows[n] = self.row;
    }

    /// The result of the steps.
    #[inline(always)]
    pub fn take(&mut self) -> [[V; 4]; 2] {
        if const { V::LANES == 4 } {
            self.row = double_times(self.row, 8);
        }
        let both = in_order(self.rows);
        [array!(n => both[n]), array!(n => both[4 + n])]
    }
}
