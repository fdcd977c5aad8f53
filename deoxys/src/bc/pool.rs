//! The modes on several messages at once, with AES instructions.
//!
//! One short message spends most of its time waiting for a round to finish. Here each step of the
//! mode is taken for all messages before the next, with eight vectors in flight:
//!
//! | Step | A vector holds |
//! |---|---|
//! | A message's long stretches | its own blocks, as if it were alone |
//! | What is left of it | a *run* of up to four blocks, beside the runs of other messages |
//! | A single call, such as the tag's | one block each of several messages |

use super::instructions::{Shuffled, cipher};
use super::runs::{long_batch, run_apart};
use super::schedule::Schedule;
use super::tables::{Numbers, WINDOW};
use super::uses::{Checksummed, Hash, Keystream, Use};
use crate::tweaks::{Call, Ciphers, Invertible, tweak};
use aeadkit_common::internal::aes::{Aes, Blocks};
use aeadkit_common::internal::batch::MAX_LANES;
use aeadkit_common::internal::mode::{Direction, Job, Part};
use aeadkit_common::internal::secret::{Secret, Zero};
use aeadkit_common::internal::simd::Vector;
use aeadkit_common::{array, inlined};

/// The longest string, in bytes: all its block numbers are in the tables.
pub const LONGEST: usize = 16 * WINDOW;
/// The bytes in a run.
const RUN: usize = 64;
/// How many vectors of runs, or how many single calls, go through the cipher together.
const TOGETHER: usize = 8;

pub struct Pooled<'a, 'j, A: Aes> {
    jobs: &'a mut [Job<'j, Schedule>],
    sums: Secret<[A::V128; MAX_LANES]>,
}

/// One way through the blocks of every message.
trait Pass<A: Aes> {
    type Use<'a>: Use<Blocks<A>>;

    /// The tweak of a message's block 0, and its blocks.
    fn of<'a>(&self, job: Job<'a, Schedule>, sum: A::V128) -> (A::V128, Source<'a, A, Self>);
}

type Source<'a, A, P> = <<P as Pass<A>>::Use<'a> as Use<Blocks<A>>>::Source;

struct Hashing<B>(B, Part);
struct Masking<F>(F);
struct Crypting<F, const INVERSE: bool>(F);

impl<A: Aes> Pass<A> for Hashing<A::V128> {
    type Use<'a> = Hash<'a, Blocks<A>>;

    #[inline(always)]
    fn of<'a>(&self, job: Job<'a, Schedule>, _: A::V128) -> (A::V128, Source<'a, A, Self>) {
        (self.0, job.string(self.1).as_chunks::<16>().0.as_flattened())
    }
}

impl<A: Aes, F: Fn(Job<'_, Schedule>, A::V128) -> Call<A::V128>> Pass<A> for Masking<F> {
    type Use<'a> = Keystream<'a, Blocks<A>>;

    #[inline(always)]
    fn of<'a>(&self, mut job: Job<'a, Schedule>, sum: A::V128) -> (A::V128, Source<'a, A, Self>) {
        let Call { tweak, block } = self.0(job.reborrow(), sum);
        (tweak, (block, job.io))
    }
}

impl<A: Aes, F: Fn(Job<'_, Schedule>) -> A::V128, const INVERSE: bool> Pass<A>
    for Crypting<F, INVERSE>
{
    type Use<'a> = Checksummed<'a, Blocks<A>, INVERSE>;

    #[inline(always)]
    fn of<'a>(&self, mut job: Job<'a, Schedule>, _: A::V128) -> (A::V128, Source<'a, A, Self>) {
        (self.0(job.reborrow()), job.io.blocks(16))
    }
}

impl<'a, 'j, A: Aes> Pooled<'a, 'j, A> {
    /// There must be a job, and none may have a string over [`LONGEST`].
    #[inline(always)]
    pub fn new(jobs: &'a mut [Job<'j, Schedule>]) -> Self {
        assert!((1..=MAX_LANES).contains(&jobs.len()));
        Self { jobs, sums: Secret::default() }
    }

    #[inline(always)]
    fn take<P: Pass<A>, const INVERSE: bool>(&mut self, pass: P) {
        match const { Blocks::<A>::LANES } {
            1 => self.in_runs::<P, 2, 4, INVERSE>(pass),
            2 => self.in_runs::<P, 4, 2, INVERSE>(pass),
            _ => self.in_runs::<P, 8, 1, INVERSE>(pass),
        }
    }

    /// Takes a pass with `M` runs of `N` vectors at a time.
    #[inline(always)]
    fn in_runs<P: Pass<A>, const M: usize, const N: usize, const INVERSE: bool>(
        &mut self,
        pass: P,
    ) {
        let (jobs, sums) = (&mut *self.jobs, &mut *self.sums);
        let (mut keys, mut places) = ([jobs[0].key; M], [(0, 0, 0); M]);
        let (mut tweaks, mut blocks) = ([Zero::zeroed(); M], [[Zero::zeroed(); N]; M]);
        let (mut next, mut start) = (0, 0);
        while next < jobs.len() {
            let mut count = 0;
            while count < M && next < jobs.len() {
                let (key, job) = (jobs[next].key, jobs[next].reborrow());
                let (base, source) = pass.of(job, sums[next % MAX_LANES]);
                let (len, mut end) = (P::Use::size(&source), start + RUN);
                if len - start >= long_batch::<A>() {
                    end = len - len % long_batch::<A>();
                    let stretch = P::Use::cut(source, 0..end);
                    let sum = run_apart::<A, P::Use<'_>, INVERSE>(key, base, 0, stretch);
                    sums[next % MAX_LANES] = sums[next % MAX_LANES] ^ sum;
                } else if start < len {
                    let (end, numbers) = (end.min(len), Numbers::plain(start / 16));
                    blocks[count] =
                        P::Use::new(P::Use::cut(source, start..end)).inputs(end - start);
                    tweaks[count] = Blocks::<A>::splat(base) ^ Vector::load(numbers);
                    (keys[count], places[count]) = (key, (next, start, end));
                    count += 1;
                }
                (next, start) = if end < len { (next, end) } else { (next + 1, 0) };
            }
            if count == 0 {
                return;
            }
            crypt_runs::<A, M, N, INVERSE>(&keys, &tweaks, &mut blocks);
            for (&(at, start, end), outputs) in places[..count].iter().zip(&blocks) {
                let (_, source) = pass.of(jobs[at].reborrow(), sums[at % MAX_LANES]);
                let mut run = P::Use::new(P::Use::cut(source, start..end));
                // Whatever the inputs add to the sum.
                run.inputs::<N>((end - start).min(RUN));
                run.outputs((end - start).min(RUN), *outputs);
                sums[at % MAX_LANES] = sums[at % MAX_LANES] ^ run.sum();
            }
        }
    }
}

#[inline(always)]
fn crypt_runs<A: Aes, const M: usize, const N: usize, const INVERSE: bool>(
    keys: &[&Schedule; M],
    tweaks: &[Blocks<A>; M],
    blocks: &mut [[Blocks<A>; N]; M],
) {
    A::call(inlined!(move || {
        let keys = *keys;
        let (rounds, inputs) = (keys[0].rounds(), array!(n => blocks[n / N][n % N]));
        let subtweakeys = Shuffled::<_, _, M, INVERSE>::new(
            *tweaks,
            inlined!(|run: usize, round| Vector::splat_block(keys[run].key(round))),
        );
        let outputs = cipher::<A::Many, _, TOGETHER, INVERSE>(rounds, subtweakeys, inputs);
        *blocks = array!(run => array!(n => outputs[run * N + n]));
    }));
}

/// Makes each call under its own key, in `N` vectors, and replaces its block with the result.
#[inline(always)]
fn encrypt_calls<A: Aes, const N: usize>(
    keys: &[&Schedule; TOGETHER],
    calls: &mut [Call<A::V128>; TOGETHER],
) {
    A::call(inlined!(move || {
        let (keys, lanes) = (*keys, Blocks::<A>::LANES);
        let tweaks = array!(n => Vector::from_lanes(inlined!(|i| calls[n * lanes + i].tweak)));
        let inputs = array!(n => Vector::from_lanes(inlined!(|i| calls[n * lanes + i].block)));
        let subtweakeys = Shuffled::<_, _, N, false>::new(
            tweaks,
            inlined!(|n: usize, round| {
                Vector::from_lanes(inlined!(|i: usize| Vector::load(
                    keys[n * lanes + i].key(round)
                )))
            }),
        );
        let outputs = cipher::<A::Many, _, N, false>(keys[0].rounds(), subtweakeys, inputs);
        aeadkit_common::each!(i in TOGETHER => calls[i].block = outputs[i / lanes].lane(i % lanes));
    }));
}

impl<A: Aes> Ciphers for Pooled<'_, '_, A> {
    type Key = Schedule;
    type Block = A::V128;

    #[inline(always)]
    fn add_blocks(&mut self, prefix: u8, part: Part) {
        self.take::<_, false>(Hashing(tweak(prefix, 0), part));
    }

    #[inline(always)]
    fn encrypt<const N: usize>(
        &mut self,
        calls: impl Fn(Job<'_, Schedule>, A::V128) -> [Option<Call<A::V128>>; N],
        then: impl Fn(Job<'_, Schedule>, A::V128, [A::V128; N]) -> A::V128,
    ) {
        let (zero, mut keys) = (A::V128::zeroed(), [self.jobs[0].key; TOGETHER]);
        let mut table = [[Call { tweak: zero, block: zero }; TOGETHER]; N];
        for (jobs, sums) in
            self.jobs.chunks_mut(TOGETHER).zip(self.sums.as_chunks_mut::<TOGETHER>().0)
        {
            // For each of the calls, a bit for each message that makes it.
            let mut made = [0_u8; N];
            for (i, job) in jobs.iter_mut().enumerate() {
                let calls = calls(job.reborrow(), sums[i]);
                keys[i] = job.key;
                aeadkit_common::each!(n in N => if let Some(call) = calls[n] {
                    (table[n][i], made[n]) = (call, made[n] | 1 << i);
                });
            }
            aeadkit_common::each!(n in N => match const { Blocks::<A>::LANES } {
                _ if made[n] == 0 => {}
                1 => encrypt_calls::<A, 8>(&keys, &mut table[n]),
                2 => encrypt_calls::<A, 4>(&keys, &mut table[n]),
                _ => encrypt_calls::<A, 2>(&keys, &mut table[n]),
            });
            for (i, job) in jobs.iter_mut().enumerate() {
                let outputs =
                    array!(n => if made[n] >> i & 1 == 1 { table[n][i].block } else { zero });
                sums[i] = then(job.reborrow(), sums[i], outputs);
            }
        }
    }

    #[inline(always)]
    fn xor_keystream(&mut self, first: impl Fn(Job<'_, Schedule>, A::V128) -> Call<A::V128>) {
        self.take::<_, false>(Masking(first));
    }

    #[inline(always)]
    fn write_tags(&mut self) {
        for (job, sum) in self.jobs.iter_mut().zip(&*self.sums) {
            sum.store(job.tag);
        }
    }
}

impl<A: Aes> Invertible for Pooled<'_, '_, A> {
    #[inline(always)]
    fn crypt_blocks(&mut self, tweak: impl Fn(Job<'_, Schedule>) -> A::V128, direction: Direction) {
        match direction {
            Direction::Encrypt => self.take::<_, false>(Crypting::<_, false>(tweak)),
            Direction::Decrypt => self.take::<_, true>(Crypting::<_, true>(tweak)),
        }
    }
}
