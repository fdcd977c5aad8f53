//! Lets one program run both on Linux and on bare-metal ARM and RISC-V. It starts at `crate::run`,
//! which gets the first argument, or an empty string.
//!
//! The tracers need a process, and QEMU's user mode runs a bare-metal target's code as one if it
//! makes Linux's system calls. This module is not in the library, because it has a panic handler.

#[cfg(target_os = "none")]
pub mod bare;

/// Stands in for the macro of `std`.
#[cfg(target_os = "none")]
macro_rules! println {
    ($($format:tt)*) => {
        $crate::process::bare::write_line(format_args!($($format)*))
    };
}
