//! Facts about the core's design, which its instructions do not reveal. They only choose among forms
//! that run anywhere, so a thread that moves to another kind of core stays correct.
#![allow(unsafe_code)]

cfg_if::cfg_if! {
    if #[cfg(all(
        target_arch = "aarch64",
        any(target_os = "linux", target_os = "android"),
        not(any(miri, aeadkit_compact, aeadkit_backend = "portable"))
    ))] {
        use super::linux::{AT_HWCAP, reports};
        use core::ffi::c_ulong;
        use core::sync::atomic::{AtomicU32, Ordering::Relaxed};

        /// The register MIDR_EL1, or 1 if it cannot be read.
        #[cold]
        fn read_identity() -> u32 {
            const HWCAP_CPUID: c_ulong = 1 << 11;
            let mut identity = 1_u64;
            if reports(AT_HWCAP, HWCAP_CPUID) {
                // SAFETY: that flag says that the kernel answers for this privileged register.
                unsafe { core::arch::asm!("mrs {}, MIDR_EL1", out(reg) identity, options(nomem, nostack)) };
            }
            identity as u32
        }

        static IDENTITY: AtomicU32 = AtomicU32::new(0);

        /// Runs before any `Backend` exists, so that a cipher's first call takes the same path as the rest.
        #[inline]
        pub(crate) fn identify() {
            if identity() == 0 {
                IDENTITY.store(read_identity(), Relaxed);
            }
        }

        #[inline(always)]
        fn identity() -> u32 {
            IDENTITY.load(Relaxed)
        }
    } else {
        #[inline(always)]
        pub(crate) fn identify() {}

        #[inline(always)]
        fn identity() -> u32 {
            0
        }
    }
}

/// Whether this is a Cortex-A57 or A72 in 64-bit mode. There only one unit can rotate or shift an
/// operand, and it takes two cycles.
#[inline(always)]
pub fn slow_rotated_operands() -> bool {
    const MAKER_AND_PART: u32 = 0xff00_fff0;
    matches!(identity() & MAKER_AND_PART, 0x4100_d070 | 0x4100_d080)
}
