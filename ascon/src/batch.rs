//! Authenticated encryption of many messages, each under its own key, a phase at a time.

use crate::cipher;
use crate::key::KeyWords;
use crate::lanes::{STEP, SideBySide};
use crate::permutation::State;
use crate::sponge::{Format, Sponge, in_words, permute_fully};
use crate::word::{InBestWords, Serial, StateWord};
use aead::array::ArraySize;
use aead::consts::U16;
use aeadkit_common::internal::scheduler::{Data, longest_first, run_blocks, run_once, windows};
use aeadkit_common::internal::{Block, Io, Kernel, Secret, Simd, Verdict, conclude};
use aeadkit_common::{Backend, SizedMessage};
use core::{array, marker::PhantomData};

/// How many messages are scheduled together.
const WINDOW: usize = u64::BITS as usize;

/// Encrypts or decrypts the message that `parts` finds in each item, under the key that it finds.
pub fn crypt<'k, 'm, F: Format, I, T: ArraySize>(
    backend: Backend,
    items: &mut [I],
    decrypt: bool,
    parts: impl Fn(&mut I) -> (&'k KeyWords, &mut SizedMessage<'m, U16, T>),
) {
    let end = |message: &mut SizedMessage<'m, U16, T>, tag: Block| {
        if decrypt {
            conclude(message, Verdict::compare(&tag[..T::USIZE], &message.tag));
        } else {
            message.tag.copy_from_slice(&tag[..T::USIZE]);
            conclude(message, Verdict::if_zero(0));
        }
    };
    if items.len() == 1 || !backend.run(LanesPay) {
        for (key, message) in items.iter_mut().map(&parts) {
            let (ad, io) = (message.associated_data, Io::from(&mut *message.buffer));
            let tag = cipher::crypt::<F>(backend, key, &message.nonce.0, ad, io, decrypt);
            end(message, tag);
        }
        return;
    }

    let mut states = Secret::<[State<u64>; WINDOW]>::default();
    for window in windows::<_, WINDOW>(items) {
        let count = window.len();
        let ranks = longest_first::<WINDOW>(window.iter_mut().map(|i| parts(i).1.buffer.len()));
        let mut jobs: [_; WINDOW] =
            array::from_fn(|_| Job { key: &KeyWords::ZERO, ad: &[], buffer: &mut [] });
        for ((key, message), rank) in window.iter_mut().map(&parts).zip(ranks.map(usize::from)) {
            states[rank] = key.first_state::<u64, F>(&message.nonce.0);
            jobs[rank] = Job { key, ad: message.associated_data, buffer: message.buffer };
        }
        let (states, jobs) = (&mut states[..count], &mut jobs[..count]);
        backend.run(Window::<F> { states, jobs, decrypt, format: PhantomData });
        for ((key, message), rank) in window.iter_mut().map(&parts).zip(ranks.map(usize::from)) {
            end(message, key.tag::<u64, F>(&states[rank]));
        }
    }
}

/// Whether a level is faster with its vectors than without.
struct LanesPay;

impl LanesPay {
    const fn at<S: Simd>() -> bool {
        // Two lanes lose to AArch64's general registers, which rotate for free. So do two with
        // XAR, EOR3 and BCAX, which Neoverse cores run in one pipeline only.
        S::REGISTERS > 0 && !cfg!(target_arch = "aarch64")
    }
}

impl Kernel for LanesPay {
    type Output = bool;

    #[inline(always)]
    fn run<S: Simd>(self) -> bool {
        Self::at::<S>()
    }
}

struct Job<'a> {
    key: &'a KeyWords,
    ad: &'a [u8],
    buffer: &'a mut [u8],
}

/// Takes each state from before its first permutation to after its last.
struct Window<'a, 'j, F> {
    states: &'a mut [State<u64>],
    jobs: &'a mut [Job<'j>],
    decrypt: bool,
    format: PhantomData<F>,
}

impl<F: Format> Kernel for Window<'_, '_, F> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self) {
        if const { LanesPay::at::<S>() } {
            InBestWords(self).run::<S>();
        }
    }
}

impl<F: Format> Serial for Window<'_, '_, F> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd, T: StateWord>(self) {
        let Self { states, jobs, decrypt, .. } = self;
        let mut batch = Batch::<S, T, F> { lanes: SideBySide::new(), states, types: PhantomData };

        batch.permute(12, EVERY);
        for (state, job) in batch.states.iter_mut().zip(&*jobs) {
            job.key.add_to_end(state);
        }

        let with_ad = those(jobs.iter().map(|job| !job.ad.is_empty()));
        if with_ad != 0 {
            batch.absorb(jobs, with_ad);
        }
        for state in batch.states.iter_mut() {
            Sponge::<S, u64, F>::separate(state);
        }

        batch.crypt(jobs, decrypt);
        for (state, job) in batch.states.iter_mut().zip(&*jobs) {
            job.key.add_after_rate::<u64, F>(state);
        }
        batch.permute(12, EVERY);
    }
}

/// The set of all the messages in a window. See [`those`].
const EVERY: u64 = u64::MAX;

/// A set of the messages in a window, as bits.
#[inline(always)]
fn those(members: impl Iterator<Item = bool>) -> u64 {
    members.enumerate().fold(0, |set, (i, is_member)| set | u64::from(is_member) << i)
}

/// The states of a window, and the lanes that they share. A state that is left alone runs in `T`.
struct Batch<'a, S, T, F> {
    lanes: SideBySide<S>,
    states: &'a mut [State<u64>],
    types: PhantomData<(T, F)>,
}

impl<S: Simd, T: StateWord, F: Format> Batch<'_, S, T, F> {
    /// Permutes the `chosen` states, by all twelve rounds or by those that follow a block.
    #[inline(always)]
    fn permute(&mut self, rounds: usize, chosen: u64) {
        S::call(
            #[inline(always)]
            || {
                let states = self.states.iter_mut().enumerate();
                run_once(
                    &mut self.lanes,
                    states.filter(|(i, _)| chosen >> i & 1 == 1).map(|(_, state)| state),
                    #[inline(always)]
                    |lanes| lanes.permute(rounds),
                    #[inline(always)]
                    |state| {
                        in_words::<T, _>(
                            state,
                            #[inline(always)]
                            |state| match rounds {
                                12 => permute_fully::<S, T>(state),
                                _ => Sponge::<S, T, F>::next_block(state),
                            },
                        );
                    },
                );
            },
        );
    }

    #[inline(always)]
    fn absorb(&mut self, jobs: &mut [Job<'_>], with_ad: u64) {
        S::call(
            #[inline(always)]
            || {
                self.steps(jobs.iter().map(|job| job.ad), false);
                self.leftovers(jobs, with_ad, false, |job| &mut job.ad);
                self.permute(F::ROUNDS, with_ad);
            },
        );
    }

    #[inline(always)]
    fn crypt(&mut self, jobs: &mut [Job<'_>], decrypt: bool) {
        self.steps(jobs.iter_mut().map(|job| &mut *job.buffer), decrypt);
        self.leftovers(jobs, EVERY, decrypt, |job| &mut job.buffer);
    }

    /// Takes each state through the whole steps of its data.
    #[inline(always)]
    fn steps<D: Data>(&mut self, data: impl Iterator<Item = D>, decrypt: bool) {
        run_blocks(
            &mut self.lanes,
            STEP,
            self.states.iter_mut().zip(data),
            #[inline(always)]
            |lanes, streams, len| lanes.steps::<F, D>(streams, len, decrypt),
            #[inline(always)]
            |state, mut data| {
                let len = data.input().len() / STEP * STEP;
                in_words::<T, _>(
                    state,
                    #[inline(always)]
                    |state| match D::WRITABLE {
                        true => {
                            let mut io = Io::from(&mut data.output()[..len]);
                            Sponge::<S, T, F>::crypt_blocks(state, &mut io, decrypt);
                        }
                        false => {
                            Sponge::<S, T, F>::absorb_blocks(state, &mut &data.input()[..len]);
                        }
                    },
                );
            },
        );
    }

    /// Takes the `chosen` states through what [`steps`](Self::steps) left, up to the padding.
    #[inline(always)]
    fn leftovers<J, D: Data>(
        &mut self,
        jobs: &mut [J],
        chosen: u64,
        decrypt: bool,
        data_of: impl Fn(&mut J) -> &mut D,
    ) {
        if F::RATE < STEP {
            let mut with_block = 0;
            for (i, (state, job)) in self.states.iter_mut().zip(&mut *jobs).enumerate() {
                let data = data_of(job);
                data.skip(data.input().len() / STEP * STEP);
                if data.input().len() >= F::RATE {
                    Sponge::<S, u64, F>::whole_block(state, data, decrypt);
                    with_block |= 1 << i;
                }
            }
            self.permute(F::ROUNDS, with_block);
        }
        for (i, (state, job)) in self.states.iter_mut().zip(jobs).enumerate() {
            if chosen >> i & 1 == 1 {
                let data = data_of(job);
                data.skip(data.input().len() / STEP * STEP);
                Sponge::<S, u64, F>::last_block(state, data, decrypt);
            }
        }
    }
}
