//! Just enough of a Linux process for `qemu-arm` to run the code of a bare-metal target.
#![allow(unsafe_code)]

use core::arch::naked_asm;
use core::ffi::{CStr, c_char};
use core::fmt::{self, Write};

macro_rules! println {
    ($($format:tt)*) => {
        $crate::bare::print_line(format_args!($($format)*))
    };
}

const EXIT: usize = 1;
const WRITE: usize = 4;

#[unsafe(naked)]
unsafe extern "C" fn system_call(a: usize, b: usize, c: usize, number: usize) {
    naked_asm!("push {{r7, lr}}", "mov r7, r3", "svc 0", "pop {{r7, pc}}")
}

struct Output;

impl Write for Output {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        // SAFETY: the kernel only reads `text`.
        unsafe { system_call(1, text.as_ptr().expose_provenance(), text.len(), WRITE) };
        Ok(())
    }
}

pub fn print_line(line: fmt::Arguments<'_>) {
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
    println!("{info}");
    exit(101)
}

/// The stack starts with `argc` and then `argv`, which ends in a null pointer.
#[unsafe(naked)]
#[unsafe(no_mangle)]
unsafe extern "C" fn _start() -> ! {
    naked_asm!("ldr r0, [sp, #8]", "bl {}", sym start)
}

unsafe extern "C" fn start(argument: *const c_char) -> ! {
    // SAFETY: an element of `argv` is null or a C string.
    let argument = if argument.is_null() { c"" } else { unsafe { CStr::from_ptr(argument) } };
    crate::run(argument.to_str().expect("an argument in UTF-8"), |_| true);
    exit(0)
}
