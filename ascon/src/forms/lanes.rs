//! The mode on several messages side by side, each in a lane of the vectors.
//!
//! The driver puts the longest messages first, so the last lanes fall idle first. Once the messages
//! that are left fit a narrower representation, they move to it.

use crate::mode::{self, Sponges};
use crate::primitive::{Format, InRegisters, Key, ManyStates, Permutation, State, StoredStates};
use aeadkit_common::batch::Streams;
use aeadkit_common::cpu::{Simd, pin_reference};
use aeadkit_common::inlined;
use aeadkit_common::mode::{Data, Direction, Grouping, Job};
use aeadkit_common::secret::Scratch;
use core::hint::black_box;
use core::marker::PhantomData;
use core::ops::Range;

/// A group of states and their messages. `W` is a list of [`Widths`].
pub struct Lanes<'a, 'j, W, F> {
    states: &'a mut StoredStates,
    jobs: &'a mut [Job<'j, Key>],
    types: PhantomData<(W, F)>,
}

impl<M: ManyStates, Narrower: Widths, F: Format> Lanes<'_, '_, (M, Narrower), F> {
    /// Groups that pay from `fewest` empty messages on, or from `fewest_long` long ones.
    pub const fn grouping(fewest: usize, fewest_long: f32) -> Grouping<Key> {
        Grouping::new(M::LANES, fewest, Self::crypt).in_lanes(fewest_long)
    }

    fn crypt(jobs: &mut [Job<'_, Key>], direction: Direction) {
        M::Level::call(inlined!(move || {
            let states = &mut Scratch::default();
            let lanes = &mut Lanes::<(M, Narrower), F> { states, jobs, types: PhantomData };
            mode::ascon::<F>(lanes, direction);
        }));
    }
}

impl<M: ManyStates, Narrower: Widths, F: Format> Sponges<F> for Lanes<'_, '_, (M, Narrower), F> {
    type Word = u64;

    #[inline(always)]
    fn each(&mut self) -> impl Iterator<Item = (&mut State<u64>, Job<'_, Key>)> {
        self.states.iter_mut().zip(self.jobs.iter_mut().map(Job::reborrow))
    }

    #[inline(always)]
    fn permute_fully(&mut self) {
        <(M, Narrower)>::permute(self.states, 12, (1 << self.jobs.len()) - 1);
    }

    #[inline(always)]
    fn permute(&mut self, chosen: impl Fn(&Job<'_, Key>) -> bool) {
        let chosen = self.jobs.iter().rfold(0, |set, job| set << 1 | u32::from(chosen(job)));
        <(M, Narrower)>::permute(self.states, F::ROUNDS, chosen);
    }

    #[inline(always)]
    fn absorb_blocks(&mut self) {
        if self.jobs.iter().any(|job| job.ad.len() >= F::RATE) {
            <(M, Narrower)>::blocks::<F, AssociatedData>(
                self.states,
                self.jobs,
                0,
                Direction::Encrypt,
            );
        }
    }

    #[inline(always)]
    fn crypt_blocks(&mut self, direction: Direction) {
        <(M, Narrower)>::blocks::<F, Text>(self.states, self.jobs, 0, direction);
    }

    #[inline(always)]
    fn exchange_bytes(state: &mut State<u64>, bytes: impl Data, direction: Direction) {
        InRegisters::<M::Level, u64>::exchange_bytes::<F, _>(state, bytes, direction);
    }
}

/// A list of [`ManyStates`], from the widest to the narrowest, written `(A, (B, ()))`.
pub trait Widths {
    /// The lanes of the widest.
    const LANES: usize;

    /// Applies the last `rounds` rounds to each state whose bit is set in `chosen`.
    fn permute(states: &mut StoredStates, rounds: usize, chosen: u32);

    /// Takes in the whole blocks of each job's string from the byte `start` on, with a permutation
    /// after each.
    fn blocks<F: Format, W: WhichString>(
        states: &mut StoredStates,
        jobs: &mut [Job<'_, Key>],
        start: usize,
        direction: Direction,
    );
}

impl Widths for () {
    const LANES: usize = 0;

    #[inline(always)]
    fn permute(_: &mut StoredStates, _: usize, _: u32) {}

    #[inline(always)]
    fn blocks<F: Format, W: WhichString>(
        _: &mut StoredStates,
        _: &mut [Job<'_, Key>],
        _: usize,
        _: Direction,
    ) {
    }
}

impl<M: ManyStates, Narrower: Widths> Widths for (M, Narrower) {
    const LANES: usize = M::LANES;

    #[inline(always)]
    fn permute(states: &mut StoredStates, rounds: usize, chosen: u32) {
        if chosen >> Narrower::LANES == 0 {
            return Narrower::permute(states, rounds, chosen);
        }
        M::Level::call(inlined!(move || {
            let mut vectors = M::load(states);
            vectors.last_rounds(rounds);
            vectors.store(states, chosen);
        }));
    }

    #[inline(always)]
    fn blocks<F: Format, W: WhichString>(
        states: &mut StoredStates,
        jobs: &mut [Job<'_, Key>],
        start: usize,
        direction: Direction,
    ) {
        let (narrow, wide) = jobs.split_at(jobs.len().min(Narrower::LANES));
        let narrow_count = narrow.len();
        let mut end = longest::<F, W>(wide).max(start);
        if end > start {
            let end_of_all = longest::<F, W>(narrow).max(end);
            if end_of_all - end < WORTH_NARROWING {
                end = end_of_all;
            }
            blocks_in_range::<M, F, W>(states, jobs, start..end, direction);
            if end == end_of_all {
                return;
            }
        }
        Narrower::blocks::<F, W>(states, &mut jobs[..narrow_count], end, direction);
    }
}

/// Moving to a narrower representation costs about what it saves over this many bytes.
const WORTH_NARROWING: usize = 96;

/// The most bytes of whole blocks that any job's string has.
#[inline(always)]
fn longest<F: Format, W: WhichString>(jobs: &[Job<'_, Key>]) -> usize {
    // Without the barriers here and in `blocks_in_range`, LLVM loads the jobs' fields with gather
    // instructions, which the constant-time check refuses.
    let lengths = jobs.iter().map(|job| W::len(pin_reference(job)));
    lengths.fold(0, usize::max) / F::RATE * F::RATE
}

/// Takes in the whole blocks that each job's string has within `range`, with a permutation after each.
#[inline(always)]
fn blocks_in_range<M: ManyStates, F: Format, W: WhichString>(
    states: &mut StoredStates,
    jobs: &mut [Job<'_, Key>],
    range: Range<usize>,
    direction: Direction,
) {
    M::Level::call(inlined!(move || {
        let strings = jobs.iter_mut().map(|job| W::within(black_box(job), range.clone()));
        let mut streams = Streams::<_, 16>::new(M::LANES, F::RATE, strings);
        let mut vectors = M::load(states);
        while let Some(mut run) = streams.next_run() {
            run.assert_shape(M::LANES, F::RATE);
            while let Some(blocks) = run.next_step() {
                vectors.exchange_blocks::<F, _>(blocks, W::direction(direction));
                vectors.last_rounds(F::ROUNDS);
            }
            let ended = (0..M::LANES).rfold(0, |set, lane| set << 1 | u32::from(run.ends(lane)));
            if ended != 0 {
                vectors.store(states, ended);
            }
        }
    }));
}

/// Selects the associated data or the text of a job.
pub trait WhichString {
    /// The length of the string.
    fn len(job: &Job<'_, Key>) -> usize;

    /// The part of the string that lies within `range`.
    fn within<'a>(job: &'a mut Job<'_, Key>, range: Range<usize>) -> impl Data + 'a;

    /// The direction in which the string is taken in, if that of the message is `direction`.
    fn direction(direction: Direction) -> Direction;
}

enum AssociatedData {}

enum Text {}

impl WhichString for AssociatedData {
    #[inline(always)]
    fn len(job: &Job<'_, Key>) -> usize {
        job.ad.len()
    }

    #[inline(always)]
    fn within<'a>(job: &'a mut Job<'_, Key>, range: Range<usize>) -> impl Data + 'a {
        let ad = job.ad;
        let end = range.end.min(ad.len());
        &ad[range.start.min(end)..end]
    }

    #[inline(always)]
    fn direction(_: Direction) -> Direction {
        Direction::Encrypt
    }
}

impl WhichString for Text {
    #[inline(always)]
    fn len(job: &Job<'_, Key>) -> usize {
        job.io.len()
    }

    #[inline(always)]
    fn within<'a>(job: &'a mut Job<'_, Key>, range: Range<usize>) -> impl Data + 'a {
        let text = job.io.reborrow();
        let end = range.end.min(text.len());
        text.front(end).after(range.start.min(end))
    }

    #[inline(always)]
    fn direction(direction: Direction) -> Direction {
        direction
    }
}
