//! The tweakey schedule, two rounds at a time.
//!
//! A round uses half of each tweakey word and the next round the other half. So 16 bytes, a *pair*,
//! serve two rounds, and one shuffle of each half gives the next pair.

use aeadkit_common::cpu::{Bits, Block, HasBackend, Vector};
use aeadkit_common::secret::Secret;
use aeadkit_common::{Backend, kernel};

pub const MAX_PAIRS: usize = 28;
/// The shuffles repeat after this many pairs.
pub const PERIOD: usize = 8;

/// From a tweakey word to its first pair, and from each pair to the next.
pub const FIRST_PAIR: Block = [0, 1, 2, 3, 4, 5, 6, 7, 9, 15, 8, 13, 10, 14, 12, 11];
pub const NEXT_PAIR: Block = [1, 7, 0, 5, 2, 6, 4, 3, 9, 15, 8, 13, 10, 14, 12, 11];
pub const PREVIOUS_PAIR: Block = [2, 0, 4, 7, 6, 3, 5, 1, 10, 8, 12, 15, 14, 11, 13, 9];

const CONSTANTS: [Block; MAX_PAIRS] = {
    let (mut pairs, mut lfsr, mut round) = ([[0; 16]; MAX_PAIRS], 0, 0);
    while round < 2 * MAX_PAIRS {
        lfsr = lfsr << 1 & 0x3f | (lfsr >> 5 ^ lfsr >> 4 ^ 1) & 1;
        pairs[round / 2][round % 2 * 8] = lfsr & 15;
        pairs[round / 2][round % 2 * 8 + 4] = lfsr >> 4;
        round += 1;
    }
    pairs
};

#[inline(always)]
pub fn shuffle<V: Vector>(cells: V, order: &Block) -> V {
    cells.shuffle_bytes(V::splat_block(order))
}

/// What the key and the round constants add to rows 0 and 1.
#[derive(Clone)]
pub struct Schedule {
    pairs: Secret<[Block; MAX_PAIRS]>,
    count: usize,
    backend: Backend,
}

impl Schedule {
    /// Sets up a key of 16 or 32 bytes.
    #[inline]
    pub fn new(key: &[u8], backend: Backend) -> Self {
        expand(backend, key, backend)
    }

    #[inline(always)]
    pub fn pairs(&self) -> &[Block] {
        &self.pairs[..self.count.min(MAX_PAIRS)]
    }
}

impl HasBackend for Schedule {
    #[inline]
    fn backend(&self) -> Backend {
        self.backend
    }
}

kernel! {
    /// This is out of line, or it would leave a copy of its result in the caller's frame.
    #[inline(never)]
    fn expand<S: Simd>(key: &[u8], backend: Backend) -> Schedule {
        let count = if key.len() == 16 { 24 } else { MAX_PAIRS };
        let mut schedule = Schedule { pairs: Secret::default(), count, backend };
        let mut tk2 = shuffle(S::V128::load(key), &FIRST_PAIR);
        let mut tk3 = shuffle(S::V128::load_nth(key, 1), &FIRST_PAIR);
        // The second half has been through the schedule once when it is first used.
        let first_half = S::V128::first_bytes(8);
        (tk2, tk3) = (first_half.select(tk2, lfsr_2(tk2)), first_half.select(tk3, lfsr_3(tk3)));
        for (pair, constants) in schedule.pairs[..count].iter_mut().zip(&CONSTANTS) {
            tk2.xor3(tk3, Vector::load(constants)).store(pair);
            (tk2, tk3) = (lfsr_2(shuffle(tk2, &NEXT_PAIR)), lfsr_3(shuffle(tk3, &NEXT_PAIR)));
        }
        schedule
    }
}

#[inline(always)]
fn lfsr_2<V: Vector>(cells: V) -> V {
    cells.shl::<u8>(1).xor_and(cells.shr::<u64>(7) ^ cells.shr::<u64>(5), V::splat_word(0x01_u8))
}

#[inline(always)]
fn lfsr_3<V: Vector>(cells: V) -> V {
    cells.shr::<u8>(1).xor_and(cells.shl::<u64>(7) ^ cells.shl::<u64>(1), V::splat_word(0x80_u8))
}
