//! How fast this CPU can run AES rounds when it does nothing else.

use crate::clock::Clock;
use crate::sampling::{self, Effort};
use aeadkit_benches::Work;
use aeadkit_common::internal::{Aes, AesKernel, Bits, Rounds, Vector};
use aeadkit_common::{Backend, array, each};
use anyhow::Result;
use std::hint::black_box;
use std::time::Duration;

/// Enough independent states to fill four units of latency 3, or two of latency 6.
const STATES: usize = 12;
const STEPS: usize = 250;
const ROUNDS_A_STEP: usize = 4;

/// Returns how many rounds of one block it ran: none without AES instructions.
struct BareRounds;

impl AesKernel for BareRounds {
    type Output = usize;

    #[inline(always)]
    fn run<A: Aes>(self) -> usize {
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
            states[i] = R::enter(R::leave(state, 0).settle(), 0);
        }));
    }
    each!(i in STATES => _ = black_box(states[i]));
    STEPS * ROUNDS_A_STEP * STATES * R::Blocks::LANES
}

/// The cycles for one round of one block, with the widest AES instructions that the CPU has.
pub fn measure(clock: &Clock) -> Result<Option<f64>> {
    let run = || Backend::best().run_aes(BareRounds);
    let count = run();
    if count == 0 {
        return Ok(None);
    }
    let work: Work = Box::new(move || _ = run());
    let timings = sampling::time(
        clock,
        &mut [work],
        Effort { rounds: 40, patience: Duration::from_secs(1) },
    )?;
    Ok(Some(timings[0].best / count as f64))
}
