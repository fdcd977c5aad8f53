//! What words and columns, the two representations of a single state, have in common.

use super::layout::Layout;
use aeadkit_common::cpu::Vector;
use core::ops::BitXor;

/// One state as the rounds want it. The change from a block is linear, so a chaining value can stay
/// in this representation while the data is converted off the critical path.
pub trait State: Copy + BitXor<Output = Self> {
    /// Sixteen bytes as they are in memory.
    type Block: Vector<Lane = Self::Block>;

    /// Changes a block to a state.
    fn enter(layout: Layout, block: Self::Block) -> Self;
    /// Changes a state to a block.
    fn leave(self, layout: Layout) -> Self::Block;
}

/// A key that is ready to encrypt one state at a time, where latency is all that counts.
pub trait OneAtATime {
    /// What it works on.
    type State: State;

    /// Whether [`encrypt_two`](Self::encrypt_two) is any faster than two calls.
    const OVERLAPS: bool = true;

    /// Encrypts one state.
    fn encrypt(&self, state: Self::State) -> Self::State;
    /// Encrypts two states, in little more time than one on most CPUs.
    fn encrypt_two(&self, states: [Self::State; 2]) -> [Self::State; 2];
}
