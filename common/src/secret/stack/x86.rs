//! The stack of x86-64.

use core::arch::asm;

#[cfg(target_feature = "sse2")]
cpufeatures::new!(avx2, "avx", "avx2");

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

/// Zeroes from the stack pointer down to `bottom`, or up to 63 bytes past it.
///
/// # Safety
/// `bottom` must lie in this stack, and with `HAS_AVX2` the CPU must have that extension.
#[inline(always)]
pub unsafe fn zero_down_to<const HAS_AVX2: bool>(bottom: u64) {
    /// `$store` writes zeros at the offset `\at`. The stack pointer is the cursor, as valgrind objects
    /// to a store below it.
    macro_rules! zero {
        ([$($start:literal),*], $store:literal at $offsets:literal $(, $vector:tt)?) => {
            // SAFETY: without `nostack`, the stack below the pointer is ours. The pointer is restored.
            unsafe {
                asm!(
                    "mov rax, rsp",
                    $($start,)*
                    "2:",
                    "sub rsp, 64",
                    concat!(".irp at, ", $offsets), $store, ".endr",
                    "cmp rsp, {bottom}",
                    "ja 2b",
                    "mov rsp, rax",
                    bottom = in(reg) bottom,
                    // LLVM pushes this register to align the stack, so no secret may stay in it.
                    out("rax") _,
                    $(out($vector) _,)?
                )
            }
        };
    }
    // The stores are the whole cost. On Zen 5, those of 32 bytes halve it, and wider ones gain nothing.
    #[cfg(target_feature = "sse2")]
    if HAS_AVX2 || cfg!(not(aeadkit_backend = "portable")) && avx2::get() {
        // The stack is aligned to 16 bytes, so one store of that size keeps the others within cache lines.
        zero!(
            ["vpxor xmm0, xmm0, xmm0", "sub rsp, 16", "vmovups [rsp], xmm0", "add rsp, 16", "and rsp, -32"],
            r"vmovups [rsp + \at], ymm0" at "32, 0", "xmm0"
        );
    } else {
        zero!(["xorps xmm0, xmm0"], r"movups [rsp + \at], xmm0" at "48, 32, 16, 0", "xmm0");
    }
    // Kernel and firmware targets may not touch the vector registers.
    #[cfg(not(target_feature = "sse2"))]
    zero!([], r"mov qword ptr [rsp + \at], 0" at "56, 48, 40, 32, 24, 16, 8, 0");
}
