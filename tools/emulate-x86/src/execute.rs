//! The lent instructions, as Intel's manual defines them.

use crate::registers::{Registers, Zmm};
use iced_x86::{Instruction, Mnemonic::*, OpKind};
use std::arch::x86_64::*;
use std::mem::transmute;

/// Carries out `instruction`, if it is one of those that are lent.
pub fn execute(instruction: &Instruction, registers: &mut Registers<'_>) -> Option<()> {
    let (mnemonic, target) = (instruction.mnemonic(), instruction.op0_register());
    let size = match mnemonic {
        // The CPU has these, but they stand between AES rounds.
        Vpxor | Vpxord | Vpxorq if instruction.op_mask() == iced_x86::Register::None => 16,
        Vaesenc | Vaesenclast | Vaesdec | Vaesdeclast | Vpclmulqdq => 16,
        Gf2p8affineqb | Vgf2p8affineqb | Vpermb | Vpermi2b | Vpermt2b | Vpmultishiftqb => 1,
        Vpshldw | Vpshrdw | Vpshldvw | Vpshrdvw => 2,
        Vpshldd | Vpshrdd | Vpshldvd | Vpshrdvd => 4,
        Vpshldq | Vpshrdq | Vpshldvq | Vpshrdvq => 8,
        _ => return None,
    };
    // The SSE form's target is its first source too, and keeps its upper lanes.
    let first = u32::from(mnemonic != Gf2p8affineqb);
    let (old, a) = (registers.vector(target), registers.vector(instruction.op_register(first)));
    let (b, width) = (operand(instruction, first + 1, registers)?, target.size());
    let immediate = if instruction.op_count() == first + 3 { instruction.immediate8() } else { 0 };
    let (mask, bits) = (registers.mask(instruction.op_mask()), 8 * size as u128);
    let mut result = if first == 0 { old } else { [0; 64] };

    for i in 0..width / size {
        let [old_i, a_i, b_i] = [&old, &a, &b].map(|vector| element(vector, size, i));
        let left =
            |high: u128, low: u128, count: u128| (high << bits | low) << (count % bits) >> bits;
        let right = |low: u128, high: u128, count: u128| (high << bits | low) >> (count % bits);
        let pick = |index: u128, tables: [&Zmm; 2]| {
            tables[index as usize / width % 2][index as usize % width].into()
        };
        let value = match mnemonic {
            _ if mask >> i & 1 == 0 => {
                if instruction.zeroing_masking() {
                    0
                } else {
                    old_i
                }
            }
            Vpclmulqdq => {
                let (x, y) = (
                    (a_i >> (64 * (immediate & 1))) as u64,
                    (b_i >> (4 * (immediate & 16))) as u64,
                );
                (0..64)
                    .filter(|bit| y >> bit & 1 == 1)
                    .fold(0, |sum, bit| sum ^ u128::from(x) << bit)
            }
            Gf2p8affineqb | Vgf2p8affineqb => (0..8).fold(immediate.into(), |sum: u128, bit| {
                sum ^ u128::from((b[i / 8 * 8 + 7 - bit] & a[i]).count_ones() & 1) << bit
            }),
            Vpxor | Vpxord | Vpxorq => a_i ^ b_i,
            Vpermb => pick(a_i, [&b, &b]),
            Vpermi2b => pick(old_i, [&a, &b]),
            Vpermt2b => pick(a_i, [&old, &b]),
            Vpmultishiftqb => (element(&b, 8, i / 8) as u64).rotate_right(a_i as u32).into(),
            Vpshldw | Vpshldd | Vpshldq => left(a_i, b_i, immediate.into()),
            Vpshrdw | Vpshrdd | Vpshrdq => right(a_i, b_i, immediate.into()),
            Vpshldvw | Vpshldvd | Vpshldvq => left(old_i, a_i, b_i),
            Vpshrdvw | Vpshrdvd | Vpshrdvq => right(old_i, a_i, b_i),
            _ => aes_round(mnemonic, a_i, b_i),
        };
        result[i * size..][..size].copy_from_slice(&value.to_le_bytes()[..size]);
    }
    registers.set_vector(target, &result);
    Some(())
}

fn element(vector: &Zmm, size: usize, index: usize) -> u128 {
    let mut bytes = [0; 16];
    bytes[..size].copy_from_slice(&vector[index * size..][..size]);
    u128::from_le_bytes(bytes)
}

/// A register, a vector in memory, or a word in memory that is broadcast.
fn operand(instruction: &Instruction, index: u32, registers: &Registers<'_>) -> Option<Zmm> {
    if instruction.op_kind(index) == OpKind::Register {
        return Some(registers.vector(instruction.op_register(index)));
    }
    let address =
        instruction.virtual_address(index, 0, |register, _, _| registers.address_part(register))?;
    // SAFETY: the program was about to read these bytes itself.
    let bytes = unsafe {
        std::slice::from_raw_parts(address as *const u8, instruction.memory_size().size())
    };
    let mut value = [0; 64];
    value.chunks_mut(bytes.len()).for_each(|chunk| chunk.copy_from_slice(bytes));
    Some(value)
}

fn aes_round(mnemonic: iced_x86::Mnemonic, state: u128, key: u128) -> u128 {
    // SAFETY: every CPU with AVX-512 has AES-NI, and any 16 bytes are valid as either type.
    unsafe {
        let [state, key] = transmute::<[u128; 2], [__m128i; 2]>([state, key]);
        transmute::<__m128i, u128>(match mnemonic {
            Vaesenc => _mm_aesenc_si128(state, key),
            Vaesenclast => _mm_aesenclast_si128(state, key),
            Vaesdec => _mm_aesdec_si128(state, key),
            _ => _mm_aesdeclast_si128(state, key),
        })
    }
}
