//! Many messages of a serial instance, a phase at a time.

use crate::duplex::Duplex;
use crate::form::{Form, InBestForms, Work};
use crate::group::{Domain, Group, Scattered};
use crate::lanes::SideBySide;
use crate::message::Parameters;
use crate::word::Width;
use aeadkit_common::internal::scheduler::{
    Data, Lanes, Streams, longest_first, run_blocks, run_once, windows,
};
use aeadkit_common::internal::{Io, Secret, Simd, Verdict, conclude};
use aeadkit_common::{Backend, SizedMessage};
use core::{array, marker::PhantomData};

/// How many messages are scheduled together.
const WINDOW: usize = 64;
/// A smaller batch gains less from lanes than it costs to set them up.
const SMALLEST_BATCH: usize = 4;

/// Whether a batch of `count` messages is faster than its messages one at a time.
pub fn pays<W: Width>(backend: Backend, count: usize) -> bool {
    struct HasLanes<W>(PhantomData<W>);

    impl<W: Width> Work for HasLanes<W> {
        type Word = W;
        type Output = bool;

        #[inline(always)]
        fn run<S: Simd, One: Form<Word = W>, Many: Form<Word = W>>(self) -> bool {
            SideBySide::<S, Many>::WIDTH > 1
        }
    }

    count >= SMALLEST_BATCH && backend.run(InBestForms(HasLanes::<W>(PhantomData)))
}

/// Encrypts or decrypts each message, where that [`pays`].
pub fn crypt<W: Width>(
    parameters: &Parameters<W>,
    messages: &mut [SizedMessage<'_, W::RowSize, W::RowSize>],
    decrypt: bool,
) {
    let mut states = Secret::<[W::State; WINDOW]>::default();
    for window in windows::<_, WINDOW>(messages) {
        let count = window.len();
        let ranks = longest_first::<WINDOW>(window.iter().map(|message| message.buffer.len()));
        let mut jobs: [_; WINDOW] = array::from_fn(|_| Job::default());
        for (SizedMessage { nonce, associated_data, buffer, .. }, &rank) in
            window.iter_mut().zip(&ranks)
        {
            jobs[usize::from(rank)] = Job { nonce, header: associated_data, buffer };
        }
        W::crypt_window(parameters, &mut states[..count], &mut jobs[..count], decrypt);
        for (message, &rank) in window.iter_mut().zip(&ranks) {
            let tag = &states[usize::from(rank)].as_ref()[W::BLOCK..];
            if decrypt {
                conclude(message, Verdict::compare(tag, &message.tag));
            } else {
                message.tag.copy_from_slice(tag);
            }
        }
    }
}

/// The inputs of one message.
#[derive(Default)]
pub struct Job<'a> {
    nonce: &'a [u8],
    header: &'a [u8],
    buffer: &'a mut [u8],
}

/// Leaves each job's tag in the capacity of its state. The longest message must come first.
pub struct Window<'a, 'j, W: Width> {
    pub parameters: &'a Parameters<W>,
    pub states: &'a mut [W::State],
    pub jobs: &'a mut [Job<'j>],
    pub decrypt: bool,
}

impl<W: Width> Work for Window<'_, '_, W> {
    type Word = W;
    type Output = ();

    #[inline(always)]
    fn run<S: Simd, One: Form<Word = W>, Many: Form<Word = W>>(self) {
        if const { SideBySide::<S, Many>::WIDTH == 1 } {
            unreachable!("a batch does not pay without lanes");
        }
        let Self { parameters, states, jobs, decrypt } = self;
        let mut batch = Batch::<S, One, Many> {
            one: Duplex::new(parameters.rounds, decrypt),
            many: SideBySide::new(parameters.rounds, decrypt),
            slots: Slots(Secret::default(), PhantomData),
        };

        for (state, job) in states.iter_mut().zip(&*jobs) {
            batch.one.load(state, parameters, job.nonce);
        }
        batch.step_and_add_key(states, Domain::None, parameters);
        batch.headers(states, jobs);
        // An empty message is not even padded.
        let with_payload = jobs.partition_point(|job| !job.buffer.is_empty());
        batch.payloads(&mut states[..with_payload], jobs);
        batch.step_and_add_key(states, Domain::Final, parameters);
        batch.step_and_add_key(states, Domain::None, parameters);
    }
}

/// The states that are now in the scheduler's lanes.
#[cfg_attr(not(target_arch = "avr"), repr(align(64)))]
struct Slots<S, F: Form>(Secret<[<F::Word as Width>::State; 16]>, PhantomData<S>);

impl<S: Simd, W: Width, F: Form<Word = W>> Lanes for Slots<S, F> {
    type State = W::State;
    const WIDTH: usize = SideBySide::<S, F>::WIDTH;
    // A step of all lanes takes about as long as this many lone steps.
    const FEW: usize = if Self::WIDTH > 4 { 3 } else { Self::WIDTH / 2 };

    #[inline(always)]
    fn enter(&mut self, lane: usize, state: &W::State) {
        self.0[lane] = *state;
    }

    #[inline(always)]
    fn leave(&self, lane: usize, state: &mut W::State) {
        *state = self.0[lane];
    }
}

impl<S: Simd, W: Width, F: Form<Word = W>> Slots<S, F> {
    /// Takes in `len` bytes of every lane's data, with `N` sets of rows.
    #[inline(always)]
    fn blocks<const N: usize, D: Data>(
        &mut self,
        many: SideBySide<S, F>,
        domain: Domain,
        streams: &mut Streams<D>,
        len: usize,
    ) {
        let states = &mut self.0[..Self::WIDTH];
        let (mut group, mut offset) = (Group::<F, N>::load(states), 0);
        while offset < len {
            group.step::<S>(domain.row(), many.rounds);
            group.exchange(Scattered { streams, offset }, many.decrypt);
            offset += W::BLOCK;
        }
        group.store(states);
    }
}

struct Batch<S, One, Many: Form> {
    one: Duplex<S, One>,
    many: SideBySide<S, Many>,
    slots: Slots<S, Many>,
}

impl<S: Simd, W: Width, One: Form<Word = W>, Many: Form<Word = W>> Batch<S, One, Many> {
    #[inline(always)]
    fn step_and_add_key(
        &self,
        states: &mut [W::State],
        domain: Domain,
        parameters: &Parameters<W>,
    ) {
        self.many.step(states, domain);
        for state in states {
            self.one.add(state, 3, One::read(&parameters.key));
        }
    }

    #[inline(always)]
    fn headers(&mut self, states: &mut [W::State], jobs: &[Job<'_>]) {
        let (one, many) = (self.one, self.many);
        self.blocks(Domain::Header, states.iter_mut().zip(jobs.iter().map(|job| job.header)));
        let with_header = states.iter_mut().zip(jobs).filter(|(_, job)| !job.header.is_empty());
        run_once(
            &mut self.slots,
            with_header.map(|(state, _)| state),
            #[inline(always)]
            |slots| many.step(&mut slots.0[..Slots::<S, Many>::WIDTH], Domain::Header),
            #[inline(always)]
            |state| one.step(state, Domain::Header),
        );
        for (state, job) in states.iter_mut().zip(jobs).filter(|(_, job)| !job.header.is_empty()) {
            one.block(state, &mut &job.header[job.header.len() / W::BLOCK * W::BLOCK..]);
        }
    }

    #[inline(always)]
    fn payloads(&mut self, states: &mut [W::State], jobs: &mut [Job<'_>]) {
        let buffers = jobs.iter_mut().map(|job| &mut *job.buffer);
        self.blocks(Domain::Payload, states.iter_mut().zip(buffers));
        self.many.step(states, Domain::Payload);
        for (state, job) in states.iter_mut().zip(jobs) {
            let whole_blocks = job.buffer.len() / W::BLOCK * W::BLOCK;
            self.one.block(state, &mut Io::from(&mut job.buffer[whole_blocks..]));
        }
    }

    /// Takes each state through the whole blocks of its data.
    #[inline(always)]
    fn blocks<'s, D: Data>(
        &mut self,
        domain: Domain,
        jobs: impl Iterator<Item = (&'s mut W::State, D)>,
    ) {
        let (one, many) = (self.one, self.many);
        run_blocks(
            &mut self.slots,
            W::BLOCK,
            jobs,
            #[inline(always)]
            |slots, streams, len| {
                if const { SideBySide::<S, Many>::SETS == 4 } {
                    slots.blocks::<4, D>(many, domain, streams, len);
                } else if const { SideBySide::<S, Many>::SETS == 2 } {
                    slots.blocks::<2, D>(many, domain, streams, len);
                } else {
                    slots.blocks::<1, D>(many, domain, streams, len);
                }
            },
            #[inline(always)]
            |state, mut data| match D::WRITABLE {
                true => one.blocks(state, domain, &mut Io::from(data.output())),
                false => one.blocks(state, domain, &mut data.input()),
            },
        );
    }
}
