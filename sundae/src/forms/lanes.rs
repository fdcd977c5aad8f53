//! The mode on several messages side by side, one in each lane of a set of vectors.
//!
//! A group may have several sets. They take each step in turn, so the CPU can start on one while
//! the one before it is still waiting for its last rounds.

use crate::mode::{self, Chains, Key, end_string, text};
use crate::primitive::{Parallel, is_in_use};
use aeadkit_common::batch::Streams;
use aeadkit_common::cpu::{Bits, Simd, Vector, align_frame, pin_reference};
use aeadkit_common::mode::{Data, Direction, Io, Job, MAX_WIDTH, pad, tail};
use aeadkit_common::secret::{Scratch, Zero};
use aeadkit_common::{array, each, inlined};
use core::mem;

type Lane<P, const N: usize> = <<P as Parallel<N>>::Cpu as Simd>::V128;

/// Does what `Mode::crypt` does for each job, in sets of `N` vectors, which have `WIDTH` lanes.
#[inline(always)]
pub fn crypt<P: Parallel<N>, E, const N: usize, const WIDTH: usize>(
    cipher: &P,
    jobs: &mut [Job<'_, Key<E>>],
    direction: Direction,
) {
    assert!(WIDTH == N * P::Blocks::LANES);
    let macs = &mut Scratch::default();
    mode::sundae(&mut SideBySide::<P, E, N, WIDTH> { cipher, macs, jobs }, direction);
}

struct SideBySide<'a, 'j, P: Parallel<N>, E, const N: usize, const WIDTH: usize> {
    cipher: &'a P,
    macs: &'a mut [Lane<P, N>; MAX_WIDTH],
    jobs: &'a mut [Job<'j, Key<E>>],
}

impl<P: Parallel<N>, E, const N: usize, const WIDTH: usize> SideBySide<'_, '_, P, E, N, WIDTH> {
    /// Encrypts the first `count` states of a set, or more.
    #[inline(always)]
    fn encrypt(cipher: &P, first: usize, count: usize, states: &mut [Lane<P, N>; WIDTH]) {
        P::Cpu::call(inlined!(move || {
            let mask = cipher.mask();
            let vectors = cipher.set(first)(Self::join(states, mask), count);
            each!(i in WIDTH => states[i] = Self::lane(&vectors, i, mask));
        }));
    }

    /// Loads the states lane by lane. The mode stored them so, and a wider load would defeat store forwarding.
    #[inline(always)]
    fn join(states: &[Lane<P, N>; WIDTH], mask: P::Blocks) -> [P::Blocks; N] {
        array!(n => mask ^ Vector::from_lanes(inlined!(|i| states[n * P::Blocks::LANES + i])))
    }

    #[inline(always)]
    fn lane(vectors: &[P::Blocks; N], index: usize, mask: P::Blocks) -> Lane<P, N> {
        (vectors[index / P::Blocks::LANES] ^ mask).lane(index % P::Blocks::LANES)
    }

    /// Takes each state of a set through the whole blocks of its string. A read-only string is
    /// XORed into the state, as the MAC needs. A writable one has the state XORed into it, as keystream.
    #[inline(always)]
    fn whole_blocks<D: Data>(
        cipher: &P,
        first: usize,
        states: &mut [Lane<P, N>; WIDTH],
        strings: impl Iterator<Item = D>,
    ) {
        if const { P::Blocks::LANES > 1 } {
            align_frame();
        }
        let mut streams = Streams::<D, WIDTH>::new(WIDTH, 16, strings);
        let (mut encrypt, mask) = (cipher.set(first), cipher.mask());
        let mut vectors = Self::join(states, mask);
        while let Some(mut run) = streams.next_run() {
            run.assert_shape(WIDTH, 16);
            let busy = run.busy();
            while let Some(mut step) = run.next_step() {
                vectors = encrypt(vectors, busy);
                each!(n in N => if is_in_use::<P::Blocks>(n, busy) {
                    let at = n * P::Blocks::LANES;
                    let input = Vector::from_lanes(inlined!(|i| Vector::load(step.input(at + i))));
                    if const { D::WRITABLE } {
                        let output = vectors[n].xor3(input, mask);
                        each!(i in 4 => if i < P::Blocks::LANES {
                            output.lane(i).store(step.output(at + i));
                        });
                    } else {
                        vectors[n] = vectors[n] ^ input;
                    }
                });
            }
            each!(i in WIDTH => if run.ends(i) {
                states[i] = Self::lane(&vectors, i, mask);
            });
        }
    }
}

impl<P: Parallel<N>, E, const N: usize, const WIDTH: usize> Chains
    for SideBySide<'_, '_, P, E, N, WIDTH>
{
    type Cipher = E;
    type Block = Lane<P, N>;

    #[inline(always)]
    fn each(&mut self) -> impl Iterator<Item = (&mut Lane<P, N>, Job<'_, Key<E>>)> {
        self.macs.iter_mut().zip(self.jobs.iter_mut().map(Job::reborrow))
    }

    #[inline(always)]
    fn write_tags(&mut self) {
        let sets = self.jobs.chunks_mut(WIDTH).zip(self.macs.as_chunks_mut().0);
        for (set, (jobs, macs)) in sets.enumerate() {
            Self::encrypt(self.cipher, set * WIDTH, jobs.len(), macs);
            for (job, tag) in jobs.iter_mut().zip(macs) {
                tag.store_nth(job.tag, 0);
            }
        }
    }

    #[inline(always)]
    fn absorb(&mut self, string: impl Fn(Job<'_, Key<E>>) -> &[u8]) {
        let (cipher, macs, jobs) = (self.cipher, &mut *self.macs, &mut *self.jobs);
        P::Cpu::call(inlined!(move || {
            let sets = jobs.chunks_mut(WIDTH).zip(macs.as_chunks_mut().0);
            for (set, (jobs, macs)) in sets.enumerate() {
                if jobs.iter_mut().all(|job| string(job.reborrow()).is_empty()) {
                    continue;
                }
                let strings = jobs.iter_mut().map(|job| string(job.reborrow()));
                Self::whole_blocks(cipher, set * WIDTH, macs, strings);

                let mut has_tails = false;
                for (job, mac) in jobs.iter_mut().zip(&mut *macs) {
                    match string(job.reborrow()).len() {
                        len if len.is_multiple_of(16) => *mac = end_string(*mac, len),
                        _ => has_tails = true,
                    }
                }
                if has_tails {
                    let mut next = Scratch(*macs);
                    Self::encrypt(cipher, set * WIDTH, jobs.len(), &mut next);
                    for ((job, mac), next) in jobs.iter_mut().zip(macs).zip(&*next) {
                        let tail = tail(string(job.reborrow()), 16);
                        if !tail.is_empty() {
                            *mac = end_string(*next ^ pad(tail), tail.len());
                        }
                    }
                }
            }
        }));
    }

    #[inline(always)]
    fn decrypt_and_absorb(&mut self) {
        self.xor_keystream();
        // With the plaintext as the input, both directions share the code that absorbs it.
        for job in &mut *self.jobs {
            job.io = mem::replace(&mut job.io, Io::apart(&[], &mut [])).into_output().into();
            // Without the barrier, LLVM uses gather instructions, which the constant-time check refuses.
            pin_reference(job);
        }
        self.absorb(text);
    }

    #[inline(always)]
    fn xor_keystream(&mut self) {
        let (cipher, jobs) = (self.cipher, &mut *self.jobs);
        P::Cpu::call(inlined!(move || {
            let mut states = Scratch([Zero::zeroed(); WIDTH]);
            for (set, jobs) in jobs.chunks_mut(WIDTH).enumerate() {
                let mut lengths = 0;
                for (state, job) in states.iter_mut().zip(&*jobs) {
                    (*state, lengths) = (Vector::load(job.tag), lengths | job.io.len());
                }
                let texts = jobs.iter_mut().map(|job| job.io.reborrow());
                Self::whole_blocks(cipher, set * WIDTH, &mut states, texts);
                if lengths.is_multiple_of(16) {
                    continue;
                }
                Self::encrypt(cipher, set * WIDTH, jobs.len(), &mut states);
                for (state, job) in states.iter().zip(jobs) {
                    let mut tail = job.io.reborrow().tail(16);
                    tail.store(0, *state ^ tail.load(0));
                }
            }
        }));
    }
}
