//! The ways to run a group: each prepares the jobs' keys, and gives [`lanes`] a cipher.
//!
//! [`lanes::crypt`] is told both its vectors and its lanes, because stable Rust cannot multiply generic
//! constants. The `if const` chains here do only that.

use super::lanes;
use crate::mode::Key;
use crate::primitive::Parallel;
use crate::primitive::aes::{OwnKeys, SharedKey, Software};
use crate::primitive::gift::InPlanes;
use aeadkit_common::aes::{Aes, Aes128Key, Blocks, KeyedAes, planes};
use aeadkit_common::cpu::{Simd, Vector, pin_reference};
use aeadkit_common::inlined;
use aeadkit_common::mode::{Direction, Job, MAX_WIDTH};
use aeadkit_gift::internal::{GiftKey, most_lanes, with_lanes};
use core::marker::PhantomData;

/// AES instructions on eight of the widest vectors. All the jobs must have the same key.
#[inline(always)]
pub fn aes_under_shared_key<A: Aes>(jobs: &mut [Job<'_, Key<KeyedAes>>], direction: Direction) {
    A::call(inlined!(move || {
        let key = jobs[0].key;
        in_eight_vectors(&SharedKey::<A>(&key.cipher.key, PhantomData), jobs, direction);
    }));
}

/// AES instructions on eight single blocks, each under its own key.
#[inline(always)]
pub fn aes_under_own_keys<A: Aes>(jobs: &mut [Job<'_, Key<KeyedAes>>], direction: Direction) {
    A::call(inlined!(move || {
        let keys = keys_of(jobs);
        in_eight_vectors(&OwnKeys::<A>(&keys, PhantomData), jobs, direction);
    }));
}

/// AES in software, on the bit planes of eight vectors.
pub fn aes_as_planes<A: Aes>(jobs: &mut [Job<'_, Key<KeyedAes>>], direction: Direction) {
    A::call(inlined!(move || {
        let keys = keys_of(jobs);
        Aes128Key::with_planes::<A>(
            inlined!(|lane: usize| keys[lane]),
            inlined!(|cipher: &planes::Keys<A>| in_eight_vectors(cipher, jobs, direction)),
        );
    }));
}

/// AES in software, on the two or four blocks that each of its calls takes in any case.
pub fn aes_in_one_vector<A: Aes>(jobs: &mut [Job<'_, Key<KeyedAes>>], direction: Direction) {
    A::call(inlined!(move || {
        let key = |lane: usize| &jobs[lane.min(jobs.len() - 1)].key.cipher.key;
        let cipher = &Software::<A>(&Aes128Key::for_each_lane::<A>(key));
        if const { Blocks::<A>::LANES == 2 } {
            lanes::crypt::<_, _, 1, 2>(cipher, jobs, direction);
        } else {
            lanes::crypt::<_, _, 1, 4>(cipher, jobs, direction);
        }
    }));
}

/// GIFT on the bit planes of eight or sixteen vectors.
pub fn gift_as_planes<S: Simd>(jobs: &mut [Job<'_, Key<GiftKey>>], direction: Direction) {
    with_lanes(
        jobs,
        |key| &key.cipher,
        |jobs, encrypt| {
            let cipher = &InPlanes::<S>(encrypt, PhantomData);
            S::call(inlined!(move || if const { most_lanes::<S>() == 8 * S::Wide::LANES } {
                in_eight_vectors(cipher, jobs, direction)
            } else if const { S::Wide::LANES == 1 } {
                lanes::crypt::<_, _, 16, 16>(cipher, jobs, direction)
            } else {
                lanes::crypt::<_, _, 16, 32>(cipher, jobs, direction)
            }));
        },
    );
}

#[inline(always)]
fn in_eight_vectors<P: Parallel<8>, E>(
    cipher: &P,
    jobs: &mut [Job<'_, Key<E>>],
    direction: Direction,
) {
    if const { P::Blocks::LANES == 1 } {
        lanes::crypt::<_, _, 8, 8>(cipher, jobs, direction);
    } else if const { P::Blocks::LANES == 2 } {
        lanes::crypt::<_, _, 8, 16>(cipher, jobs, direction);
    } else {
        lanes::crypt::<_, _, 8, 32>(cipher, jobs, direction);
    }
}

/// The key of each message. Unused lanes get the first key.
#[inline(always)]
fn keys_of<'j>(jobs: &[Job<'j, Key<KeyedAes>>]) -> [&'j Aes128Key; MAX_WIDTH] {
    let mut keys = [&jobs[0].key.cipher.key; MAX_WIDTH];
    for (key, job) in keys.iter_mut().zip(jobs) {
        // Without the barrier, LLVM uses gather instructions, which the constant-time check refuses.
        *key = &pin_reference(job.key).cipher.key;
    }
    keys
}
