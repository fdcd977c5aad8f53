//! What Linux and Android say about a 32-bit ARM CPU.

use core::ffi::c_ulong;

// SAFETY: every C library of Linux and Android has this function, and it only reads a table.
unsafe extern "C" {
    safe fn getauxval(kind: c_ulong) -> c_ulong;
}

#[inline]
pub fn neon() -> bool {
    const AT_HWCAP: c_ulong = 16;
    const HWCAP_NEON: c_ulong = 1 << 12;
    getauxval(AT_HWCAP) & HWCAP_NEON != 0
}

#[inline]
pub fn aes() -> bool {
    const AT_HWCAP2: c_ulong = 26;
    const HWCAP2_AES: c_ulong = 1;
    neon() && getauxval(AT_HWCAP2) & HWCAP2_AES != 0
}
