//! The mode on one message, whole or a piece at a time.

use super::many_states::{Group, Lanes, OneByOne};
use super::one_state::{Form, Rows, STEP_FRAME};
use crate::mode::{Branches, Duplexes, OneState, Piece, norx};
use crate::primitive::{Domain, Key, State, Width};
use aeadkit_common::cpu::target::WIDE_WORDS;
use aeadkit_common::cpu::{Portable, Simd};
use aeadkit_common::inlined;
use aeadkit_common::mode::{Direction, Job};
use aeadkit_common::secret::{Scratch, Zero, wipe_below};
use core::iter;
use core::marker::PhantomData;

struct OneMessage<'a, 'j, S, F, W: Width> {
    state: &'a mut State<W>,
    job: Job<'j, Key<W>>,
    form: PhantomData<(S, F)>,
}

impl<'j, S: Simd, F: Form, W: Width> Duplexes<'j, W, W::RowVector<S>>
    for OneMessage<'_, 'j, S, F, W>
{
    #[inline(always)]
    fn each<'a>(
        &'a mut self,
    ) -> impl Iterator<Item = (impl OneState<W, W::RowVector<S>>, &'a mut Job<'j, Key<W>>)>
    where
        'j: 'a,
    {
        iter::once((Rows::<S, W>::new(self.state), &mut self.job))
    }

    #[inline(always)]
    fn step(&mut self, v: Domain, chosen: impl Fn(&Job<'j, Key<W>>) -> bool) {
        if chosen(&self.job) {
            F::step(self.state, v, self.job.key.rounds);
        }
    }

    #[inline(always)]
    fn absorb_blocks(&mut self, v: Domain, string: impl Fn(&Job<'j, Key<W>>) -> &'j [u8]) {
        let string = string(&self.job);
        F::blocks(self.state, v, self.job.key.rounds, string, W::BLOCK, Direction::Encrypt);
    }

    #[inline(always)]
    fn crypt_blocks(&mut self, direction: Direction) {
        let (rounds, text) = (self.job.key.rounds, self.job.io.reborrow());
        F::blocks(self.state, Domain::Payload, rounds, text, W::BLOCK, direction);
    }
}

/// One call of the mode, with the state that it continues from and updates.
pub struct Request<'a, 'j, W: Width> {
    pub state: &'a mut State<W>,
    pub job: &'a mut Job<'j, Key<W>>,
    pub piece: Piece,
    pub trailer: &'a [u8],
    pub direction: Direction,
}

/// The further states of a message with p other than 1.
pub struct LaneStates<'a, W: Width> {
    /// There are p of them, and so none for p = 0.
    pub lanes: &'a mut [State<W>],
    pub sum: &'a mut State<W>,
    /// Room for [`Lanes`] to take steps early, or nothing.
    pub stepped: &'a mut [State<W>],
}

/// Runs a request with p = 1, in the form `F`.
#[inline(always)]
pub fn serial<S: Simd, F: Form, W: Width>(request: &mut Request<'_, '_, W>) {
    run::<S, F, W, OneByOne<F>>(request, None);
}

/// Runs a request with any other p. Its main state has the form `F`, and `G` takes the steps of its lanes.
#[inline(always)]
pub fn parallel<S: Simd, F: Form, W: Width, G: Group<S, W>>(
    request: &mut Request<'_, '_, W>,
    states: LaneStates<'_, W>,
) {
    const ROOM: usize = if WIDE_WORDS { 16 } else { 4 };
    const { assert!(G::WIDTH <= ROOM) };
    let LaneStates { lanes, sum, stepped } = states;
    let mut with_lanes = |lanes: &mut [State<W>]| {
        S::call(inlined!(|| {
            let branches =
                Branches { states: Lanes::new(request.job.key.rounds, stepped), lanes, sum };
            run::<S, F, W, G>(request, Some(branches));
        }))
    };
    match lanes {
        // The room has a frame of its own, which the other instances then need not wipe. LLVM would inline so
        // short a subroutine if it had the kernel's target features.
        [] => Portable::call(inlined!(|| with_lanes(
            &mut Scratch::<[_; ROOM]>::default()[..G::WIDTH]
        ))),
        lanes => with_lanes(lanes),
    }
}

#[inline(always)]
fn run<S: Simd, F: Form, W: Width, G: Group<S, W>>(
    request: &mut Request<'_, '_, W>,
    branches: Option<Branches<'_, W, Lanes<'_, S, G, W>>>,
) {
    let Request { piece, trailer, direction, .. } = *request;
    let (job, form) = (request.job.reborrow(), PhantomData::<(S, F)>);
    if const { F::STAYS_IN_REGISTERS } {
        // Only a local variable can stay in registers.
        let state = &mut if piece.is_first { State::zeroed() } else { *request.state };
        norx(&mut OneMessage { state, job, form }, branches, piece, trailer, direction);
        if !piece.is_last {
            *request.state = *state;
        }
    } else {
        norx(
            &mut OneMessage { state: request.state, job, form },
            branches,
            piece,
            trailer,
            direction,
        );
        wipe_below(STEP_FRAME);
    }
}
