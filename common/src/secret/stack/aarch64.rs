//! The stack of AArch64.

use core::arch::asm;

pub const WIPES_STACK: bool = true;

/// The stack pointer, at a point after `earlier` is known.
#[inline(always)]
pub fn stack_pointer(earlier: usize) -> u64 {
    let pointer;
    // SAFETY: it only copies a register. Without `nostack`, the compiler keeps nothing below the
    // stack pointer, so the whole frame lies above the result.
    unsafe {
        asm!("mov {}, sp /* {} */", lateout(reg) pointer, in(reg) earlier as u64, options(nomem, preserves_flags));
    }
    pointer
}

/// Zeroes from the stack pointer down to `bottom`, or up to 48 bytes past it.
///
/// # Safety
/// `bottom` must lie in this stack.
#[inline(always)]
pub unsafe fn zero_down_to<const HAS_AVX2: bool>(bottom: u64) {
    /// The stack pointer is the cursor, as valgrind objects to a store below it.
    macro_rules! zero {
        ($clear:literal, [$($push_64_zeros:literal),*] $(, $vector:tt)?) => {
            // SAFETY: without `nostack`, the stack below the pointer is ours. The pointer is restored.
            unsafe {
                asm!(
                    $clear,
                    "mov {top}, sp",
                    "2:",
                    $($push_64_zeros,)*
                    "cmp sp, {bottom}",
                    "b.hi 2b",
                    "mov sp, {top}",
                    top = out(reg) _,
                    bottom = in(reg) bottom,
                    $(out($vector) _,)?
                )
            }
        };
    }
    #[cfg(target_feature = "neon")]
    zero!("movi v31.2d, #0", ["stp q31, q31, [sp, #-64]!", "stp q31, q31, [sp, #32]"], "v31");
    // Kernel and firmware targets may not touch the vector registers.
    #[cfg(not(target_feature = "neon"))]
    zero!("", [".rept 4", "stp xzr, xzr, [sp, #-16]!", ".endr"]);
}
