//! The modes joined to their ciphers: one kernel for each way to run them.

use crate::alone::Alone;
use crate::bc::{Bc, LONGEST, Pooled, Queued, Schedule};
use crate::skinny::{self, Skinny};
use crate::tweaks::{Ciphers, last_block, prefix::ASSOCIATED_DATA};
use crate::{deoxys_i, deoxys_ii};
use aead::consts::U16;
use aeadkit_common::internal::aes::{Aes, Blocks};
use aeadkit_common::internal::batch::Pool;
use aeadkit_common::internal::mode::Direction::{Decrypt, Encrypt};
use aeadkit_common::internal::mode::{
    self, Direction, HasBackend, Job, Mode, Next, OnePass, Part, Tag,
};
use aeadkit_common::internal::{Block, secret::Secret, simd::Vector, target::COMPACT};
use aeadkit_common::{Backend, inlined, kernel};

/// Both modes' limit on message and associated data, set by Deoxys-I's 60-bit block number.
pub const MAX_LEN: u64 = u64::MAX - 15;

macro_rules! modes {
    ($($name:ident($key:ty): $seal:ident, $open:ident $(, $pool:ident)?;)*) => {$(
        pub enum $name {}

        impl Mode for $name {
            type Key = $key;
            const MAX_MESSAGE: u64 = MAX_LEN;
            const MAX_ASSOCIATED_DATA: u64 = MAX_LEN;

            #[inline(always)]
            fn crypt(job: &mut Job<'_, $key>, direction: Direction) {
                match direction {
                    Encrypt => $seal(job.key.backend(), job),
                    Decrypt => $open(job.key.backend(), job),
                }
            }

            $(#[inline]
            fn pool<'k>(backend: Backend) -> Option<&'k Pool<$key>> {
                $pool(backend)
            })?
        }
    )*};
}

modes! {
    DeoxysI(Schedule): seal_i, open_i, pool_i;
    DeoxysII(Schedule): seal_ii, open_ii, pool_ii;
    DeoxysIISkinny(skinny::Schedule): seal_skinny, open_skinny;
}

// Each direction has a kernel of its own, so that a program links only what it uses.
kernel! {
    fn seal_i<A: Aes>(job: &mut Job<'_, Schedule>) {
        deoxys_i::deoxys_i(&mut Alone::new(Bc::<A>::new(job.key), job), Encrypt);
    }

    fn open_i<A: Aes>(job: &mut Job<'_, Schedule>) {
        deoxys_i::deoxys_i(&mut Alone::new(Bc::<A>::new(job.key), job), Decrypt);
    }

    fn seal_ii<A: Aes>(job: &mut Job<'_, Schedule>) {
        deoxys_ii::deoxys_ii(&mut Alone::new(Bc::<A>::new(job.key), job), Encrypt);
    }

    fn open_ii<A: Aes>(job: &mut Job<'_, Schedule>) {
        deoxys_ii::deoxys_ii(&mut Alone::new(Bc::<A>::new(job.key), job), Decrypt);
    }

    #[cfg_attr(not(debug_assertions), inline)]
    fn pool_i<A: Aes>() -> Option<&'static Pool<Schedule>> {
        if const { A::BITSLICES } {
            Some(&const { Pool { fewest: Queued::<A>::FEWEST, longest: Queued::<A>::LONGEST, crypt: queued_i::<A> } })
        } else if const { A::HARDWARE && !COMPACT && !is_cramped::<A>() } {
            Some(&Pool { fewest: 12, longest: 192, crypt: pooled_i::<A> })
        } else {
            None
        }
    }

    #[cfg_attr(not(debug_assertions), inline)]
    fn pool_ii<A: Aes>() -> Option<&'static Pool<Schedule>> {
        if const { A::BITSLICES } {
            Some(&const { Pool { fewest: Queued::<A>::FEWEST, longest: Queued::<A>::LONGEST, crypt: queued_ii::<A> } })
        } else if const { !A::HARDWARE || COMPACT } {
            None
        } else if const { is_cramped::<A>() } {
            Some(&Pool { fewest: 4, longest: 256, crypt: pooled_ii::<A> })
        } else {
            Some(&const { Pool { fewest: if A::ROUND_REGISTERS > 16 { 3 } else { 4 }, longest: LONGEST, crypt: pooled_ii::<A> } })
        }
    }

    #[cfg_attr(not(debug_assertions), inline)]
    fn seal_skinny<S: Simd>(job: &mut Job<'_, skinny::Schedule>) {
        deoxys_ii::deoxys_ii(&mut Alone::new(Skinny::<S>::new(job.key), job), Encrypt);
    }

    #[cfg_attr(not(debug_assertions), inline)]
    fn open_skinny<S: Simd>(job: &mut Job<'_, skinny::Schedule>) {
        deoxys_ii::deoxys_ii(&mut Alone::new(Skinny::<S>::new(job.key), job), Decrypt);
    }

    #[cfg_attr(not(debug_assertions), inline)]
    pub fn hash_ad<A: Aes>(job: &mut Job<'_, Schedule>) -> Block {
        let cipher = &mut Alone::new(Bc::<A>::new(job.key), job);
        cipher.add_blocks(ASSOCIATED_DATA, Part::Ad);
        cipher.encrypt(
            inlined!(|job, _| [last_block(ASSOCIATED_DATA, 0, job.ad)]),
            inlined!(|_, sum, [last]| sum ^ last),
        );
        cipher.sum.to_block()
    }

    #[cfg_attr(not(debug_assertions), inline)]
    fn advance<A: Aes>(progress: &mut Progress, job: &mut Job<'_, Schedule>, next: Next, direction: Direction) {
        progress.take::<A>(job.reborrow(), next, direction);
    }
}

/// Whether the registers hold only 16 blocks. A pool then gains less, and for Deoxys-I, whose calls
/// a plain loop already overlaps, nothing.
const fn is_cramped<A: Aes>() -> bool {
    Blocks::<A>::LANES * A::ROUND_REGISTERS <= 16
}

fn queued_i<A: Aes>(jobs: &mut [Job<'_, Schedule>], direction: Direction) {
    Queued::<A>::run(jobs, inlined!(|queue| deoxys_i::deoxys_i(queue, direction)));
}

fn queued_ii<A: Aes>(jobs: &mut [Job<'_, Schedule>], direction: Direction) {
    Queued::<A>::run(jobs, inlined!(|queue| deoxys_ii::deoxys_ii(queue, direction)));
}

fn pooled_i<A: Aes>(jobs: &mut [Job<'_, Schedule>], direction: Direction) {
    let (quads, rest) = jobs.as_chunks_mut();
    Pooled::<A>::run(quads, inlined!(|pool| deoxys_i::deoxys_i(pool, direction)));
    rest.iter_mut().for_each(|job| DeoxysI::crypt(job, direction));
}

/// Alone, its messages wait longer than those of Deoxys-I, so even three are worth a quad.
fn pooled_ii<A: Aes>(jobs: &mut [Job<'_, Schedule>], direction: Direction) {
    let run = |quads: &mut [[Job<'_, Schedule>; 4]]| {
        Pooled::<A>::run(quads, inlined!(|pool| deoxys_ii::deoxys_ii(pool, direction)));
    };
    let (quads, rest) = jobs.as_chunks_mut();
    if !quads.is_empty() {
        run(quads);
    }
    if let [a, b, c] = rest {
        let (a, mut unused) = (a.reborrow(), Secret::<Tag>::default());
        run(&mut [[a.empty(&mut unused), a, b.reborrow(), c.reborrow()]]);
    } else {
        rest.iter_mut().for_each(|job| DeoxysII::crypt(job, direction));
    }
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
