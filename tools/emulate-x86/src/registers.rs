//! The interrupted thread's registers, in the frame that the kernel saved them in.

use iced_x86::Register;
use libc::*;
use std::sync::OnceLock;

pub type Zmm = [u8; 64];

/// The parts of an XSAVE area, by their bit in its header.
const XMM: usize = 1;
const YMM_HIGH: usize = 2;
const MASKS: usize = 5;
const ZMM_HIGH: usize = 6;
const UPPER_SIXTEEN: usize = 7;
/// The byte whose bits say which parts were saved. The others hold zeros, whatever the frame says.
const HEADER: usize = 512;

/// The offset and size of each part.
pub fn layout() -> &'static [(usize, usize); 8] {
    static LAYOUT: OnceLock<[(usize, usize); 8]> = OnceLock::new();
    LAYOUT.get_or_init(|| {
        std::array::from_fn(|part| match (part, crate::cpuid(0xd, part as u32)) {
            (XMM, _) => (160, 256),
            (_, [size, offset, ..]) => (offset as usize, size as usize),
        })
    })
}

pub struct Registers<'a> {
    general: &'a [i64; 23],
    saved: &'a mut [u8],
}

impl<'a> Registers<'a> {
    pub fn of(context: &'a mut ucontext_t) -> Self {
        let (offset, size) = layout()[UPPER_SIXTEEN];
        // SAFETY: on a CPU with AVX-512 the kernel points `fpregs` at a whole XSAVE area.
        let saved: &mut [u8] = unsafe {
            std::slice::from_raw_parts_mut(context.uc_mcontext.fpregs.cast(), offset + size)
        };
        for part in [XMM, YMM_HIGH, MASKS, ZMM_HIGH, UPPER_SIXTEEN] {
            if saved[HEADER] & 1 << part == 0 {
                let (offset, size) = layout()[part];
                saved[offset..][..size].fill(0);
                saved[HEADER] |= 1 << part;
            }
        }
        Self { general: &context.uc_mcontext.gregs, saved }
    }

    /// The value of a register in an address. Segments start at zero.
    pub fn address_part(&self, register: Register) -> Option<u64> {
        const ORDER: [c_int; 16] = [
            REG_RAX, REG_RCX, REG_RDX, REG_RBX, REG_RSP, REG_RBP, REG_RSI, REG_RDI, REG_R8, REG_R9,
            REG_R10, REG_R11, REG_R12, REG_R13, REG_R14, REG_R15,
        ];
        match register {
            Register::DS | Register::SS => Some(0),
            _ => {
                register.is_gpr64().then(|| self.general[ORDER[register.number()] as usize] as u64)
            }
        }
    }

    pub fn mask(&self, register: Register) -> u64 {
        match register {
            Register::None => u64::MAX,
            _ => {
                u64::from_le_bytes(self.saved[layout()[MASKS].0..].as_chunks().0[register.number()])
            }
        }
    }

    /// Where the four lanes of a vector register are.
    fn lanes(register: Register) -> [usize; 4] {
        let (n, at) = (register.number(), |part: usize| layout()[part].0);
        match n {
            0..16 => [
                at(XMM) + 16 * n,
                at(YMM_HIGH) + 16 * n,
                at(ZMM_HIGH) + 32 * n,
                at(ZMM_HIGH) + 32 * n + 16,
            ],
            _ => [0, 16, 32, 48].map(|lane| at(UPPER_SIXTEEN) + 64 * (n - 16) + lane),
        }
    }

    pub fn vector(&self, register: Register) -> Zmm {
        let mut value = [0; 64];
        for (lane, at) in value.chunks_mut(16).zip(Self::lanes(register)) {
            lane.copy_from_slice(&self.saved[at..][..16]);
        }
        value
    }

    pub fn set_vector(&mut self, register: Register, value: &Zmm) {
        for (lane, at) in value.chunks(16).zip(Self::lanes(register)) {
            self.saved[at..][..16].copy_from_slice(lane);
        }
    }
}
