//! The masks of consecutive blocks, each twice the one before.

use aeadkit_common::array;
use aeadkit_common::internal::{Bits, Vector, double, double_times, times_x_to};

/// A sequence of masks, a vector at a time.
pub struct Masks<V: Vector> {
    /// The next vector, byte-reversed. Only several lanes use it.
    next: V,
    /// The mask of the latest block.
    pub last: V::Lane,
}

impl<V: Vector> Masks<V> {
    /// The sequence that goes on from `last`.
    #[inline(always)]
    pub fn after(last: V::Lane) -> Self {
        let mut mask = last;
        let next = V::from_lanes(
            #[inline(always)]
            |_| {
                mask = double(mask);
                mask
            },
        );
        Self { next: next.reverse_bytes(), last }
    }

    /// The next mask, for vectors of one lane.
    #[inline(always)]
    pub fn step(&mut self) -> V {
        self.last = double(self.last).pin();
        V::splat(self.last)
    }

    /// The masks for `len` bytes. Only the last batch of a run may leave its vectors unfilled.
    #[inline(always)]
    pub fn batch<const N: usize>(&mut self, len: usize) -> [V; N] {
        let first = self.next;
        let masks: [V; N] = if V::LANES == 1 {
            array!(_ => self.step())
        } else {
            // Each comes straight from the first, as a chain of wide steps would be too slow.
            self.next = times_x_to(first, N * V::LANES);
            array!(n => times_x_to(first, n * V::LANES).reverse_bytes())
        };
        self.last = if len == N * V::BYTES {
            masks[N - 1].lane(V::LANES - 1)
        } else {
            double_times(masks[0].lane(0), len / 16 - 1)
        };
        masks
    }
}
