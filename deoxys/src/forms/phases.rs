//! Deoxys-II on several messages with AES instructions, one phase of the mode at a time.
//!
//! One short message spends most of its time waiting: for its hash, then its tag, then its keystream. Here
//! all the messages take a phase before any takes the next. Neighbours in a phase do not depend on each
//! other, so the CPU overlaps their rounds, whatever their lengths and keys.

use super::alone::Alone;
use super::crypt_vector;
use super::packet::Packet;
use crate::mode::Call;
use crate::mode::deoxys_ii::{Messages, tag_call};
use crate::primitive::bc::Schedule;
use crate::primitive::bc::instructions::encrypt_unrelated;
use aeadkit_common::aes::{Aes, Blocks};
use aeadkit_common::cpu::Vector;
use aeadkit_common::mode::{Job, Part};
use aeadkit_common::{array, each, inlined};
use core::marker::PhantomData;
use core::ptr;

pub struct InPhases<'a, 'j, A> {
    jobs: &'a mut [Job<'j, Schedule>],
    level: PhantomData<A>,
}

impl<'a, 'j, A> InPhases<'a, 'j, A> {
    #[inline(always)]
    pub fn new(jobs: &'a mut [Job<'j, Schedule>]) -> Self {
        Self { jobs, level: PhantomData }
    }
}

impl<A: Aes> Messages for InPhases<'_, '_, A> {
    /// Each Auth waits in its job's tag, which the next phase overwrites.
    type Auth = ();

    #[inline(always)]
    fn hash(&mut self, text: Part) {
        for job in &mut *self.jobs {
            Alone::new(Packet::<A>::new(job.key), job).hash(text).store(job.tag);
        }
    }

    /// Makes four tags at a time, one in each lane.
    #[inline(always)]
    fn write_tags(&mut self, (): ()) {
        let (fours, rest) = self.jobs.as_chunks_mut();
        for jobs in fours {
            if const { Blocks::<A>::LANES == 1 } {
                write_four_tags::<A, 4>(jobs);
            } else if const { Blocks::<A>::LANES == 2 } {
                write_four_tags::<A, 2>(jobs);
            } else {
                write_four_tags::<A, 1>(jobs);
            }
        }
        for job in rest {
            let Call { tweak, block } = call_of(job);
            crypt_vector::<A::One, false>(job.key, tweak, block).store(job.tag);
        }
    }

    #[inline(always)]
    fn xor_keystream(&mut self) {
        for job in &mut *self.jobs {
            Alone::new(Packet::<A>::new(job.key), job).xor_keystream();
        }
    }
}

/// `N` is the number of vectors that four blocks fill.
#[inline(always)]
fn write_four_tags<A: Aes, const N: usize>(jobs: &mut [Job<'_, Schedule>; 4]) {
    let lanes = 4 / N;
    let calls: [Call<A::V128>; 4] = array!(i => call_of(&jobs[i]));
    let tweaks = array!(n => Vector::from_lanes(inlined!(|lane| calls[n * lanes + lane].tweak)));
    let blocks = array!(n => Vector::from_lanes(inlined!(|lane| calls[n * lanes + lane].block)));
    // One key is cheaper to spread over the lanes than several.
    let key = jobs[0].key.afresh();
    let tags = if jobs.iter().all(|job| ptr::eq(job.key, key)) {
        encrypt_unrelated::<A::Many, N>(
            key.rounds(),
            inlined!(|_, round| Vector::splat_block(key.key(round))),
            tweaks,
            blocks,
        )
    } else {
        encrypt_unrelated::<A::Many, N>(
            key.rounds(),
            inlined!(|n: usize, round| {
                Vector::from_lanes(inlined!(|lane: usize| Vector::load(
                    jobs[n * lanes + lane].key.key(round)
                )))
            }),
            tweaks,
            blocks,
        )
    };
    each!(i in 4 => tags[i / lanes].lane(i % lanes).store(jobs[i].tag));
}

#[inline(always)]
fn call_of<B: Vector>(job: &Job<'_, Schedule>) -> Call<B> {
    tag_call(job.nonce, B::load(job.tag))
}
