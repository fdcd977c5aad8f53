//! A user's program, which `tools/checks/debug-builds` builds outside this workspace.
//!
//! It prints how many megabytes a second each type takes in. A generic type is instantiated here.

use aead::AeadInOut;
use aeadkit_calls::traits::{Digest, Direction, FromKey, Primitive};
use aeadkit_calls::{Listed, Measured, for_each_type, types};
use aeadkit_common::Backend;
use std::hint::black_box;
use std::time::Instant;

const LEN: usize = 16 << 10;
const RUNS: usize = 50;

/// Times `work`, whose keys are already set up.
fn report<T: Listed>(mut work: impl FnMut(&mut Vec<u8>)) {
    let len = T::ROW.max_message.min(LEN as u64) as usize;
    let mut buffer = vec![0; 2 * LEN];
    let time = |_| {
        buffer.resize(len, 0);
        let start = Instant::now();
        work(black_box(&mut buffer));
        start.elapsed()
    };
    let best = (0..RUNS).map(time).min().expect("some runs");
    println!("{} {:.1}", T::ROW.name, len as f64 / best.as_secs_f64() / 1e6);
}

fn aead<A: AeadInOut + FromKey + Listed>() {
    let cipher = A::new(&Default::default());
    report::<A>(|buffer| cipher.encrypt_in_place(&Default::default(), &[], buffer).expect("legal"));
}

fn digest<D: Digest + Listed>() {
    let start = |_| D::start(&[0; 64][..D::KEY_LEN], &[], Backend::best());
    let mut states: Vec<D> = (0..RUNS).map(start).collect();
    report::<D>(|message| {
        let mut state = states.pop().expect("a state for each run");
        state.absorb(message);
        state.finish(black_box(&mut [0; 64][..D::OUTPUT_LEN]));
    });
}

fn primitive<P: Primitive + Listed>() {
    let cipher = P::start(&[0; 64][..P::KEY_LEN], Backend::best());
    report::<P>(|blocks| cipher.all_blocks(Direction::Encrypt, &[0; 32][..P::TWEAK_LEN], blocks));
}

fn main() {
    macro_rules! time {
        ($kind:ident $name:ident $($rest:tt)*) => {
            if const { !matches!(types::$name::ROW.measured, Measured::Never) } {
                $kind::<types::$name>();
            }
        };
    }
    for_each_type!(time);
}
