//! A round in AArch64's general registers, in an order that a search found.
//!
//! The Cortex-A72 has one unit for rotated operands, which this order feeds early. It also keeps each
//! result far enough from its use for the in-order cores. The compiler holds to no order that it is
//! given, and in its own the models of both take 3 to 11% longer.
#![cfg_attr(not(target_arch = "aarch64"), allow(unused))]

use crate::permutation::State;

/// Whether [`round`] can be called.
pub const HAS_ROUND: bool =
    cfg!(all(target_arch = "aarch64", not(any(miri, aeadkit_msan, aeadkit_backend = "portable"))));

/// `substitute` as it is for integers, and then `diffuse`.
#[inline(always)]
#[rustfmt::skip]
pub fn round(x: &mut State<u64>, constant: u64) {
    #[cfg(not(target_arch = "aarch64"))]
    unreachable!("assembly for AArch64");
    #[cfg(target_arch = "aarch64")]
    // SAFETY: it only computes on the registers that it names.
    unsafe {
        core::arch::asm!(
            "eor {e}, {x3}, {x4}",            "eor {y1}, {x1}, {x3}",
            "orr {y3}, {x0}, {e}",            "eor {x2}, {x2}, {constant}",
            "bic {x3}, {x4}, {x3}",           "eor {u}, {x1}, {x2}",
            // From here x0 holds g, and x3, x2 and x4 become y2, y0 and y4.
            "eor {x0}, {x0}, {x4}",           "eor {x3}, {x3}, {u}",
            "eor {y3}, {y3}, {u}",            "eor {x2}, {x2}, {x0}",
            "bic {x4}, {x1}, {x0}",           "eor {z2}, {x3}, {x3}, ror #5",
            "orr {x2}, {x2}, {x1}",           "orr {y1}, {y1}, {u}",
            "eor {x2}, {x2}, {e}",            "eor {x4}, {x4}, {e}",
            "eor {u}, {y3}, {y3}, ror #7",    "eor {y1}, {y1}, {x0}",
            "eor {x0}, {x2}, {x2}, ror #9",   "eor {e}, {x4}, {x4}, ror #34",
            "eor {z2}, {x3}, {z2}, ror #1",   "eor {x1}, {y1}, {y1}, ror #22",
            "eor {x3}, {y3}, {u}, ror #10",   "eor {x4}, {x4}, {e}, ror #7",
            "eor {x0}, {x2}, {x0}, ror #19",  "eor {x1}, {y1}, {x1}, ror #39",
            x0 = inout(reg) x[0], x1 = inout(reg) x[1], x2 = inout(reg) x[2] => _, z2 = out(reg) x[2],
            x3 = inout(reg) x[3], x4 = inout(reg) x[4], constant = in(reg) constant,
            e = out(reg) _, u = out(reg) _, y1 = out(reg) _, y3 = out(reg) _,
            options(pure, nomem, nostack, preserves_flags),
        );
    }
}
