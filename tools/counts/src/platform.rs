//! Output and marks, with or without an operating system.
#![allow(unsafe_code)]

/// The tracer finds this function by its name.
#[unsafe(no_mangle)]
#[inline(never)]
pub extern "C" fn counts_mark() {
    core::hint::black_box(0x6d61_726b);
}

#[cfg(not(target_os = "none"))]
pub fn print(line: core::fmt::Arguments<'_>) {
    println!("{line}");
}

#[cfg(target_os = "none")]
pub use cortex_m::print;

/// Cortex-M code runs as a process under `qemu-arm`, which takes Linux's system calls.
#[cfg(target_os = "none")]
mod cortex_m {
    use core::fmt::{self, Write};

    const EXIT: usize = 1;
    const WRITE: usize = 4;

    #[unsafe(naked)]
    unsafe extern "C" fn system_call(a: usize, b: usize, c: usize, number: usize) {
        core::arch::naked_asm!("push {{r7, lr}}", "mov r7, r3", "svc 0", "pop {{r7, pc}}")
    }

    fn exit(status: usize) -> ! {
        loop {
            // SAFETY: it takes no pointer.
            unsafe { system_call(status, 0, 0, EXIT) };
        }
    }

    struct Stdout;

    impl Write for Stdout {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            // SAFETY: it only reads the string.
            unsafe { system_call(1, text.as_ptr() as usize, text.len(), WRITE) };
            Ok(())
        }
    }

    pub fn print(line: fmt::Arguments<'_>) {
        writeln!(Stdout, "{line}").expect("the writer never fails");
    }

    #[unsafe(no_mangle)]
    extern "C" fn _start() -> ! {
        crate::main();
        exit(0)
    }

    #[panic_handler]
    fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
        exit(101)
    }
}
