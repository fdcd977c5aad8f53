//! The ways in which a CPU can hold a row of the state, and which of them each level uses.

use crate::by_words::ByWords;
use crate::g::{Deferred, Hurried, Lean};
use crate::word::Width;
use aeadkit_common::internal::square::{self, Mix, Row};
use aeadkit_common::internal::{Kernel, Simd, Vector, Words};
use aeadkit_common::{array, each};
use core::ops::{BitAnd, BitXor};

/// The same row of one state or of several.
pub trait Form: Copy + BitXor<Output = Self> + BitAnd<Output = Self> {
    type Word: Width;
    /// The form for one or two states.
    type Narrow: Form<Word = Self::Word>;
    /// How many states there are.
    const STATES: usize;
    /// How many vector registers the row takes.
    const REGISTERS: usize;

    /// The same four words in every state.
    fn from_words(words: [Self::Word; 4]) -> Self;
    /// Reads each state's row in turn from the start of `bytes`.
    fn read(bytes: &[u8]) -> Self;
    /// Writes each state's row in turn to the start of `bytes`.
    fn write(self, bytes: &mut [u8]);
    /// Applies the permutation F, `rounds` times, to `N` sets of four rows.
    fn permute<S: Simd, const N: usize>(sets: &mut [[Self; 4]; N], rounds: u8);

    /// [`read`](Self::read) of a lone state, with zeros for whatever lies past the end.
    #[inline(always)]
    fn read_part(bytes: &[u8]) -> Self {
        if bytes.len() >= Self::Word::ROW {
            return Self::read(bytes);
        }
        let mut row = [0; 32];
        row[..bytes.len()].copy_from_slice(bytes);
        Self::read(&row)
    }

    /// [`write`](Self::write) of a lone state, as far as it fits.
    #[inline(always)]
    fn write_part(self, bytes: &mut [u8]) {
        if bytes.len() >= Self::Word::ROW {
            return self.write(bytes);
        }
        let mut row = [0; 32];
        self.write(&mut row);
        bytes.copy_from_slice(&row[..bytes.len()]);
    }
}

impl<W: Width, V: Vector> Form for Row<W, V> {
    type Word = W;
    type Narrow = Self;
    const STATES: usize = Self::STATES;
    const REGISTERS: usize = if Self::IS_SPLIT { 2 } else { 1 };

    #[inline(always)]
    fn from_words(words: [W; 4]) -> Self {
        Self::from_words(words)
    }

    #[inline(always)]
    fn read(bytes: &[u8]) -> Self {
        Self::read_le(bytes)
    }

    #[inline(always)]
    fn write(self, bytes: &mut [u8]) {
        self.write_le(bytes);
    }

    #[inline(always)]
    fn read_part(bytes: &[u8]) -> Self {
        Self::from_vectors(
            #[inline(always)]
            |i| V::load_nth(bytes, i),
        )
    }

    #[inline(always)]
    fn write_part(self, bytes: &mut [u8]) {
        each!(i in 2 => if i == 0 || Self::IS_SPLIT {
            self.vector(i).store_nth(bytes, i);
        });
    }

    #[inline(always)]
    fn permute<S: Simd, const N: usize>(sets: &mut [[Self; 4]; N], rounds: u8) {
        #[inline(always)]
        fn run<W: Width, V: Vector, const N: usize>(
            sets: &mut [[Row<W, V>; 4]; N],
            rounds: u8,
            g: impl Mix<Row<W, V>>,
        ) {
            for _ in 0..rounds {
                each!(i in N => square::columns_of_rows(&mut sets[i], &g));
                each!(i in N => square::diagonals_of_rows(&mut sets[i], &g));
            }
        }
        // Zen 5, which has GFNI, takes two cycles an operation and has units to spare.
        if const { N > 2 || (N == 2 && !(S::SLOW_CHAINS && S::Wide::LANES == 4)) || Self::IS_SPLIT }
        {
            run(sets, rounds, Lean);
        } else if const { S::TERNARY } {
            run(sets, rounds, Hurried::<true>);
        } else {
            run(sets, rounds, Hurried::<false>);
        }
    }
}

/// A row in four general registers.
#[derive(Clone, Copy)]
pub struct Scalars<W>([W; 4]);

impl<W: Width> BitXor for Scalars<W> {
    type Output = Self;

    #[inline(always)]
    fn bitxor(self, other: Self) -> Self {
        Self(array!(i => self.0[i] ^ other.0[i]))
    }
}

impl<W: Width> BitAnd for Scalars<W> {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(array!(i => self.0[i] & other.0[i]))
    }
}

impl<W: Width> Form for Scalars<W> {
    type Word = W;
    type Narrow = Self;
    const STATES: usize = 1;
    const REGISTERS: usize = 0;

    #[inline(always)]
    fn from_words(words: [W; 4]) -> Self {
        Self(words)
    }

    #[cfg_attr(not(aeadkit_compact), inline(always))]
    #[cfg_attr(aeadkit_compact, inline(never))]
    fn read(bytes: &[u8]) -> Self {
        Self(array!(i => W::read_le(&bytes[i * W::BYTES..])))
    }

    #[cfg_attr(not(aeadkit_compact), inline(always))]
    #[cfg_attr(aeadkit_compact, inline(never))]
    fn write(self, bytes: &mut [u8]) {
        each!(i in 4 => self.0[i].write_le(&mut bytes[i * W::BYTES..]));
    }

    #[cfg_attr(not(aeadkit_compact), inline(always))]
    #[cfg_attr(aeadkit_compact, inline(never))]
    fn permute<S: Simd, const N: usize>(sets: &mut [[Self; 4]; N], rounds: u8) {
        const IS_ARM: bool = cfg!(any(target_arch = "arm", target_arch = "aarch64"));
        // More calls of G in flight than this would only spill.
        const TOGETHER: usize = if cfg!(target_arch = "aarch64") { 4 } else { 2 };
        for rows in sets {
            let mut words: [W; 16] = array!(i => rows[i / 4].0[i % 4]);
            if const { S::NEON_ASSEMBLY } {
                #[cfg(target_arch = "arm")]
                crate::neon::permute::<S, W>(&mut words, rounds);
            } else if const { IS_ARM && size_of::<W>() <= size_of::<usize>() } {
                each!(i in 16 => words[i] = words[i].rotl(Deferred::owed::<W>(i / 4)));
                for _ in 0..rounds {
                    square::round(&mut words, &Deferred, TOGETHER);
                }
                each!(i in 16 => words[i] = words[i].rotr(Deferred::owed::<W>(i / 4)));
            } else {
                for _ in 0..rounds {
                    square::round(&mut words, &Lean, TOGETHER);
                }
            }
            // Hidden, or the optimiser may move parts of G into vectors and back.
            each!(i in 16 => rows[i / 4].0[i % 4] = words[i].hide());
        }
    }
}

/// Work that holds a lone state in the form `One`, and independent states in the form `Many`.
pub trait Work {
    type Word: Width;
    type Output;

    fn run<S: Simd, One: Form<Word = Self::Word>, Many: Form<Word = Self::Word>>(
        self,
    ) -> Self::Output;
}

/// The kernel that picks the forms for some [`Work`].
pub struct InBestForms<J>(pub J);

impl<W: Width, J: Work<Word = W>> Kernel for InBestForms<J> {
    type Output = J::Output;
    const HAS_ASSEMBLY: bool = true;
    // AArch64 runs a line of G in four instructions, which two lanes of 64 bits cannot match.
    const IS_SCALAR: bool = cfg!(target_arch = "aarch64") && W::BITS == 64;

    #[inline(always)]
    fn run<S: Simd>(self) -> J::Output {
        if const { S::REGISTERS == 0 } {
            self.0.run::<S, Scalars<W>, Scalars<W>>()
        } else if const { S::NEON_ASSEMBLY || cfg!(target_arch = "aarch64") } {
            // On AArch64, NEON's latency is two or more, and the general registers hold a state.
            self.0.run::<S, Scalars<W>, Row<W, S::Wide>>()
        } else if const { S::Wide::LANES == 2 && W::BITS == 64 } {
            self.0.run::<S, Row<W, W::RowVector<S>>, ByWords<W, S::Wide>>()
        } else {
            self.0.run::<S, Row<W, W::RowVector<S>>, Row<W, S::Wide>>()
        }
    }
}
