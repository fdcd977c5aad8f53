//! The frame of every NEON routine for 32-bit ARM.

/// The body of a naked function that uses NEON, which the target itself may lack.
///
/// The last directive keeps the object file from being marked as one that needs NEON.
#[doc(hidden)]
#[macro_export]
macro_rules! neon_asm {
    ([$($line:expr),* $(,)?] $($operand:tt)*) => {
        core::arch::naked_asm!(
            ".fpu neon",
            $($line,)*
            ".if {hard_float}", ".fpu vfpv2", ".else", ".fpu softvfp", ".endif",
            hard_float = const cfg!(target_abi = "eabihf") as u8
            $($operand)*
        )
    };
}
