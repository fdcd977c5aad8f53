//! One program for Linux and for bare-metal ARM and RISC-V.
//!
//! The tracers need a process, and QEMU's user mode runs a bare-metal target's code as one if it
//! makes Linux's system calls.
#![no_std]

#[cfg(all(target_os = "none", any(target_arch = "arm", target_arch = "riscv32")))]
mod bare;
#[cfg(all(target_os = "none", any(target_arch = "arm", target_arch = "riscv32")))]
pub use bare::write_line;

/// `println!`. As a macro it needs `std` only in the program, and not of every target that a library
/// beside that program is built for.
#[macro_export]
macro_rules! print_line {
    ($($format:tt)*) => {{
        #[cfg(not(target_os = "none"))]
        println!($($format)*);
        #[cfg(target_os = "none")]
        $crate::write_line(format_args!($($format)*));
    }};
}

/// Starts the program at a function that takes the first argument, or an empty string.
#[macro_export]
macro_rules! main {
    ($run:path) => {
        #[cfg(not(target_os = "none"))]
        fn main() {
            $run(&std::env::args().nth(1).unwrap_or_default());
        }

        #[cfg(target_os = "none")]
        #[unsafe(no_mangle)]
        fn process_main(argument: &str) {
            $run(argument);
        }
    };
}
