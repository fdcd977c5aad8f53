//! What a representation of several states in vectors provides.

use super::{Format, State};
use aeadkit_common::batch::Step;
use aeadkit_common::cpu::Simd;
use aeadkit_common::mode::{Data, Direction};

/// The states of a group of messages as plain words, which is how the mode sees them.
pub type StoredStates = [State<u64>; 16];

/// Several states that take every round together. A lane is one message's share of the vectors.
pub trait ManyStates {
    type Level: Simd;
    /// The number of lanes.
    const LANES: usize;

    /// Loads the first [`LANES`](Self::LANES) states.
    fn load(states: &StoredStates) -> Self;
    /// Stores each lane whose bit is set in `chosen`.
    fn store(&self, states: &mut StoredStates, chosen: u32);
    /// Applies the last `rounds` of the twelve rounds, which must be 6, 8 or 12.
    fn last_rounds(&mut self, rounds: usize);
    /// Takes in one block in every lane. No permutation follows.
    fn exchange_blocks<F: Format, D: Data>(&mut self, blocks: Step<'_, D>, direction: Direction);
}
