//! The step `s15 ^= v; S = F^l(S)`, in vectors and in general registers.
//!
//! F applies a function G to the columns and then to the diagonals. Each of G's four lines updates
//! two words from three, which are in turn (a, b, d) and (c, d, b):
//!
//! ```text
//! x = x ^ y ^ ((x & y) << 1);   z = (z ^ x) >>> r
//! ```

use super::{State, Width};
use aeadkit_common::cpu::bits::transpose_words;
use aeadkit_common::cpu::target::{FREE_ROTATE, MANY_REGISTERS, WIDE_WORDS};
use aeadkit_common::cpu::{Packed, Simd, Vector, Words};
use aeadkit_common::square::{Mix, Row};
use aeadkit_common::{array, each, inlined, square};

/// v, which says what a step is for.
#[derive(Clone, Copy)]
pub enum Domain {
    None = 0x00,
    Header = 0x01,
    Payload = 0x02,
    Trailer = 0x04,
    Final = 0x08,
    Branch = 0x10,
    Merge = 0x20,
}

/// Where x, y and z are among a, b, c and d.
#[inline(always)]
fn roles(line: usize) -> [usize; 3] {
    [[0, 1, 3], [2, 3, 1]][line % 2]
}

/// G in the fewest operations, for when there is other work to overlap with.
///
/// `in_order` keeps the lines of four calls interleaved. Otherwise LLVM reorders them to spill less, which
/// leaves execution units idle and takes 5% longer on AVX2, and 25% in x86's general registers.
struct FewestOperations {
    in_order: bool,
}

impl<T: Words<Word: Width>> Mix<T> for FewestOperations {
    #[inline(always)]
    fn line(&self, mut v: [T; 4], line: usize, _: usize) -> [T; 4] {
        let ([x, y, z], r) = (roles(line), T::Word::ROTATIONS[line]);
        let carries = (v[x] & v[y]).shl(1);
        v[x] = if const { MANY_REGISTERS && T::COUNT == 1 } {
            // Without `hide`, LLVM adds y after the shifted operand, which may take two cycles.
            (v[x] ^ v[y]).hide() ^ carries
        } else {
            v[x].xor3(v[y], carries)
        };
        v[z] = (v[z] ^ v[x]).rotr(r);
        v[z] = if self.in_order { v[z].pin() } else { v[z] };
        v
    }
}

/// G with the shortest chain from y, which arrives last, to z. It takes one more operation a line.
struct ShortestChain<const TERNARY: bool>;

impl<T: Words<Word: Width>, const TERNARY: bool> Mix<T> for ShortestChain<TERNARY> {
    #[inline(always)]
    fn line(&self, mut v: [T; 4], line: usize, _: usize) -> [T; 4] {
        let [x, y, z] = roles(line);
        let z_xor_new_x = if TERNARY {
            v[z].xor3(v[x], v[y]).xor_and(v[x].shl(1), v[y].shl(1))
        } else {
            // Without `hide`, LLVM regroups the XORs and puts y first.
            ((v[z] ^ v[x]).hide() ^ v[y]).hide() ^ (v[x] & v[y]).shl(1)
        };
        v[x] = z_xor_new_x ^ v[z];
        v[z] = z_xor_new_x.rotr(T::Word::ROTATIONS[line]);
        v
    }
}

/// G for ARM's general registers, where an instruction rotates or shifts its operand for free.
///
/// Words b and d are stored before their last rotation, and whatever reads them applies it. A line
/// is then four instructions.
struct LateRotations;

impl LateRotations {
    /// The rotation that has yet to be applied to each row between calls of G.
    const fn pending<W: Width>(row: usize) -> u32 {
        [0, W::ROTATIONS[3], 0, W::ROTATIONS[2]][row]
    }
}

impl<W: Width> Mix<W> for LateRotations {
    #[inline(always)]
    fn line(&self, mut v: [W; 4], line: usize, _: usize) -> [W; 4] {
        let (pending_y, pending_z) = (W::ROTATIONS[(line + 3) % 4], W::ROTATIONS[(line + 2) % 4]);
        let [x, y, z] = roles(line);
        // The compiler folds a rotation into an instruction only if nothing else uses its result.
        // Hiding y between the two readers gives each a rotation of its own.
        let carries = v[x] & v[y].rotr(pending_y);
        v[y] = v[y].hide();
        let sum = v[x] ^ v[y].rotr(pending_y);
        v[y] = v[y].hide();
        v[x] = sum.hide() ^ carries.shl(1);
        v[z] = v[x] ^ v[z].rotr(pending_z);
        v
    }
}

/// The step on one state in general registers, with or without [`LateRotations`].
#[inline(always)]
pub fn step_in_integers<W: Width, const LATE_ROTATIONS: bool>(
    state: &mut State<W>,
    v: Domain,
    rounds: u8,
) {
    // More calls of G in flight than this would only spill.
    const TOGETHER: usize = if WIDE_WORDS { 4 } else { 2 };
    let bytes = state.row_mut(0);
    let mut s: [W; 16] = array!(i => W::read_le(&bytes[i * W::BYTES..]));
    s[15] = s[15] ^ W::truncate(v as u64);
    if LATE_ROTATIONS {
        each!(i in 16 => s[i] = s[i].rotl(LateRotations::pending::<W>(i / 4)));
        square::rounds(rounds, inlined!(|| square::round(&mut s, &LateRotations, TOGETHER)));
        each!(i in 16 => s[i] = s[i].rotr(LateRotations::pending::<W>(i / 4)));
    } else {
        square::rounds(
            rounds,
            inlined!(|| square::round(&mut s, &FewestOperations { in_order: true }, TOGETHER)),
        );
    }
    // Without `hide`, LLVM vectorises these stores, and then parts of G to feed them.
    each!(i in 16 => s[i].hide().write_le(&mut bytes[i * W::BYTES..]));
}

/// The step on `N` sets of four rows, each of which holds one state or several.
#[inline(always)]
pub fn step_in_vectors<S: Simd, W: Width, V: Vector, const N: usize>(
    sets: &mut [[Row<W, V>; 4]; N],
    v: Domain,
    rounds: u8,
) {
    let v = Row::from_words(array!(i => W::truncate(if i == 3 { v as u64 } else { 0 })));
    each!(n in N => sets[n][3] = sets[n][3] ^ v);
    if const { N == 4 && (W::BITS == 32 || V::LANES <= 2) } {
        // Four sets are worth transposing, after which the diagonals need no shuffles.
        let by_words: [_; 4] =
            array!(row => transpose::<W, V>(array!(i => sets[i % N][row].vector(0))));
        let mut s = array!(i => Packed::<W, V>::new(by_words[i / 4][i % 4]));
        let g = FewestOperations { in_order: !FREE_ROTATE };
        square::rounds(rounds, inlined!(|| square::round(&mut s, &g, 4)));
        let by_rows: [_; 4] = array!(row => transpose::<W, V>(array!(i => s[4 * row + i].0)));
        *sets = array!(n => array!(row => Row::from_vectors(inlined!(|_| by_rows[row][n]))));
    } else if const { N > if S::SLOW_CHAINS && V::LANES == 4 { 2 } else { 1 } } {
        // There are enough independent chains to fill the vector units. Zen 5 needs more of them.
        rounds_of_rows(sets, rounds, FewestOperations { in_order: false });
    } else if const { S::TERNARY } {
        rounds_of_rows(sets, rounds, ShortestChain::<true>);
    } else {
        rounds_of_rows(sets, rounds, ShortestChain::<false>);
    }
}

#[inline(always)]
fn rounds_of_rows<W: Width, V: Vector, const N: usize>(
    sets: &mut [[Row<W, V>; 4]; N],
    rounds: u8,
    g: impl Mix<Row<W, V>>,
) {
    square::rounds(
        rounds,
        inlined!(|| {
            each!(n in N => square::columns_of_rows(&mut sets[n], &g));
            each!(n in N => square::diagonals_of_rows(&mut sets[n], &g));
        }),
    );
}

/// From the same row of several states to its four words of all those states, or back.
#[inline(always)]
fn transpose<W: Width, V: Vector>(rows: [V; 4]) -> [V; 4] {
    if const { W::BITS == 32 } {
        return transpose_words(rows);
    }
    let mut even: [V; 2] = array!(i => rows[2 * i].zip_low::<W>(rows[2 * i + 1]));
    let mut odd: [V; 2] = array!(i => rows[2 * i].zip_high::<W>(rows[2 * i + 1]));
    V::transpose_lanes(&mut even);
    V::transpose_lanes(&mut odd);
    [even[0], odd[0], even[1], odd[1]]
}
