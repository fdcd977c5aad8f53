//! The mode on one message, whole or a piece at a time.

use crate::duplex::{Duplex, STEP_FRAME, suits_vectors};
use crate::group::Group;
use crate::mode::{Branches, Domain, Duplexes, OneState, Piece, norx};
use crate::word::{Key, State, Width};
use aeadkit_common::cpu::Simd;
use aeadkit_common::cpu::target::WIDE_WORDS;
use aeadkit_common::kernel;
use aeadkit_common::mode::{Direction, Job};
use aeadkit_common::secret::{Scratch, Zero, wipe_below};
use core::iter;
use core::marker::PhantomData;

struct Alone<'a, 'j, S, W: Width> {
    state: &'a mut State<W>,
    job: Job<'j, Key<W>>,
    level: PhantomData<S>,
}

impl<S: Simd, W: Width> Alone<'_, '_, S, W> {
    #[inline(always)]
    fn duplex(&mut self) -> Duplex<'_, S, W> {
        Duplex::new(self.state, self.job.key.rounds)
    }
}

impl<'j, S: Simd, W: Width> Duplexes<'j, W, W::RowVector<S>> for Alone<'_, 'j, S, W> {
    #[inline(always)]
    fn each<'a>(
        &'a mut self,
    ) -> impl Iterator<Item = (impl OneState<W, W::RowVector<S>>, &'a mut Job<'j, Key<W>>)>
    where
        'j: 'a,
    {
        iter::once((Duplex::<S, W>::new(self.state, self.job.key.rounds), &mut self.job))
    }

    #[inline(always)]
    fn step(&mut self, v: Domain, chosen: impl Fn(&Job<'j, Key<W>>) -> bool) {
        if chosen(&self.job) {
            self.duplex().step(v);
        }
    }

    #[inline(always)]
    fn absorb_blocks(&mut self, v: Domain, string: impl Fn(&Job<'j, Key<W>>) -> &'j [u8]) {
        let string = string(&self.job);
        self.duplex().blocks(v, string, W::BLOCK, Direction::Encrypt);
    }

    #[inline(always)]
    fn crypt_blocks(&mut self, direction: Direction) {
        let mut duplex = Duplex::<S, W>::new(self.state, self.job.key.rounds);
        duplex.blocks(Domain::Payload, self.job.io.reborrow(), W::BLOCK, direction);
    }
}

/// One call of the mode, with the state that it goes on from and leaves behind.
pub struct Request<'a, 'j, W: Width> {
    pub state: &'a mut State<W>,
    pub job: &'a mut Job<'j, Key<W>>,
    pub piece: Piece,
    pub trailer: &'a [u8],
    pub direction: Direction,
}

// Two kernels, so that a program with p = 1 alone links no code for lanes.
kernel! {
    #[compile_if(suits_vectors::<S>() || S::NEON_ASSEMBLY)]
    pub fn serial<S: Simd, W: Width>(request: &mut Request<'_, '_, W>) {
        run::<S, W>(request, None)
    }

    #[compile_if(Group::<S, W>::WIDTH > 1 || S::NEON_ASSEMBLY)]
    pub fn parallel<S: Simd, W: Width>(request: &mut Request<'_, '_, W>, lanes: &mut [State<W>], sum: &mut State<W>) {
        const ROOM: usize = if WIDE_WORDS { 16 } else { 4 };
        const { assert!(Group::<S, W>::WIDTH <= ROOM) };
        let mut room = None::<Scratch<[State<W>; ROOM]>>;
        let lanes = match lanes {
            [] => &mut room.get_or_insert_default()[..Group::<S, W>::WIDTH],
            _ => lanes,
        };
        let group = Group::new(request.job.key.rounds);
        run::<S, W>(request, Some(Branches { group, lanes, sum }))
    }
}

#[inline(always)]
fn run<S: Simd, W: Width>(
    request: &mut Request<'_, '_, W>,
    branches: Option<Branches<'_, W, Group<S, W>>>,
) {
    let Request { piece, trailer, direction, .. } = *request;
    let (job, level) = (request.job.reborrow(), PhantomData::<S>);
    if const { suits_vectors::<S>() } {
        // Only a local state can stay in registers.
        let state = &mut if piece.is_first { State::zeroed() } else { *request.state };
        norx(&mut Alone { state, job, level }, branches, piece, trailer, direction);
        if !piece.is_last {
            *request.state = *state;
        }
    } else {
        norx(&mut Alone { state: request.state, job, level }, branches, piece, trailer, direction);
        wipe_below(STEP_FRAME);
    }
}
