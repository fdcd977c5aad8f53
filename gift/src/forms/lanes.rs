//! The mode on several messages side by side, one in each lane of the cipher.

use crate::mode::{self, Chains, State, inner_block, inner_len};
use crate::primitive::lanes::{EncryptLanes, most_lanes};
use crate::primitive::schedule::GiftKey;
use aeadkit_common::batch::Streams;
use aeadkit_common::cpu::{Block, Packed, Simd, Vector};
use aeadkit_common::mode::{Data, Direction, Job, MAX_WIDTH};
use aeadkit_common::secret::Scratch;
use aeadkit_common::{each, inlined};

/// Does what `Mode::crypt` does, for each job. `cipher` has their keys, in the same order.
#[inline(always)]
pub fn crypt<S: Simd>(
    cipher: EncryptLanes<'_>,
    jobs: &mut [Job<'_, GiftKey>],
    direction: Direction,
) {
    S::call(inlined!(move || {
        let states = &mut Scratch::default();
        mode::cofb(&mut SideBySide::<S> { cipher, states, jobs }, direction);
    }));
}

struct SideBySide<'a, 'j, S: Simd> {
    cipher: EncryptLanes<'a>,
    states: &'a mut [State<S::V128>; MAX_WIDTH],
    jobs: &'a mut [Job<'j, GiftKey>],
}

impl<S: Simd> Chains for SideBySide<'_, '_, S> {
    type Key = GiftKey;
    type Block = S::V128;

    #[inline(always)]
    fn each(&mut self) -> impl Iterator<Item = (&mut State<S::V128>, Job<'_, GiftKey>)> {
        self.states.iter_mut().zip(self.jobs.iter_mut().map(Job::reborrow))
    }

    #[inline(always)]
    fn encipher(&mut self, chosen: impl Fn(&Job<'_, GiftKey>) -> bool) {
        let Some(last) = self.jobs.iter().rposition(&chosen) else { return };
        let mut blocks = Scratch::<[Block; MAX_WIDTH]>::default();
        for (state, block) in self.states[..=last].iter().zip(&mut *blocks) {
            state.Y.store(block);
        }
        (self.cipher)(&mut blocks, last + 1);
        for ((state, block), job) in self.states.iter_mut().zip(&*blocks).zip(&*self.jobs) {
            if chosen(job) {
                state.Y = Vector::load(block);
            }
        }
    }

    #[inline(always)]
    fn absorb_blocks(&mut self) {
        if self.jobs.iter().any(|job| job.ad.len() > 16) {
            let strings = self.jobs.iter().map(|job| &job.ad[..inner_len(job.ad.len())]);
            inner_blocks::<S, _>(self.cipher, self.states, strings, Direction::Encrypt);
        }
    }

    #[inline(always)]
    fn crypt_blocks(&mut self, direction: Direction) {
        let strings = self.jobs.iter_mut().map(|job| {
            let len = inner_len(job.io.len());
            job.io.reborrow().front(len)
        });
        inner_blocks::<S, _>(self.cipher, self.states, strings, direction);
    }
}

/// Takes each state through its string: whole blocks, none of which is the last of its message.
#[inline(always)]
fn inner_blocks<S: Simd, D: Data>(
    cipher: EncryptLanes<'_>,
    states: &mut [State<S::V128>; MAX_WIDTH],
    strings: impl Iterator<Item = D>,
    direction: Direction,
) {
    let mut streams = Streams::<D, MAX_WIDTH>::new(most_lanes::<S>(), 16, strings);
    let [ys, ls] = &mut *Scratch::<[[Block; MAX_WIDTH]; 2]>::default();
    for lane in 0..most_lanes::<S>() {
        (ys[lane], ls[lane]) = (states[lane].Y.to_block(), states[lane].L.0.to_block());
    }
    while let Some(mut run) = streams.next_run() {
        run.assert_shape(most_lanes::<S>(), 16);
        let busy = run.busy();
        while let Some(mut step) = run.next_step() {
            each!(vector in 16 => if vector * S::Wide::LANES < busy.min(most_lanes::<S>()) {
                let first = vector * S::Wide::LANES;
                let (y, l) = (ys[first..].as_flattened_mut(), ls[first..].as_flattened_mut());
                let state = &mut State { Y: S::Wide::load(y), L: Packed::new(Vector::load(l)) };
                let input = S::Wide::from_lanes(inlined!(|n| Vector::load(step.input(first + n))));
                let output = inner_block(state, input, direction);
                each!(n in 4 => if D::WRITABLE && n < S::Wide::LANES {
                    output.lane(n).store(step.output(first + n));
                });
                state.Y.store(y);
                state.L.0.store(l);
            });
            cipher(ys, busy);
        }
        for lane in (0..busy).filter(|&lane| run.ends(lane)) {
            states[lane] =
                State { Y: Vector::load(&ys[lane]), L: Packed::new(Vector::load(&ls[lane])) };
        }
    }
}
