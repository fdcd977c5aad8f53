//! One pass through the strings of four messages.
//!
//! ```text
//! for each message:  take the bulk of its string, if that is long or longer than the others
//! for each step:     take up to four blocks of each of the four, all in flight together
//! ```

use super::passes::{Pass, Source};
use crate::bc::instructions::{Shuffled, cipher};
use crate::bc::runs::run_apart;
use crate::bc::schedule::Schedule;
use crate::bc::tables::{Numbers, WINDOW};
use crate::bc::uses::Use;
use aeadkit_common::aes::{Aes, Blocks};
use aeadkit_common::cpu::Vector;
use aeadkit_common::mode::Job;
use aeadkit_common::secret::Zero;
use aeadkit_common::{array, each, inlined};
use core::ptr;

/// The longest string, in bytes: all its block numbers are in the tables.
pub const LONGEST: usize = 16 * WINDOW;
/// The most bytes that each message gives to one step.
const STEP: usize = 64;

#[inline(always)]
pub fn has_one_key([a, b, c, d]: &[Job<'_, Schedule>; 4]) -> bool {
    ptr::eq(a.key, b.key) && ptr::eq(a.key, c.key) && ptr::eq(a.key, d.key)
}

pub struct Quad<'a, 'j, A: Aes, P, const INVERSE: bool> {
    pub pass: &'a P,
    pub jobs: &'a mut [Job<'j, Schedule>; 4],
    pub sums: &'a mut [A::V128; 4],
}

impl<A: Aes, P: Pass<A>, const INVERSE: bool> Quad<'_, '_, A, P, INVERSE> {
    /// Whether the registers hold the states and subtweakeys of only one key at a time.
    const IS_CRAMPED: bool = Blocks::<A>::LANES == 1 && A::ROUND_REGISTERS < 32;

    #[inline(always)]
    pub fn run(&mut self) {
        let lens: [_; 4] =
            array!(m => P::Use::size(&self.pass.of(self.jobs[m].reborrow(), self.sums[m]).1));
        let any = lens[0] | lens[1] | lens[2] | lens[3];
        // Two blocks each, as in the commonest packets, need only half of the rounds.
        if const { Blocks::<A>::LANES <= 2 }
            && matches!(lens, [..=32, ..=32, ..=32, ..=32])
            && any > 0
        {
            let keys = array!(m => self.jobs[m].key);
            return if const { Blocks::<A>::LANES == 1 } {
                self.step::<4, 2, 8>(0, keys, [0; 4])
            } else {
                self.step::<4, 1, 4>(0, keys, [0; 4])
            };
        }
        let (starts, steps) = match any {
            0 => return,
            1..=STEP => ([0; 4], 1),
            _ => self.take_bulk(lens),
        };
        // Under one key and at one place, the four share most of their subtweakeys.
        let is_uniform =
            has_one_key(self.jobs) && starts[0] | starts[1] | starts[2] | starts[3] == 0;
        for at in (0..steps).map(|step| step * STEP) {
            if is_uniform {
                self.full_step::<true>([self.jobs[0].key; 4], [at; 4]);
            } else {
                self.full_step::<false>(array!(m => self.jobs[m].key), array!(m => starts[m] + at));
            }
        }
    }

    /// Returns where each string's bulk ends, and how many steps the rest needs.
    #[inline(always)]
    fn take_bulk(&mut self, lens: [usize; 4]) -> ([usize; 4], usize) {
        let steps = lens[0].min(lens[1]).min(lens[2].min(lens[3])).div_ceil(STEP);
        // From this many steps on, a string is faster alone.
        let many = if const { Self::IS_CRAMPED } && !has_one_key(self.jobs) { 3 } else { 8 };
        let (in_steps, mut left) = (STEP * if steps < many { steps.max(1) } else { 1 }, 0);
        let ends = array!(m => {
            // Alone, a string takes at least four vectors at a time.
            let end = match lens[m] % (4 * Blocks::<A>::BYTES) {
                _ if lens[m] <= in_steps => 0,
                rest if rest <= in_steps => lens[m] - rest,
                _ => lens[m],
            };
            if end > 0 {
                let key = self.jobs[m].key;
                let (base, source) = self.pass.of(self.jobs[m].reborrow(), self.sums[m]);
                let sum = run_apart::<A, P::Use<'_>, INVERSE>(key, base, 0, P::Use::cut(source, 0..end));
                self.sums[m] = self.sums[m] ^ sum;
            }
            left = left.max(lens[m] - end);
            end
        });
        (ends, left.div_ceil(STEP))
    }

    /// Takes one or two messages at a time where the registers cannot hold the states and tweaks of four.
    #[inline(always)]
    fn full_step<const ONE_KEY: bool>(&mut self, keys: [&Schedule; 4], starts: [usize; 4]) {
        if const { Self::IS_CRAMPED && !ONE_KEY } {
            for m in 0..4 {
                self.step::<1, 4, 4>(m, keys, starts);
            }
        } else if const { Blocks::<A>::LANES == 1 } {
            each!(pair in 2 => self.step::<2, 4, 8>(2 * pair, keys, starts));
        } else if const { Blocks::<A>::LANES == 4 } {
            self.step::<4, 1, 4>(0, keys, starts);
        } else if const { ONE_KEY } {
            self.step::<4, 2, 8>(0, keys, starts);
        } else {
            each!(pair in 2 => self.step::<2, 2, 4>(2 * pair, keys, starts));
        }
    }

    /// Takes `M` messages from `first` on, with `N` vectors of each, which makes `ALL`.
    #[inline(always)]
    fn step<const M: usize, const N: usize, const ALL: usize>(
        &mut self,
        first: usize,
        keys: [&Schedule; 4],
        starts: [usize; 4],
    ) {
        let (mut tweaks, mut inputs) = ([Zero::zeroed(); M], [[Zero::zeroed(); N]; M]);
        each!(i in M => {
            let m = first + i;
            let (base, source) = self.pass.of(self.jobs[m].reborrow(), self.sums[m]);
            tweaks[i] = Blocks::<A>::splat(base) ^ Vector::load(Numbers::plain(starts[m] / 16));
            Self::with_blocks::<N>(source, starts[m], &mut self.sums[m], inlined!(|blocks, len| {
                inputs[i] = blocks.inputs(len);
            }));
        });
        let subtweakeys = Shuffled::<_, _, M, INVERSE>::new(
            tweaks,
            inlined!(|i: usize, round| Vector::splat_block(keys[first + i].key(round))),
        );
        let inputs = array!(n => inputs[n / N][n % N]);
        let outputs = cipher::<A::Many, _, ALL, INVERSE>(keys[0].rounds(), subtweakeys, inputs);
        each!(i in M => {
            let m = first + i;
            let (_, source) = self.pass.of(self.jobs[m].reborrow(), self.sums[m]);
            Self::with_blocks::<N>(source, starts[m], &mut self.sums[m], inlined!(|blocks, len| {
                blocks.outputs::<N>(len, array!(n => outputs[i * N + n]));
            }));
        });
    }

    /// Gives `body` up to `N` vectors of a string, if it has any left. `N` full ones get code of their own.
    #[inline(always)]
    fn with_blocks<'s, const N: usize>(
        source: Source<'s, A, P>,
        start: usize,
        sum: &mut A::V128,
        mut body: impl FnMut(&mut P::Use<'s>, usize),
    ) {
        // The remainders change nothing, but let the compiler drop tests for overflow and for length.
        let (len, start, full) =
            (P::Use::size(&source), start % (4 * LONGEST), N * Blocks::<A>::BYTES);
        if start + full <= len {
            let mut blocks = P::Use::new(P::Use::cut(source, start..start + full));
            body(&mut blocks, full);
            *sum = *sum ^ blocks.sum();
        } else if start < len {
            let mut blocks = P::Use::new(P::Use::cut(source, start..len));
            body(&mut blocks, (len - start) % full);
            *sum = *sum ^ blocks.sum();
        }
    }
}
