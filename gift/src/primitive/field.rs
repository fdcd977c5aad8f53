//! The masks of COFB: multiplication in GF(2^64), modulo x^64 + x^4 + x^3 + x + 1.

use aeadkit_common::cpu::Words;

/// Multiplies by x.
#[inline(always)]
pub fn times_2<W: Words<Word = u64>>(element: W) -> W {
    // Without `hide`, the compiler could turn this mask into a branch on a secret.
    let carries = W::zeroed().sub(element.shr(63)).hide();
    element.shl(1).xor_and(carries, W::splat(0x1b))
}

/// Multiplies by x + 1, `power` times.
#[inline(always)]
pub fn times_3_to<W: Words<Word = u64>>(power: usize, mut element: W) -> W {
    for _ in 0..power {
        element = element ^ times_2(element);
    }
    element
}
