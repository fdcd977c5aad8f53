//! The operations on many stored states, which are a parallel instance's lanes or a batch's messages.

use crate::form::Form;
use crate::group::{Adjacent, Domain, Group};
use crate::word::Width;
use aeadkit_common::internal::{Io, Simd};
use core::marker::PhantomData;

/// Works on independent states at the level `S`, side by side in the form `F`.
#[derive(Clone, Copy)]
pub struct SideBySide<S, F> {
    pub rounds: u8,
    pub decrypt: bool,
    types: PhantomData<(S, F)>,
}

/// Calls `$method` with the smallest group that holds `$count` states.
macro_rules! in_fewest_sets {
    ($count:expr, $self:ident.$method:ident($($argument:expr),*)) => {
        if const { Self::WIDTH > 2 * F::Narrow::STATES } && $count > 2 * F::Narrow::STATES {
            if const { Self::SETS == 4 } {
                $self.$method::<F, 4>($($argument),*)
            } else {
                $self.$method::<F, 1>($($argument),*)
            }
        } else if const { Self::WIDTH > F::Narrow::STATES } && $count > F::Narrow::STATES {
            $self.$method::<F::Narrow, 2>($($argument),*)
        } else {
            $self.$method::<F::Narrow, 1>($($argument),*)
        }
    };
}

impl<S: Simd, W: Width, F: Form<Word = W>> SideBySide<S, F> {
    /// How many sets of four rows fill 16 vector registers: 1, 2 or 4.
    ///
    /// Where that is all of them, the spills cost less than a shorter group would wait.
    pub const SETS: usize = match F::REGISTERS {
        0 => 1,
        // 32-bit NEON's cores are narrow, so two chains keep them busy and spills would only cost.
        registers if S::NEON_ASSEMBLY => 2_usize.div_ceil(registers),
        registers => 4 / registers,
    };
    /// How many states run at once.
    pub const WIDTH: usize = Self::SETS * F::STATES;

    #[inline(always)]
    pub fn new(rounds: u8, decrypt: bool) -> Self {
        Self { rounds, decrypt, types: PhantomData }
    }

    /// Adds the domain to each state and permutes it.
    #[inline(always)]
    pub fn step(self, states: &mut [W::State], domain: Domain) {
        S::call(
            #[inline(always)]
            move || {
                for states in states.chunks_mut(Self::WIDTH) {
                    in_fewest_sets!(states.len(), self.step_group(states, domain));
                }
            },
        );
    }

    #[inline(always)]
    fn step_group<G: Form<Word = W>, const N: usize>(
        self,
        states: &mut [W::State],
        domain: Domain,
    ) {
        let mut group = Group::<G, N>::load(states);
        group.step::<S>(domain.row(), self.rounds);
        group.store(states);
    }

    /// Deals the blocks of `io` to `lanes` in turn. Each lane must get the same number.
    #[inline(always)]
    pub fn deal(self, lanes: &mut [W::State], mut io: Io<'_>) {
        S::call(
            #[inline(always)]
            move || {
                let stride = lanes.len() * W::BLOCK;
                for lanes in lanes.chunks_mut(Self::WIDTH) {
                    let ours = io.reborrow();
                    in_fewest_sets!(lanes.len(), self.deal_to_group(lanes, ours, stride));
                    io.take(lanes.len() * W::BLOCK);
                }
            },
        );
    }

    #[inline(always)]
    fn deal_to_group<G: Form<Word = W>, const N: usize>(
        self,
        lanes: &mut [W::State],
        mut io: Io<'_>,
        stride: usize,
    ) {
        let mut group = Group::<G, N>::load(lanes);
        while !io.is_empty() {
            group.step::<S>(Domain::Payload.row(), self.rounds);
            let mut stripe = io.take(stride.min(io.len()));
            group.exchange(Adjacent { data: &mut stripe, count: lanes.len() }, self.decrypt);
        }
        group.store(lanes);
    }
}
