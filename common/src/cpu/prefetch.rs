//! A hint about memory that will be read soon.
#![allow(unsafe_code, unused_variables)]

/// Asks an x86 CPU for the cache line that lies `ahead` bytes after the start of `bytes`. It is harmless
/// if there is none.
#[inline(always)]
pub fn prefetch(bytes: &[u8], ahead: usize) {
    #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
    // SAFETY: the CPU has SSE, and the instruction accepts any address.
    unsafe {
        use core::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(bytes.as_ptr().wrapping_add(ahead).cast());
    }
}
