//! Cutting machine code into steps.

use crate::{Kind, cpu};
use iced_x86::{
    Decoder, DecoderOptions, FlowControl, Instruction, InstructionInfoFactory, Mnemonic, OpAccess,
    Register, UsedMemory,
};
use rustc_hash::FxHashMap;
use std::ptr::{with_exposed_provenance, without_provenance_mut};

/// A branch, or a run of other instructions of which only the first needs a report.
pub struct Step {
    pub first: Instruction,
    /// Where the code goes on after the run.
    pub end: u64,
    /// Where a copy of the run is. A branch has none.
    pub copy: Option<u64>,
    accesses: Vec<UsedMemory>,
    /// The register that says how much of the memory is touched.
    mask: Option<Register>,
}

impl Step {
    /// # Safety
    /// The program is about to run the instruction at `start`.
    pub unsafe fn at(start: u64, copies: &mut Copies) -> Self {
        let mut factory = InstructionInfoFactory::new();
        // SAFETY: the caller's promise.
        let first = unsafe { decode(start) }.0;
        let accesses = factory.info(&first).used_memory().to_vec();
        assert!(!first.is_vsib(), "a gather or scatter at {start:#x}, whose indices may be secret");
        let mask = mask_of(&first).filter(|_| !accesses.is_empty());
        let mut step = Self { first, end: start, copy: None, accesses, mask };
        if is_branch(&first) {
            return step;
        }

        let place = copies.next_near(start);
        let mut code = Vec::new();
        loop {
            // SAFETY: no branch has come between, so the program runs this instruction too.
            let (instruction, mut bytes, displacement) = unsafe { decode(step.end) };
            if step.end != start && needs_report(&instruction, &mut factory) {
                break;
            }
            if instruction.is_ip_rel_memory_operand() {
                let end = place + (code.len() + bytes.len()) as u64;
                let distance = instruction.ip_rel_memory_address().wrapping_sub(end) as i64;
                let distance = i32::try_from(distance).expect("a copy within 2 GiB");
                bytes[displacement..][..4].copy_from_slice(&distance.to_le_bytes());
            }
            code.extend(bytes);
            step.end = instruction.next_ip();
        }
        // `jmp [rip]`, and its target.
        code.extend([0xff, 0x25, 0, 0, 0, 0]);
        code.extend((cpu::leave as *const ()).addr().to_le_bytes());
        copies.append_near(start, &code);
        Self { copy: Some(place), ..step }
    }

    /// Tells `see` what the first instruction is about to touch.
    #[inline]
    pub fn report(&self, cpu: &cpu::Cpu, see: &mut impl FnMut(Kind, u64)) {
        see(Kind::Address, cpu.get(Register::RSP));
        for access in &self.accesses {
            let address = access.virtual_address(0, |register, _, _| Some(cpu.get(register)));
            see(Kind::Address, address.expect("an address"));
        }
        match self.mask {
            Some(Register::RCX) => see(Kind::Mask, cpu.get(Register::RCX)),
            Some(register) => see(Kind::Mask, cpu.mask(register)),
            None => {}
        }
    }
}

/// An instruction, its bytes, and where its displacement is among them.
///
/// # Safety
/// There is an instruction at `address`, and no end of the code in the 15 bytes from there.
unsafe fn decode(address: u64) -> (Instruction, Vec<u8>, usize) {
    // SAFETY: the caller's promise.
    let bytes = unsafe { &*with_exposed_provenance::<[u8; 15]>(address as usize) };
    let mut decoder = Decoder::with_ip(64, bytes, address, DecoderOptions::NONE);
    let instruction = decoder.decode();
    assert!(!instruction.is_invalid(), "an unknown instruction at {address:#x}");
    let displacement = decoder.get_constant_offsets(&instruction).displacement_offset();
    (instruction, bytes[..instruction.len()].to_vec(), displacement)
}

fn is_branch(instruction: &Instruction) -> bool {
    use FlowControl::*;
    instruction.mnemonic() != Mnemonic::Syscall
        && !matches!(instruction.flow_control(), Next | Interrupt | Exception)
}

fn mask_of(instruction: &Instruction) -> Option<Register> {
    use Mnemonic::*;
    match instruction.mnemonic() {
        Vmaskmovps | Vmaskmovpd | Vpmaskmovd | Vpmaskmovq => Some(instruction.op1_register()),
        Maskmovdqu | Vmaskmovdqu => Some(instruction.op2_register()),
        _ if instruction.is_string_instruction() => (instruction.has_rep_prefix()
            || instruction.has_repne_prefix())
        .then_some(Register::RCX),
        _ => instruction.has_op_mask().then(|| instruction.op_mask()),
    }
}

fn needs_report(instruction: &Instruction, factory: &mut InstructionInfoFactory) -> bool {
    let info = factory.info(instruction);
    let may_vary = |access: &UsedMemory| {
        !matches!(access.base(), Register::None | Register::RSP)
            || access.index() != Register::None
            || mask_of(instruction).is_some()
    };
    let moves_stack = info.used_registers().iter().any(|used| {
        used.register().full_register() == Register::RSP && used.access() != OpAccess::Read
    });
    instruction.flow_control() != FlowControl::Next
        || moves_stack
        || info.used_memory().iter().any(may_vary)
}

/// Executable memory for the copies. A copy must be near the constants of its original, and the
/// program and its libraries are far apart, so each gigabyte of code gets an area of its own.
#[derive(Default)]
pub struct Copies(FxHashMap<u64, (*mut u8, usize)>);

const AREA: usize = 16 << 20;

impl Copies {
    fn area_near(&mut self, code: u64) -> &mut (*mut u8, usize) {
        self.0.entry(code >> 30).or_insert_with(|| {
            let hint = without_provenance_mut(code as usize - (1 << 30));
            let access = libc::PROT_READ | libc::PROT_WRITE | libc::PROT_EXEC;
            let kind = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS;
            // SAFETY: without MAP_FIXED, this replaces nothing.
            let start = unsafe { libc::mmap(hint, AREA, access, kind, -1, 0) };
            assert!(start != libc::MAP_FAILED, "no executable memory");
            (start.cast(), 0)
        })
    }

    fn next_near(&mut self, code: u64) -> u64 {
        let &mut (start, used) = self.area_near(code);
        (start.addr() + used) as u64
    }

    fn append_near(&mut self, code: u64, copy: &[u8]) {
        let (start, used) = self.area_near(code);
        // SAFETY: the area is ours, and none of it is running.
        let area = unsafe { std::slice::from_raw_parts_mut(*start, AREA) };
        area[*used..][..copy.len()].copy_from_slice(copy);
        *used += copy.len();
    }
}

impl Drop for Copies {
    fn drop(&mut self) {
        for &(start, _) in self.0.values() {
            // SAFETY: the area is ours, and none of it is running.
            unsafe { libc::munmap(start.cast(), AREA) };
        }
    }
}
