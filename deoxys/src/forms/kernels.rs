//! The kernels, and the modes that call them.
//!
//! Each direction has its own kernel, so that a program links only what it uses. In a release build, the
//! kernels that few programs need are `inline`, so that only a crate that calls them compiles them. A debug
//! build compiles them here, where a profile's override of the opt-level reaches them.

use super::alone::{Alone, Tweakable};
use super::bc::Bc;
use super::lookahead::Lookahead;
use super::phases::InPhases;
use super::pieces::{ProgressI, ProgressII};
use super::skinny::Skinny;
use super::{crypt_vector, expand, grouping_i, grouping_ii, message_i, message_ii, take_piece_ii};
use crate::mode::MAX_LEN;
use crate::mode::deoxys_ii::deoxys_ii;
use crate::primitive::bc::Schedule;
use crate::primitive::skinny::Schedule as SkinnySchedule;
use aead::consts::U16;
use aeadkit_common::aes::Aes;
use aeadkit_common::cpu::{Block, HasBackend, Vector};
use aeadkit_common::mode::Direction::{Decrypt, Encrypt};
use aeadkit_common::mode::{
    Direction, Grouping, Job, Mode, Next, OnePass, Outline, Progress, Sealing,
};
use aeadkit_common::secret::Secret;
use aeadkit_common::{Backend, inlined, kernel};

/// A group of Deoxys-I, one message after another. They share the cost of entering a kernel and wiping its frame.
pub fn in_one_kernel<A: Aes>(jobs: &mut [Job<'_, Schedule>], direction: Direction) {
    match direction {
        Encrypt => A::call(inlined!(move || for job in jobs {
            message_i::<A, Sealing>(job, Encrypt);
        })),
        Decrypt => A::call(inlined!(move || for job in jobs {
            message_i::<A, ()>(job, Decrypt);
        })),
    }
}

/// A group of Deoxys-II.
pub fn in_phases<A: Aes>(jobs: &mut [Job<'_, Schedule>], direction: Direction) {
    deoxys_ii(&mut InPhases::<A>::new(jobs), direction);
}

kernel! {
    fn seal_ii<A: Aes>(job: &mut Job<'_, Schedule>) {
        message_ii::<A, Sealing>(job, Encrypt);
    }

    fn open_ii<A: Aes>(job: &mut Job<'_, Schedule>) {
        message_ii::<A, ()>(job, Decrypt);
    }

    #[cfg_attr(not(debug_assertions), inline)]
    fn seal_i<A: Aes>(job: &mut Job<'_, Schedule>) {
        message_i::<A, Sealing>(job, Encrypt);
    }

    #[cfg_attr(not(debug_assertions), inline)]
    fn open_i<A: Aes>(job: &mut Job<'_, Schedule>) {
        message_i::<A, ()>(job, Decrypt);
    }

    #[cfg_attr(not(debug_assertions), inline)]
    fn seal_skinny<S: Simd>(job: &mut Job<'_, SkinnySchedule>) {
        deoxys_ii(&mut Alone::new(Skinny::<S>::new(job.key), job), Encrypt);
    }

    #[cfg_attr(not(debug_assertions), inline)]
    fn open_skinny<S: Simd>(job: &mut Job<'_, SkinnySchedule>) {
        deoxys_ii(&mut Alone::new(Skinny::<S>::new(job.key), job), Decrypt);
    }

    #[cfg_attr(not(debug_assertions), inline)]
    fn hash_ad<A: Aes>(job: &Job<'_, Schedule>) -> Block {
        Bc::<A>::new(job.key).hash_strings(job.ad, 0, &[]).to_block()
    }

    #[cfg_attr(not(debug_assertions), inline)]
    fn piece_i<A: Aes>(progress: &mut ProgressI, job: &mut Job<'_, Schedule>, next: Next, direction: Direction) {
        progress.take::<A>(job.reborrow(), next, direction);
    }

    #[cfg_attr(not(debug_assertions), inline)]
    pub fn piece_ii<A: Aes>(progress: &mut ProgressII, job: &mut Job<'_, Schedule>, next: Next) {
        progress.decrypt::<A>(job.reborrow(), next);
    }

    #[cfg_attr(not(debug_assertions), inline)]
    pub fn keystream_stretch<A: Aes>(key: &Schedule, progress: &ProgressII, stretch: &mut [u8]) {
        progress.write_keystream::<A>(key, stretch);
    }

    #[cfg_attr(not(debug_assertions), inline)]
    pub fn hash_stretch<A: Aes>(key: &Schedule, progress: &mut ProgressII, plaintext: &[u8]) {
        progress.hash::<A>(key, plaintext);
    }

    pub fn encrypt_bc<A: Aes>(key: &Schedule, tweak: &Block, block: &mut [u8]) {
        crypt_vector::<A::One, false>(key, Vector::load(tweak), Vector::load(block)).store(block);
    }

    pub fn decrypt_bc<A: Aes>(key: &Schedule, tweak: &Block, block: &mut [u8]) {
        crypt_vector::<A::One, true>(key, Vector::load(tweak), Vector::load(block)).store(block);
    }

    #[cfg_attr(not(debug_assertions), inline)]
    pub fn encrypt_skinny<S: Simd>(key: &SkinnySchedule, tweak: &Block, blocks: &mut [u8]) {
        Skinny::<S>::new(key).apply::<false>(Vector::load(tweak), blocks.into());
    }

    #[cfg_attr(not(debug_assertions), inline)]
    pub fn decrypt_skinny<S: Simd>(key: &SkinnySchedule, tweak: &Block, blocks: &mut [u8]) {
        Skinny::<S>::new(key).apply::<true>(Vector::load(tweak), blocks.into());
    }
}

/// Sets up a key of Deoxys-BC, of 16 or 32 bytes.
#[inline]
pub fn bc_key(key: &[u8], backend: Backend) -> Schedule {
    expand(backend, key, backend)
}

macro_rules! modes {
    ($($name:ident($key:ty): $seal:ident, $open:ident $(, $grouping:ident)?;)*) => {$(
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
            fn grouping<'k>(backend: Backend, batch: Outline) -> Option<&'k Grouping<$key>> {
                // No row pays for two messages, and looking would cost them a tenth of their time.
                if batch.count > 2 { $grouping(backend) } else { None }
            })?
        }
    )*};
}

modes! {
    DeoxysI(Schedule): seal_i, open_i, grouping_i;
    DeoxysII(Schedule): seal_ii, open_ii, grouping_ii;
    DeoxysIISkinny(SkinnySchedule): seal_skinny, open_skinny;
}

impl OnePass for DeoxysI {
    type Progress = ProgressI;

    #[cfg_attr(not(debug_assertions), inline)]
    fn start(job: &mut Job<'_, Schedule>) -> ProgressI {
        ProgressI::new(job, Secret(hash_ad(job.key.backend(), job)))
    }
}

impl Progress for ProgressI {
    type Key = Schedule;
    type BlockSize = U16;

    #[cfg_attr(not(debug_assertions), inline)]
    fn advance(&mut self, job: &mut Job<'_, Schedule>, next: Next, direction: Direction) {
        piece_i(job.key.backend(), self, job, next, direction);
    }
}

impl OnePass for DeoxysII {
    type Progress = Lookahead;

    #[cfg_attr(not(debug_assertions), inline)]
    fn start(job: &mut Job<'_, Schedule>) -> Lookahead {
        Lookahead::new(ProgressII::new(job, Secret(hash_ad(job.key.backend(), job))))
    }
}

impl Progress for Lookahead {
    type Key = Schedule;
    type BlockSize = U16;

    /// Encryption takes two passes, so the types are not `Piecewise`, and nothing asks for it.
    #[cfg_attr(not(debug_assertions), inline)]
    fn advance(&mut self, job: &mut Job<'_, Schedule>, next: Next, direction: Direction) {
        debug_assert!(direction == Decrypt);
        take_piece_ii(self, job, next);
    }
}
