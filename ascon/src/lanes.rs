//! The mode on several messages side by side: register i holds the word xi of each.

use crate::format::Format;
use crate::key::Key;
use crate::mode::{self, Sponges};
use crate::pairs::pairs;
use crate::permutation::{State, permute_together};
use crate::sponge::{Sponge, exchange};
use aeadkit_common::batch::{Run, Streams};
use aeadkit_common::cpu::target::FREE_ROTATE;
use aeadkit_common::cpu::{Bits, Packed, Simd, Vector, Words};
use aeadkit_common::mode::{Data, Direction, Grouping, Job};
use aeadkit_common::secret::Scratch;
use aeadkit_common::{array, each, inlined, kernel};
use core::hint::black_box;
use core::marker::PhantomData;

type Wide<S> = Packed<u64, <S as Simd>::Wide>;

/// The most states in a group, on any level.
const MOST: usize = 16;

/// Two lanes lose to [`pairs`] of states that rotate for free. So do two with XAR, EOR3 and BCAX, which
/// Neoverse cores run in one pipeline only.
const fn has_lanes<S: Simd>() -> bool {
    S::HAS_VECTORS && !FREE_ROTATE
}

kernel! {
    #[compile_if(S::HAS_VECTORS || S::NEON_ASSEMBLY)]
    pub fn lanes<S: Simd, F: Format>() -> Option<&'static Grouping<Key>> {
        if const { has_lanes::<S>() } { Some(&SideBySide::<S, F>::LANES) } else { pairs::<S, F>() }
    }
}

struct SideBySide<'a, 'j, S, F> {
    states: &'a mut [State<u64>; MOST],
    jobs: &'a mut [Job<'j, Key>],
    types: PhantomData<(S, F)>,
}

impl<S: Simd, F: Format> SideBySide<'_, '_, S, F> {
    /// One set of registers leaves x86's vector units idle for a third of the time or more, so a group has up to two.
    const LANES: Grouping<Key> = {
        let (width, fewest_long) = match S::Wide::LANES {
            1 => (4, 3.7),
            2 => (8, 2.2),
            _ => (16, 1.4),
        };
        Grouping::new(width, 4, |jobs, direction| {
            S::call(inlined!(move || {
                let states = &mut Scratch::default();
                mode::ascon::<F>(
                    &mut SideBySide::<S, F> { states, jobs, types: PhantomData },
                    direction,
                );
            }))
        })
        .in_lanes(fewest_long)
    };

    /// Runs the last `rounds` rounds on each state whose bit is set in `chosen`.
    #[inline(always)]
    fn permute_chosen(&mut self, rounds: usize, chosen: u32) {
        if self.jobs.len() > Wide::<S>::COUNT {
            permute_sets::<S, 2>(self.states, rounds, chosen);
        } else {
            permute_sets::<S, 1>(self.states, rounds, chosen);
        }
    }

    #[inline(always)]
    fn blocks<D: Data>(
        states: &mut [State<u64>; MOST],
        strings: impl ExactSizeIterator<Item = D>,
        direction: Direction,
    ) {
        if strings.len() > Wide::<S>::COUNT {
            blocks::<S, F, D, 2>(states, strings, direction);
        } else {
            blocks::<S, F, D, 1>(states, strings, direction);
        }
    }
}

impl<S: Simd, F: Format> Sponges<F> for SideBySide<'_, '_, S, F> {
    type Word = u64;

    #[inline(always)]
    fn each(&mut self) -> impl Iterator<Item = (&mut State<u64>, Job<'_, Key>)> {
        self.states.iter_mut().zip(self.jobs.iter_mut().map(Job::reborrow))
    }

    #[inline(always)]
    fn permute_fully(&mut self) {
        self.permute_chosen(12, u32::MAX);
    }

    #[inline(always)]
    fn permute(&mut self, chosen: impl Fn(&Job<'_, Key>) -> bool) {
        let chosen = self.jobs.iter().rfold(0, |set, job| set << 1 | u32::from(chosen(job)));
        if chosen != 0 {
            self.permute_chosen(F::ROUNDS, chosen);
        }
    }

    #[inline(always)]
    fn absorb_blocks(&mut self) {
        if self.jobs.iter().any(|job| job.ad.len() >= F::RATE) {
            // In sight, the jobs would be read by gathers, which the check for constant time refuses.
            let ads = self.jobs.iter().map(|job| black_box(job).ad);
            Self::blocks(self.states, ads, Direction::Encrypt);
        }
    }

    #[inline(always)]
    fn crypt_blocks(&mut self, direction: Direction) {
        let texts = self.jobs.iter_mut().map(|job| black_box(job).io.reborrow());
        Self::blocks(self.states, texts, direction);
    }

    #[inline(always)]
    fn exchange_bytes(state: &mut State<u64>, bytes: impl Data, direction: Direction) {
        Sponge::<S, u64, F>::exchange_bytes(state, bytes, direction);
    }
}

#[inline(always)]
fn permute_sets<S: Simd, const N: usize>(
    states: &mut [State<u64>; MOST],
    rounds: usize,
    chosen: u32,
) {
    S::call(inlined!(move || {
        let mut sets = load::<S, N>(states);
        permute_together(&mut sets, rounds);
        store::<S, N>(sets, states, |lane| chosen >> lane & 1 == 1);
    }));
}

/// Takes each state through the whole blocks of its string, with a permutation after each.
#[inline(always)]
fn blocks<S: Simd, F: Format, D: Data, const N: usize>(
    states: &mut [State<u64>; MOST],
    strings: impl Iterator<Item = D>,
    direction: Direction,
) {
    let width = Wide::<S>::COUNT;
    let mut streams = Streams::<D, MOST>::new(N * width, F::RATE, strings);
    let mut sets = load::<S, N>(states);
    while let Some(mut run) = streams.next_run() {
        if const { N > 1 } && run.busy() <= width {
            steps::<S, F, D, 1>(core::array::from_mut(&mut sets[0]), &mut run, direction);
        } else {
            steps::<S, F, D, N>(&mut sets, &mut run, direction);
        }
        store::<S, N>(sets, states, |lane| run.ends(lane));
    }
}

#[inline(always)]
fn steps<S: Simd, F: Format, D: Data, const N: usize>(
    sets: &mut [State<Wide<S>>; N],
    run: &mut Run<'_, D>,
    direction: Direction,
) {
    let width = Wide::<S>::COUNT;
    while let Some(mut step) = run.next_step() {
        each!(n in N => {
            let mut words = gather::<S>(inlined!(|i| Vector::load_nth(step.input(n * width + i), 0)));
            each!(i in 2 => if i < F::RATE / 8 {
                words[i] = F::order(exchange(&mut sets[n][i], F::order(words[i]), direction));
            });
            if D::WRITABLE {
                scatter::<S>(words, inlined!(|i, block| block.store_nth(step.output(n * width + i), 0)));
            }
        });
        permute_together(sets, F::ROUNDS);
    }
}

/// From two words of each lane to the first words and the second words.
#[inline(always)]
fn gather<S: Simd>(pair_of: impl Fn(usize) -> S::V128) -> [Wide<S>; 2] {
    let [even, odd] = array!(parity => S::Wide::from_lanes(inlined!(|i| pair_of(2 * i + parity))));
    [Packed::new(even.zip_low::<u64>(odd)), Packed::new(even.zip_high::<u64>(odd))]
}

/// Undoes [`gather`].
#[inline(always)]
fn scatter<S: Simd>([first, second]: [Wide<S>; 2], mut put: impl FnMut(usize, S::V128)) {
    let by_parity = [first.0.zip_low::<u64>(second.0), first.0.zip_high::<u64>(second.0)];
    each!(lane in 8 => if lane < Wide::<S>::COUNT {
        put(lane, by_parity[lane % 2].lane(lane / 2));
    });
}

/// Word by word, since a wider load would stall behind the mode's stores of single words.
#[inline(always)]
fn load<S: Simd, const N: usize>(states: &[State<u64>; MOST]) -> [State<Wide<S>>; N] {
    array!(n => array!(i => {
        let [even, odd] = array!(parity => S::Wide::from_lanes(inlined!(|pair| {
            S::V128::splat_word(states[n * Wide::<S>::COUNT + 2 * pair + parity][i]).hide()
        })));
        Packed::new(even.zip_low::<u64>(odd))
    }))
}

#[inline(always)]
fn store<S: Simd, const N: usize>(
    sets: [State<Wide<S>>; N],
    states: &mut [State<u64>; MOST],
    chosen: impl Fn(usize) -> bool,
) {
    each!(n in N => {
        let mut words = [[0; 64]; 5];
        each!(i in 5 => sets[n][i].write_le(&mut words[i]));
        let first = n * Wide::<S>::COUNT;
        for lane in (0..Wide::<S>::COUNT).filter(|&lane| chosen(first + lane)) {
            states[first + lane] = array!(i => u64::read_le(&words[i][8 * lane..]));
        }
    });
}
