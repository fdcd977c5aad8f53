extern crate std;

use super::*;
use std::{vec, vec::Vec};

const BLOCK: usize = 3;

/// A toy stream cipher whose every output depends on all the input before it.
struct Toy<const WIDTH: usize, const FEW: usize>([u32; WIDTH]);

impl<const WIDTH: usize, const FEW: usize> Lanes for Toy<WIDTH, FEW> {
    type State = u32;
    const WIDTH: usize = WIDTH;
    const FEW: usize = FEW;

    fn enter(&mut self, lane: usize, state: &u32) {
        self.0[lane] = *state;
    }

    fn leave(&self, lane: usize, state: &mut u32) {
        *state = self.0[lane];
    }
}

fn stir(state: &mut u32) {
    *state = state.wrapping_mul(0x9e37_79b1).rotate_left(9) ^ 1;
}

fn crypt(state: &mut u32, data: &mut [u8]) {
    for byte in data.as_chunks_mut::<BLOCK>().0.as_flattened_mut() {
        *state ^= u32::from(*byte);
        *byte = *state as u8;
        stir(state);
    }
}

/// Checks a batch against its messages one at a time, and returns the steps that the lanes took.
fn check<const WIDTH: usize, const FEW: usize>(lengths: &[usize]) -> usize {
    let mut jobs: Vec<_> = (0..).zip(lengths).map(|(i, &len)| (i, vec![i as u8; len])).collect();
    let mut expected = jobs.clone();
    for (state, data) in &mut expected {
        crypt(state, data);
        stir(state);
    }
    let (mut lanes, mut steps) = (Toy::<WIDTH, FEW>([0; WIDTH]), 0);
    run_blocks(
        &mut lanes,
        BLOCK,
        jobs.iter_mut().map(|(state, data)| (state, &mut data[..])),
        |lanes, streams, len| {
            for offset in (0..len).step_by(BLOCK) {
                steps += 1;
                for lane in 0..WIDTH {
                    let mut block = streams.input(lane, offset, BLOCK).to_vec();
                    crypt(&mut lanes.0[lane], &mut block);
                    streams.output(lane, offset, BLOCK).copy_from_slice(&block);
                }
            }
        },
        crypt,
    );
    let states = jobs.iter_mut().map(|(state, _)| state);
    run_once(&mut lanes, states, |lanes| lanes.0.iter_mut().for_each(stir), stir);
    assert_eq!(jobs, expected);
    steps
}

#[test]
fn any_batch_equals_its_messages_one_at_a_time() {
    for count in 0..70 {
        let lengths: Vec<_> = (0..count).map(|i| (i * i * 7 + count) % 41).collect();
        check::<1, 0>(&lengths);
        check::<4, 1>(&lengths);
        check::<32, 5>(&lengths);
    }
}

#[test]
fn lanes_are_refilled_and_stragglers_finish_alone() {
    assert_eq!(check::<2, 0>(&[30, 15, 9, 6]), 10);
    assert_eq!(check::<4, 1>(&[3000, 6, 6, 6]), 2);
}

#[test]
fn windows_are_even_and_ranks_put_the_longest_first() {
    let sizes = |count| windows::<_, 4>(&mut vec![(); count]).map(|w| w.len()).collect::<Vec<_>>();
    assert_eq!([sizes(0), sizes(4), sizes(5)], [vec![], vec![4], vec![3, 2]]);
    assert_eq!(longest_first::<6>([5, usize::MAX, 0, 5, 9].into_iter())[..5], [2, 0, 4, 3, 1]);
}
