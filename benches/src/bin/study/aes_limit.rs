//! How fast this CPU can run AES rounds when it does nothing else.

use crate::clock::Clock;
use crate::sampling::Samples;
use aeadkit_benches::Work;
use aeadkit_common::aes::Rounds;
use aeadkit_common::cpu::{Bits, Vector};
use aeadkit_common::{Backend, array, each, kernel};
use anyhow::Result;
use std::hint::black_box;

/// Enough independent states to fill four units of latency 3, or two of latency 6.
const STATES: usize = 12;
const STEPS: usize = 250;
const ROUNDS_A_STEP: usize = 4;

kernel! {
    /// Returns how many rounds of one block it ran: none without AES instructions.
    fn bare_rounds<A: Aes>() -> usize {
        if const { A::HARDWARE } { rounds::<A::Many>() } else { 0 }
    }
}

#[inline(always)]
fn rounds<R: Rounds>() -> usize {
    let (key, zero) = (R::unpack_key(black_box(&[1; 16])), R::unpack_key(&[0; 16]));
    let mut states: [_; STATES] = array!(i => R::unpack_key(black_box(&[i as u8; 16])));
    for _ in 0..STEPS {
        each!(_ in ROUNDS_A_STEP => each!(i in STATES => {
            let state = if R::KEY_FIRST { R::round(states[i] ^ key, zero, 0) } else { R::round(states[i], key, 0) };
            states[i] = R::enter(R::leave(state, 0).pin(), 0);
        }));
    }
    each!(i in STATES => _ = black_box(states[i]));
    STEPS * ROUNDS_A_STEP * STATES * R::Blocks::LANES
}

/// The rate of the widest AES instructions that the CPU has.
pub struct AesLimit {
    rounds_a_call: usize,
    cycles: Samples,
}

impl AesLimit {
    pub fn new() -> Self {
        Self { rounds_a_call: bare_rounds(Backend::best()), cycles: Samples::default() }
    }

    /// Takes several, since every share depends on this one figure.
    pub fn take_turns(&mut self, clock: &Clock) -> Result<()> {
        let mut work: Work = Box::new(|| _ = black_box(bare_rounds(Backend::best())));
        (0..5).try_for_each(|_| self.cycles.take_turn(clock, &mut work))
    }

    /// For one block, at best.
    pub fn cycles_a_round(&self) -> Option<f64> {
        (self.rounds_a_call > 0).then(|| self.cycles.best() / self.rounds_a_call as f64)
    }
}
