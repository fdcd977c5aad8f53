//! Steps through x86-64 machine code on the real CPU, and reports its branches and addresses.
//!
//! Valgrind and QEMU lack AVX-512 and VAES, and a debugger's single step takes microseconds. So
//! this takes longer steps, within the process:
//!
//! ```text
//! until the function returns:
//!     report what the next instruction will touch, from the saved registers
//!     if it is a branch, follow it
//!     else run a copy of it, and of all that follow until the next one worth a report
//! ```
//!
//! An access at a fixed distance from the instruction or from the stack pointer needs no report,
//! since every branch is reported with the stack pointer, and so is every change of that pointer.
#![cfg(all(target_arch = "x86_64", target_os = "linux"))]
#![allow(unsafe_code)]

mod cpu;
mod step;

use cpu::Cpu;
use iced_x86::{FlowControl, Instruction, OpKind, Register};
use rustc_hash::FxHashMap;
use step::{Copies, Step};

/// What an [`Event`] tells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Where a branch went.
    Branch,
    /// An address that is read or written, or the stack pointer.
    Address,
    /// Which parts of a vector are read or written, or how many elements of a string.
    Mask,
}

/// Something that an observer of the caches or of the branch predictor could learn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Event {
    /// What it tells.
    pub kind: Kind,
    instruction: u64,
    value: u64,
}

impl Event {
    /// Where its instruction is, as `addr2line` and `objdump` count.
    pub fn offset_in_program(&self) -> u64 {
        unsafe extern "C" {
            static __ehdr_start: u8;
        }
        self.instruction.wrapping_sub((&raw const __ehdr_start).addr() as u64)
    }
}

/// Runs functions step by step, always on the same stack. It needs a CPU with AVX.
pub struct Stepper {
    cpu: Box<Cpu>,
    stack: Vec<u128>,
    steps: FxHashMap<u64, Step>,
    copies: Copies,
}

impl Default for Stepper {
    fn default() -> Self {
        Self::new()
    }
}

impl Stepper {
    /// # Panics
    /// Without AVX.
    pub fn new() -> Self {
        let (steps, copies) = Default::default();
        Self { cpu: Cpu::new(), stack: vec![0; 1 << 16], steps, copies }
    }

    /// Calls `work`, and tells `see` all that it does. A panic in `work` aborts.
    ///
    /// `work` must not allocate: the stepper would enter the allocator in the middle of its call.
    pub fn run(&mut self, mut work: &mut dyn FnMut(), mut see: impl FnMut(Event)) {
        extern "C" fn call(work: &mut &mut dyn FnMut()) {
            work();
        }
        const RETURNED: u64 = 0;

        let _only_one = cpu::SWITCH.lock();
        let cpu = &mut *self.cpu;
        cpu.set(Register::RDI, (&raw mut work).expose_provenance() as u64);
        cpu.set(Register::RSP, self.stack.as_mut_ptr_range().end.expose_provenance() as u64);
        // SAFETY: the stack is ours, and empty.
        unsafe { cpu.push(RETURNED) };
        let mut next = (call as *const ()).expose_provenance() as u64;
        while next != RETURNED {
            // SAFETY: `next` is where the code of `work` goes on, and `cpu` has its registers.
            unsafe {
                let step =
                    self.steps.entry(next).or_insert_with(|| Step::at(next, &mut self.copies));
                let mut see =
                    |kind, value| see(Event { kind, instruction: step.first.ip(), value });
                step.report(cpu, &mut see);
                next = match step.copy {
                    Some(copy) => {
                        cpu.run(copy);
                        step.end
                    }
                    None => {
                        let target = follow(&step.first, cpu);
                        see(Kind::Branch, target);
                        target
                    }
                };
            }
        }
    }
}

/// Does what a branch does, and returns where it goes.
///
/// # Safety
/// `cpu` has the registers with which the program reached it.
unsafe fn follow(branch: &Instruction, cpu: &mut Cpu) -> u64 {
    // SAFETY: these are the accesses that the instruction itself would make.
    unsafe {
        let target = match branch.op0_kind() {
            _ if branch.flow_control() == FlowControl::Return => return cpu.pop(),
            OpKind::NearBranch64 => branch.near_branch64(),
            OpKind::Register => cpu.get(branch.op0_register()),
            _ => {
                let address =
                    branch.virtual_address(0, 0, |register, _, _| Some(cpu.get(register)));
                std::ptr::with_exposed_provenance::<u64>(address.expect("an address") as usize)
                    .read()
            }
        };
        match branch.flow_control() {
            FlowControl::Call | FlowControl::IndirectCall => cpu.push(branch.next_ip()),
            FlowControl::ConditionalBranch if !cpu.meets(branch.condition_code()) => {
                return branch.next_ip();
            }
            _ => {}
        }
        target
    }
}
