//! Many messages at once, one in each vector lane.
//!
//! The passes are those of [`chain`](crate::chain), each for every message before the next begins.

use crate::chain::{Chain, Header, Starts, Task, absorb_blocks, end_string, tail, xor_blocks};
use aeadkit_common::internal::scheduler::{self, MAX_LANES, Streams};
use aeadkit_common::internal::{Block, Io, Secret, Simd, Vector, pad};
use aeadkit_common::{array, each};
use core::marker::PhantomData;

/// How many messages are sorted and scheduled together. Small CPUs have few lanes and little stack.
pub const WINDOW: usize = if usize::BITS >= 64 { 4 * MAX_LANES } else { 8 };

/// A keyed block cipher on one CPU level, for `N` vectors of independent blocks.
pub trait Parallel<const N: usize> {
    type Cpu: Simd;
    type Blocks: Vector;
    /// Whether to take several blocks of each lane at a time, which shares the cost of finding them.
    const IN_GROUPS: bool = false;

    fn encrypt(&self, blocks: [Self::Blocks; N]) -> [Self::Blocks; N];
}

/// One message, with the size of its nonce forgotten.
#[derive(Default)]
pub struct Job<'a> {
    pub header: Header<'a>,
    pub buffer: &'a mut [u8],
}

/// Up to [`WINDOW`] messages, the longest first.
pub struct Window<'a, 'm> {
    pub starts: &'a Starts,
    pub jobs: &'a mut [Job<'m>],
    /// On entry the received tags, if `open`. On return the computed ones.
    pub tags: &'a mut [Block],
    pub open: bool,
}

/// A [`Window`], and the cipher for its lanes.
pub struct InLanes<'a, 'm, P, const N: usize>(pub Window<'a, 'm>, pub &'a P);

impl<P: Parallel<N>, const N: usize> Task for InLanes<'_, '_, P, N> {
    type Output = ();

    #[inline(always)]
    fn run<C: Chain>(self, chain: &C) {
        let Self(Window { starts, jobs, tags, open }, parallel) = self;
        let mut machine = Machine { parallel, chain, lanes: Lanes(Secret::default(), PhantomData) };
        let mut states = Secret::<[Block; WINDOW]>::default();
        let states = &mut states[..jobs.len()];
        // A loop, so that both directions share one copy of each pass.
        for is_keystream in [open, !open] {
            if is_keystream {
                states.copy_from_slice(tags);
                machine.xor_keystreams(jobs, states);
            } else {
                machine.authenticate(starts, jobs, tags);
            }
        }
    }
}

struct Lanes<V, const N: usize>(Secret<[Block; MAX_LANES]>, PhantomData<V>);

impl<V: Vector, const N: usize> scheduler::Lanes for Lanes<V, N> {
    type State = Block;
    const WIDTH: usize = N * V::LANES;
    const FEW: usize = if Self::WIDTH >= 8 {
        2
    } else if Self::WIDTH > 1 {
        1
    } else {
        0
    };

    #[inline(always)]
    fn enter(&mut self, lane: usize, state: &Block) {
        self.0[lane] = *state;
    }

    #[inline(always)]
    fn leave(&self, lane: usize, state: &mut Block) {
        *state = self.0[lane];
    }
}

impl<V: Vector, const N: usize> Lanes<V, N> {
    #[inline(always)]
    fn load(&self) -> [V; N] {
        array!(i => V::load(self.0[i * V::LANES..].as_flattened()))
    }

    #[inline(always)]
    fn store(&mut self, vectors: [V; N]) {
        each!(i in N => vectors[i].store(self.0[i * V::LANES..].as_flattened_mut()));
    }
}

/// Adds `STEPS` blocks of each lane, from byte `at`, to its MAC.
#[inline(always)]
fn absorb_steps<P: Parallel<N>, const N: usize, const STEPS: usize>(
    parallel: &P,
    states: &mut [P::Blocks; N],
    streams: &Streams<&[u8]>,
    at: usize,
) {
    each!(step in STEPS => {
        *states = parallel.encrypt(*states);
        each!(i in N => states[i] = states[i] ^ Vector::from_lanes(
            #[inline(always)]
            |lane| Vector::load(&streams.input(i * P::Blocks::LANES + lane, at, 16 * STEPS)[16 * step..]),
        ));
    });
}

/// XORs each lane's keystream into `STEPS` of its blocks, from byte `at`.
#[inline(always)]
fn xor_steps<P: Parallel<N>, const N: usize, const STEPS: usize>(
    parallel: &P,
    states: &mut [P::Blocks; N],
    streams: &mut Streams<&mut [u8]>,
    at: usize,
) {
    let keystream: [_; STEPS] = array!(_ => {
        *states = parallel.encrypt(*states);
        *states
    });
    each!(i in N => each!(lane in 4 => if lane < P::Blocks::LANES {
        let bytes = streams.output(i * P::Blocks::LANES + lane, at, 16 * STEPS);
        let blocks: [_; STEPS] = array!(step => keystream[step][i].lane(lane) ^ Vector::load(&bytes[16 * step..]));
        each!(step in STEPS => blocks[step].store(&mut bytes[16 * step..]));
    }));
}

struct Machine<'a, P: Parallel<N>, C, const N: usize> {
    parallel: &'a P,
    chain: &'a C,
    lanes: Lanes<P::Blocks, N>,
}

impl<P: Parallel<N>, C: Chain, const N: usize> Machine<'_, P, C, N> {
    #[inline(always)]
    fn authenticate(&mut self, starts: &Starts, jobs: &[Job<'_>], states: &mut [Block]) {
        for (state, job) in states.iter_mut().zip(jobs) {
            *state = job.header.start::<C::Block>(starts, !job.buffer.is_empty()).to_block();
        }
        for is_message in [false, true] {
            // What is left of each string, and its whole length.
            let strings = jobs.iter().map(|job| match is_message {
                false => (job.header.rest(), job.header.len()),
                true => (&*job.buffer, job.buffer.len()),
            });
            self.absorb_blocks(states.iter_mut().zip(strings.clone().map(|(rest, _)| rest)));
            self.encrypt(states, strings.clone().map(|(rest, _)| !tail(rest).is_empty()));
            for (state, (rest, len)) in states.iter_mut().zip(strings) {
                let mut block = C::Block::load(state);
                if !tail(rest).is_empty() {
                    block = block ^ pad(tail(rest));
                }
                if len > 0 {
                    end_string(block, len).store(state);
                }
            }
        }
        self.encrypt(states, jobs.iter().map(|_| true));
    }

    #[inline(always)]
    fn absorb_blocks<'s>(&mut self, strings: impl Iterator<Item = (&'s mut Block, &'s [u8])>) {
        let Self { parallel, chain, ref mut lanes } = *self;
        scheduler::run_blocks(
            lanes,
            16,
            strings,
            #[inline(always)]
            |lanes, streams, len| {
                let mut states = lanes.load();
                let grouped = if const { P::IN_GROUPS } { len / 64 * 64 } else { 0 };
                if const { P::IN_GROUPS } {
                    for group in 0..grouped / 64 {
                        absorb_steps::<P, N, 4>(parallel, &mut states, streams, 64 * group);
                    }
                }
                for block in grouped / 16..len / 16 {
                    absorb_steps::<P, N, 1>(parallel, &mut states, streams, 16 * block);
                }
                lanes.store(states);
            },
            #[inline(always)]
            |state, data| {
                let start = chain.enter(C::Block::load(state));
                chain.leave(absorb_blocks(chain, start, data)).store(state);
            },
        );
    }

    #[inline(always)]
    fn xor_keystreams(&mut self, jobs: &mut [Job<'_>], states: &mut [Block]) {
        let Self { parallel, chain, ref mut lanes } = *self;
        scheduler::run_blocks(
            lanes,
            16,
            states.iter_mut().zip(jobs.iter_mut().map(|job| &mut *job.buffer)),
            #[inline(always)]
            |lanes, streams, len| {
                let mut states = lanes.load();
                let paired = if const { P::IN_GROUPS } { len / 32 * 32 } else { 0 };
                if const { P::IN_GROUPS } {
                    for pair in 0..paired / 32 {
                        xor_steps::<P, N, 2>(parallel, &mut states, streams, 32 * pair);
                    }
                }
                for block in paired / 16..len / 16 {
                    xor_steps::<P, N, 1>(parallel, &mut states, streams, 16 * block);
                }
                lanes.store(states);
            },
            #[inline(always)]
            |state, data| {
                let start = chain.enter(C::Block::load(state));
                chain.leave(xor_blocks(chain, start, &mut Io::from(data))).store(state);
            },
        );
        self.encrypt(states, jobs.iter().map(|job| !tail(job.buffer).is_empty()));
        for (state, job) in states.iter().zip(jobs) {
            let tail = job.buffer.as_chunks_mut::<16>().1;
            (C::Block::load(state) ^ Vector::load_nth(tail, 0)).store_nth(tail, 0);
        }
    }

    /// Encrypts the states that are `wanted`.
    #[inline(always)]
    fn encrypt(&mut self, states: &mut [Block], wanted: impl Iterator<Item = bool>) {
        let set = wanted.enumerate().fold(0_u128, |set, (i, wanted)| set | u128::from(wanted) << i);
        if set != 0 {
            self.encrypt_set(states, set);
        }
    }

    #[inline(always)]
    fn encrypt_set(&mut self, states: &mut [Block], set: u128) {
        const { assert!(WINDOW <= 128) };
        let Self { parallel, chain, ref mut lanes } = *self;
        let states = states.iter_mut().enumerate().filter(move |(i, _)| set >> i & 1 == 1);
        P::Cpu::call(
            #[inline(always)]
            move || {
                scheduler::run_once(
                    lanes,
                    states.map(|(_, state)| state),
                    #[inline(always)]
                    |lanes| lanes.store(parallel.encrypt(lanes.load())),
                    #[inline(always)]
                    |state| chain.encrypt(C::Block::load(state)).store(state),
                )
            },
        );
    }
}
