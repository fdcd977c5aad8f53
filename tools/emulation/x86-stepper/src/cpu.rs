//! The registers of the code that is stepped, and the switch to it and back.

use iced_x86::{ConditionCode, Register};
use std::arch::{naked_asm, x86_64::__cpuid_count};
use std::mem::offset_of;
use std::ptr::with_exposed_provenance_mut;
use std::sync::Mutex;

/// The parts of an XSAVE area, by their bit in its header.
const XMM: usize = 1;
const YMM_HIGH: usize = 2;
const MASKS: usize = 5;
/// Those, and the two parts that AVX-512 adds to the vectors. A CPU ignores those that it lacks.
const PARTS: u32 = 0b1110_0110;
/// The byte whose bits say which parts were saved. The others hold zeros, whatever the area says.
const HEADER: usize = 512;

#[repr(C, align(64))]
pub struct Cpu {
    vectors: [u8; 4096],
    /// In the order of their numbers.
    general: [u64; 16],
    flags: u64,
    /// Where each part lies in `vectors`.
    offsets: [usize; 8],
}

/// The switch has no register to spare, so it keeps its state in the statics that this guards.
pub static SWITCH: Mutex<()> = Mutex::new(());
static mut CURRENT: usize = 0;
static mut OWN_STACK: usize = 0;
static mut CODE: usize = 0;
static mut THEIR_STACK: usize = 0;

impl Cpu {
    #[allow(unused_unsafe, reason = "CPUID is safe in newer compilers only")]
    pub fn new() -> Box<Self> {
        assert!(is_x86_feature_detected!("avx"), "stepping needs AVX");
        let offsets = std::array::from_fn(|part| match part {
            XMM => 160,
            // SAFETY: every x86-64 CPU has CPUID.
            _ => unsafe { __cpuid_count(0xd, part as u32) }.ebx as usize,
        });
        let mut cpu = Box::new(Self { vectors: [0; _], general: [0; _], flags: 0, offsets });
        // MXCSR as a process starts with it.
        cpu.vectors[24..26].copy_from_slice(&0x1f80_u16.to_le_bytes());
        cpu
    }

    /// A general register. A segment counts as 0, and the base of FS is the same in every run.
    pub fn get(&self, register: Register) -> u64 {
        match register {
            _ if register.is_segment_register() => 0,
            _ if register.is_gpr64() => self.general[register.number()],
            _ => panic!("{register:?} in an address is not understood"),
        }
    }

    pub fn set(&mut self, register: Register, value: u64) {
        self.general[register.number()] = value;
    }

    fn saved<const N: usize>(&self, part: usize, register: Register) -> [u8; N] {
        match self.vectors[HEADER] >> part & 1 {
            0 => [0; N],
            _ => self.vectors[self.offsets[part]..].as_chunks().0[register.number()],
        }
    }

    /// A mask register, or the top bit of each byte of a vector that serves as a mask.
    pub fn mask(&self, register: Register) -> u64 {
        if register.is_k() {
            return u64::from_le_bytes(self.saved(MASKS, register));
        }
        let halves = [XMM, YMM_HIGH].map(|part| self.saved::<16>(part, register));
        let bytes = &halves.as_flattened()[..register.size()];
        bytes.iter().fold(0, |bits, byte| bits << 1 | u64::from(byte >> 7))
    }

    pub fn meets(&self, condition: ConditionCode) -> bool {
        use ConditionCode::*;
        let [carry, parity, zero, sign, overflow] =
            [0, 2, 6, 7, 11].map(|bit| self.flags >> bit & 1 == 1);
        match condition {
            o | no => overflow == (condition == o),
            b | ae => carry == (condition == b),
            e | ne => zero == (condition == e),
            be | a => (carry || zero) == (condition == be),
            s | ns => sign == (condition == s),
            p | np => parity == (condition == p),
            l | ge => (sign != overflow) == (condition == l),
            le | g => (zero || sign != overflow) == (condition == le),
            None => panic!("a branch on a counter is not understood"),
        }
    }

    /// # Safety
    /// The stack has room.
    pub unsafe fn push(&mut self, value: u64) {
        let top = self.get(Register::RSP) - 8;
        self.set(Register::RSP, top);
        // SAFETY: the caller's promise.
        unsafe { with_exposed_provenance_mut::<u64>(top as usize).write(value) }
    }

    /// # Safety
    /// The stack is not empty.
    pub unsafe fn pop(&mut self) -> u64 {
        let top = self.get(Register::RSP);
        self.set(Register::RSP, top + 8);
        // SAFETY: the caller's promise.
        unsafe { with_exposed_provenance_mut::<u64>(top as usize).read() }
    }

    /// Runs the code at `copy` with these registers.
    ///
    /// # Safety
    /// That code is right to run with them, and ends in a jump to [`leave`]. [`SWITCH`] is held.
    pub unsafe fn run(&mut self, copy: u64) {
        // SAFETY: the caller's promise.
        unsafe { enter(self, copy) }
    }
}

/// Points the stack pointer at `general`, and pops the registers from there.
#[unsafe(naked)]
unsafe extern "C" fn enter(cpu: *mut Cpu, copy: u64) {
    naked_asm!(
        ".irp r, rbx, rbp, r12, r13, r14, r15", "push \\r", ".endr",
        "mov [rip + {own_stack}], rsp",
        "mov [rip + {current}], rdi",
        "mov [rip + {code}], rsi",
        "mov rax, [rdi + {general} + 32]",
        "mov [rip + {their_stack}], rax",
        "mov eax, {parts}",
        "xor edx, edx",
        "xrstor [rdi]",
        "lea rsp, [rdi + {general}]",
        // The first RBP stands in for RSP.
        ".irp r, rax, rcx, rdx, rbx, rbp, rbp, rsi, rdi, r8, r9, r10, r11, r12, r13, r14, r15",
        "pop \\r",
        ".endr",
        "popfq",
        "mov rsp, [rip + {their_stack}]",
        "jmp [rip + {code}]",
        own_stack = sym OWN_STACK,
        their_stack = sym THEIR_STACK,
        current = sym CURRENT,
        code = sym CODE,
        general = const offset_of!(Cpu, general),
        parts = const PARTS,
    )
}

/// Undoes `enter`, and returns to its caller.
#[unsafe(naked)]
pub unsafe extern "C" fn leave() {
    naked_asm!(
        "mov [rip + {their_stack}], rsp",
        "mov rsp, [rip + {current}]",
        "lea rsp, [rsp + {flags} + 8]",
        "pushfq",
        ".irp r, r15, r14, r13, r12, r11, r10, r9, r8, rdi, rsi, rbp", "push \\r", ".endr",
        "push qword ptr [rip + {their_stack}]",
        ".irp r, rbx, rdx, rcx, rax", "push \\r", ".endr",
        "mov rsp, [rip + {own_stack}]",
        "mov rdi, [rip + {current}]",
        "mov eax, {parts}",
        "xor edx, edx",
        "xsave [rdi]",
        "vzeroupper",
        "cld",
        ".irp r, r15, r14, r13, r12, rbp, rbx", "pop \\r", ".endr",
        "ret",
        own_stack = sym OWN_STACK,
        their_stack = sym THEIR_STACK,
        current = sym CURRENT,
        flags = const offset_of!(Cpu, flags),
        parts = const PARTS,
    )
}
