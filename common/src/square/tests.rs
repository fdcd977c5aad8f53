use super::*;
use crate::cpu::{Backend, Words};

/// A G in the style of BLAKE2, or its inverse.
struct Arx {
    inverse: bool,
}

impl<T: Words> Mix<T> for Arx {
    fn line(&self, mut words: [T; 4], line: usize, _: usize) -> [T; 4] {
        let line = if self.inverse { 3 - line } else { line };
        let ([sum, addend, rotated], count) =
            ([[0, 1, 3], [2, 3, 1]][line % 2], [16, 12, 8, 7][line]);
        if self.inverse {
            words[rotated] = words[rotated].rotl(count) ^ words[sum];
            words[sum] = words[sum].sub(words[addend]);
        } else {
            words[sum] = words[sum].add(words[addend]);
            words[rotated] = (words[rotated] ^ words[sum]).rotr(count);
        }
        words
    }
}

const G: Arx = Arx { inverse: false };
const INVERSE_G: Arx = Arx { inverse: true };

fn start<W: Word>(seed: usize) -> [W; 16] {
    core::array::from_fn(|i| W::truncate(((16 * seed + i) as u64).wrapping_mul(!0 / 97)))
}

fn plain_round<W: Word>(mut state: [W; 16]) -> [W; 16] {
    for slope in 0..2 {
        for first in 0..4 {
            let places = [0, 1, 2, 3].map(|row| 4 * row + (first + slope * row) % 4);
            let mixed =
                (0..4).fold(places.map(|at| state[at]), |words, line| G.line(words, line, 0));
            places.into_iter().zip(mixed).for_each(|(at, word)| state[at] = word);
        }
    }
    state
}

#[test]
fn any_overlap_gives_the_plain_round_and_its_inverse() {
    for together in [1, 2, 4] {
        let mut state = start::<u64>(1);
        round(&mut state, &G, together);
        assert_eq!(state, plain_round(start(1)));
        inverse_round(&mut state, &INVERSE_G, together);
        assert_eq!(state, start(1));
    }
}

fn check_rows<W: Word, V: Vector>() {
    let lay_out = |state: fn(usize) -> [W; 16]| {
        [0, 1, 2, 3].map(|row| {
            let mut bytes = [0; 64];
            for i in 0..Row::<W, V>::COUNT {
                state(i / 4)[4 * row + i % 4].write_le(&mut bytes[i * W::BYTES..]);
            }
            bytes
        })
    };
    let bytes_of = |row: Row<W, V>| {
        let mut bytes = [0; 64];
        row.write_le(&mut bytes);
        bytes
    };
    let mut rows = lay_out(start).map(|bytes| Row::<W, V>::read_le(&bytes));
    round_of_rows(&mut rows, &G);
    assert_eq!(rows.map(bytes_of), lay_out(|seed| plain_round(start(seed))));
    inverse_round_of_rows(&mut rows, &INVERSE_G);
    assert_eq!(rows.map(bytes_of), lay_out(start));
    assert!(Row::<W, V>::from_words(rows[1].to_words()).to_words() == start::<W>(0)[4..8]);
}

#[test]
fn rows_of_every_width_give_the_plain_round_and_its_inverse() {
    crate::kernel! {
        fn check<S: Simd>() {
            check_rows::<u32, S::V128>();
            check_rows::<u32, S::Wide>();
            check_rows::<u64, S::UpTo256>();
            check_rows::<u64, S::Wide>();
        }
    }
    Backend::available().for_each(check);
}
