//! The modes joined to their ciphers: one kernel for each way to run them. Each direction has its own, so
//! that a program links only what it uses.

mod one;
mod two;

use crate::alone::Alone;
use crate::bc::{Bc, Schedule};
use crate::deoxys_ii::deoxys_ii;
use crate::skinny::{self, Skinny};
use crate::tweaks::prefix::ASSOCIATED_DATA;
use crate::tweaks::{Ciphers, last_block};
use aeadkit_common::cpu::{Block, HasBackend, Vector};
use aeadkit_common::mode::Direction::{Decrypt, Encrypt};
use aeadkit_common::mode::{Direction, Grouping, Job, Mode, Outline, Part};
use aeadkit_common::{Backend, inlined, kernel};
use one::{open_i, pool_i, seal_i};
use two::{open_ii, pool_ii, seal_ii};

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
            fn grouping<'k>(backend: Backend, _: Outline) -> Option<&'k Grouping<$key>> {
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

kernel! {
    #[cfg_attr(not(debug_assertions), inline)]
    fn seal_skinny<S: Simd>(job: &mut Job<'_, skinny::Schedule>) {
        deoxys_ii(&mut Alone::new(Skinny::<S>::new(job.key), job), Encrypt);
    }

    #[cfg_attr(not(debug_assertions), inline)]
    fn open_skinny<S: Simd>(job: &mut Job<'_, skinny::Schedule>) {
        deoxys_ii(&mut Alone::new(Skinny::<S>::new(job.key), job), Decrypt);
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
}
