//! The stack of x86-64.

use core::arch::asm;

pub const WIPES_STACK: bool = true;

/// The stack pointer, at a point after `earlier` is known.
#[inline(always)]
pub fn stack_pointer(earlier: usize) -> u64 {
    let pointer;
    // SAFETY: it only copies a register. Without `nostack`, the compiler keeps nothing in the red
    // zone, so the whole frame lies above the result.
    unsafe {
        asm!("mov {}, rsp /* {} */", lateout(reg) pointer, in(reg) earlier as u64, options(nomem, preserves_flags));
    }
    pointer
}

/// Zeroes from the stack pointer down to `bottom`, rounded down to a cache line.
///
/// # Safety
/// `bottom` must lie in this stack, and the CPU must have stores of `WIDTH` bytes.
#[inline(always)]
pub unsafe fn zero_down_to<const WIDTH: usize>(bottom: u64) {
    /// `$store` writes `$width` zeros at the offset `\at`, and `$store_16` writes 16. No store may
    /// straddle two cache lines, so the 48 bytes that can precede a whole line are zeroed separately.
    /// The stack pointer is the cursor, as valgrind objects to a store below it.
    macro_rules! zero {
        ($clear:literal, $store_16:literal, $store:literal at $offsets:literal $(, $vector:tt)?) => {
            // SAFETY: without `nostack`, the stack below the pointer is ours. The pointer is restored.
            unsafe {
                asm!(
                    $clear,
                    "mov {top}, rsp",
                    "sub rsp, 48",
                    ".irp at, 32, 16, 0", $store_16, ".endr",
                    "add rsp, 48",
                    "and rsp, -64",
                    "2:",
                    "sub rsp, 64",
                    concat!(".irp at, ", $offsets), $store, ".endr",
                    "cmp rsp, {bottom}",
                    "ja 2b",
                    "mov rsp, {top}",
                    top = out(reg) _,
                    bottom = in(reg) bottom,
                    $(out($vector) _,)?
                )
            }
        };
    }
    match WIDTH {
        #[cfg(target_feature = "sse2")]
        64 => {
            zero!("vpxor xmm0, xmm0, xmm0", r"vmovups [rsp + \at], xmm0", r"vmovups [rsp + \at], zmm0" at "0", "xmm0")
        }
        #[cfg(target_feature = "sse2")]
        32 => {
            zero!("vpxor xmm0, xmm0, xmm0", r"vmovups [rsp + \at], xmm0", r"vmovups [rsp + \at], ymm0" at "32, 0", "xmm0")
        }
        #[cfg(target_feature = "sse2")]
        _ => {
            zero!("xorps xmm0, xmm0", r"movups [rsp + \at], xmm0", r"movups [rsp + \at], xmm0" at "48, 32, 16, 0", "xmm0")
        }
        // Kernel and firmware targets may not touch the vector registers.
        #[cfg(not(target_feature = "sse2"))]
        _ => zero!(
            "",
            r"mov qword ptr [rsp + \at], 0; mov qword ptr [rsp + \at + 8], 0",
            r"mov qword ptr [rsp + \at], 0" at "56, 48, 40, 32, 24, 16, 8, 0"
        ),
    }
}
