//! What the kernel of Linux or Android says about an ARM CPU: the bits of its auxiliary vector.
#![allow(unsafe_code)]
#![allow(
    dead_code,
    reason = "the portable build asks nothing, and AArch64 only for the first word"
)]

use core::ffi::c_ulong;

pub const AT_HWCAP: c_ulong = 16;
pub const AT_HWCAP2: c_ulong = 26;

/// Whether the entry `kind` has all of `bits`.
///
/// With a C library that may lack `getauxval`, such as uClibc, the answer is always no.
#[inline]
pub fn reports(kind: c_ulong, bits: c_ulong) -> bool {
    getauxval(kind) & bits == bits
}

cfg_if::cfg_if! {
    if #[cfg(any(target_os = "android", target_env = "gnu", target_env = "musl", target_env = "ohos"))] {
        // SAFETY: these C libraries have this function, and it only reads a table.
        unsafe extern "C" {
            safe fn getauxval(kind: c_ulong) -> c_ulong;
        }
    } else {
        #[inline]
        fn getauxval(_kind: c_ulong) -> c_ulong {
            0
        }
    }
}
