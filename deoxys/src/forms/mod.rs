//! What runs where. Each table chooses among the forms of one step, and its first row that fits runs.
//!
//! A message enters through [`kernels`], and is [`alone`] or in a group. Its cipher is then [`packet`], [`bc`]
//! or [`skinny`]. The first two take a string in [`steps`] of several vectors. A group runs in [`phases`], where
//! the shortest messages go [`side_by_side`]. A message in [`pieces`] may keep a [`lookahead`] between them.

/// Calls a function of SKINNY's bitsliced form, on the widest words that the level has.
macro_rules! on_sliced_words {
    ($function:ident $(::<$option:ident>)? ($($argument:expr),*)) => {
        S::call(inlined!(move || aeadkit_common::choose! {
            SkinnyVectors if S::HAS_VECTORS => $function::<S, Packed<u32, S::Wide> $(, $option)?>($($argument),*),
                tested: "x86_64 ssse3", gain: "3.1 on Zen 5, for 16 KiB";
            SkinnyIntegers => $function::<S, u32 $(, $option)?>($($argument),*),
                tested: "x86_64 portable";
        }))
    };
}

pub mod alone;
mod bc;
mod bitsliced_batch;
pub mod kernels;
mod lookahead;
mod packet;
mod passes;
mod phases;
mod pieces;
mod side_by_side;
mod skinny;
mod steps;
#[cfg(test)]
mod tests;

use crate::arm;
use crate::mode::deoxys_i::deoxys_i;
use crate::mode::deoxys_ii::deoxys_ii;
use crate::primitive::bc::instructions::crypt_consecutive;
use crate::primitive::bc::{Schedule, schedule, software};
use crate::primitive::skinny::Cells;
use aeadkit_common::aes::{Aes, Blocks, Rounds};
use aeadkit_common::cpu::target::{COMPACT, UNOPTIMISED};
use aeadkit_common::cpu::{HasBackend, Packed, Simd, Vector};
use aeadkit_common::mode::{Direction, Grouping, Job, MAX_WIDTH, Next};
use aeadkit_common::{Backend, choose, inlined, kernel};
use alone::Alone;
use bc::Bc;
use bitsliced_batch::BitslicedBatch;
use kernels::{in_one_kernel, in_phases, piece_ii};
use lookahead::{HAS_LOOKAHEAD, Lookahead};
use packet::{LONGEST_HEADER, LONGEST_TEXT, Packet, is_packet};
use passes::Pass;
use phases::Phase;
use steps::Cursor;

/// Whether the level has steps of many sizes, as [`packet`] needs. They are much code, and at opt-level 0 their
/// frame would overflow a small thread's stack.
const fn has_all_steps<A: Aes>() -> bool {
    A::HARDWARE && !COMPACT && !UNOPTIMISED
}

/// One message of Deoxys-II. `Only` is [`Sealing`](aeadkit_common::mode::Sealing) or `()`.
#[inline(always)]
fn message_ii<A: Aes, Only>(job: &mut Job<'_, Schedule>, direction: Direction) {
    choose! {
        PacketII if has_all_steps::<A>(), is_packet(job)
            => deoxys_ii(&mut Alone::new(Packet::<A, Only>::new(job.key), job), direction),
            tested: "x86_64 ssse3-aesni", gain: "1.5 on Zen 5, for 1 to 64 bytes";
        AnyLengthII => bc::any_length_ii::<A, Only>(job, direction),
            tested: "x86_64 portable";
    }
}

/// One message of Deoxys-I.
#[inline(always)]
fn message_i<A: Aes, Only>(job: &mut Job<'_, Schedule>, direction: Direction) {
    choose! {
        PacketI if has_all_steps::<A>()
            => deoxys_i(&mut Alone::new(Packet::<A, Only>::new(job.key), job), direction),
            tested: "x86_64 ssse3-aesni", gain: "1.9 on Zen 5, for 65 to 256 bytes";
        AnyLengthI => deoxys_i(&mut Alone::new(Bc::<A, Only>::new(job.key), job), direction),
            tested: "x86_64 portable";
    }
}

/// Decrypts a piece of Deoxys-II.
#[inline(always)]
fn take_piece_ii(message: &mut Lookahead, job: &mut Job<'_, Schedule>, next: Next) {
    choose! {
        FromLookahead if HAS_LOOKAHEAD, message.continues_run(job.io.len(), next)
            => message.decrypt(job.key, job.io.reborrow()),
            tested: "x86_64 portable", gain: "1.6 on Zen 5, for pieces of 16 to 100 bytes";
        PieceByItself => {
            message.catch_up(job.key);
            piece_ii(job.key.backend(), &mut message.progress, job, next);
        },
            tested: "x86_64 portable";
    }
}

/// Takes a group through a phase of Deoxys-II. Each of its texts may need the same number of `vectors`.
#[inline(always)]
fn take_phase<A: Aes>(jobs: &mut [Job<'_, Schedule>], vectors: Option<usize>, phase: impl Phase) {
    choose! {
        FoursOfOneVector if Blocks::<A>::LANES > 1, vectors == Some(1) => phases::in_fours::<A, 4>(jobs, phase),
            tested: "x86_64 avx2-vaes", gain: "1.2 on Zen 5, for 32 × 32 bytes";
        FoursOfTwoVectors if Blocks::<A>::LANES > 1, vectors == Some(2) => phases::in_fours::<A, 8>(jobs, phase),
            tested: "x86_64 avx2-vaes", gain: "1.2 on Zen 5, for 32 × 64 bytes";
        OneAfterAnother => phases::one_by_one::<A>(jobs, phase),
            tested: "x86_64 ssse3-aesni";
    }
}

/// Takes a pass over the text of a packet, and returns its sum.
#[inline(always)]
fn take_packet<A: Aes, P: Pass<Blocks<A>>, const INVERSE: bool>(
    key: &Schedule,
    base: A::V128,
    source: P::Source,
) -> A::V128 {
    choose! {
        InKernel if true, P::size(&source) < 24 * Blocks::<A>::BYTES
            => steps::in_kernel::<A, P, INVERSE>(key, base, source).fold(),
            tested: "x86_64 ssse3-aesni", gain: "1.2 on Zen 5, for 1 to 256 bytes";
        InSubroutine => steps::in_subroutine::<A, P, INVERSE>(key, base, 0, source),
            tested: "x86_64 ssse3-aesni";
    }
}

/// Takes a pass over any other string from block `first` on, and returns its sum.
#[inline(always)]
fn take_string<A: Aes, P: Pass<Blocks<A>>, const INVERSE: bool>(
    key: &Schedule,
    base: A::V128,
    first: u64,
    source: P::Source,
) -> A::V128 {
    choose! {
        ShortStringInKernel if has_all_steps::<A>(), P::size(&source) <= 3 * Blocks::<A>::BYTES
            => steps::by_vectors::<A, P, INVERSE>(key, base, first, source),
            tested: "x86_64 ssse3-aesni", gain: "1.3 on Zen 5, for Deoxys-II in pieces of 16 to 100 bytes";
        StringInSubroutine => steps::in_subroutine::<A, P, INVERSE>(key, base, first, source),
            tested: "x86_64 portable";
    }
}

/// Takes the next blocks of a string.
#[inline(always)]
fn next_step<A: Aes, P: Pass<Blocks<A>>, const INVERSE: bool>(at: &mut Cursor<'_, A, P, INVERSE>) {
    let left = at.vectors();
    choose! {
        Sixteens if has_all_steps::<A>() && A::ROUND_REGISTERS >= 32,
            left >= 16 * Blocks::<A>::LANES.div_ceil(2) && at.is_aligned(16) => at.in_windows::<16>(),
            tested: "aarch64 neon-aes", gain: "1.6 on the Cortex-A55, modelled";
        Eights if A::HARDWARE && !COMPACT && !A::Many::KEY_FIRST,
            left >= 8 && at.is_aligned(8) => at.in_windows::<8>(),
            tested: "x86_64 ssse3-aesni", gain: "1.35 on Zen 5, for 16 KiB";
        UpToFour if has_all_steps::<A>(), at.is_aligned(4) => at.up_to_four(at.tweaks()),
            tested: "x86_64 ssse3-aesni", gain: "1.3 on Zen 5, for pieces of 256 bytes";
        EightInAssembly if A::AES_ASSEMBLY, left >= 8 && at.is_aligned(8) => at.eight_in_assembly(),
            tested: "arm neon-asm-aes", gain: "2.5 on the Cortex-A57, modelled";
        EightAsPlanes if A::BITSLICES, left >= 8 && at.is_aligned(8) => at.eight_as_planes(),
            tested: "x86_64 ssse3", gain: "2.9 on Zen 5, for 1536 bytes";
        RestAsPlanes if A::BITSLICES, left >= 3 && at.is_aligned(8) => at.rest_as_planes(),
            tested: "x86_64 ssse3", gain: "1.9 on the Cortex-A72 for 64 bytes, modelled";
        OneVector => at.one(),
            tested: "x86_64 portable";
    }
}

/// Encrypts, or decrypts, one vector of blocks, each under a tweak of its own.
#[inline(always)]
fn crypt_vector<R: Rounds, const INVERSE: bool>(
    key: &Schedule,
    tweaks: R::Blocks,
    blocks: R::Blocks,
) -> R::Blocks {
    choose! {
        Instructions if R::HARDWARE => crypt_consecutive::<R, 1, INVERSE>(key, tweaks, [blocks])[0],
            tested: "x86_64 ssse3-aesni", gain: "21 on Zen 5, for 1 to 64 bytes";
        Assembly if R::Cpu::AES_ASSEMBLY => arm::crypt_one::<R::Cpu, _, INVERSE>(key, tweaks, blocks),
            tested: "arm neon-asm-aes", gain: "5.2 in instructions on ARMv7, for a new key and 64 bytes";
        Software => software::crypt::<R, INVERSE>(key, tweaks, blocks),
            tested: "x86_64 portable";
    }
}

/// How many bytes of a string SKINNY takes bitsliced. It takes the others as bytes, `step` at a time.
#[inline(always)]
fn skinny_sliced_len<S: Simd>(len: usize, step: usize) -> usize {
    let rest = len % (16 * Packed::<u32, S::Wide>::BATCH);
    let steps_in_a_batch = if S::TERNARY && S::SLOW_CHAINS { 2 } else { 4 };
    choose! {
        SkinnyRestAsBytes if S::HAS_VECTORS, rest <= step * steps_in_a_batch => len - rest,
            tested: "x86_64 ssse3", gain: "1.3 on Zen 5, for 64 bytes";
        SkinnyAllSliced => len,
            tested: "x86_64 portable";
    }
}

kernel! {
    /// Out of line, so that the kernel can write its result straight to the caller's variable.
    #[inline(never)]
    fn expand<A: Aes>(key: &[u8], backend: Backend) -> Schedule {
        Schedule::new(key, backend, inlined!(|tk2, tk3, keys| choose! {
            KeysAtOnce if A::HAS_VECTORS => schedule::all_at_once::<A::UpTo256>(tk2, tk3, keys),
                tested: "x86_64 ssse3", gain: "1.3 on Zen 5, for a new key and 64 bytes";
            KeysInTurn => schedule::step_by_step::<A>(tk2, tk3, keys),
                tested: "x86_64 portable";
        }))
    }

    #[cfg_attr(not(debug_assertions), inline)]
    fn grouping_i<A: Aes>() -> Option<&'static Grouping<Schedule>> {
        choose! {
            BitslicedBatchI if A::BITSLICES => Some(&BitslicedBatch::<A>::DEOXYS_I),
                tested: "x86_64 avx2", gain: "3.2 on Zen 5, for 32 × 64 bytes";
            OneKernelI if has_all_steps::<A>() => Some(&const { Grouping::new(MAX_WIDTH, 4, in_one_kernel::<A>) }),
                tested: "x86_64 ssse3-aesni", gain: "1.2 on Zen 5, to seal and open 32 × 64 bytes";
            OneByOneI => None,
                tested: "x86_64 portable";
        }
    }

    #[cfg_attr(not(debug_assertions), inline)]
    fn grouping_ii<A: Aes>() -> Option<&'static Grouping<Schedule>> {
        choose! {
            BitslicedBatchII if A::BITSLICES => Some(&BitslicedBatch::<A>::DEOXYS_II),
                tested: "x86_64 avx2", gain: "3.1 on Zen 5, for 32 × 64 bytes";
            Phases if has_all_steps::<A>()
                => Some(&const { Grouping::new(MAX_WIDTH, 3, in_phases::<A>).up_to(LONGEST_TEXT).with_ad_up_to(LONGEST_HEADER) }),
                tested: "x86_64 ssse3-aesni", gain: "1.8 on Zen 5, for 65 to 256 bytes";
            OneByOneII => None,
                tested: "x86_64 portable";
        }
    }
}
