//! Deoxys-II on several messages with AES instructions, one phase of the mode at a time.
//!
//! One short message spends most of its time waiting: for its hash, then its tag, then its keystream. Here
//! all the messages take a phase before any takes the next. Neighbours in a phase do not depend on each
//! other, so the CPU overlaps their rounds, whatever their lengths and keys.
//!
//! Each phase is a subroutine that both directions share, so that more of the code stays in the micro-op cache.

use super::alone::Alone;
use super::packet::Packet;
use super::side_by_side::{self, Four};
use super::{crypt_vector, take_phase};
use crate::mode::Call;
use crate::mode::deoxys_ii::{Messages, tag_call};
use crate::primitive::bc::Schedule;
use aeadkit_common::aes::{Aes, Blocks};
use aeadkit_common::cpu::Vector;
use aeadkit_common::mode::{Job, Part};
use aeadkit_common::{array, each, inlined};
use core::marker::PhantomData;

pub struct InPhases<'a, 'j, A> {
    jobs: &'a mut [Job<'j, Schedule>],
    /// How many vectors each text needs, if that is the same for all and at most two.
    vectors: Option<usize>,
    level: PhantomData<A>,
}

impl<'a, 'j, A: Aes> InPhases<'a, 'j, A> {
    pub fn new(jobs: &'a mut [Job<'j, Schedule>]) -> Self {
        let mut counts = jobs.iter().map(|job| job.io.len().div_ceil(Blocks::<A>::BYTES));
        let vectors =
            counts.next().filter(|&first| first <= 2 && counts.all(|count| count == first));
        Self { jobs, vectors, level: PhantomData }
    }
}

impl<A: Aes> Messages for InPhases<'_, '_, A> {
    /// Each Auth waits in its job's tag, which the next phase overwrites.
    type Auth = ();

    fn hash(&mut self, text: Part) {
        take_phase::<A>(self.jobs, self.vectors, Hash(text));
    }

    fn write_tags(&mut self, (): ()) {
        let (fours, rest) = self.jobs.as_chunks_mut();
        A::call(inlined!(move || {
            for jobs in fours {
                let tags = side_by_side::encrypt_each::<A>(jobs, array!(i => call_of(&jobs[i])));
                each!(i in 4 => tags[i].store(jobs[i].tag));
            }
            for job in rest {
                let Call { tweak, block } = call_of(job);
                crypt_vector::<A::One, false>(job.key, tweak, block).store(job.tag);
            }
        }));
    }

    fn xor_keystream(&mut self) {
        take_phase::<A>(self.jobs, self.vectors, Keystream);
    }
}

#[inline(always)]
fn call_of<B: Vector>(job: &Job<'_, Schedule>) -> Call<B> {
    tag_call(job.nonce, B::load(job.tag))
}

/// Takes the messages through a phase one after another.
pub fn one_by_one<A: Aes>(jobs: &mut [Job<'_, Schedule>], phase: impl Phase) {
    A::call(inlined!(move || for job in jobs {
        phase.one::<A>(job);
    }));
}

/// Takes them four at a time. Each text needs `N / 4` vectors.
pub fn in_fours<A: Aes, const N: usize>(jobs: &mut [Job<'_, Schedule>], phase: impl Phase) {
    let (fours, rest) = jobs.as_chunks_mut();
    if !fours.is_empty() {
        A::call(inlined!(move || for jobs in fours {
            phase.four::<A, N>(jobs);
        }));
    }
    if !rest.is_empty() {
        one_by_one::<A>(rest, phase);
    }
}

/// A phase that reads the text.
pub trait Phase: Copy {
    fn one<A: Aes>(self, job: &mut Job<'_, Schedule>);

    /// Takes four messages whose texts have `N` vectors together.
    fn four<A: Aes, const N: usize>(self, jobs: &mut Four<'_>);
}

#[derive(Clone, Copy)]
struct Hash(Part);

impl Phase for Hash {
    #[inline(always)]
    fn one<A: Aes>(self, job: &mut Job<'_, Schedule>) {
        Alone::new(Packet::<A>::new(job.key), job).hash(self.0).store(job.tag);
    }

    #[inline(always)]
    fn four<A: Aes, const N: usize>(self, jobs: &mut Four<'_>) {
        side_by_side::hash::<A, N>(jobs, self.0);
    }
}

#[derive(Clone, Copy)]
struct Keystream;

impl Phase for Keystream {
    #[inline(always)]
    fn one<A: Aes>(self, job: &mut Job<'_, Schedule>) {
        Alone::new(Packet::<A>::new(job.key), job).xor_keystream();
    }

    #[inline(always)]
    fn four<A: Aes, const N: usize>(self, jobs: &mut Four<'_>) {
        side_by_side::xor_keystream::<A, N>(jobs);
    }
}
