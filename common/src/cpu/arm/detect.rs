//! What Linux and Android say about a 32-bit ARM CPU.

use crate::cpu::linux::{AT_HWCAP, AT_HWCAP2, reports};
use core::ffi::c_ulong;

#[inline]
pub fn neon() -> bool {
    const HWCAP_NEON: c_ulong = 1 << 12;
    reports(AT_HWCAP, HWCAP_NEON)
}

#[inline]
pub fn aes() -> bool {
    const HWCAP2_AES: c_ulong = 1;
    neon() && reports(AT_HWCAP2, HWCAP2_AES)
}
