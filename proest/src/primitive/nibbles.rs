//! One state with a byte for each position in each row, whose four bits are the four columns.
//!
//! SubRows is then a table lookup in a register, MixSlices is four more and some XORs, and
//! ShiftPlanes only moves bytes. The longest chain of dependencies in a round has six instructions.

use super::sbox::sub_row;
use crate::primitive::block::Block;
use crate::primitive::size::{MAX_ROUNDS, Size, constant};
use crate::primitive::state::State;
use aeadkit_common::cpu::bits::nibbles::{deinterleave, interleave};
use aeadkit_common::cpu::target::Align32;
use aeadkit_common::cpu::{Vector, Word, nibbles};
use aeadkit_common::secret::Zero;
use aeadkit_common::{array, each};
use core::marker::PhantomData;

/// The state. A row has its even positions and then its odd ones, which fill `N` vectors.
#[derive(Clone, Copy)]
pub struct Nibbles<P, V, const N: usize>([[V; N]; 4], PhantomData<P>);

/// Bit i of entry k is bit k of i: the four columns of all 16 nibbles at once.
const ALL_NIBBLES: [u16; 4] = [0xaaaa, 0xcccc, 0xf0f0, 0xff00];

/// The table of a function on a row's four columns.
#[inline(always)]
fn table<V: Vector>(images: [u16; 4]) -> V {
    let bit = |column: usize, i: usize| (images[column] >> i & 1) as u8;
    let entries = array!(i => bit(0, i) | bit(1, i) << 1 | bit(2, i) << 2 | bit(3, i) << 3);
    // Without `hide`, LLVM loads the table again in every round.
    V::splat_block(&entries).hide()
}

/// MixSlices of `x`, plus `own ^ x`.
///
/// A nibble is an element of GF(16), and row r becomes `x[r] + 9 x[r^1] + 4 x[r^2] + 13 x[r^3]`.
#[inline(always)]
fn mix_slices<V: Vector>(x: [V; 4], own: [V; 4]) -> [V; 4] {
    let [a, b, c, d] = ALL_NIBBLES;
    let (times_9, times_4) = (table::<V>([a ^ d, a, b, c]), table::<V>([c, d, a ^ b, b ^ c]));
    let by_9 = [times_9.lookup(x[1] ^ x[3]), times_9.lookup(x[0] ^ x[2])];
    let by_4 = [times_4.lookup(x[2] ^ x[3]), times_4.lookup(x[0] ^ x[1])];
    array!(row => own[row].hide().xor3(by_9[row % 2], by_4[row / 2]))
}

/// The position in a lane that byte `at` of a row stands for.
const fn position(bits: usize, at: usize) -> usize {
    at % (bits / 2) * 2 + at / (bits / 2)
}

/// The bytes of each row, for one round. Prøst-128 uses the first half.
#[derive(Clone, Copy)]
struct RowBytes([[u8; 32]; 4], [Align32; 0]);

/// The tables have a type of their own, so that rustc does not evaluate them again for each kind of vector.
struct Tables<P>(PhantomData<P>);

impl<P: Size> Tables<P> {
    const BITS: usize = P::Lane::BITS as usize;

    /// What AddConstants adds, rotated back so that it can be added before ShiftPlanes.
    const CONSTANTS: &[RowBytes; MAX_ROUNDS] = &{
        let (mut table, mut entry) = ([RowBytes([[0; 32]; 4], []); _], 0);
        while entry < P::ROUNDS * 16 * Self::BITS {
            let (round, lane, at) =
                (entry / Self::BITS / 16, entry / Self::BITS % 16, entry % Self::BITS);
            let unshifted = constant::<P>(round, lane).rotate_left(P::SHIFTS[round % 2][lane / 4]);
            let bit = (unshifted >> position(Self::BITS, at) & 1) as u8;
            table[round].0[lane / 4][at] |= bit << (lane % 4);
            entry += 1;
        }
        table
    };

    /// For each count, the shuffle of each 16 bytes that rotates a row right by it.
    const ROTATIONS: &[[u8; 32]; 32] = &{
        let (mut table, mut entry) = ([[0; 32]; 32], 0);
        while entry < Self::BITS * Self::BITS {
            let (by, at) = (entry / Self::BITS, entry % Self::BITS);
            let source = (position(Self::BITS, at) + by) % Self::BITS;
            table[by][at] = ((source % 2 * Self::BITS / 2 + source / 2) % 16) as u8;
            entry += 1;
        }
        table
    };
}

impl<P: Size, V: Vector, const N: usize> Nibbles<P, V, N> {
    const BITS: usize = Tables::<P>::BITS;

    #[inline(always)]
    fn rotated(row: [V; N], by: usize) -> [V; N] {
        let exchanges_lanes = Self::BITS == 32 && by % 2 == 1;
        array!(n => {
            let source = match (exchanges_lanes, N) {
                (false, _) => row[n],
                (true, 1) => row[n].slide_lanes(row[n], 1),
                (true, _) => row[N - 1 - n],
            };
            let order = V::load(&Tables::<P>::ROTATIONS[by][n * V::BYTES..]);
            // If LLVM can see the order of a 16-byte row, it may split the shuffle into two.
            source.shuffle_bytes(if Self::BITS == 16 && by != 0 { order.hide() } else { order })
        })
    }

    #[inline(always)]
    fn with_constants(x: [V; 4], n: usize, constants: &RowBytes) -> [V; 4] {
        array!(row => x[row] ^ V::load(&constants.0[row][n * V::BYTES..]))
    }
}

/// The shuffles from two rows of 16-bit lanes to four words with the second row in their high halves, and back.
const PAIR_ROWS: [u8; 16] = [0, 1, 8, 9, 2, 3, 10, 11, 4, 5, 12, 13, 6, 7, 14, 15];
const UNPAIR_ROWS: [u8; 16] = [0, 1, 4, 5, 8, 9, 12, 13, 2, 3, 6, 7, 10, 11, 14, 15];

impl<P: Size, V: Vector, const N: usize> State<P> for Nibbles<P, V, N> {
    #[inline(always)]
    fn load(bytes: &[u8]) -> Self {
        let rows = array!(row => {
            let lanes = if Self::BITS == 32 {
                nibbles(interleave(V::Lane::load_nth(bytes, row))).into()
            } else {
                let words = V::Lane::load_nth(bytes, row / 2).shuffle_bytes(Vector::load(&PAIR_ROWS));
                let (even, odd) = nibbles(interleave(words));
                [if row.is_multiple_of(2) { even.zip_low::<u64>(odd) } else { even.zip_high::<u64>(odd) }; 2]
            };
            array!(n => V::from_lanes(#[inline(always)] |lane| lanes[n + lane]))
        });
        Self(rows, PhantomData)
    }

    #[inline(always)]
    fn to_block(&self) -> Block<P> {
        let mut block = Block::zeroed();
        each!(i in 4 => if Self::BITS == 32 {
            let (even, odd) = (self.0[i][0].lane(0), self.0[i][N - 1].lane(V::LANES - 1));
            deinterleave(even | odd.shl::<u16>(4)).store_nth(&mut block, i);
        } else if i < 2 {
            let (first, second) = (self.0[2 * i][0].lane(0), self.0[2 * i + 1][0].lane(0));
            let (even, odd) = (first.zip_low::<u64>(second), first.zip_high::<u64>(second));
            let words = deinterleave(even | odd.shl::<u16>(4));
            words.shuffle_bytes(Vector::load(&UNPAIR_ROWS)).store_nth(&mut block, i);
        });
        block
    }

    #[inline(always)]
    fn add(&mut self, other: &Self) {
        self.0 = array!(row => array!(n => self.0[row][n] ^ other.0[row][n]));
    }

    #[inline(always)]
    fn set_low(&mut self, other: &Self) {
        (self.0[0], self.0[1]) = (other.0[0], other.0[1]);
    }

    #[inline(always)]
    fn permute(&mut self) {
        let sbox = table::<V>(sub_row(ALL_NIBBLES));
        for rounds in Tables::<P>::CONSTANTS[..P::ROUNDS].as_chunks::<2>().0 {
            each!(parity in 2 => {
                let y: [_; N] = array!(n => {
                    let x = array!(row => sbox.lookup(self.0[row][n]));
                    mix_slices(x, Self::with_constants(x, n, &rounds[parity]))
                });
                let shifts = P::SHIFTS[parity];
                self.0 = array!(row => Self::rotated(array!(n => y[n][row]), shifts[row] as usize));
            });
        }
    }

    #[inline(always)]
    fn invert(&mut self) {
        let sbox = table::<V>(sub_row(ALL_NIBBLES));
        for rounds in Tables::<P>::CONSTANTS[..P::ROUNDS].as_chunks::<2>().0.iter().rev() {
            each!(step in 2 => {
                let back: [_; 4] = array!(row => {
                    let by = (Self::BITS - P::SHIFTS[1 - step][row] as usize) % Self::BITS;
                    Self::rotated(self.0[row], by)
                });
                each!(n in N => {
                    let y = Self::with_constants(array!(row => back[row][n]), n, &rounds[1 - step]);
                    let x = mix_slices(y, y);
                    each!(row in 4 => self.0[row][n] = sbox.lookup(x[row]));
                });
            });
        }
    }
}
