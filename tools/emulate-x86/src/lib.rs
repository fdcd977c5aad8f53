//! Lends VAES, VPCLMULQDQ, GFNI, VBMI and VBMI2 to a CPU with plain AVX-512, for tests.
//!
//! QEMU has no AVX-512, so this is how the widest back ends' real machine code runs on an older
//! server. Preloaded into a program, the library makes CPUID fault and adds those features to its
//! answers, then carries out each instruction that the CPU refuses. That takes microseconds.
#![cfg(all(target_arch = "x86_64", target_os = "linux", target_env = "gnu"))]
#![allow(unsafe_code)]

mod execute;
mod registers;

use iced_x86::{Decoder, DecoderOptions, Instruction, Mnemonic};
use libc::{REG_RAX, REG_RBX, REG_RCX, REG_RDX, REG_RIP, c_int, siginfo_t, ucontext_t};
use registers::Registers;
use std::arch::x86_64::__cpuid_count;

#[used]
#[unsafe(link_section = ".init_array")]
static INSTALL: extern "C" fn() = install;

/// VBMI, VBMI2, GFNI, VAES and VPCLMULQDQ in ECX of CPUID leaf 7.
const LENT_FEATURES: u32 = 1 << 1 | 1 << 6 | 1 << 8 | 1 << 9 | 1 << 10;

fn allow_cpuid(allow: bool) -> bool {
    const ARCH_SET_CPUID: libc::c_long = 0x1012;
    // SAFETY: this changes only whether CPUID faults in the calling thread.
    unsafe { libc::syscall(libc::SYS_arch_prctl, ARCH_SET_CPUID, libc::c_long::from(allow)) == 0 }
}

extern "C" fn install() {
    // Both fill caches that a signal handler must not.
    decode(&[0x90; 15], 0);
    registers::layout();
    for signal in [libc::SIGILL, libc::SIGSEGV] {
        // SAFETY: an all-zero `sigaction` is valid, and `trap` is a handler for SA_SIGINFO.
        unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            action.sa_sigaction = trap as *const () as usize;
            action.sa_flags = libc::SA_SIGINFO;
            libc::sigaction(signal, &action, std::ptr::null_mut());
        }
    }
    if !is_x86_feature_detected!("avx512bw") || !allow_cpuid(false) {
        eprintln!(
            "emulate-x86: this needs a CPU with AVX-512 and a kernel that can make CPUID fault"
        );
        std::process::exit(77);
    }
}

fn decode(code: &[u8], address: u64) -> Instruction {
    Decoder::with_ip(64, code, address, DecoderOptions::NONE).decode()
}

/// The instruction that the interrupted thread is about to run.
fn next_instruction(context: &ucontext_t) -> Instruction {
    let address = context.uc_mcontext.gregs[REG_RIP as usize] as u64;
    // SAFETY: the thread executes there, and the decoder reads no further than it must.
    decode(unsafe { std::slice::from_raw_parts(address as *const u8, 15) }, address)
}

extern "C" fn trap(signal: c_int, _: &siginfo_t, context: &mut ucontext_t) {
    let first = next_instruction(context);
    let mut instruction = first;
    if (signal, first.mnemonic()) == (libc::SIGSEGV, Mnemonic::Cpuid) {
        answer_cpuid(&mut context.uc_mcontext.gregs);
        context.uc_mcontext.gregs[REG_RIP as usize] = first.next_ip() as i64;
        return;
    }
    // A trap is dear, so go on for as long as the instructions are known.
    while signal == libc::SIGILL
        && execute::execute(&instruction, &mut Registers::of(context)).is_some()
    {
        context.uc_mcontext.gregs[REG_RIP as usize] = instruction.next_ip() as i64;
        instruction = next_instruction(context);
    }
    if instruction.ip() == first.ip() {
        eprintln!("emulate-x86: signal {signal} at {:?}", first.code());
        // SAFETY: the instruction will now fault again, and end the program as it should.
        unsafe { libc::signal(signal, libc::SIG_DFL) };
    }
}

#[allow(unused_unsafe, reason = "CPUID is safe in newer compilers only")]
fn cpuid(leaf: u32, subleaf: u32) -> [u32; 4] {
    // SAFETY: every x86-64 CPU has CPUID.
    let answer = unsafe { __cpuid_count(leaf, subleaf) };
    [answer.eax, answer.ebx, answer.ecx, answer.edx]
}

fn answer_cpuid(general: &mut [i64; 23]) {
    let (leaf, subleaf) = (general[REG_RAX as usize] as u32, general[REG_RCX as usize] as u32);
    allow_cpuid(true);
    let mut answer = cpuid(leaf, subleaf);
    allow_cpuid(false);
    if (leaf, subleaf) == (7, 0) {
        answer[2] |= LENT_FEATURES;
    }
    for (register, value) in [REG_RAX, REG_RBX, REG_RCX, REG_RDX].into_iter().zip(answer) {
        general[register as usize] = value.into();
    }
}
