//! The S-box: eight gates `target ^= NOR(x, y)` on the bits of a cell, and a new order of the bits.

use aeadkit_common::cpu::{Bits, Block, Vector, nibbles};
use aeadkit_common::{array, each};

/// The bits `[target, x, y]` of each gate.
const GATES: [[usize; 3]; 8] =
    [[4, 7, 6], [0, 3, 2], [6, 2, 1], [5, 4, 0], [1, 0, 3], [7, 6, 5], [3, 5, 4], [2, 1, 7]];
/// Which bit becomes each bit of the output.
const OUTPUT: [usize; 8] = [2, 7, 6, 1, 3, 0, 4, 5];

const fn has(set: u8, bit: usize) -> bool {
    set >> bit & 1 == 1
}

/// Which bits are complemented after `gates` gates. One on two plain inputs is computed as OR,
/// which complements its target.
const fn complemented_within(at_first: u8, gates: usize) -> u8 {
    if gates == 0 {
        return at_first;
    }
    let (before, [target, x, y]) = (complemented_within(at_first, gates - 1), GATES[gates - 1]);
    before ^ ((!has(before, x) && !has(before, y)) as u8) << target
}

/// Which outputs of [`on_slices`] are complemented, given which inputs are.
pub const fn complemented_after(inputs: u8) -> u8 {
    let (mut outputs, mut bit) = (0, 0);
    while bit < 8 {
        outputs |= (has(complemented_within(inputs, 8), OUTPUT[bit]) as u8) << bit;
        bit += 1;
    }
    outputs
}

#[inline(always)]
fn gate<B: Bits, const COMPLEMENTED: u8, const GATE: usize>(bits: &mut [B; 8]) {
    let [target, x, y] = const { GATES[GATE] };
    bits[target] = match const {
        let (now, [_, x, y]) = (complemented_within(COMPLEMENTED, GATE), GATES[GATE]);
        (has(now, x) as u8) << 1 | has(now, y) as u8
    } {
        0b11 => bits[target].xor_and(bits[x], bits[y]),
        0b10 => bits[target].xor_and_not(bits[x], bits[y]),
        0b01 => bits[target].xor_and_not(bits[y], bits[x]),
        _ => bits[target].xor_or(bits[x], bits[y]),
    };
}

/// The S-box on bit slices, some of which are `COMPLEMENTED`. Knowing which saves every NOT.
#[inline(always)]
pub fn on_slices<B: Bits, const COMPLEMENTED: u8>(mut bits: [B; 8]) -> [B; 8] {
    gate::<B, COMPLEMENTED, 0>(&mut bits);
    gate::<B, COMPLEMENTED, 1>(&mut bits);
    gate::<B, COMPLEMENTED, 2>(&mut bits);
    gate::<B, COMPLEMENTED, 3>(&mut bits);
    gate::<B, COMPLEMENTED, 4>(&mut bits);
    gate::<B, COMPLEMENTED, 5>(&mut bits);
    gate::<B, COMPLEMENTED, 6>(&mut bits);
    gate::<B, COMPLEMENTED, 7>(&mut bits);
    let [b0, b1, b2, b3, b4, b5, b6, b7] = OUTPUT;
    [bits[b0], bits[b1], bits[b2], bits[b3], bits[b4], bits[b5], bits[b6], bits[b7]]
}

/// The inverse on bit slices that are all complemented, which makes each gate an AND.
#[inline(always)]
pub fn inverse_on_slices<B: Bits>(outputs: [B; 8]) -> [B; 8] {
    let mut bits = outputs;
    each!(bit in 8 => bits[OUTPUT[bit]] = outputs[bit]);
    each!(undone in 8 => {
        let [target, x, y] = GATES[7 - undone];
        bits[target] = bits[target].xor_and(bits[x], bits[y]);
    });
    bits
}

/// The S-box on each byte, as two layers of tables that fit in registers, and then `key`.
#[inline(always)]
pub fn on_bytes<V: Vector>(cells: V, key: V) -> V {
    const TABLES: [Block; 4] = [
        *b"\x71\x50\x60\x41\x42\x63\x43\x62\x59\x79\x48\x68\x4b\x6b\x4a\x6a",
        *b"\x00\x40\x80\xc0\x50\x10\xd0\x90\x44\x04\xc4\x84\x54\x14\xd4\x94",
        *b"\x08\x01\x09\x00\x0a\x02\x0b\x03\x18\x11\x19\x10\x1a\x12\x1b\x13",
        *b"\x80\x84\x33\x34\x43\x44\x63\x64\x13\x14\xa0\xa4\xc0\xc4\xe0\xe4",
    ];
    let tables: [V; 4] = array!(i => V::splat_block(&TABLES[i]));
    let (low, high) = nibbles(cells);
    let middle = tables[0].lookup(low) ^ tables[1].lookup(high);
    let (low, high) = nibbles(middle);
    // The last gate has an input in each nibble.
    (tables[2].lookup(low) ^ key)
        .hide()
        .xor_and(tables[3].lookup(high), middle | V::splat_word(0xfe_u8))
}

/// The inverse on each byte, in the same way. Each layer has a gate with an input in each nibble.
#[inline(always)]
pub fn inverse_on_bytes<V: Vector>(cells: V) -> V {
    const TABLES: [Block; 5] = [
        *b"\x10\x00\x80\x90\x50\x40\xc0\xd0\x20\x30\xa0\xb0\x60\x70\xe0\xf0",
        *b"\x09\x28\x03\x02\x24\x05\x06\x07\x20\x01\x0a\x0b\x2c\x0d\x0e\x0f",
        *b"\x80\x80\x80\x80\x00\x00\x00\x00\x80\x80\x80\x80\x00\x00\x00\x00",
        *b"\x00\x08\x01\x09\x10\x18\x11\x19\x20\x28\x21\x29\x30\x38\x31\x39",
        *b"\x41\x14\x13\x16\x11\x44\x43\x46\xc1\x84\x83\x86\x81\xc4\xc3\xc6",
    ];
    let tables: [V; 5] = array!(i => V::splat_block(&TABLES[i]));
    let (low, high) = nibbles(cells);
    let middle =
        (tables[0].lookup(low) ^ tables[1].lookup(high)).xor_and_not(tables[2].lookup(low), cells);
    let (low, high) = nibbles(middle);
    tables[3].lookup(low).xor_and_not(tables[4].lookup(high), middle & V::splat_word(1_u8))
}
