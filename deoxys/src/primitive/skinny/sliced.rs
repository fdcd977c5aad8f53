//! A batch of blocks in 32 words, one for each row and bit.
//!
//! A 32-bit word has a byte for each cell of the row, and each byte holds eight blocks. A vector of
//! words holds more: 128 blocks with AVX-512.

use super::masks::{Masks, OFFSETS, last_cell};
use super::sbox::{self, complemented_after};
use aeadkit_common::cpu::bits::{transpose_bits, transpose_words};
use aeadkit_common::cpu::{Packed, Simd, Vector, Words};
use aeadkit_common::{array, each, inlined};

pub type State<W> = [[W; 8]; 4];

/// One row, or a vector of rows, of `COUNT` consecutive blocks: a *group*.
pub trait Cells: Words<Word = u32> {
    /// The blocks in a [`State`]. Bit i of each byte belongs to group i.
    const BATCH: usize = 8 * Self::COUNT;

    /// The `index`th value of `bytes`, with zeros for whatever lies past the end.
    fn load_nth(bytes: &[u8], index: usize) -> Self;
    /// Writes the `index`th value of `bytes`, as far as it fits.
    fn store_nth(self, bytes: &mut [u8], index: usize);
    /// Turns a group in memory order into its four rows, or back.
    fn transpose(group: [Self; 4]) -> [Self; 4];
    /// Which block of its group each word of a row belongs to.
    fn block_numbers() -> Self;
    /// Moves every cell of a row to the right.
    fn rotate(row: &mut [Self; 8], cells: u32);
}

impl Cells for u32 {
    #[inline(always)]
    fn load_nth(bytes: &[u8], index: usize) -> u32 {
        match bytes.get(4 * index..).unwrap_or_default() {
            rest if rest.len() >= 4 => u32::read_le(rest),
            rest => rest.iter().rfold(0, |word, &byte| word << 8 | u32::from(byte)),
        }
    }

    #[inline(always)]
    fn store_nth(self, bytes: &mut [u8], index: usize) {
        match bytes.get_mut(4 * index..).unwrap_or_default() {
            rest if rest.len() >= 4 => self.write_le(rest),
            rest => rest.iter_mut().zip(self.to_le_bytes()).for_each(|(to, byte)| *to = byte),
        }
    }

    #[inline(always)]
    fn transpose(group: [u32; 4]) -> [u32; 4] {
        group
    }

    #[inline(always)]
    fn block_numbers() -> u32 {
        0
    }

    #[inline(always)]
    fn rotate(row: &mut [u32; 8], cells: u32) {
        each!(bit in 8 => row[bit] = row[bit].rotate_left(8 * cells));
    }
}

impl<V: Vector> Cells for Packed<u32, V> {
    #[inline(always)]
    fn load_nth(bytes: &[u8], index: usize) -> Self {
        Self::new(V::load_nth(bytes, index))
    }

    #[inline(always)]
    fn store_nth(self, bytes: &mut [u8], index: usize) {
        self.0.store_nth(bytes, index);
    }

    #[inline(always)]
    fn transpose(group: [Self; 4]) -> [Self; 4] {
        let rows = transpose_words(array!(i => group[i].0));
        array!(i => Self::new(rows[i]))
    }

    #[inline(always)]
    fn block_numbers() -> Self {
        let numbers: [_; 16] =
            array!(word => ((word % 4 * V::LANES + word / 4) as u32).to_le_bytes());
        Self::read_le(numbers.as_flattened())
    }

    #[inline(always)]
    fn rotate(row: &mut [Self; 8], cells: u32) {
        const ROW_STARTS: [u8; 16] = [0, 0, 0, 0, 4, 4, 4, 4, 8, 8, 8, 8, 12, 12, 12, 12];
        let within_row = V::splat_word(0x0302_0100_u32.rotate_left(8 * cells));
        // If LLVM can see the indices, it moves the shuffles across XORs and ends up with more of them.
        let order = (within_row | V::splat_block(&ROW_STARTS)).hide();
        each!(bit in 8 => row[bit].0 = row[bit].0.shuffle_bytes(order));
    }
}

/// Turns the rows of eight groups into the rows' eight bits, or back.
#[inline(always)]
pub fn transpose<S: Simd, W: Cells>(state: &mut State<W>) {
    S::call(inlined!(|| {
        for row in state {
            transpose_bits::<S, W>(row);
        }
    }));
}

/// Which bits of each row are complemented between rounds. The mixing restores this pattern, given
/// subtweakeys that leave row 0 complemented and row 1 plain.
const COMPLEMENTED: [u8; 4] = [complemented_after(0), 0xff, 0xff, 0];
pub const ENCRYPTION_COMPLEMENT: [u8; 2] = [!complemented_after(COMPLEMENTED[0]), 0xff];
/// Decryption keeps every bit complemented, and rows 0 and 1 come out of its mixing that way.
pub const DECRYPTION_COMPLEMENT: [u8; 2] = [0, 0];

#[inline(always)]
fn complement<W: Cells>(state: &mut State<W>, bits: [u8; 4]) {
    for row in 0..4 {
        each!(bit in 8 => if bits[row] >> bit & 1 == 1 {
            state[row][bit] = !state[row][bit];
        });
    }
}

/// Adds row `FROM` to row `TO`, lined up as they would be after ShiftRows.
#[inline(always)]
fn add_row<W: Cells, const PHASE: usize, const FROM: usize, const TO: usize>(state: &mut State<W>) {
    const fn distance(phase: usize, from: usize, to: usize) -> u32 {
        (8 + OFFSETS[phase][from] + from as u32 - OFFSETS[phase][to] - to as u32) % 4
    }
    let mut row = state[FROM];
    if const { distance(PHASE, FROM, TO) != 0 } {
        W::rotate(&mut row, const { distance(PHASE, FROM, TO) });
    }
    each!(bit in 8 => state[TO][bit] = state[TO][bit] ^ row[bit]);
}

#[inline(always)]
fn add_key<W: Cells>(row: &mut [W; 8], masks: [u32; 8]) {
    each!(bit in 8 => row[bit] = row[bit] ^ W::splat(masks[bit]));
}

/// The constant 2 in the first cell of row 2, as a slice of bit 1.
#[inline(always)]
fn constant<W: Cells>(round: usize) -> W {
    W::splat(0xff_u32.rotate_right(8 * OFFSETS[round % 8][2]))
}

/// Encrypts a batch. If `numbered`, each block's number within its group is added to its tweak.
#[inline(always)]
pub fn encrypt<S: Simd, W: Cells>(masks: &Masks, numbered: bool, state: &mut State<W>) {
    S::call(inlined!(move || {
        let numbers = if numbered { W::block_numbers() } else { W::zeroed() };
        let number_bits: [W; 4] =
            array!(bit => W::zeroed().sub(numbers.shr(bit as u32) & W::splat(1)));
        complement(state, COMPLEMENTED);
        let mut rows = *state;
        for quartet in 0..masks.quartets() {
            // At opt-level 0, `each!` gives each round a stack frame of its own.
            each!(_ in 1 => round::<W, 0>(&mut rows, masks, &number_bits, quartet));
            each!(_ in 1 => round::<W, 1>(&mut rows, masks, &number_bits, quartet));
            each!(_ in 1 => round::<W, 2>(&mut rows, masks, &number_bits, quartet));
            each!(_ in 1 => round::<W, 3>(&mut rows, masks, &number_bits, quartet));
        }
        *state = rows;
        complement(state, COMPLEMENTED);
    }));
}

/// Each row is finished as early as it can be, since few CPUs have registers for them all.
#[inline(always)]
fn round<W: Cells, const PHASE: usize>(
    rows: &mut State<W>,
    masks: &Masks,
    number_bits: &[W; 4],
    quartet: usize,
) {
    let round = 4 * quartet + PHASE;
    rows[2] = sbox::on_slices::<W, { COMPLEMENTED[2] }>(rows[2]);
    rows[2][1] = rows[2][1] ^ constant(round);

    rows[1] = sbox::on_slices::<W, { COMPLEMENTED[1] }>(rows[1]);
    add_numbers::<W, PHASE>(&mut rows[1], number_bits, last_cell(round)[1]);
    add_key(&mut rows[1], masks.row(round, 1));
    add_row::<W, PHASE, 2, 1>(rows);

    rows[0] = sbox::on_slices::<W, { COMPLEMENTED[0] }>(rows[0]);
    add_numbers::<W, PHASE>(&mut rows[0], number_bits, last_cell(round)[0]);
    add_key(&mut rows[0], masks.row(round, 0));
    add_row::<W, PHASE, 0, 2>(rows);

    rows[3] = sbox::on_slices::<W, { COMPLEMENTED[3] }>(rows[3]);
    add_row::<W, PHASE, 2, 3>(rows);
    *rows = [rows[3], rows[0], rows[1], rows[2]];
}

/// Adds the part of the tweak that differs between the words of a vector, and so is in no mask.
#[inline(always)]
fn add_numbers<W: Cells, const PHASE: usize>(row: &mut [W; 8], number_bits: &[W; 4], cell: u32) {
    if const { PHASE % 2 == 1 } {
        each!(bit in 4 => if 1 << bit < W::COUNT {
            row[bit] = row[bit].xor_and(number_bits[bit], W::splat(cell));
        });
    }
}

/// Decrypts a batch under one tweak.
#[inline(always)]
pub fn decrypt<W: Cells>(masks: &Masks, state: &mut State<W>) {
    complement(state, [0xff; 4]);
    let mut rows = *state;
    for quartet in (0..masks.quartets()).rev() {
        each!(_ in 1 => inverse_round::<W, 3>(&mut rows, masks, quartet));
        each!(_ in 1 => inverse_round::<W, 2>(&mut rows, masks, quartet));
        each!(_ in 1 => inverse_round::<W, 1>(&mut rows, masks, quartet));
        each!(_ in 1 => inverse_round::<W, 0>(&mut rows, masks, quartet));
    }
    *state = rows;
    complement(state, [0xff; 4]);
}

#[inline(always)]
fn inverse_round<W: Cells, const PHASE: usize>(rows: &mut State<W>, masks: &Masks, quartet: usize) {
    let round = 4 * quartet + PHASE;
    *rows = [rows[1], rows[2], rows[3], rows[0]];
    add_row::<W, PHASE, 2, 3>(rows);
    add_key(&mut rows[3], [!0; 8]);
    rows[3] = sbox::inverse_on_slices(rows[3]);

    add_row::<W, PHASE, 0, 2>(rows);
    add_key(&mut rows[0], masks.row(round, 0));
    rows[0] = sbox::inverse_on_slices(rows[0]);

    add_row::<W, PHASE, 2, 1>(rows);
    add_key(&mut rows[1], masks.row(round, 1));
    rows[1] = sbox::inverse_on_slices(rows[1]);

    add_key(&mut rows[2], [!0; 8]);
    rows[2][1] = rows[2][1] ^ constant(round);
    rows[2] = sbox::inverse_on_slices(rows[2]);
}
