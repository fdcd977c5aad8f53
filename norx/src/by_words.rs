//! Four states with a word of each in one register, for when moving words between lanes is slow.

use crate::cipher::Aligned;
use crate::form::Form;
use crate::g::Lean;
use crate::word::Width;
use aeadkit_common::internal::square::{self, Row};
use aeadkit_common::internal::{Packed, Simd, Vector};
use aeadkit_common::{array, each};
use core::mem::MaybeUninit;
use core::ops::{BitAnd, BitXor};

/// A row of 64-bit words from each of four states, in vectors of two lanes.
#[derive(Clone, Copy)]
pub struct ByWords<W, V>([Packed<W, V>; 4]);

impl<W: Width, V: Vector> BitXor for ByWords<W, V> {
    type Output = Self;

    #[inline(always)]
    fn bitxor(self, other: Self) -> Self {
        Self(array!(i => self.0[i] ^ other.0[i]))
    }
}

impl<W: Width, V: Vector> BitAnd for ByWords<W, V> {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(array!(i => self.0[i] & other.0[i]))
    }
}

impl<W: Width, V: Vector> Form for ByWords<W, V> {
    type Word = W;
    type Narrow = Row<W, V>;
    const STATES: usize = 4;
    const REGISTERS: usize = 4;

    #[inline(always)]
    fn from_words(words: [W; 4]) -> Self {
        Self(array!(i => Packed::new(V::splat_word(words[i]))))
    }

    #[inline(always)]
    fn read(bytes: &[u8]) -> Self {
        assert!(W::BITS == 64 && V::LANES == 2);
        Self(array!(i => {
            let [even, odd] = array!(parity => V::from_lanes(
                #[inline(always)]
                |lane| Vector::load(&bytes[64 * lane + 32 * parity + i / 2 * 16..]),
            ));
            Packed::new(if i.is_multiple_of(2) { even.zip_low::<W>(odd) } else { even.zip_high::<W>(odd) })
        }))
    }

    #[inline(always)]
    fn write(self, bytes: &mut [u8]) {
        // Whole rows, since a load of one would stall behind stores of its halves.
        each!(parity in 2 => {
            let mut halves: [V; 2] = array!(half => {
                let (first, second) = (self.0[2 * half].0, self.0[2 * half + 1].0);
                if parity == 0 { first.zip_low::<W>(second) } else { first.zip_high::<W>(second) }
            });
            V::transpose_lanes(&mut halves);
            each!(lane in 2 => halves[lane].store(&mut bytes[64 * lane + 32 * parity..]));
        });
    }

    #[inline(always)]
    fn permute<S: Simd, const N: usize>(sets: &mut [[Self; 4]; N], rounds: u8) {
        // With an aligned local the stack is aligned, and no spilled vector straddles cache lines.
        core::hint::black_box(&mut Aligned(MaybeUninit::<u8>::uninit()));
        for rows in sets {
            let mut words: [_; 16] = array!(i => rows[i / 4].0[i % 4]);
            for _ in 0..rounds {
                square::round(&mut words, &Lean, 4);
            }
            each!(i in 16 => rows[i / 4].0[i % 4] = words[i]);
        }
    }
}
