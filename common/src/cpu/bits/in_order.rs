//! Logic that is evaluated in the order in which it is written.
//!
//! LLVM reorders a circuit as it likes for 32-bit ARM, and with 14 registers then spills half as
//! much again as a good order needs.

use crate::array;
use crate::cpu::{Bits, Word};
use crate::secret::Zero;
use core::ops::{BitAnd, BitOr, BitXor, Not};

/// A word whose gates keep their order on 32-bit ARM. Elsewhere it is only a word.
#[derive(Clone, Copy)]
pub struct InOrder<W>(pub W);

impl<W: Word> InOrder<W> {
    /// The inputs of a circuit.
    #[inline(always)]
    pub fn enter<const N: usize>(words: [W; N]) -> [Self; N] {
        array!(i => Self(words[i]))
    }

    /// Its outputs.
    #[inline(always)]
    pub fn leave<const N: usize>(words: [Self; N]) -> [W; N] {
        array!(i => words[i].0)
    }

    /// Rotates right. Like NOT, it is left free to become part of the next instruction.
    #[inline(always)]
    pub fn rotr(self, count: u32) -> Self {
        Self(self.0.rotr(count))
    }
}

#[inline(always)]
#[allow(unsafe_code)]
fn pinned<W: Word>(word: W) -> InOrder<W> {
    #[cfg(all(target_arch = "arm", not(miri)))]
    if const { W::BITS == 32 } {
        let mut word = word.into() as u32;
        // SAFETY: the template is a comment. Not being `pure` is what keeps its place.
        unsafe {
            core::arch::asm!("/* {0} */", inout(reg) word, options(nomem, nostack, preserves_flags));
        }
        return InOrder(W::truncate(word.into()));
    }
    InOrder(word)
}

macro_rules! gates {
    ($($operator:ident::$method:ident)*) => {$(
        impl<W: Word> $operator for InOrder<W> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                pinned(self.0.$method(other.0))
            }
        }
    )*};
}
gates!(BitXor::bitxor BitAnd::bitand BitOr::bitor);

impl<W: Word> Not for InOrder<W> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(!self.0)
    }
}

impl<W: Word> Zero for InOrder<W> {
    #[inline(always)]
    fn zeroed() -> Self {
        Self(W::zeroed())
    }
}

impl<W: Word> Bits for InOrder<W> {}
