//! What fixslicing leaves of the bit permutation.

use super::variant::Variant;
use aeadkit_common::array;
use aeadkit_common::cpu::bits::nibbles::delta_swap;
use aeadkit_common::cpu::target::{FREE_ROTATE, WIDE_WORDS};
use aeadkit_common::cpu::{Bits, Vector, Words};
use core::marker::PhantomData;

/// How a slice moves in the rounds of a phase, or back: a rotation within groups of four columns.
///
/// Bits `LOW_BIT` and `LOW_BIT + 1` (mod 5) of a position make a digit from 0 to 3. Each bit of the
/// slice goes to the position whose digit is `BY` less. Both are constants, so that only the arm
/// that applies is ever compiled.
pub struct Move<G, const PHASE: usize, const SLICE: usize, const INVERSE: bool>(PhantomData<G>);

impl<G: Variant, const PHASE: usize, const SLICE: usize, const INVERSE: bool>
    Move<G, PHASE, SLICE, INVERSE>
{
    const LOW_BIT: u32 = G::MOVES[PHASE % G::PHASES].0;
    const BY: u32 = {
        let by = G::MOVES[PHASE % G::PHASES].1 * (SLICE + 4 - G::FIXED) as u32;
        (if INVERSE { 3 * by } else { by }) % 4
    };

    /// Moves a slice that has a bit for each column.
    #[inline(always)]
    pub fn bits<W: Words<Word = u32>>(slice: W) -> W {
        if const { Self::BY == 0 } {
            return slice;
        }
        match Self::LOW_BIT {
            3 => slice.rotr(8 * Self::BY),
            4 => match Self::BY {
                1 => delta_swap(slice, (1, 0x0000_5555)).rotr(16),
                2 => rotate_groups(slice, 2, 1),
                _ => delta_swap(slice, (1, 0x5555_0000)).rotr(16),
            },
            _ => rotate_groups(slice, 4 << Self::LOW_BIT, Self::BY << Self::LOW_BIT),
        }
    }

    /// `key ^ bits(slice)`, for CPUs that shift one operand of an XOR for free.
    #[inline(always)]
    fn bits_onto(key: u32, slice: u32) -> u32 {
        let (size, by) = (4 << Self::LOW_BIT, Self::BY << Self::LOW_BIT);
        let (size, by) = match (Self::LOW_BIT, Self::BY) {
            (4, 2) => (2, 1),
            // These gain nothing from a shifted operand. For the last, ARM has the instruction `rev16`.
            (_, 0) | (3 | 4, _) | (2, 2) => return key ^ Self::bits(slice),
            _ => (size, by),
        };
        // Without `hide`, LLVM shifts before it masks, and the shift is then an instruction of its own.
        let mask = u32::MAX / ((1 << size) - 1) * ((1 << by) - 1);
        let wrapping = (slice & mask).hide();
        // On 32-bit ARM a second mask may cost a load, while elsewhere it lowers the latency.
        let rest = if WIDE_WORDS { (slice & !mask).hide() } else { slice ^ wrapping };
        (key ^ rest >> by).hide() ^ wrapping << (size - by)
    }

    /// Moves a slice that has a byte for each column, the even columns apart from the odd ones.
    #[inline(always)]
    pub fn bytes<V: Vector>([even, odd]: [V; 2]) -> [V; 2] {
        if const { Self::BY == 0 } {
            return [even, odd];
        }
        match Self::LOW_BIT {
            0 => match Self::BY {
                1 => [odd, even.rotr::<u16>(8)],
                2 => [even.rotr::<u16>(8), odd.rotr::<u16>(8)],
                _ => [odd.rotr::<u16>(8), even],
            },
            1 => [even.rotr::<u32>(8 * Self::BY), odd.rotr::<u32>(8 * Self::BY)],
            2 => [even.rotr::<u64>(16 * Self::BY), odd.rotr::<u64>(16 * Self::BY)],
            3 => match Self::BY {
                1 => [even.align_bytes::<4>(even), odd.align_bytes::<4>(odd)],
                2 => [even.align_bytes::<8>(even), odd.align_bytes::<8>(odd)],
                _ => [even.align_bytes::<12>(even), odd.align_bytes::<12>(odd)],
            },
            _ => match Self::BY {
                1 => [even.align_bytes::<8>(odd), odd.align_bytes::<8>(even)],
                2 => [odd, even],
                _ => [odd.align_bytes::<8>(even), even.align_bytes::<8>(odd)],
            },
        }
    }
}

/// Moves all four slices with [`Move::bits`].
#[inline(always)]
pub fn move_bits<G: Variant, const PHASE: usize, const INVERSE: bool>(
    [a, b, c, d]: [u32; 4],
) -> [u32; 4] {
    [
        Move::<G, PHASE, 0, INVERSE>::bits(a),
        Move::<G, PHASE, 1, INVERSE>::bits(b),
        Move::<G, PHASE, 2, INVERSE>::bits(c),
        Move::<G, PHASE, 3, INVERSE>::bits(d),
    ]
}

/// Moves all four slices forwards, and adds `key`.
#[inline(always)]
pub fn move_and_add<G: Variant, const PHASE: usize>(slices: [u32; 4], key: [u32; 4]) -> [u32; 4] {
    if const { !FREE_ROTATE } {
        let moved = move_bits::<G, PHASE, false>(slices);
        return array!(j => moved[j] ^ key[j]);
    }
    [
        Move::<G, PHASE, 0, false>::bits_onto(key[0], slices[0]),
        Move::<G, PHASE, 1, false>::bits_onto(key[1], slices[1]),
        Move::<G, PHASE, 2, false>::bits_onto(key[2], slices[2]),
        Move::<G, PHASE, 3, false>::bits_onto(key[3], slices[3]),
    ]
}

/// Moves all four slices with [`Move::bytes`].
#[inline(always)]
pub fn move_bytes<G: Variant, const PHASE: usize, const INVERSE: bool, V: Vector>(
    [a, b, c, d]: [[V; 2]; 4],
) -> [[V; 2]; 4] {
    [
        Move::<G, PHASE, 0, INVERSE>::bytes(a),
        Move::<G, PHASE, 1, INVERSE>::bytes(b),
        Move::<G, PHASE, 2, INVERSE>::bytes(c),
        Move::<G, PHASE, 3, INVERSE>::bytes(d),
    ]
}

/// Rotates every aligned group of `size` bits right.
#[inline(always)]
fn rotate_groups<W: Words<Word = u32>>(word: W, size: u32, by: u32) -> W {
    let every_group = u32::MAX / ((1 << size) - 1);
    W::splat(every_group * ((1 << (size - by)) - 1)).select(word.shr(by), word.shl(size - by))
}
