//! A 64-bit word as its even and its odd bits, so that a rotation is two 32-bit rotations.

use crate::assembly;
use crate::permutation::{self, State, StateWord, compiled_subroutine};
use aeadkit_common::cpu::target::ARM_ASSEMBLY;
use aeadkit_common::cpu::{Bits, Simd};
use aeadkit_common::each;
use aeadkit_common::secret::Zero;
use core::ops::{BitAnd, BitOr, BitXor, Not};

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Interleaved {
    even: u32,
    odd: u32,
}

/// The round constants, complemented.
const CONSTANTS: [Interleaved; 12] = {
    let (mut constants, mut round) = ([Interleaved { even: 0, odd: 0 }; 12], 0);
    while round < 12 {
        constants[round] = Interleaved::split(permutation::CONSTANTS[round]);
        round += 1;
    }
    constants
};

macro_rules! operators {
    ($($operator:ident::$method:ident)*) => {$(
        impl $operator for Interleaved {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self { even: self.even.$method(other.even), odd: self.odd.$method(other.odd) }
            }
        }
    )*};
}
operators!(BitXor::bitxor BitAnd::bitand BitOr::bitor);

impl Not for Interleaved {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self { even: !self.even, odd: !self.odd }
    }
}

impl Zero for Interleaved {
    #[inline(always)]
    fn zeroed() -> Self {
        Self { even: 0, odd: 0 }
    }
}

impl Bits for Interleaved {}

impl Interleaved {
    #[inline(always)]
    fn rotr(self, count: u32) -> Self {
        let Self { even, odd } = self;
        match count % 2 {
            0 => Self { even: even.rotate_right(count / 2), odd: odd.rotate_right(count / 2) },
            _ => Self { even: odd.rotate_right(count / 2), odd: even.rotate_right(count / 2 + 1) },
        }
    }

    #[inline(always)]
    const fn split(word: u64) -> Self {
        let mut halves = Self { even: word as u32, odd: (word >> 32) as u32 };
        halves.exchange(4);
        halves.exchange(3);
        halves.exchange(2);
        halves.exchange(1);
        halves.exchange(0);
        halves
    }

    /// Of the six bits that number a position, exchanges the one that picks the half with `bit`.
    ///
    /// Doing so for each bit from the top down leaves the lowest one picking the half.
    #[inline(always)]
    const fn exchange(&mut self, bit: usize) {
        let distance = 1 << bit;
        let differences = ((self.even >> distance) ^ self.odd) & (u32::MAX / ((1 << distance) + 1));
        self.even ^= differences << distance;
        self.odd ^= differences;
    }
}

impl StateWord for Interleaved {
    const SHARES_ROUNDS: bool = true;

    #[inline(always)]
    fn new(word: u64) -> Self {
        Self::split(word)
    }

    #[inline(always)]
    fn get(mut self) -> u64 {
        each!(bit in 5 => self.exchange(bit));
        u64::from(self.even) | u64::from(self.odd) << 32
    }

    #[inline(never)]
    fn add_word(&mut self, word: u64) {
        *self = *self ^ Self::new(word);
    }

    #[inline(always)]
    fn constant(round: usize) -> Self {
        // A byte a half saves flash. Extending its sign supplies the ones above it.
        const BYTES: [[i8; 2]; 12] = {
            let (mut bytes, mut round) = ([[0; 2]; 12], 0);
            while round < 12 {
                bytes[round] = [CONSTANTS[round].even as i8, CONSTANTS[round].odd as i8];
                round += 1;
            }
            bytes
        };
        Self { even: BYTES[round][0] as u32, odd: BYTES[round][1] as u32 }
    }

    #[inline(always)]
    fn permute_stored<S: Simd>(state: &mut State<Self>, rounds: usize) {
        if const { ARM_ASSEMBLY } {
            assembly::permute_halves(state, &const { &CONSTANTS }[12 - rounds..]);
        } else {
            compiled_subroutine::<S, Self>(state, rounds);
        }
    }

    #[inline(always)]
    fn diffuse(self, a: u32, b: u32) -> Self {
        self ^ (self ^ self.rotr((64 + b - a) % 64)).rotr(a)
    }
}
