//! The modes on several messages at once, with bit planes in place of AES instructions.
//!
//! Each step of the mode is taken for all messages before the next. Its calls of the cipher wait in
//! a queue until they fill the planes, whichever messages and keys they belong to.

use super::crypt_vector;
use crate::mode::deoxys_i::{self, deoxys_i, first_tweak};
use crate::mode::deoxys_ii::{self, deoxys_ii, keystream_call, tag_call};
use crate::mode::prefix::{ASSOCIATED_DATA, MESSAGE};
use crate::mode::{Call, hash_call, tweak};
use crate::primitive::bc::{Schedule, planes};
use aeadkit_common::aes::planes::FEWEST;
use aeadkit_common::aes::{Aes, Blocks};
use aeadkit_common::cpu::{Block, Vector};
use aeadkit_common::inlined;
use aeadkit_common::mode::{CryptGroup, Direction, Grouping, Job, MAX_WIDTH, Part};
use aeadkit_common::secret::Scratch;

/// The most blocks that any level's planes hold.
const WIDEST: usize = 16;

pub struct BitslicedBatch<'a, 'j, A: Aes> {
    jobs: &'a mut [Job<'j, Schedule>],
    sums: &'a mut [A::V128],
}

impl<A: Aes> BitslicedBatch<'_, '_, A> {
    pub const DEOXYS_I: Grouping<Schedule> = Self::grouping(|jobs, direction| {
        Self::run(jobs, inlined!(|batch| deoxys_i(batch, direction)));
    });

    pub const DEOXYS_II: Grouping<Schedule> = Self::grouping(|jobs, direction| {
        Self::run(jobs, inlined!(|batch| deoxys_ii(batch, direction)));
    });

    /// Fewer messages leave the planes mostly empty. A longer one fills them by itself, and its
    /// subtweakeys are then cheaper.
    const fn grouping(crypt: CryptGroup<Schedule>) -> Grouping<Schedule> {
        Grouping::new(MAX_WIDTH, 4 * Blocks::<A>::LANES, crypt).up_to(8 * Blocks::<A>::BYTES - 1)
    }

    #[inline(always)]
    fn run(jobs: &mut [Job<'_, Schedule>], mode: impl FnOnce(&mut BitslicedBatch<'_, '_, A>)) {
        A::call(inlined!(move || {
            let mut sums = Scratch::<[_; MAX_WIDTH]>::default();
            mode(&mut BitslicedBatch { sums: &mut sums[..jobs.len()], jobs });
        }));
    }

    /// Makes `call(job, sum, i)` for each i below `count(job)`, and gives `then` the result, after
    /// the message, its sum, its place among the messages, and i.
    #[inline(always)]
    fn make_calls<const INVERSE: bool>(
        &mut self,
        count: impl Fn(Job<'_, Schedule>) -> usize,
        call: impl Fn(Job<'_, Schedule>, A::V128, usize) -> Option<Call<A::V128>>,
        mut then: impl FnMut(Job<'_, Schedule>, &mut A::V128, (usize, usize), A::V128),
    ) {
        let (mut keys, mut owners) = ([self.jobs[0].key; WIDEST], [(0, 0); WIDEST]);
        let [tweaks, blocks] = &mut *Scratch::<[[Block; WIDEST]; 2]>::default();
        let (mut m, mut i) = (0, 0);
        while m < self.jobs.len() {
            let mut len = 0;
            while len < 8 * Blocks::<A>::LANES && m < self.jobs.len() {
                if i >= count(self.jobs[m].reborrow()) {
                    (m, i) = (m + 1, 0);
                    continue;
                }
                if let Some(call) = call(self.jobs[m].reborrow(), self.sums[m], i) {
                    (tweaks[len], blocks[len]) = (call.tweak.to_block(), call.block.to_block());
                    (keys[len], owners[len]) = (self.jobs[m].key, (m, i));
                    len += 1;
                }
                i += 1;
            }
            if len >= FEWEST {
                planes::crypt_each::<A, INVERSE>(
                    &keys,
                    tweaks.as_flattened(),
                    blocks.as_flattened_mut(),
                );
            }
            for (at, &(m, i)) in owners[..len].iter().enumerate() {
                let mut output = Vector::load(&blocks[at]);
                if len < FEWEST {
                    output = crypt_vector::<A::One, INVERSE>(
                        keys[at],
                        Vector::load(&tweaks[at]),
                        output,
                    );
                }
                then(self.jobs[m].reborrow(), &mut self.sums[m], (m, i), output);
            }
        }
    }
}

#[inline(always)]
fn numbered<B: Vector>(base: B, i: usize, block: B) -> Option<Call<B>> {
    Some(Call { tweak: base ^ tweak(0, i as u128), block })
}

impl<A: Aes> deoxys_ii::Messages for BitslicedBatch<'_, '_, A> {
    /// Each Auth is its message's sum.
    type Auth = ();

    #[inline(always)]
    fn hash(&mut self, text: Part) {
        self.make_calls::<false>(
            inlined!(|job| job.ad.len().div_ceil(16) + job.io.len().div_ceil(16)),
            inlined!(|job, _, i| match i.checked_sub(job.ad.len().div_ceil(16)) {
                None => hash_call(ASSOCIATED_DATA, job.ad, i),
                Some(j) => hash_call(MESSAGE, job.string(text), j),
            }),
            inlined!(|_, sum, _, output| *sum = *sum ^ output),
        );
    }

    #[inline(always)]
    fn write_tags(&mut self, (): ()) {
        self.make_calls::<false>(
            inlined!(|_| 1),
            inlined!(|job, auth, _| Some(tag_call(job.nonce, auth))),
            inlined!(|job, _, _, tag| tag.store(job.tag)),
        );
    }

    #[inline(always)]
    fn xor_keystream(&mut self) {
        self.make_calls::<false>(
            inlined!(|job| job.io.len().div_ceil(16)),
            inlined!(|job, _, i| {
                let Call { tweak, block } = keystream_call(&job);
                numbered(tweak, i, block)
            }),
            inlined!(|mut job, _, (_, i), output| job.io.store(i, output ^ job.io.load(i))),
        );
    }
}

impl<A: Aes> deoxys_i::Messages for BitslicedBatch<'_, '_, A> {
    type Key = Schedule;
    type Block = A::V128;

    #[inline(always)]
    fn crypt_blocks(&mut self, direction: Direction) {
        match direction {
            Direction::Encrypt => self.crypt_blocks_one_way::<false>(),
            Direction::Decrypt => self.crypt_blocks_one_way::<true>(),
        }
    }

    #[inline(always)]
    fn hash_whole_ad(&mut self) {
        self.make_calls::<false>(
            inlined!(|job| job.ad.len() / 16),
            inlined!(|job, _, i| hash_call(ASSOCIATED_DATA, job.ad, i)),
            inlined!(|_, sum, _, output| *sum = *sum ^ output),
        );
    }

    #[inline(always)]
    fn encrypt<const N: usize>(
        &mut self,
        calls: impl Fn(Job<'_, Schedule>, A::V128) -> [Option<Call<A::V128>>; N],
        then: impl Fn(Job<'_, Schedule>, A::V128, [A::V128; N]) -> A::V128,
    ) {
        let mut outputs = Scratch::<[[_; N]; MAX_WIDTH]>::default();
        self.make_calls::<false>(
            inlined!(|_| N),
            inlined!(|job, sum, i| calls(job, sum)[i]),
            inlined!(|_, _, (m, i), output| outputs[m][i] = output),
        );
        for ((job, sum), outputs) in self.jobs.iter_mut().zip(&mut *self.sums).zip(&*outputs) {
            *sum = then(job.reborrow(), *sum, *outputs);
        }
    }

    #[inline(always)]
    fn write_tags(&mut self) {
        for (job, sum) in self.jobs.iter_mut().zip(&*self.sums) {
            sum.store(job.tag);
        }
    }
}

impl<A: Aes> BitslicedBatch<'_, '_, A> {
    #[inline(always)]
    fn crypt_blocks_one_way<const INVERSE: bool>(&mut self) {
        self.make_calls::<INVERSE>(
            inlined!(|job| job.io.len() / 16),
            inlined!(|job, _, i| numbered(
                first_tweak(job.nonce),
                i,
                Vector::load(&job.io.input()[16 * i..])
            )),
            inlined!(|mut job, sum, (_, i), output| {
                *sum =
                    *sum ^ if INVERSE { output } else { Vector::load(&job.io.input()[16 * i..]) };
                output.store(&mut job.io.output()[16 * i..]);
            }),
        );
    }
}
