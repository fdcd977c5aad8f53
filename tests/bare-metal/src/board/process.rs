//! Code for x86-64 or AArch64 with an unusual ABI, run as an ordinary 64-bit Linux process.
//!
//! Few kernels run x32 and none runs AArch64's ILP32, but their instructions are those of the 64-bit
//! CPU. So an image needs only to keep all its memory below 4 GiB, and to make 64-bit system calls.

#![allow(unsafe_code, reason = "this is the entry point, and the kernel's interface")]

use core::arch::{asm, naked_asm};

const STACK_LEN: usize = 1 << 20;

#[repr(align(16))]
struct Stack([u8; STACK_LEN]);

/// The kernel's own stack lies above 4 GiB.
static mut STACK: Stack = Stack([0; _]);

unsafe extern "C" {
    /// The image's entry point, which the linker's command line names.
    safe fn start() -> !;
}

#[cfg(target_arch = "x86_64")]
mod machine {
    use super::*;

    pub const WRITE: u64 = 1;
    pub const EXIT: u64 = 60;

    #[unsafe(naked)]
    #[unsafe(no_mangle)]
    unsafe extern "C" fn _start() -> ! {
        naked_asm!("lea rsp, [rip + {} + {}]", "call {}", sym STACK, const STACK_LEN, sym start)
    }

    pub unsafe fn system_call(number: u64, [a, b, c]: [u64; 3]) {
        // SAFETY: the caller vouches for the call, and the kernel changes only these registers.
        unsafe {
            asm!(
                "syscall",
                inout("rax") number => _, in("rdi") a, in("rsi") b, in("rdx") c,
                out("rcx") _, out("r11") _,
            );
        }
    }
}

#[cfg(target_arch = "aarch64")]
mod machine {
    use super::*;

    pub const WRITE: u64 = 64;
    pub const EXIT: u64 = 93;

    #[unsafe(naked)]
    #[unsafe(no_mangle)]
    unsafe extern "C" fn _start() -> ! {
        naked_asm!(
            "adrp x0, {stack}", "add x0, x0, :lo12:{stack}", "add sp, x0, {len}", "bl {start}",
            stack = sym STACK, len = const STACK_LEN, start = sym start,
        )
    }

    pub unsafe fn system_call(number: u64, [a, b, c]: [u64; 3]) {
        // SAFETY: the caller vouches for the call, and the kernel changes only x0.
        unsafe { asm!("svc 0", in("x8") number, inout("x0") a => _, in("x1") b, in("x2") c) };
    }

    /// Stands in for the C library. Every AArch64 core of QEMU has AES, so the linker's command line
    /// chooses the back end, by giving the symbol `hwcap` the value of `AT_HWCAP`.
    #[cfg(target_os = "linux")]
    #[unsafe(naked)]
    #[unsafe(no_mangle)]
    extern "C" fn getauxval(kind: core::ffi::c_ulong) -> core::ffi::c_ulong {
        naked_asm!("movz w0, :abs_g1:hwcap", "movk w0, :abs_g0_nc:hwcap", "ret")
    }
}

pub fn print(text: &str) {
    let (address, len) = (text.as_ptr().expose_provenance(), text.len());
    // SAFETY: the kernel only reads `text`.
    unsafe { machine::system_call(machine::WRITE, [1, address as u64, len as u64]) };
}

pub fn exit() -> ! {
    loop {
        // SAFETY: this call takes no pointer.
        unsafe { machine::system_call(machine::EXIT, [0; 3]) };
    }
}
