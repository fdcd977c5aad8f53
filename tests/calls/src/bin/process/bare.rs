//! Just enough of a Linux process for QEMU to run the code of a bare-metal target.
#![allow(unsafe_code)]

use core::arch::naked_asm;
use core::ffi::{CStr, c_char};
use core::fmt::{self, Write};
use machine::{EXIT, WRITE, system_call};

#[cfg(target_arch = "arm")]
mod machine {
    pub const EXIT: usize = 1;
    pub const WRITE: usize = 4;

    #[unsafe(naked)]
    pub unsafe extern "C" fn system_call(a: usize, b: usize, c: usize, number: usize) {
        super::naked_asm!("push {{r7, lr}}", "mov r7, r3", "svc 0", "pop {{r7, pc}}")
    }

    #[unsafe(naked)]
    #[unsafe(no_mangle)]
    unsafe extern "C" fn _start() -> ! {
        super::naked_asm!("ldr r0, [sp, #8]", "bl {}", sym super::start)
    }
}

#[cfg(target_arch = "riscv32")]
mod machine {
    pub const EXIT: usize = 93;
    pub const WRITE: usize = 64;

    #[unsafe(naked)]
    pub unsafe extern "C" fn system_call(a: usize, b: usize, c: usize, number: usize) {
        super::naked_asm!("mv a7, a3", "ecall", "ret")
    }

    #[unsafe(naked)]
    #[unsafe(no_mangle)]
    unsafe extern "C" fn _start() -> ! {
        super::naked_asm!("lw a0, 8(sp)", "call {}", sym super::start)
    }
}

struct Output;

impl Write for Output {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        // SAFETY: the kernel only reads `text`.
        unsafe { system_call(1, text.as_ptr().expose_provenance(), text.len(), WRITE) };
        Ok(())
    }
}

/// Prints a line on standard output.
pub fn write_line(line: fmt::Arguments<'_>) {
    let _ = writeln!(Output, "{line}");
}

fn exit(status: usize) -> ! {
    loop {
        // SAFETY: this call takes no pointer.
        unsafe { system_call(status, 0, 0, EXIT) };
    }
}

#[panic_handler]
fn panic(info: &core::panic::PanicInfo<'_>) -> ! {
    write_line(format_args!("{info}"));
    exit(101)
}

/// The stack starts with `argc` and then `argv`, whose second element `_start` passes on.
unsafe extern "C" fn start(argument: *const c_char) -> ! {
    // SAFETY: an element of `argv` is null or a C string.
    let argument = if argument.is_null() { c"" } else { unsafe { CStr::from_ptr(argument) } };
    crate::run(argument.to_str().expect("an argument in UTF-8"));
    exit(0)
}
