//! Assembly that does nothing, which hides an integer from the optimiser.
//!
//! Each function takes an integer of an exact size, so none can lose bits where `usize` is short.
//! On a CPU that is not listed here they are plain identities.
#![allow(unsafe_code, unused_mut)]

use super::target::{Aligned, WIDEST_VECTOR};
use core::mem::MaybeUninit;

/// Passes a variable that fits a general register through one, on the given architectures.
macro_rules! through_register {
    ($value:ident, $template:literal, $($arch:literal)|*) => {
        #[cfg(all(not(any(miri, aeadkit_msan)), any($(target_arch = $arch),*)))]
        // SAFETY: the template is a comment.
        unsafe {
            core::arch::asm!($template, inout(reg) $value, options(pure, nomem, nostack, preserves_flags));
        }
    };
}

#[inline(always)]
pub fn hide_u32(mut value: u32) -> u32 {
    through_register!(value, "/* {0:e} */", "x86" | "x86_64");
    through_register!(value, "/* {0:w} */", "aarch64");
    through_register!(value, "/* {0} */", "arm" | "riscv32" | "riscv64");
    value
}

#[inline(always)]
pub fn hide_u64(mut value: u64) -> u64 {
    if cfg!(any(target_arch = "x86", target_arch = "arm", target_arch = "riscv32")) {
        return u64::from(hide_u32(value as u32)) | u64::from(hide_u32((value >> 32) as u32)) << 32;
    }
    through_register!(value, "/* {0} */", "x86_64" | "aarch64" | "riscv64");
    value
}

/// The same for a length, a counter or an address.
#[inline(always)]
pub fn hide(value: usize) -> usize {
    if usize::BITS <= 32 {
        hide_u32(value as u32) as usize
    } else {
        hide_u64(value as u64) as usize
    }
}

/// Like [`hide_u64`], but such calls also stay in order. Only 64-bit CPUs do so.
#[inline(always)]
pub fn pin_u64(mut value: u64) -> u64 {
    #[cfg(all(not(any(miri, aeadkit_msan)), any(target_arch = "x86_64", target_arch = "aarch64")))]
    // SAFETY: the template is a comment. Not being `pure` is what keeps its place.
    unsafe {
        core::arch::asm!("/* {0} */", inout(reg) value, options(nomem, nostack, preserves_flags));
    }
    value
}

/// Returns the same reference, and makes LLVM load afresh whatever is read through it. Otherwise it keeps
/// earlier loads and spills them, which for a table is slower than loading twice.
#[inline(always)]
pub fn pin_reference<T>(reference: &T) -> &T {
    let pointer = core::ptr::from_ref(reference).map_addr(|at| pin_u64(at as u64) as usize);
    // SAFETY: neither the address nor the provenance has changed.
    unsafe { &*pointer }
}

/// Aligns the frame of the function into which this is inlined to a cache line, where vectors are wide
/// enough to straddle two.
///
/// LLVM does not align a frame for the sake of its spills. Each spill of 64 bytes then touches two cache
/// lines, and one that crosses a page defeats store forwarding.
#[inline(always)]
pub fn align_frame() {
    if const { WIDEST_VECTOR > 16 } {
        let local = Aligned(MaybeUninit::<u8>::uninit());
        pin_reference(&local);
    }
}
