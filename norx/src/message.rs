//! One message, from its nonce to its tag.
//!
//! ```text
//! state = F(nonce, key, constants) ^ key
//! absorb the header
//! encrypt the message, in one lane or in several that branch from the state and merge into it
//! absorb the trailer
//! tag = the capacity of F(F(state) ^ key) ^ key
//! ```

use crate::duplex::Duplex;
use crate::form::{Form, Work};
use crate::group::Domain;
use crate::lanes::SideBySide;
use crate::word::Width;
use aead::array::Array;
use aeadkit_common::internal::{Io, Secret, Simd, Zero};
use aeadkit_common::{Backend, each};

/// A key and its instance. Rounds and lanes cost nothing as variables, so instances share code.
#[derive(Clone)]
pub struct Parameters<W: Width> {
    pub key: Secret<Array<u8, W::RowSize>>,
    pub rounds: u8,
    /// The degree of parallelism: 0 gives each block its own lane.
    pub lanes: u8,
    pub backend: Backend,
}

/// How far a message has come.
pub struct Progress<'a, W: Width> {
    pub state: &'a mut W::State,
    /// The lanes of a degree above 1. For degree 0, the sum of the lanes that are done.
    pub lanes: &'a mut [W::State],
    /// How many blocks of the message have been taken in.
    pub blocks: &'a mut u64,
}

/// What can be done to a message in progress.
pub enum Step<'a> {
    Start {
        nonce: &'a [u8],
        header: &'a [u8],
    },
    /// Encrypts one or more whole blocks.
    Blocks(Io<'a>),
    /// Takes in all that is left, after which the capacity is the tag.
    Finish {
        io: Io<'a>,
        trailer: &'a [u8],
        decrypt: bool,
    },
}

/// With `SERIAL` the degree is 1, and a program that has no other links no code for lanes.
pub struct TakeStep<'a, 'p, 's, W: Width, const SERIAL: bool> {
    pub parameters: &'a Parameters<W>,
    pub progress: Progress<'p, W>,
    pub step: Step<'s>,
}

impl<W: Width, const SERIAL: bool> Work for TakeStep<'_, '_, '_, W, SERIAL> {
    type Word = W;
    type Output = ();

    #[inline(always)]
    fn run<S: Simd, One: Form<Word = W>, Many: Form<Word = W>>(self) {
        let Self { parameters, mut progress, step } = self;
        let decrypt = matches!(step, Step::Finish { decrypt: true, .. });
        let one = Duplex::<S, One>::new(parameters.rounds, decrypt);
        let payload = Payload::<S, One, Many> {
            one,
            many: SideBySide::new(parameters.rounds, decrypt),
            degree: parameters.lanes.into(),
        };
        match step {
            Step::Start { nonce, header } => {
                one.load(progress.state, parameters, nonce);
                one.keyed_steps(progress.state, &[Domain::None], &parameters.key);
                one.absorb(progress.state, Domain::Header, header);
            }
            Step::Blocks(io) => payload.crypt::<SERIAL>(&mut progress, io, false),
            Step::Finish { io, trailer, .. } => {
                // An empty message has no padding, and no lanes.
                if !io.is_empty() || *progress.blocks > 0 {
                    payload.crypt::<SERIAL>(&mut progress, io, true);
                }
                one.absorb(progress.state, Domain::Trailer, trailer);
                one.keyed_steps(progress.state, &[Domain::Final, Domain::None], &parameters.key);
            }
        }
    }
}

/// Encrypts or decrypts at any degree of parallelism.
#[derive(Clone, Copy)]
struct Payload<S, One, Many> {
    one: Duplex<S, One>,
    many: SideBySide<S, Many>,
    degree: usize,
}

impl<S: Simd, W: Width, One: Form<Word = W>, Many: Form<Word = W>> Payload<S, One, Many> {
    /// Takes in whole blocks, and if `is_last` the short block too, which may be empty.
    #[inline(always)]
    fn crypt<const SERIAL: bool>(
        self,
        progress: &mut Progress<'_, W>,
        mut io: Io<'_>,
        is_last: bool,
    ) {
        let count = io.len() / W::BLOCK + usize::from(is_last);
        if const { !SERIAL } {
            S::call(
                #[inline(always)]
                || match self.degree {
                    0 => self.in_new_lanes(progress, io, count, is_last),
                    _ => self.in_fixed_lanes(progress, io, count, is_last),
                },
            );
        } else if is_last {
            self.one.all(progress.state, Domain::Payload, io);
        } else {
            self.one.blocks(progress.state, Domain::Payload, &mut io);
        }
        *progress.blocks += count as u64;
    }

    /// Block i goes to lane i mod the degree.
    #[inline(always)]
    fn in_fixed_lanes(
        self,
        Progress { state, lanes, blocks }: &mut Progress<'_, W>,
        mut io: Io<'_>,
        mut count: usize,
        is_last: bool,
    ) {
        if **blocks == 0 {
            self.one.step(state, Domain::Branch);
            self.branch(state, 0, lanes);
        } else {
            let next = (**blocks % self.degree as u64) as usize;
            let to_even_up = count.min(self.degree - next);
            self.block_each(&mut lanes[next..][..to_even_up], &mut io);
            count -= to_even_up;
        }
        let stride = self.degree * W::BLOCK;
        if io.len() >= stride {
            let turns = io.len() / stride;
            self.many.deal(lanes, io.take(turns * stride));
            count -= turns * self.degree;
        }
        self.block_each(&mut lanes[..count], &mut io);
        if is_last {
            **state = W::State::zeroed();
            self.merge(lanes, state);
        }
    }

    /// Each block gets a lane of its own, which is merged at once.
    #[inline(always)]
    fn in_new_lanes(
        self,
        Progress { state, lanes: sum, blocks }: &mut Progress<'_, W>,
        mut io: Io<'_>,
        count: usize,
        is_last: bool,
    ) {
        if **blocks == 0 {
            self.one.step(state, Domain::Branch);
        }
        const WIDEST: usize = if usize::BITS < 64 { 4 } else { 16 };
        let mut lanes = Secret::<[W::State; WIDEST]>::default();
        let width = SideBySide::<S, Many>::WIDTH;
        for done in (0..count).step_by(width) {
            let lanes = &mut lanes[..width.min(count - done)];
            self.branch(state, **blocks + done as u64, lanes);
            if io.len() >= lanes.len() * W::BLOCK {
                self.many.deal(lanes, io.take(lanes.len() * W::BLOCK));
            } else {
                self.block_each(lanes, &mut io);
            }
            self.merge(lanes, &mut sum[0]);
        }
        if is_last {
            **state = sum[0];
        }
    }

    /// Makes each lane a copy of `state` with its number, from `first` on, in every word of the rate.
    #[inline(always)]
    fn branch(self, state: &W::State, first: u64, lanes: &mut [W::State]) {
        for (number, lane) in (first..).zip(lanes) {
            let number = One::from_words([W::truncate(number); 4]);
            each!(row in 4 => {
                let words = One::read(&state.as_ref()[row * W::ROW..]);
                if row < 3 { words ^ number } else { words }.write(&mut lane.as_mut()[row * W::ROW..]);
            });
        }
    }

    /// Gives each lane the next block, of which the last may be short.
    #[inline(always)]
    fn block_each(self, lanes: &mut [W::State], io: &mut Io<'_>) {
        self.many.step(lanes, Domain::Payload);
        for lane in lanes {
            self.one.block(lane, io);
        }
    }

    #[inline(always)]
    fn merge(self, lanes: &mut [W::State], sum: &mut W::State) {
        self.many.step(lanes, Domain::Merge);
        for lane in lanes {
            each!(row in 4 => self.one.add(sum, row, One::read(&lane.as_ref()[row * W::ROW..])));
        }
    }
}
