//! The one place that chooses what runs: the tables for LightMAC and its AEAD, over AES-128 and GIFT.

pub mod cipher;
pub mod foreign;
mod gathered;
mod in_memory;
mod in_registers;
mod instructions;
mod passes;
pub mod pieces;
mod pool;

use crate::mode::ctr;
use aead::array::Array;
use aead::consts::U16;
use aeadkit_common::aes::{Aes, Aes128Key, Blocks, KeyedAes, in_memory as aes_in_memory};
use aeadkit_common::cpu::target::{COMPACT, UNOPTIMISED, WIDE_WORDS};
use aeadkit_common::cpu::{Block, HasBackend, Vector};
use aeadkit_common::mode::{Direction, Grouping, Job, MAX_WIDTH, Mode, Outline};
use aeadkit_common::{Backend, choose, inlined, kernel};
use aeadkit_gift::internal::GiftKey;
use cipher::{AeadKey, Cipher, OnLevel};
use in_memory::{GiftOn, STRETCH, SoftwareAes};
use instructions::AesInstructions;
use passes::Pass;

/// Counter mode and then LightMAC, over AES-128.
pub enum OverAes {}

impl Mode for OverAes {
    type Key = AeadKey<KeyedAes>;
    const MAX_MESSAGE: u64 = ctr::MAX_MESSAGE;

    fn crypt(job: &mut Job<'_, Self::Key>, direction: Direction) {
        crypt_aes(job.key.backend(), job, direction);
    }

    fn grouping<'k>(backend: Backend, _: Outline) -> Option<&'k Grouping<Self::Key>> {
        aes_grouping(backend)
    }
}

/// Whether a call of AES in software takes several blocks for the price of one.
const fn takes_several<A: Aes>() -> bool {
    !A::HARDWARE && (A::IN_EIGHTS || Blocks::<A>::LANES > 1)
}

kernel! {
    /// One message.
    fn crypt_aes<A: Aes>(job: &mut Job<'_, AeadKey<KeyedAes>>, direction: Direction) {
        choose! {
            AesInRegisters if A::HARDWARE && !COMPACT && !UNOPTIMISED => in_registers::crypt::<A>(job, direction),
                tested: "x86_64 ssse3-aesni", gain: "1.7 for 64 bytes and for 1536 on Zen 5";
            AesGathered => gathered::crypt(job, direction),
                tested: "x86_64 ssse3";
        }
    }

    /// A batch.
    fn aes_grouping<A: Aes>() -> Option<&'static Grouping<AeadKey<KeyedAes>>> {
        choose! {
            AesPoolOfInstructions if WIDE_WORDS && A::HARDWARE
                => Some(&const { pooled::<AesInstructions<A>>(LONGEST_WITH_INSTRUCTIONS) }),
                tested: "x86_64 ssse3-aesni", gain: "2.2 for 32 messages of 64 bytes on Zen 5";
            AesPoolInSoftware if WIDE_WORDS && takes_several::<A>() => Some(&const { pooled::<SoftwareAes<A>>(LONGEST_POOLED) }),
                tested: "x86_64 ssse3", gain: "2.3 for 32 messages of 64 bytes on Zen 5";
            AesOneByOne => None,
                tested: "arm portable";
        }
    }
}

impl Cipher for KeyedAes {
    type Gathered = [u8; 256];

    #[inline]
    fn new(key: &Array<u8, U16>, backend: Backend) -> Self {
        Self::expand(&key.0, backend)
    }

    fn encrypt_block(&self, block: &mut Block) {
        encrypt_aes_block(self.backend, &self.key, block);
    }

    #[inline]
    fn run(&self, pass: impl Pass) {
        run_aes(self.backend, &self.key, &mut Some(pass));
    }
}

kernel! {
    /// It uses the round keys for several blocks, so that in software it shares the passes' code.
    fn encrypt_aes_block<A: Aes>(key: &Aes128Key, block: &mut Block) {
        let keys = key.for_encryption::<A::Many>();
        keys.apply_one(Vector::splat_block(block)).lane(0).store(block);
    }

    /// One pass. If it were passed by value, the wide loads that copy it would defeat store forwarding.
    fn run_aes<A: Aes, P: Pass>(key: &Aes128Key, pass: &mut Option<P>) {
        let Some(pass) = pass.take() else { return };
        choose! {
            AesPassInRegisters if A::HARDWARE => instructions::run::<A>(key, pass),
                tested: "x86_64 ssse3-aesni", gain: "1.6 for 4096 bytes on Zen 5";
            AesPassInMemory => {
                let keys = key.for_encryption::<A::Many>();
                in_memory::run::<A>(pass, inlined!(|blocks| aes_in_memory::<A, false>(&keys, blocks)));
            },
                tested: "x86_64 portable";
        }
    }
}

/// Counter mode and then LightMAC, over `Gift128b`.
pub enum OverGift {}

impl Mode for OverGift {
    type Key = AeadKey<GiftKey>;
    const MAX_MESSAGE: u64 = ctr::MAX_MESSAGE;

    fn crypt(job: &mut Job<'_, Self::Key>, direction: Direction) {
        gathered::crypt(job, direction);
    }

    fn grouping<'k>(backend: Backend, _: Outline) -> Option<&'k Grouping<Self::Key>> {
        gift_grouping(backend)
    }
}

kernel! {
    /// A batch.
    fn gift_grouping<S: Simd>() -> Option<&'static Grouping<AeadKey<GiftKey>>> {
        choose! {
            GiftPool if WIDE_WORDS && S::HAS_VECTORS => Some(&const { pooled::<GiftOn<S>>(LONGEST_POOLED) }),
                tested: "x86_64 ssse3", gain: "5.5 for 32 messages of 64 bytes on Zen 5";
            GiftOneByOne => None,
                tested: "x86_64 portable";
        }
    }
}

impl Cipher for GiftKey {
    /// Two sets of the widest planes take 64 chunks. A small CPU has no use for so many.
    type Gathered = [u8; if WIDE_WORDS { 512 } else { 256 }];

    #[inline]
    fn new(key: &Array<u8, U16>, backend: Backend) -> Self {
        Self::new(key, backend)
    }

    fn encrypt_block(&self, block: &mut Block) {
        self.encrypt_sliced(block);
    }

    #[inline]
    fn run(&self, pass: impl Pass) {
        run_gift(self.backend(), self, pass);
    }
}

kernel! {
    /// One pass. GIFT's own table chooses how the blocks are encrypted.
    fn run_gift<S: Simd, P: Pass>(key: &GiftKey, pass: P) {
        in_memory::run::<S>(pass, |blocks| key.encrypt_sliced(blocks));
    }
}

/// The most bytes of text and associated data in a message of a pool. Its MAC fills one stretch.
const LONGEST_POOLED: usize = (8 * STRETCH).saturating_sub(ctr::FRAMING);

/// With AES instructions, copying a longer message into the pool costs more than the overlap gains.
const LONGEST_WITH_INSTRUCTIONS: usize = 400;

const fn pooled<L: OnLevel>(longest: usize) -> Grouping<AeadKey<L::Cipher>> {
    Grouping::new(MAX_WIDTH, 2, in_pool::<L>).up_to(longest)
}

/// A pool's buffers are zeroed and later wiped, so a few short messages gain from small ones.
fn in_pool<L: OnLevel>(jobs: &mut [Job<'_, AeadKey<L::Cipher>>], direction: Direction) {
    choose! {
        SmallPool if true, jobs.len() <= 4 && jobs.iter().all(|job| pool::input_len(job) <= 320)
            => pool::crypt::<L, 4, 320>(jobs, direction),
            tested: "x86_64 ssse3", gain: "1.2 for 2 messages of 16 bytes on Zen 5";
        LargePool => pool::crypt::<L, MAX_WIDTH, { 12 * STRETCH }>(jobs, direction),
            tested: "x86_64 ssse3";
    }
}
