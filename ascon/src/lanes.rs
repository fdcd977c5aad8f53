//! The mode on several messages side by side: register i holds the word xi of each.

use crate::format::Format;
use crate::key::Key;
use crate::mode::{self, Sponges};
use crate::permutation::{State, permute};
use crate::sponge::{Sponge, exchange};
use aeadkit_common::internal::batch::{Cost, Lanes, Streams};
use aeadkit_common::internal::mode::{Data, Direction, Job};
use aeadkit_common::internal::secret::Secret;
use aeadkit_common::internal::simd::{Bits, Packed, Simd, Vector, Words};
use aeadkit_common::internal::target::{FREE_ROTATE, WIDE_WORDS};
use aeadkit_common::{array, each, inlined, kernel};
use core::marker::PhantomData;

type Wide<S> = Packed<u64, <S as Simd>::Wide>;

/// As many states as the widest vector of any level has words.
const MOST: usize = 8;

/// Two lanes lose to general registers that rotate for free. So do two with XAR, EOR3 and BCAX,
/// which Neoverse cores run in one pipeline only.
const fn has_lanes<S: Simd>() -> bool {
    S::HAS_VECTORS && !(FREE_ROTATE && WIDE_WORDS)
}

kernel! {
    pub fn lanes<S: Simd, F: Format>() -> Option<&'static Lanes<Key>> where (has_lanes::<S>()) {
        if const { has_lanes::<S>() } { Some(&SideBySide::<S, F>::LANES) } else { None }
    }
}

struct SideBySide<'a, 'j, S, F> {
    states: &'a mut [State<u64>; MOST],
    jobs: &'a mut [Job<'j, Key>],
    types: PhantomData<(S, F)>,
}

impl<S: Simd, F: Format> SideBySide<'_, '_, S, F> {
    const WIDTH: usize = Wide::<S>::COUNT;
    const LANES: Lanes<Key> = Lanes {
        width: Self::WIDTH,
        alone: Cost::new(400.0, 5.6),
        together: if S::TERNARY { Cost::new(900.0, 7.0) } else { Cost::new(1000.0, 11.0) },
        crypt: |jobs, direction| {
            S::call(inlined!(move || {
                let states = &mut Secret::default();
                mode::ascon::<F>(
                    &mut SideBySide::<S, F> { states, jobs, types: PhantomData },
                    direction,
                );
            }))
        },
    };

    /// Runs the last `rounds` rounds on each state whose bit is set in `chosen`.
    #[inline(always)]
    fn permute_chosen(&mut self, rounds: usize, chosen: u32) {
        let states = &mut *self.states;
        S::call(inlined!(move || {
            let mut x = load::<S>(states);
            permute(&mut x, rounds);
            store::<S>(x, states, |lane| chosen >> lane & 1 == 1);
        }));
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
            blocks::<S, F, _>(self.states, self.jobs.iter().map(|job| job.ad), Direction::Encrypt);
        }
    }

    #[inline(always)]
    fn crypt_blocks(&mut self, direction: Direction) {
        blocks::<S, F, _>(
            self.states,
            self.jobs.iter_mut().map(|job| job.io.reborrow()),
            direction,
        );
    }

    #[inline(always)]
    fn exchange_bytes(state: &mut State<u64>, bytes: impl Data, direction: Direction) {
        Sponge::<S, u64, F>::exchange_bytes(state, bytes, direction);
    }
}

/// Takes each state through the whole blocks of its string, with a permutation after each.
#[inline(always)]
fn blocks<S: Simd, F: Format, D: Data>(
    states: &mut [State<u64>; MOST],
    strings: impl Iterator<Item = D>,
    direction: Direction,
) {
    let mut streams = Streams::<D, MOST>::new(Wide::<S>::COUNT, F::RATE, strings);
    let mut x = load::<S>(states);
    while let Some(mut run) = streams.next_run() {
        while let Some(mut step) = run.next_step() {
            let mut words = gather::<S>(inlined!(|lane| Vector::load_nth(step.input(lane), 0)));
            each!(i in 2 => if i < F::RATE / 8 {
                words[i] = F::order(exchange(&mut x[i], F::order(words[i]), direction));
            });
            if D::WRITABLE {
                scatter::<S>(words, inlined!(|lane, block| block.store_nth(step.output(lane), 0)));
            }
            permute(&mut x, F::ROUNDS);
        }
        store::<S>(x, states, |lane| run.ends(lane));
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
    each!(lane in MOST => if lane < Wide::<S>::COUNT {
        put(lane, by_parity[lane % 2].lane(lane / 2));
    });
}

/// Word by word, since a wider load would stall behind the mode's stores of single words.
#[inline(always)]
fn load<S: Simd>(states: &[State<u64>; MOST]) -> State<Wide<S>> {
    array!(i => {
        let [even, odd] = array!(parity => S::Wide::from_lanes(inlined!(|pair| {
            S::V128::splat_word(states[2 * pair + parity][i]).hide()
        })));
        Packed::new(even.zip_low::<u64>(odd))
    })
}

#[inline(always)]
fn store<S: Simd>(
    x: State<Wide<S>>,
    states: &mut [State<u64>; MOST],
    chosen: impl Fn(usize) -> bool,
) {
    let mut words = [[0; 8 * MOST]; 5];
    each!(i in 5 => x[i].write_le(&mut words[i]));
    each!(lane in MOST => if lane < Wide::<S>::COUNT && chosen(lane) {
        states[lane] = array!(i => u64::read_le(&words[i][8 * lane..]));
    });
}
