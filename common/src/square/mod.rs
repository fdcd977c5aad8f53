//! The columns and diagonals of a 4x4 state, shared by NORX and BLAKE2.
//!
//! A round applies a function G to the four columns, then to the four diagonals:
//!
//! ```text
//! row a:   0  1  2  3        0 . . .    . 1 . .    . . 2 .    . . . 3
//! row b:   4  5  6  7        . 5 . .    . . 6 .    . . . 7    4 . . .
//! row c:   8  9 10 11        . .10 .    . . .11    8 . . .    . 9 . .
//! row d:  12 13 14 15        . . .15   12 . . .    .13 . .    . .14 .
//! ```
//!
//! A cipher writes its G once, as a [`Mix`] over any `Words`, and can then hold its state in
//! either of two ways:
//!
//! - **By words**, `[T; 16]`. `T` is an integer for one state, or a `Packed` vector that has the
//!   same word of many states. Diagonals cost nothing. See [`round`].
//! - **By rows**, `[Row; 4]`. One G does all four columns, and three shuffles line up the
//!   diagonals. See [`round_of_rows`].

mod neon;
mod row;

pub use row::Row;

use crate::cpu::{Vector, Word};
use crate::{array, each};

/// A function G, cut into four lines so that several calls can overlap in the pipeline.
pub trait Mix<T> {
    /// Runs line `line`, from 0 to 3, on `[a, b, c, d]`. Mark it `#[inline(always)]`.
    ///
    /// `call` is 0 to 3 for the columns and 4 to 7 for the diagonals. Whole rows get 0 and 4.
    fn line(&self, words: [T; 4], line: usize, call: usize) -> [T; 4];
}

/// Calls `round` `count` times, which must be once or more. With a `for` loop, the path that skips
/// it makes the compiler copy the whole state before and after.
#[inline(always)]
pub fn rounds(mut count: u8, mut round: impl FnMut()) {
    loop {
        round();
        count -= 1;
        if count == 0 {
            return;
        }
    }
}

/// Where the words of each call of G lie.
const CALLS: [[usize; 4]; 8] = [
    [0, 4, 8, 12],
    [1, 5, 9, 13],
    [2, 6, 10, 14],
    [3, 7, 11, 15],
    [0, 5, 10, 15],
    [1, 6, 11, 12],
    [2, 7, 8, 13],
    [3, 4, 9, 14],
];

/// Runs the four calls from `first` on, `together` of them at a time, a line of each in turn.
#[inline(always)]
fn four_calls<T: Copy>(state: &mut [T; 16], g: &impl Mix<T>, first: usize, together: usize) {
    each!(step in 16 => {
        let (group, within) = (step / (4 * together), step % (4 * together));
        let (line, call) = (within / together, first + group * together + within % together);
        let mixed = g.line(array!(i => state[CALLS[call][i]]), line, call);
        each!(i in 4 => state[CALLS[call][i]] = mixed[i]);
    });
}

/// Applies `g` to the columns, overlapping `together` calls: 1, 2 or 4.
///
/// Four suit a CPU with 32 registers. Fewer touch fewer words at a time, and so spill less.
#[inline(always)]
pub fn columns<T: Copy>(state: &mut [T; 16], g: &impl Mix<T>, together: usize) {
    four_calls(state, g, 0, together);
}

/// Applies `g` to the diagonals, as [`columns`] does to the columns.
#[inline(always)]
pub fn diagonals<T: Copy>(state: &mut [T; 16], g: &impl Mix<T>, together: usize) {
    four_calls(state, g, 4, together);
}

/// The [`columns`], then the [`diagonals`].
#[inline(always)]
pub fn round<T: Copy>(state: &mut [T; 16], g: &impl Mix<T>, together: usize) {
    columns(state, g, together);
    diagonals(state, g, together);
}

/// Undoes [`round`], given the inverse of its G.
#[inline(always)]
pub fn inverse_round<T: Copy>(state: &mut [T; 16], inverse_g: &impl Mix<T>, together: usize) {
    diagonals(state, inverse_g, together);
    columns(state, inverse_g, together);
}

/// The call of G, from 4 to 7, that position `i` of the rows makes in the diagonal step.
#[inline(always)]
pub const fn diagonal_at(i: usize) -> usize {
    4 + (i + 3) % 4
}

/// Applies `g` to the columns of a state held by rows.
#[inline(always)]
pub fn columns_of_rows<T: Copy>(rows: &mut [T; 4], g: &impl Mix<T>) {
    each!(line in 4 => *rows = g.line(*rows, line, 0));
}

/// Applies `g` to the diagonals of a state held by rows.
///
/// Row b is the last that G finishes and the first that it needs. So b stays where it is, and the
/// other rows move while it is being computed. That shifts the diagonals: see [`diagonal_at`].
#[inline(always)]
pub fn diagonals_of_rows<W: Word, V: Vector>(rows: &mut [Row<W, V>; 4], g: &impl Mix<Row<W, V>>) {
    let [a, b, c, d] = *rows;
    let mut lined_up = [a.turn(3), b, c.turn(1), d.turn(2)];
    each!(line in 4 => lined_up = g.line(lined_up, line, 4));
    let [a, b, c, d] = lined_up;
    *rows = [a.turn(1), b, c.turn(3), d.turn(2)];
}

/// [`round`] for a state held by rows.
#[inline(always)]
pub fn round_of_rows<W: Word, V: Vector>(rows: &mut [Row<W, V>; 4], g: &impl Mix<Row<W, V>>) {
    columns_of_rows(rows, g);
    diagonals_of_rows(rows, g);
}

/// Undoes [`round_of_rows`], given the inverse of its G.
#[inline(always)]
pub fn inverse_round_of_rows<W: Word, V: Vector>(
    rows: &mut [Row<W, V>; 4],
    inverse_g: &impl Mix<Row<W, V>>,
) {
    diagonals_of_rows(rows, inverse_g);
    columns_of_rows(rows, inverse_g);
}

#[cfg(test)]
mod tests;
