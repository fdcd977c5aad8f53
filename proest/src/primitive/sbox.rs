//! SubRows.

use aeadkit_common::cpu::Bits;

/// The S-box on the four lanes of a row. It is its own inverse.
#[inline(always)]
pub fn sub_row<T: Bits>([a, b, c, d]: [T; 4]) -> [T; 4] {
    let f = d.xor_and(b, c);
    let e = c.xor_and(a, b);
    let g = a.xor_and(e, f);
    [e, f, g, b.xor_and(f, g)]
}
