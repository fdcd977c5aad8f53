//! A 64-bit word as its even and its odd bits, so that a rotation is two 32-bit rotations.

use super::{CONSTANTS, State, StateWord, nested_round};
use aeadkit_common::cpu::Bits;
use aeadkit_common::each;
use aeadkit_common::secret::Zero;
use core::ops::{BitAnd, BitOr, BitXor, Not};

/// One word. The assembly relies on the order of the fields.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Interleaved {
    even: u32,
    odd: u32,
}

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
    /// The round constants, complemented.
    pub const CONSTANTS: [Self; 12] = {
        let (mut constants, mut round) = ([Self { even: 0, odd: 0 }; 12], 0);
        while round < 12 {
            constants[round] = Self::split(CONSTANTS[round]);
            round += 1;
        }
        constants
    };

    /// One of [`Self::CONSTANTS`], from a table that saves flash by storing one byte of each half.
    /// Sign extension supplies the ones above that byte.
    #[inline(always)]
    fn constant(round: usize) -> Self {
        const BYTES: [[i8; 2]; 12] = {
            let (mut bytes, mut round) = ([[0; 2]; 12], 0);
            while round < 12 {
                let Interleaved { even, odd } = Interleaved::CONSTANTS[round];
                bytes[round] = [even as i8, odd as i8];
                round += 1;
            }
            bytes
        };
        Self { even: BYTES[round][0] as u32, odd: BYTES[round][1] as u32 }
    }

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
        halves.swap_positions(4);
        halves.swap_positions(3);
        halves.swap_positions(2);
        halves.swap_positions(1);
        halves.swap_positions(0);
        halves
    }

    /// One step of the conversion. A bit's position in the word is a six-bit number, whose top bit
    /// selects the half. This moves every bit to the position that has the top bit and `bit` swapped.
    ///
    /// After the steps from 4 down to 0, the lowest bit of the original position selects the half.
    #[inline(always)]
    const fn swap_positions(&mut self, bit: usize) {
        let distance = 1 << bit;
        let differences = ((self.even >> distance) ^ self.odd) & (u32::MAX / ((1 << distance) + 1));
        self.even ^= differences << distance;
        self.odd ^= differences;
    }
}

impl StateWord for Interleaved {
    #[inline(always)]
    fn new(word: u64) -> Self {
        Self::split(word)
    }

    #[inline(always)]
    fn get(mut self) -> u64 {
        each!(bit in 5 => self.swap_positions(bit));
        u64::from(self.even) | u64::from(self.odd) << 32
    }

    #[inline(never)]
    fn add_word(&mut self, word: u64) {
        *self = *self ^ Self::new(word);
    }

    #[inline(always)]
    fn round(state: &mut State<Self>, round: usize) {
        *state = nested_round(*state, Self::constant(round), Self::rotr);
    }
}
