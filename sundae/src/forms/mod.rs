//! The one place that chooses what runs: the tables for SUNDAE over AES-128, and over GIFT.

mod foreign;
mod groups;
mod lanes;
mod one_message;
mod round_robin;

use crate::mode::Key;
use crate::primitive::aes::{Instructions, Software};
use crate::primitive::gift::Gift;
use aead::TagPosition;
use aead::array::Array;
use aead::consts::U16;
use aeadkit_common::aes::{Aes, Blocks, KeyedAes, Rounds};
use aeadkit_common::cpu::target::X86_64;
use aeadkit_common::cpu::{HasBackend, Simd, Vector};
use aeadkit_common::mode::{
    Direction, Foreign, Grouping, HAS_GROUPS, Job, MAX_WIDTH, Mode, Outline,
};
use aeadkit_common::secret::{SMALL_HELPERS, Secret, wiping_stack};
use aeadkit_common::{Backend, choose, inlined, kernel};
use aeadkit_gift::internal::{Columns, GiftKey, Scalar, most_lanes, prefers_columns};
use cipher::BlockCipherEncrypt;
use core::marker::PhantomData;
use core::ptr;

/// SUNDAE over AES-128.
pub enum OverAes {}

impl OverAes {
    /// A key for nonces of `NONCE` bytes.
    pub fn key<const NONCE: usize>(key: &Array<u8, U16>, backend: Backend) -> Key<KeyedAes> {
        expand_aes(backend, &key.0, NONCE, backend)
    }
}

impl Mode for OverAes {
    type Key = Key<KeyedAes>;
    const TAG_POSITION: TagPosition = TagPosition::Prefix;

    #[inline]
    fn crypt(job: &mut Job<'_, Self::Key>, direction: Direction) {
        crypt_aes(job.key.backend(), job, direction);
    }

    #[inline]
    fn grouping<'k>(backend: Backend, _: Outline) -> Option<&'k Grouping<Self::Key>> {
        aes_grouping(backend)
    }
}

kernel! {
    fn expand_aes<A: Aes>(key: &[u8; 16], nonce_len: usize, backend: Backend) -> Key<KeyedAes> {
        let mut whole = Key { cipher: KeyedAes::expand_on::<A>(key, backend), starts: Secret::default() };
        let Key { cipher: KeyedAes { key, .. }, starts } = &mut whole;
        one_message::precompute(&Software::<A>(&key.for_encryption()), nonce_len, starts);
        whole
    }

    /// One message.
    fn crypt_aes<A: Aes>(job: &mut Job<'_, Key<KeyedAes>>, direction: Direction) {
        let key = &job.key.cipher.key;
        choose! {
            AesChainOfInstructions if A::HARDWARE
                => one_message::crypt(&Instructions(key.for_encryption::<A::One>()), job, direction),
                tested: "x86_64 ssse3-aesni", gain: "1.28 to decrypt and 1.18 to encrypt on Zen 5";
            AesChainOfCalls => one_message::crypt(&Software::<A>(&key.for_encryption()), job, direction),
                tested: "x86_64 portable";
        }
    }
}

kernel! {
    /// A batch.
    fn aes_grouping<A: Aes>() -> Option<&'static Grouping<Key<KeyedAes>>> {
        choose! {
            // Empty messages never gain, so here their break-even count is above the width.
            AesGroupsOutOfOrder if A::HARDWARE && !A::Many::KEY_FIRST
                => Some(&const { Grouping::new(MAX_WIDTH, 34, with_instructions::<A>).in_lanes(1.7).with_overhead(4) }),
                tested: "x86_64 ssse3-aesni", gain: "3.3 for 32 messages of 64 bytes on Zen 5";
            AesGroupsInLanes if A::HARDWARE
                => Some(&const { Grouping::new(MAX_WIDTH, 10, with_instructions::<A>).in_lanes(3.4) }),
                tested: "aarch64 neon-aes", gain: "2.7 for long messages on Cortex-A55, modelled";
            AesEightInPlanes if A::BITSLICES && Blocks::<A>::LANES == 1
                => Some(&const { aes_planes::<A>(6, if is_ssse3::<A>() { 3.0 } else { 5.2 }) }),
                tested: "x86_64 ssse3", gain: "3.5 for 8 messages of 64 bytes on Zen 5";
            AesSixteenInPlanes if A::BITSLICES
                => Some(&const { aes_planes::<A>(7, 7.6) }),
                tested: "x86_64 avx2", gain: "6.3 for 16 messages of 64 bytes on Zen 5";
            AesInOneVector if HAS_GROUPS && Blocks::<A>::LANES > 1
                => Some(&const { Grouping::new(Blocks::<A>::LANES, 2, groups::aes_in_one_vector::<A>).in_lanes(1.9).with_overhead(16) }),
                tested: "x86_64 portable", gain: "3.7 for 4 messages of 64 bytes on Zen 5";
            AesOneByOne => None,
                tested: "arm neon-asm-aes";
        }
    }
}

/// Whether the level has x86's 128-bit vectors and no wider ones. Planes break even sooner there.
const fn is_ssse3<S: Simd>() -> bool {
    X86_64 && S::Wide::LANES == 1
}

/// Planes that break even at `fewest` empty messages, and at `fewest_long` long ones.
const fn aes_planes<A: Aes>(fewest: usize, fewest_long: f32) -> Grouping<Key<KeyedAes>> {
    // This is evaluated even for a level that has no planes, where they might not fit a group.
    let width = if A::BITSLICES { 8 * Blocks::<A>::LANES } else { 1 };
    Grouping::new(width, fewest, groups::aes_as_planes::<A>).in_lanes(fewest_long).with_overhead(16)
}

/// A group, with AES instructions. A round robin relies on out-of-order execution, which ARM's small
/// cores lack.
fn with_instructions<A: Aes>(jobs: &mut [Job<'_, Key<KeyedAes>>], direction: Direction) {
    choose! {
        AesLanesWithOneKey if true,
            (A::Many::KEY_FIRST || keeps_lanes_busy::<A>(jobs)) && jobs.iter().all(|job| ptr::eq(job.key, jobs[0].key))
            => groups::aes_under_shared_key::<A>(jobs, direction),
            tested: "x86_64 ssse3-aesni", gain: "1.6 for 32 messages of 64 bytes on Zen 5, and 4.1 for 1536 bytes";
        AesRoundRobin if !A::Many::KEY_FIRST => round_robin::crypt::<A>(jobs, direction),
            tested: "x86_64 ssse3-aesni", gain: "1.45 to encrypt and 1.55 to decrypt 32 messages of 1 to 64 bytes on Zen 5";
        AesLanesWithOwnKeys => groups::aes_under_own_keys::<A>(jobs, direction),
            tested: "aarch64 neon-aes";
    }
}

/// Whether enough of the jobs, which are sorted from the longest down, are long enough to repay setting
/// up lanes. Wider vectors gain only with more messages than there are vectors.
#[inline(always)]
fn keeps_lanes_busy<A: Aes>(jobs: &[Job<'_, Key<KeyedAes>>]) -> bool {
    // Lanes are set up again for the associated data and for the text, so only the longer one counts.
    let size = |job: &Job<'_, _>| job.ad.len().max(job.io.len());
    let last_needed = if Blocks::<A>::LANES == 1 { 5 } else { 8 };
    jobs.get(last_needed).map(size).is_some_and(|typical| {
        typical >= 64 && typical.saturating_mul(jobs.len()) >= 1024 && typical >= size(&jobs[0]) / 3
    })
}

/// SUNDAE over `Gift128b`.
pub enum OverGift {}

impl OverGift {
    /// A key for nonces of `NONCE` bytes.
    pub fn key<const NONCE: usize>(key: &Array<u8, U16>, backend: Backend) -> Key<GiftKey> {
        Self::expand(key, NONCE, backend)
    }

    /// It is not generic, so that it is compiled in this crate, and once for all sizes of nonce.
    #[inline(never)]
    fn expand(key: &Array<u8, U16>, nonce_len: usize, backend: Backend) -> Key<GiftKey> {
        wiping_stack(
            3 * SMALL_HELPERS,
            inlined!(|| {
                let mut key = Key { cipher: GiftKey::new(key, backend), starts: Secret::default() };
                one_message::precompute(&Gift(&Scalar(&key.cipher)), nonce_len, &mut key.starts);
                key
            }),
        )
    }
}

impl Mode for OverGift {
    type Key = Key<GiftKey>;
    const TAG_POSITION: TagPosition = TagPosition::Prefix;

    fn crypt(job: &mut Job<'_, Self::Key>, direction: Direction) {
        crypt_gift(job.key.backend(), job, direction);
    }

    fn grouping<'k>(backend: Backend, batch: Outline) -> Option<&'k Grouping<Self::Key>> {
        gift_grouping(backend, batch)
    }
}

kernel! {
    #[compile_if(prefers_columns::<S>())]
    /// One message.
    fn crypt_gift<S: Simd>(job: &mut Job<'_, Key<GiftKey>>, direction: Direction) {
        let key = &job.key.cipher;
        choose! {
            GiftInColumns if prefers_columns::<S>()
                => Columns::<S, _>::with(key, inlined!(|cipher| one_message::crypt(&Gift(cipher), job, direction))),
                tested: "x86_64 ssse3", gain: "1.48 on Zen 5, and 1.18 there with SSSE3";
            GiftInWords => one_message::crypt(&Gift(&Scalar(key)), job, direction),
                tested: "x86_64 portable";
        }
    }

    /// A batch. Lanes need more messages to break even if each key must be turned into planes.
    fn gift_grouping<S: Simd>(batch: Outline) -> Option<&'static Grouping<Key<GiftKey>>> {
        choose! {
            GiftLanesWithOneKey if S::HAS_VECTORS, batch.has_one_key => Some(&const { gift_lanes::<S>(3) }),
                tested: "x86_64 avx2", gain: "1.5 for 4 empty messages on Zen 5, which the next row leaves to a loop";
            GiftLanesWithOwnKeys if S::HAS_VECTORS => Some(&const { gift_lanes::<S>(if is_ssse3::<S>() { 4 } else { 5 }) }),
                tested: "x86_64 ssse3", gain: "12 for 32 messages of 64 bytes on Zen 5, and 3.7 there with SSSE3";
            GiftOneByOne => None,
                tested: "x86_64 portable";
        }
    }
}

/// Lanes that break even at `fewest` empty messages, and at 3.5 long ones, or 2.5 with SSSE3.
const fn gift_lanes<S: Simd>(fewest: usize) -> Grouping<Key<GiftKey>> {
    let (fewest_long, overhead) = if is_ssse3::<S>() { (2.5, 8) } else { (3.5, 16) };
    Grouping::new(most_lanes::<S>(), fewest, groups::gift_as_planes::<S>)
        .in_lanes(fewest_long)
        .with_overhead(overhead)
}

/// SUNDAE over the user's cipher `C`, which has one form.
pub struct Over<C>(PhantomData<C>);

impl<C: BlockCipherEncrypt<BlockSize = U16>> Over<C> {
    /// A key for nonces of `nonce_len` bytes.
    pub fn key(cipher: C, nonce_len: usize) -> Key<Foreign<C>> {
        foreign::key(cipher, nonce_len)
    }
}

impl<C: BlockCipherEncrypt<BlockSize = U16>> Mode for Over<C> {
    type Key = Key<Foreign<C>>;
    const TAG_POSITION: TagPosition = TagPosition::Prefix;

    fn crypt(job: &mut Job<'_, Self::Key>, direction: Direction) {
        foreign::crypt(job, direction);
    }
}
