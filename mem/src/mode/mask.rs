//! The maps φ1 and φ2 on a mask.
//!
//! φ0 is a step of an LFSR, which drops a word and appends one. With x for that step, φ1 is x + 1 and
//! φ2 is x² + x + 1.

use crate::primitive::block::Block;
use aeadkit_common::{inlined, repeat};

/// φ1 applied `beta` times, which is at most 3.
#[inline(always)]
pub fn phi1<B: Block>(mask: &B, beta: usize) -> B {
    B::shared(inlined!(move || {
        let mut product = *mask;
        repeat!(i in 3 => if i < beta {
            product ^= &product.phi0();
        });
        product
    }))
}

#[inline(always)]
pub fn phi2<B: Block>(mask: &B) -> B {
    B::shared(inlined!(move || {
        let mut product = phi1(mask, 1).phi0();
        product ^= mask;
        product
    }))
}
