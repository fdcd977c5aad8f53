//! The frame of every assembly routine for 32-bit ARM.
//!
//! A routine is a function that is naked on ARM and generic, so that it is assembled only where it
//! is called. Its callers ask for a fact that is false on other CPUs, and so need no `cfg`.

/// The body of such a function.
#[cfg(target_arch = "arm")]
#[doc(hidden)]
#[macro_export]
macro_rules! arm_asm {
    ($($text:tt)*) => { core::arch::naked_asm!($($text)*) };
}

#[cfg(not(target_arch = "arm"))]
#[doc(hidden)]
#[macro_export]
macro_rules! arm_asm {
    ($($text:tt)*) => {
        unreachable!("assembly for 32-bit ARM")
    };
}

/// The body of one that uses NEON and the AES instructions, which the assembler takes only for ARMv8.
///
/// `.arch` would overwrite the object file's architecture attributes, from which GNU ld chooses the
/// instructions of its calls and veneers. `.cpu` sets only the CPU's name, which the last line clears.
#[doc(hidden)]
#[macro_export]
macro_rules! aes_asm {
    ([$($line:expr),* $(,)?] $($operand:tt)*) => {
        $crate::neon_asm!([
            ".cpu cortex-a53", ".fpu crypto-neon-fp-armv8",
            $($line,)*
            ".cpu cortex-a8", ".eabi_attribute Tag_CPU_name, \"\"",
        ] $($operand)*)
    };
}

/// The body of one that uses NEON, which the target itself may lack.
///
/// The last directive keeps the object file from being marked as one that needs NEON.
#[doc(hidden)]
#[macro_export]
macro_rules! neon_asm {
    ([$($line:expr),* $(,)?] $($operand:tt)*) => {
        $crate::arm_asm!(
            ".fpu neon",
            $($line,)*
            ".if {hard_float}", ".fpu vfpv2", ".else", ".fpu softvfp", ".endif",
            hard_float = const cfg!(target_abi = "eabihf") as u8
            $($operand)*
        )
    };
}
