//! Deoxys-I over Deoxys-BC. Few programs need it, so only those that call it compile it.

use super::{DeoxysI, hash_ad};
use crate::alone::Alone;
use crate::bc::{Bc, Pooled, Queued, Schedule};
use crate::deoxys_i::{self, deoxys_i};
use aead::consts::U16;
use aeadkit_common::aes::{Aes, Blocks};
use aeadkit_common::cpu::target::COMPACT;
use aeadkit_common::cpu::{Block, HasBackend, Vector};
use aeadkit_common::mode::Direction::{Decrypt, Encrypt};
use aeadkit_common::mode::{Direction, Grouping, Job, MAX_WIDTH, Mode, Next, OnePass, Sealing};
use aeadkit_common::secret::Secret;
use aeadkit_common::{inlined, kernel, mode};

kernel! {
    #[cfg_attr(not(debug_assertions), inline)]
    pub fn seal_i<A: Aes>(job: &mut Job<'_, Schedule>) {
        deoxys_i(&mut Alone::new(Bc::<A, Sealing>::new(job.key), job), Encrypt);
    }

    #[cfg_attr(not(debug_assertions), inline)]
    pub fn open_i<A: Aes>(job: &mut Job<'_, Schedule>) {
        deoxys_i(&mut Alone::new(Bc::<A>::new(job.key), job), Decrypt);
    }

    #[cfg_attr(not(debug_assertions), inline)]
    pub fn pool_i<A: Aes>() -> Option<&'static Grouping<Schedule>> {
        if const { A::BITSLICES } {
            Some(&const { Grouping::new(MAX_WIDTH, Queued::<A>::FEWEST, queued_i::<A>).up_to(Queued::<A>::LONGEST) })
        } else if const { A::HARDWARE && !COMPACT && A::ROUND_REGISTERS > 16 } {
            // A plain loop already overlaps its calls. With 16 registers, or with AVX-512 on longer
            // messages, a pool is no faster on whole blocks and a fifth slower on other lengths.
            Some(&const { Grouping::new(MAX_WIDTH, 12, pooled_i::<A>).up_to(if Blocks::<A>::LANES > 1 { 96 } else { 192 }) })
        } else {
            None
        }
    }

    #[cfg_attr(not(debug_assertions), inline)]
    fn advance<A: Aes>(progress: &mut Progress, job: &mut Job<'_, Schedule>, next: Next, direction: Direction) {
        progress.take::<A>(job.reborrow(), next, direction);
    }
}

fn queued_i<A: Aes>(jobs: &mut [Job<'_, Schedule>], direction: Direction) {
    Queued::<A>::run(jobs, inlined!(|queue| deoxys_i(queue, direction)));
}

fn pooled_i<A: Aes>(jobs: &mut [Job<'_, Schedule>], direction: Direction) {
    let (quads, rest) = jobs.as_chunks_mut();
    A::call(inlined!(move || Pooled::<A>::run(quads, inlined!(|pool| deoxys_i(pool, direction)))));
    rest.iter_mut().for_each(|job| DeoxysI::crypt(job, direction));
}

/// A message of Deoxys-I between two pieces.
pub struct Progress {
    nonce: [u8; 8],
    blocks: u64,
    checksum: Secret<Block>,
    ad_hash: Secret<Block>,
}

impl Progress {
    #[inline(always)]
    fn take<A: Aes>(&mut self, job: Job<'_, Schedule>, next: Next, direction: Direction) {
        let (blocks, job) = (job.io.len() as u64 / 16, &mut Job { nonce: &self.nonce, ..job });
        let cipher = &mut Alone::new(Bc::<A>::new(job.key), job);
        (cipher.first, cipher.sum) = (self.blocks, Vector::load(&*self.checksum));
        if next == Next::End {
            deoxys_i::finish(cipher, self.blocks, direction);
            (cipher.sum ^ Vector::load(&*self.ad_hash)).store(job.tag);
        } else {
            deoxys_i::whole_blocks(cipher, direction);
            (*self.checksum, self.blocks) = (cipher.sum.to_block(), self.blocks + blocks);
        }
    }
}

impl OnePass for DeoxysI {
    type Progress = Progress;

    #[cfg_attr(not(debug_assertions), inline)]
    fn start(job: &mut Job<'_, Schedule>) -> Progress {
        let (nonce, ad_hash) =
            (job.nonce.as_chunks().0[0], Secret(hash_ad(job.key.backend(), job)));
        Progress { nonce, blocks: 0, checksum: Secret::default(), ad_hash }
    }
}

impl mode::Progress for Progress {
    type Key = Schedule;
    type BlockSize = U16;

    #[cfg_attr(not(debug_assertions), inline)]
    fn advance(&mut self, job: &mut Job<'_, Schedule>, next: Next, direction: Direction) {
        advance(job.key.backend(), self, job, next, direction);
    }
}
