//! The one place that chooses what runs: the tables for GIFT-COFB, and for the bare block ciphers.
//!
//! [`primitive`](crate::primitive) describes the three representations that they name: words, columns
//! and planes.

mod blocks;
mod halves;
mod lanes;
mod one_message;

use crate::primitive::columns::Columns;
use crate::primitive::lanes::{
    EncryptLanes, WithCipher, most_lanes, under_one_key, under_own_keys,
};
use crate::primitive::layout::Layout;
use crate::primitive::schedule::{GiftKey, Schedule};
use crate::primitive::variant::Variant;
use crate::primitive::words::Scalar;
use aead::consts::U16;
use aeadkit_common::cpu::target::FREE_ROTATE;
use aeadkit_common::cpu::{HasBackend, Simd, Vector};
use aeadkit_common::mode::{
    Direction, Grouping, Io, Job, MAX_WIDTH, Mode, Next, OnePass, Outline, Progress,
};
use aeadkit_common::{Backend, choose, inlined, kernel};
use blocks::{decrypt_in_turn, encrypt_in_columns, encrypt_in_turn, in_planes};
use core::ptr;
use one_message::{Step, Unfinished};

/// The security proof covers 2^51 blocks.
const MAX_LEN: u64 = 16 << 51;

/// GIFT-COFB.
pub enum Cofb {}

impl Mode for Cofb {
    type Key = GiftKey;
    const MAX_MESSAGE: u64 = MAX_LEN;
    const MAX_ASSOCIATED_DATA: u64 = MAX_LEN;

    fn crypt(job: &mut Job<'_, GiftKey>, direction: Direction) {
        crypt(job.key.backend(), job, direction);
    }

    #[inline]
    fn grouping<'k>(backend: Backend, _: Outline) -> Option<&'k Grouping<GiftKey>> {
        grouping(backend)
    }
}

impl OnePass for Cofb {
    type Progress = Unfinished;

    fn start(job: &mut Job<'_, GiftKey>) -> Unfinished {
        let mut message = Unfinished::default();
        take_step(job.key.backend(), &mut message, job, Step::Start);
        message
    }
}

impl Progress for Unfinished {
    type Key = GiftKey;
    type BlockSize = U16;
    const MARKS_LAST_BLOCK: bool = true;

    fn advance(&mut self, job: &mut Job<'_, GiftKey>, next: Next, direction: Direction) {
        take_step(job.key.backend(), self, job, Step::Text(next, direction));
    }
}

/// Whether a round has a lower latency on columns than on words. On ARM it does not, because an
/// instruction on words can rotate its operand at no cost.
pub const fn prefers_columns<S: Simd>() -> bool {
    S::HAS_VECTORS && !FREE_ROTATE
}

kernel! {
    #[compile_if(prefers_columns::<S>())]
    /// One whole message.
    fn crypt<S: Simd>(job: &mut Job<'_, GiftKey>, direction: Direction) {
        let key = job.key;
        choose! {
            MessageInColumns if prefers_columns::<S>()
                => Columns::<S, _>::with(key, inlined!(|cipher| one_message::crypt(cipher, job, direction))),
                tested: "x86_64 ssse3", gain: "1.46 on Zen 5, and 1.14 there with SSSE3";
            MessageInWords => one_message::crypt(&Scalar(key), job, direction),
                tested: "x86_64 portable";
        }
    }

    #[compile_if(prefers_columns::<S>())]
    /// One step of a message that arrives in pieces.
    fn take_step<S: Simd>(message: &mut Unfinished, job: &mut Job<'_, GiftKey>, step: Step) {
        let key = job.key;
        choose! {
            PieceInColumns if prefers_columns::<S>()
                => Columns::<S, _>::with(key, inlined!(|cipher| message.take_step(cipher, job, step))),
                tested: "x86_64 ssse3", gain: "1.43 for pieces of 256 bytes on Zen 5";
            PieceInWords => message.take_step(&Scalar(key), job, step),
                tested: "x86_64 portable";
        }
    }

    /// A batch.
    fn grouping<S: Simd>() -> Option<&'static Grouping<GiftKey>> {
        choose! {
            Lanes if S::HAS_VECTORS
                => Some(&const { Grouping::new(most_lanes::<S>(), 3, in_lanes::<S>).in_lanes(2.2).with_overhead(32) }),
                tested: "x86_64 ssse3", gain: "12 for 32 messages of 64 bytes on Zen 5, and 6 there with SSSE3";
            OneByOne => None,
                tested: "x86_64 portable";
        }
    }
}

fn in_lanes<S: Simd>(jobs: &mut [Job<'_, GiftKey>], direction: Direction) {
    with_lanes(jobs, |key| key, |jobs, cipher| lanes::crypt::<S>(cipher, jobs, direction));
}

/// Turns the jobs' keys into planes, and gives `body` the cipher. Their back end must have vectors.
#[inline]
pub fn with_lanes<K>(
    jobs: &mut [Job<'_, K>],
    key_of: impl Fn(&K) -> &GiftKey,
    mut body: impl FnMut(&mut [Job<'_, K>], EncryptLanes<'_>),
) {
    let mut keys = [key_of(jobs[0].key); MAX_WIDTH];
    keys.iter_mut().zip(&*jobs).for_each(|(key, job)| *key = key_of(job.key));
    prepare_keys(keys[0].backend(), &keys, jobs.len(), &mut |cipher| body(jobs, cipher));
}

kernel! {
    fn prepare_keys<S: Simd>(keys: &[&GiftKey; MAX_WIDTH], count: usize, body: WithCipher<'_>) {
        if const { !S::HAS_VECTORS } {
            unreachable!("no mode has lanes without vectors");
        } else {
            choose! {
                SharedKeyPlanes if true, keys.iter().all(|&key| ptr::eq(key, keys[0]))
                    => under_one_key::<S>(keys[0], body),
                    tested: "x86_64 ssse3", gain: "1.2 for 32 messages of 64 bytes on Zen 5, and 1.6 there with SSSE3";
                OwnKeyPlanes => under_own_keys::<S>(keys, count, body),
                    tested: "x86_64 ssse3";
            }
        }
    }
}

impl<G: Variant> Schedule<G> {
    /// Encrypts whole, independent blocks, or with `INVERSE` decrypts them.
    #[inline]
    pub fn apply<const INVERSE: bool>(&self, layout: Layout, mut io: Io<'_>) {
        if const { INVERSE } {
            decrypt_blocks(self.backend(), self, layout, &mut io);
        } else {
            encrypt_blocks(self.backend(), self, layout, &mut io);
        }
    }
}

impl GiftKey {
    /// Encrypts whole `Gift128b` blocks in place. Other crates call this copy of the code.
    #[inline(never)]
    pub fn encrypt_sliced(&self, blocks: &mut [u8]) {
        self.apply::<false>(Layout::Slices, blocks.into());
    }
}

// Planes may leave a remainder of up to 32 bytes, which a second turn of the loop takes.
kernel! {
    fn encrypt_blocks<S: Simd, G: Variant>(key: &Schedule<G>, layout: Layout, io: &mut Io<'_>) {
        while !io.is_empty() {
            choose! {
                EncryptInColumns if prefers_columns::<S>() && S::Wide::LANES > 1, io.len() <= 64
                    => return encrypt_in_columns::<S, G>(key, layout, io),
                    tested: "x86_64 avx2", gain: "1.6 for one block on Zen 5, and 1.2 there without AVX-512";
                EncryptInPlanes if S::HAS_VECTORS, io.len() > 32 => in_planes::<S, G, false>(key, layout, io),
                    tested: "x86_64 ssse3", gain: "25 for 4096 bytes on Zen 5, and 3.1 there with SSSE3";
                EncryptInWords => return encrypt_in_turn(&Scalar(key), layout, io.reborrow()),
                    tested: "x86_64 portable";
            }
        }
    }

    fn decrypt_blocks<S: Simd, G: Variant>(key: &Schedule<G>, layout: Layout, io: &mut Io<'_>) {
        while !io.is_empty() {
            choose! {
                DecryptInPlanes if S::HAS_VECTORS, io.len() > 32 => in_planes::<S, G, true>(key, layout, io),
                    tested: "x86_64 ssse3", gain: "36 for 4096 bytes on Zen 5, and 4.5 there with SSSE3";
                DecryptInWords => return decrypt_in_turn(key, layout, io.reborrow()),
                    tested: "x86_64 portable";
            }
        }
    }
}
