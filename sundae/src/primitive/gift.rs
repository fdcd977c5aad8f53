//! `Gift128b`, for one chain of blocks or for a group.

use super::{Chained, Parallel, is_in_use};
use aeadkit_common::cpu::{Block, Simd, Vector};
use aeadkit_common::mode::MAX_WIDTH;
use aeadkit_common::secret::Scratch;
use aeadkit_common::{each, inlined};
use aeadkit_gift::internal::{EncryptLanes, Layout, OneAtATime, State};
use core::marker::PhantomData;

/// GIFT on words or on columns. The chaining value stays in that representation.
pub struct Gift<'a, C>(pub &'a C);

impl<C: OneAtATime> Chained for Gift<'_, C> {
    type Block = <C::State as State>::Block;
    type State = C::State;

    #[inline(always)]
    fn enter(&self, block: Self::Block) -> C::State {
        State::enter(Layout::Slices, block)
    }

    #[inline(always)]
    fn leave(&self, state: C::State) -> Self::Block {
        state.leave(Layout::Slices)
    }

    #[inline(always)]
    fn step(&self, state: C::State, next: Self::Block) -> C::State {
        self.0.encrypt(state) ^ self.enter(next)
    }

    #[inline(always)]
    fn step_both(&self, states: [C::State; 2], ciphertext: Self::Block) -> [C::State; 2] {
        let [keystream, mac] = self.0.encrypt_two(states);
        [keystream, mac ^ keystream ^ self.enter(ciphertext)]
    }
}

/// GIFT on bit planes. A whole group is one set.
pub struct InPlanes<'a, S>(pub EncryptLanes<'a>, pub PhantomData<S>);

impl<S: Simd, const N: usize> Parallel<N> for InPlanes<'_, S> {
    type Cpu = S;
    type Blocks = S::Wide;

    #[inline(always)]
    fn set(&self, _: usize) -> impl FnMut([S::Wide; N], usize) -> [S::Wide; N] {
        let mut blocks = Scratch::<[Block; MAX_WIDTH]>::default();
        inlined!(move |mut vectors: [S::Wide; N], count| {
            each!(n in N => if is_in_use::<S::Wide>(n, count) {
                vectors[n].store(blocks[n * S::Wide::LANES..].as_flattened_mut());
            });
            self.0(&mut blocks, count);
            each!(n in N => if is_in_use::<S::Wide>(n, count) {
                vectors[n] = Vector::load(blocks[n * S::Wide::LANES..].as_flattened());
            });
            vectors
        })
    }
}
