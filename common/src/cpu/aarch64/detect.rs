//! Which extensions an AArch64 core has. Only the operating system can say.
//!
//! Where the system can be asked, what the build promises is ignored: `-Ctarget-cpu=cortex-a72` promises
//! AES, but that extension is optional, and the Cortex-A72 of a Raspberry Pi 4 lacks it.
//!
//! Rust's `aes` includes PMULL, and its `sha3` includes SHA-512 and implies `sha2`.

pub use system::{aes, sha3};

/// The bits of `AT_HWCAP`, which the BSDs number as Linux does.
#[allow(dead_code, reason = "other systems have no such word")]
mod hwcap {
    use core::ffi::c_ulong;

    pub const AES_AND_PMULL: c_ulong = 1 << 3 | 1 << 4;
    pub const SHA2_SHA3_AND_SHA512: c_ulong = 1 << 6 | 1 << 17 | 1 << 21;
}

cfg_if::cfg_if! {
    if #[cfg(any(target_os = "linux", target_os = "android"))] {
        mod system {
            use super::hwcap::{AES_AND_PMULL, SHA2_SHA3_AND_SHA512};
            use crate::cpu::linux::AT_HWCAP;
            use crate::cpu::linux::reports;
            use core::sync::atomic::{AtomicU8, Ordering::Relaxed};

            const KNOWN: u8 = 1;
            const AES: u8 = 2;
            const SHA3: u8 = 4;

            /// Every key's setup needs the answer, so the C library is called only once.
            static EXTENSIONS: AtomicU8 = AtomicU8::new(0);

            #[cold]
            fn ask() -> u8 {
                let flag_if = |bits, flag| if reports(AT_HWCAP, bits) { flag } else { 0 };
                let found = KNOWN | flag_if(AES_AND_PMULL, AES) | flag_if(SHA2_SHA3_AND_SHA512, SHA3);
                EXTENSIONS.store(found, Relaxed);
                found
            }

            #[inline]
            fn has(extension: u8) -> bool {
                let found = EXTENSIONS.load(Relaxed);
                found & extension != 0 || found == 0 && ask() & extension != 0
            }

            #[inline]
            pub fn aes() -> bool {
                has(AES)
            }

            #[inline]
            pub fn sha3() -> bool {
                has(SHA3)
            }
        }
    } else if #[cfg(target_vendor = "apple")] {
        mod system {
            cpufeatures::new!(aes_extension, "aes");
            cpufeatures::new!(sha3_extension, "sha2", "sha3");

            pub use self::{aes_extension::get as aes, sha3_extension::get as sha3};
        }
    } else if #[cfg(windows)] {
        mod system {
            const PF_ARM_V8_CRYPTO_INSTRUCTIONS_AVAILABLE: u32 = 30;
            const PF_ARM_SHA3_INSTRUCTIONS_AVAILABLE: u32 = 64;
            const PF_ARM_SHA512_INSTRUCTIONS_AVAILABLE: u32 = 65;

            #[link(name = "kernel32")]
            // SAFETY: the function only reads a table, and answers no for a number it does not know.
            unsafe extern "system" {
                safe fn IsProcessorFeaturePresent(feature: u32) -> i32;
            }

            pub fn aes() -> bool {
                IsProcessorFeaturePresent(PF_ARM_V8_CRYPTO_INSTRUCTIONS_AVAILABLE) != 0
            }

            pub fn sha3() -> bool {
                IsProcessorFeaturePresent(PF_ARM_SHA3_INSTRUCTIONS_AVAILABLE) != 0
                    && IsProcessorFeaturePresent(PF_ARM_SHA512_INSTRUCTIONS_AVAILABLE) != 0
            }
        }
    } else if #[cfg(any(target_os = "freebsd", target_os = "openbsd"))] {
        mod system {
            use super::hwcap::{AES_AND_PMULL, SHA2_SHA3_AND_SHA512};
            use core::ffi::{c_int, c_ulong, c_void};

            const AT_HWCAP: c_int = 25;

            unsafe extern "C" {
                fn elf_aux_info(kind: c_int, value: *mut c_void, size: c_int) -> c_int;
            }

            fn has(wanted: c_ulong) -> bool {
                let mut present: c_ulong = 0;
                // SAFETY: it writes at most `size` bytes, and none if it fails.
                unsafe { elf_aux_info(AT_HWCAP, (&raw mut present).cast(), size_of::<c_ulong>() as c_int) };
                present & wanted == wanted
            }

            pub fn aes() -> bool {
                has(AES_AND_PMULL)
            }

            pub fn sha3() -> bool {
                has(SHA2_SHA3_AND_SHA512)
            }
        }
    } else if #[cfg(target_os = "uefi")] {
        mod system {
            /// The four bits from `first` on of the register that lists the instructions.
            fn field(first: u32) -> u64 {
                let register: u64;
                // SAFETY: UEFI programs are privileged, and so may read it.
                unsafe {
                    core::arch::asm!("mrs {}, ID_AA64ISAR0_EL1", out(reg) register, options(pure, nomem, nostack));
                }
                register >> first & 0xf
            }

            pub fn aes() -> bool {
                field(4) >= 2
            }

            pub fn sha3() -> bool {
                field(12) >= 2 && field(32) >= 1
            }
        }
    } else {
        /// Nothing can be asked, so only the build's promise counts.
        mod system {
            #[inline]
            pub fn aes() -> bool {
                cfg!(target_feature = "aes")
            }

            #[inline]
            pub fn sha3() -> bool {
                cfg!(target_feature = "sha3")
            }
        }
    }
}
