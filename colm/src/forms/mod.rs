//! The one place that chooses what runs: the tables for whole blocks of associated data, for whole
//! blocks of text, for several segments at once, and for a block cipher of the user's choice.
//!
//! The nonce, the last blocks and the tag have one form, which is the mode's own file.

mod buffered;
pub mod foreign;
mod hash;
mod pipeline;
mod stages;
pub mod steps;

use crate::mode::{Cipher, State};
use crate::primitive::key::Key;
use aead::consts::U16;
use aeadkit_common::aes::{Aes, Aes128Key, Blocks, RoundKeys, Rounds, in_memory};
use aeadkit_common::cpu::target::{COMPACT, UNOPTIMISED, WIDE_WORDS};
use aeadkit_common::cpu::{Block, HasBackend, Vector, pin_reference};
use aeadkit_common::mode::{Direction, Foreign, Io, Job, Mode, Next, OnePass, Sealing};
use aeadkit_common::secret::Verdict;
use aeadkit_common::{choose, inlined, kernel};
use cipher::{BlockCipherDecrypt, BlockCipherEncrypt};
use core::marker::PhantomData;
use foreign::{BlockByBlock, InBuffer, WithL};
use pipeline::{InnerTags, shortest_segment};
use stages::in_subroutine;
use steps::{MAX_LEN, Progress, Saved, Segments, Steps, step};

/// COLM on a message of at most `LIMIT` bytes, as one step or in pieces.
pub struct OneMessage<const TAU: usize, const LIMIT: u64, K = Key>(PhantomData<K>);

impl<const TAU: usize, const LIMIT: u64, K: Steps> Mode for OneMessage<TAU, LIMIT, K> {
    type Key = K;
    const MAX_MESSAGE: u64 = LIMIT;
    const MAX_ASSOCIATED_DATA: u64 = MAX_LEN;

    /// The message must have no intermediate tag.
    #[inline(always)]
    fn crypt(job: &mut Job<'_, K>, direction: Direction) {
        K::run(None, job, TAU as u8, Next::End, direction);
    }
}

impl<const TAU: usize, const LIMIT: u64> OnePass for OneMessage<TAU, LIMIT> {
    type Progress = Progress<TAU, Key>;

    fn start(job: &mut Job<'_, Key>) -> Self::Progress {
        Progress::start(job.key, job.nonce, job.ad)
    }
}

impl Steps for Key {
    #[inline(always)]
    fn run(
        saved: Option<&mut Saved>,
        job: &mut Job<'_, Key>,
        tau: u8,
        next: Next,
        direction: Direction,
    ) {
        match direction {
            Direction::Encrypt => seal(job.key.backend(), saved, job, tau, next),
            Direction::Decrypt => open(job.key.backend(), saved, job, tau, next),
        }
    }

    #[inline(always)]
    fn seal_segments(segments: &mut Segments<'_, Key>, text: &mut [u8], tags: &mut [Block]) {
        seal_segments(segments.key.backend(), segments, text, tags);
    }

    #[inline(always)]
    fn open_segments(segments: &mut Segments<'_, Key>, wire: &mut [u8]) -> Verdict {
        open_segments(segments.key.backend(), segments, wire)
    }
}

// Tau is a plain number here, so that one copy of the code serves every type. Only decryption gains
// from the three-input XOR of NEON's SHA3 extension.
kernel! {
    fn seal<A: Aes>(saved: Option<&mut Saved>, job: &mut Job<'_, Key>, tau: u8, next: Next) {
        step(&Aes128::<A, Sealing>::new(job.key), saved, job, (tau, next), Direction::Encrypt);
    }

    #[compile_if(true)]
    fn open<A: Aes>(saved: Option<&mut Saved>, job: &mut Job<'_, Key>, tau: u8, next: Next) {
        step(&Aes128::<A>::new(job.key), saved, job, (tau, next), Direction::Decrypt);
    }
}

/// Whether AES is an instruction, and the build can afford to unroll it for several vectors.
const fn unrolls<A: Aes>() -> bool {
    A::HARDWARE && !COMPACT && !UNOPTIMISED
}

/// On ARM, AES uses the same execution units as the masks and the mix, so a pipeline only adds spills.
const fn has_pipeline<A: Aes>() -> bool {
    unrolls::<A>() && !A::Many::KEY_FIRST
}

/// Whole blocks of associated data.
#[inline(always)]
fn hash_blocks<A: Aes>(key: &Aes128Key, mask: &mut A::V128, blocks: &[u8]) -> A::V128 {
    let vectors = blocks.len().div_ceil(Blocks::<A>::BYTES);
    choose! {
        HashInBuffer if A::IN_EIGHTS => {
            let keys = key.for_encryption();
            buffered::hash::<A>(inlined!(|blocks| in_memory::<A, false>(&keys, blocks)), mask, blocks)
        },
            tested: "x86_64 ssse3", gain: "2.8 for 4096 bytes on Zen 5";
        HashByEights if unrolls::<A>() && (A::ROUND_REGISTERS >= 32 || A::Many::KEY_FIRST), vectors > 4
            => hash::by_stretches::<A, 8>(key, mask, blocks),
            tested: "aarch64 neon-aes", gain: "1.21 for 4096 bytes on Zen 5";
        HashByFours if unrolls::<A>(), vectors > 3 => hash::by_stretches::<A, 4>(key, mask, blocks),
            tested: "x86_64 ssse3-aesni", gain: "1.7 for 4096 bytes on Zen 5 with avx2-vaes";
        HashByOnes => hash::by_stretches::<A, 1>(key, mask, blocks),
            tested: "x86_64 portable";
    }
}

/// Whole blocks of text, none of them the message's last. `INVERSE` decrypts.
#[inline(always)]
fn crypt_blocks<A: Aes, const INVERSE: bool>(
    key: &Aes128Key,
    state: &mut State<A::V128>,
    io: Io<'_>,
) {
    let vectors = io.len().div_ceil(Blocks::<A>::BYTES);
    choose! {
        TextInBuffer if A::IN_EIGHTS => {
            let keys = key.unpack();
            buffered::crypt::<A, INVERSE>(inlined!(|blocks| in_memory::<A, INVERSE>(&keys, blocks)), state, io)
        },
            tested: "x86_64 ssse3", gain: "3.1 for 4096 bytes on Zen 5";
        TextInOneVector if unrolls::<A>() && Blocks::<A>::LANES != 2, vectors <= 1
            => stages::once::<A, INVERSE, 1>(key, state, io),
            tested: "x86_64 ssse3-aesni", gain: "1.5 for 64 bytes on Zen 5";
        TextInTwoVectors if unrolls::<A>() && Blocks::<A>::LANES == 2, vectors <= 2
            => stages::once::<A, INVERSE, 2>(key, state, io),
            tested: "x86_64 avx2-vaes", gain: "1.34 for 64 bytes on Zen 5";
        TextInFourVectors if unrolls::<A>(), vectors <= 4 => stages::once::<A, INVERSE, 4>(key, state, io),
            tested: "x86_64 ssse3-aesni", gain: "1.21 for 128 bytes on Zen 5, against TextByEights";
        TextInPipeline if has_pipeline::<A>()
            => pipeline::crypt::<A, INVERSE, false>(key, state, io, &mut InnerTags::none()),
            tested: "x86_64 ssse3-aesni", gain: "1.5 for 16 KiB on Zen 5";
        TextByEights if unrolls::<A>()
            => in_subroutine::<A>(state, inlined!(move |state| stages::by_eights::<A, INVERSE>(key, state, io))),
            tested: "aarch64 neon-aes", gain: "1.26 for 4096 bytes on Zen 5 with ssse3-aesni and no pipeline";
        TextByOnes => stages::by_ones::<A, INVERSE>(key, state, io),
            tested: "x86_64 portable";
    }
}

// Whole segments, each of which an intermediate tag follows.
kernel! {
    #[compile_if(has_pipeline::<A>() && Blocks::<A>::LANES > 1)]
    fn seal_segments<A: Aes>(segments: &mut Segments<'_, Key>, text: &mut [u8], tags: &mut [Block]) {
        choose! {
            SealInOnePipeline if has_pipeline::<A>() && Blocks::<A>::LANES > 1,
                segments.segment_len() >= shortest_segment::<A>()
                => pipeline::crypt_segments::<A, false>(&Aes128::<A>::new(segments.key), segments, text, tags),
                tested: "x86_64 avx2-vaes", gain: "1.15 for 16 KiB of COLM127 on Zen 5, and 1.09 there with avx2-vaes";
            SealSegmentBySegment => segments.seal_one_by_one(text, tags),
                tested: "x86_64 portable";
        }
    }

    #[compile_if(has_pipeline::<A>() && Blocks::<A>::LANES == 4)]
    fn open_segments<A: Aes>(segments: &mut Segments<'_, Key>, wire: &mut [u8]) -> Verdict {
        choose! {
            OpenInOnePipeline if has_pipeline::<A>() && Blocks::<A>::LANES == 4,
                segments.segment_len() >= shortest_segment::<A>()
                => pipeline::open_segments::<A>(&Aes128::<A>::new(segments.key), segments, wire),
                tested: "x86_64 avx512-vaes", gain: "1.10 for 16 KiB of COLM127 on Zen 5";
            OpenSegmentBySegment => segments.open_one_by_one(wire),
                tested: "x86_64 portable";
        }
    }
}

impl<C: BlockCipherEncrypt<BlockSize = U16> + BlockCipherDecrypt> Steps for Foreign<WithL<C>> {
    fn run(
        saved: Option<&mut Saved>,
        job: &mut Job<'_, Self>,
        tau: u8,
        next: Next,
        direction: Direction,
    ) {
        let key = &job.key.0;
        choose! {
            ForeignInBuffer if WIDE_WORDS && !COMPACT, job.ad.len() + job.io.len() > 64
                => InBuffer(key).step(saved, job, (tau, next), direction),
                tested: "x86_64 portable", gain: "7 for 1500 bytes over the `aes` crate on Zen 5";
            ForeignBlockByBlock => BlockByBlock(key).step(saved, job, (tau, next), direction),
                tested: "x86_64 portable";
        }
    }
}

/// A key on the CPU level that expanded it. For `Only`, see [`Sealing`].
struct Aes128<'a, A: Aes, Only = ()> {
    key: &'a Key,
    /// Software unpacks the round keys once. Instructions load them for each block, which frees registers.
    unpacked: Option<RoundKeys<A::One>>,
    only: PhantomData<Only>,
}

impl<'a, A: Aes, Only> Aes128<'a, A, Only> {
    #[inline(always)]
    fn new(key: &'a Key) -> Self {
        let unpacked = if const { A::HARDWARE } { None } else { Some(key.aes.for_encryption()) };
        Self { key, unpacked, only: PhantomData }
    }
}

impl<A: Aes, Only> Cipher for Aes128<'_, A, Only> {
    type Block = A::V128;

    #[inline(always)]
    fn L(&self) -> A::V128 {
        Vector::load(&*self.key.l)
    }

    #[inline(always)]
    fn encrypt(&self, block: A::V128) -> A::V128 {
        match &self.unpacked {
            Some(keys) if const { !A::HARDWARE } => keys.apply_one(block),
            // With 16 registers, LLVM would spill the round keys between two blocks.
            _ if const { A::ROUND_REGISTERS < 32 && !A::Many::KEY_FIRST } => {
                pin_reference(&self.key.aes).for_encryption::<A::One>().apply_one(block)
            }
            _ => self.key.aes.for_encryption::<A::One>().apply_one(block),
        }
    }

    #[inline(always)]
    fn decrypt(&self, block: A::V128) -> A::V128 {
        self.key.aes.unpack::<A::One, true>().apply_one(block)
    }

    #[inline(always)]
    fn hash_blocks(&self, mask: &mut A::V128, blocks: &[u8]) -> A::V128 {
        hash_blocks::<A>(&self.key.aes, mask, blocks)
    }

    #[inline(always)]
    fn crypt_blocks(&self, state: &mut State<A::V128>, io: Io<'_>, direction: Direction) {
        match direction {
            Direction::Encrypt => crypt_blocks::<A, false>(&self.key.aes, state, io),
            Direction::Decrypt => crypt_blocks::<A, true>(&self.key.aes, state, io),
        }
    }
}
