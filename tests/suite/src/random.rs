//! Repeatable inputs.

use std::fmt::Debug;
use std::ops::{Range, RangeInclusive};
use std::panic::{AssertUnwindSafe, catch_unwind};

/// SplitMix64 as a byte stream, which is how the `.sweep` files define their inputs.
pub struct Stream {
    state: u64,
    unread: std::vec::IntoIter<u8>,
}

impl Stream {
    /// The stream that starts at `seed`.
    pub fn new(seed: u64) -> Self {
        Self { state: seed, unread: Vec::new().into_iter() }
    }

    /// The next word, whatever bytes of earlier ones are unread.
    pub fn word(&mut self) -> u64 {
        self.state = self.state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let z = (self.state ^ self.state >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let z = (z ^ z >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        z ^ z >> 31
    }

    /// A number below `bound`.
    pub fn below(&mut self, bound: usize) -> usize {
        (self.word() % bound as u64) as usize
    }

    /// The next `len` bytes.
    pub fn bytes(&mut self, len: usize) -> Vec<u8> {
        let mut bytes: Vec<u8> = self.unread.by_ref().collect();
        while bytes.len() < len {
            bytes.extend(self.word().to_le_bytes());
        }
        self.unread = bytes.split_off(len).into_iter();
        // With no capacity to spare, AddressSanitizer sees a read past the end.
        bytes.shrink_to_fit();
        bytes
    }

    /// The next `N` bytes.
    pub fn array<const N: usize>(&mut self) -> [u8; N] {
        self.bytes(N).try_into().expect("N bytes")
    }

    /// Cuts `data` into pieces: empty, short and long ones.
    pub fn pieces<'a>(&mut self, mut data: &'a [u8]) -> Vec<&'a [u8]> {
        let mut pieces = Vec::new();
        while !data.is_empty() {
            let bound = [2, 20, 200, 3000][self.below(4)];
            let piece;
            (piece, data) = data.split_at(self.below(bound).min(data.len()));
            pieces.push(piece);
        }
        pieces
    }

    /// Like [`pieces`](Self::pieces), but none has more than 40 bytes, and the last is empty.
    pub fn short_pieces<'a>(&mut self, data: &'a [u8]) -> Vec<&'a [u8]> {
        let runs = data.chunks(1 + self.below(40));
        runs.flat_map(|run| self.pieces(run)).chain([&data[..0]]).collect()
    }
}

/// A range of numbers, or several side by side.
pub trait Choices {
    /// One of them.
    type Choice: Clone + Debug;

    /// Picks one.
    fn choose(&self, stream: &mut Stream) -> Self::Choice;
}

macro_rules! choices {
    ($($number:ty)*; $(($($range:ident $field:tt),*))*) => {
        $(impl Choices for Range<$number> {
            type Choice = $number;

            fn choose(&self, stream: &mut Stream) -> $number {
                self.start + (stream.word() % (self.end - self.start) as u64) as $number
            }
        })*

        $(impl<$($range: Choices),*> Choices for ($($range),*) {
            type Choice = ($($range::Choice),*);

            fn choose(&self, stream: &mut Stream) -> Self::Choice {
                ($(self.$field.choose(stream)),*)
            }
        })*
    };
}
choices!(u32 u64 usize; (A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, D 3));

impl Choices for RangeInclusive<usize> {
    type Choice = usize;

    fn choose(&self, stream: &mut Stream) -> usize {
        (*self.start()..*self.end() + 1).choose(stream)
    }
}

impl<C: Choices, const N: usize> Choices for [C; N] {
    type Choice = [C::Choice; N];

    fn choose(&self, stream: &mut Stream) -> Self::Choice {
        self.each_ref().map(|range| range.choose(stream))
    }
}

/// Checks a property on `cases` seeded inputs (fewer when thinning), and names one that fails.
pub fn for_all<C: Choices>(cases: usize, inputs: C, property: impl Fn(C::Choice)) {
    let mut stream = Stream::new(1);
    for _ in 0..cases.div_ceil(crate::thinning()) {
        let input = inputs.choose(&mut stream);
        let holds = catch_unwind(AssertUnwindSafe(|| property(input.clone()))).is_ok();
        assert!(holds, "it fails for {input:?}");
    }
}
