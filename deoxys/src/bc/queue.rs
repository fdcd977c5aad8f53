//! The modes on several messages at once, with bit planes in place of AES instructions.
//!
//! Each step of the mode is taken for all messages before the next. Its calls of the cipher wait in
//! a queue until they fill the planes, whichever messages and keys they belong to.

use super::planes;
use super::runs::crypt_vector;
use super::schedule::Schedule;
use crate::tweaks::{Call, Ciphers, Invertible, tweak};
use aeadkit_common::aes::planes::FEWEST;
use aeadkit_common::aes::{Aes, Blocks};
use aeadkit_common::cpu::{Block, Vector};
use aeadkit_common::inlined;
use aeadkit_common::mode::{Direction, Job, MAX_WIDTH, Part};
use aeadkit_common::secret::Scratch;

/// The most blocks that any level's planes hold.
const WIDEST: usize = 16;

pub struct Queued<'a, 'j, A: Aes> {
    jobs: &'a mut [Job<'j, Schedule>],
    sums: &'a mut [A::V128],
}

impl<A: Aes> Queued<'_, '_, A> {
    /// A longer message fills the planes by itself, and its subtweakeys are then cheaper.
    pub const LONGEST: usize = 8 * Blocks::<A>::BYTES - 1;
    /// With fewer messages, the planes are mostly empty.
    pub const FEWEST: usize = 4 * Blocks::<A>::LANES;

    #[inline(always)]
    pub fn run(jobs: &mut [Job<'_, Schedule>], mode: impl FnOnce(&mut Queued<'_, '_, A>)) {
        A::call(inlined!(move || {
            let mut sums = Scratch::<[_; MAX_WIDTH]>::default();
            mode(&mut Queued { sums: &mut sums[..jobs.len()], jobs });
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

impl<A: Aes> Ciphers for Queued<'_, '_, A> {
    type Key = Schedule;
    type Block = A::V128;

    #[inline(always)]
    fn add_blocks(&mut self, prefix: u8, part: Part) {
        self.make_calls::<false>(
            inlined!(|job| job.string(part).len() / 16),
            inlined!(|job, _, i| numbered(
                tweak(prefix, 0),
                i,
                Vector::load(&job.string(part)[16 * i..])
            )),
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
    fn xor_keystream(&mut self, first: impl Fn(Job<'_, Schedule>, A::V128) -> Call<A::V128>) {
        self.make_calls::<false>(
            inlined!(|job| job.io.len().div_ceil(16)),
            inlined!(|job, sum, i| {
                let Call { tweak, block } = first(job, sum);
                numbered(tweak, i, block)
            }),
            inlined!(|mut job, _, (_, i), output| job.io.store(i, output ^ job.io.load(i))),
        );
    }

    #[inline(always)]
    fn write_tags(&mut self) {
        for (job, sum) in self.jobs.iter_mut().zip(&*self.sums) {
            sum.store(job.tag);
        }
    }
}

impl<A: Aes> Invertible for Queued<'_, '_, A> {
    #[inline(always)]
    fn crypt_blocks(&mut self, tweak: impl Fn(Job<'_, Schedule>) -> A::V128, direction: Direction) {
        match direction {
            Direction::Encrypt => self.crypt_blocks_one_way::<false>(tweak),
            Direction::Decrypt => self.crypt_blocks_one_way::<true>(tweak),
        }
    }
}

impl<A: Aes> Queued<'_, '_, A> {
    #[inline(always)]
    fn crypt_blocks_one_way<const INVERSE: bool>(
        &mut self,
        tweak: impl Fn(Job<'_, Schedule>) -> A::V128,
    ) {
        self.make_calls::<INVERSE>(
            inlined!(|job| job.io.len() / 16),
            inlined!(|mut job, _, i| numbered(
                tweak(job.reborrow()),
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
