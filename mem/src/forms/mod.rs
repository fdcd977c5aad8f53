//! Which form runs where: the tables come first, and then the `Mode`s that call them.
//!
//! OPP and MRO give most of a message's whole blocks to a *bulk* form, and make their other calls of P on
//! one state. MRS is serial, and has only the latter. In a batch, such calls of several messages share vectors.

mod batch_states;
mod bulk;
mod mask_sequence;
mod messages;
mod one_message;
mod pending_calls;
mod sponges;

use crate::arm;
use crate::mode::mem::Variables;
use crate::mode::opp::Piece;
use crate::primitive::block::{BLOCK, Bytes, Key};
use crate::primitive::one::{InVectors, OneState, Scalar, in_subroutine};
use aead::consts::U128;
use aeadkit_common::cpu::target::{COMPACT, FREE_ROTATE, MANY_REGISTERS, PREFERS_CALLS};
use aeadkit_common::cpu::{Portable, Simd, Vector};
use aeadkit_common::mode::{Direction, Grouping, Io, Job, MAX_WIDTH, Mode, Next, OnePass, Outline};
use aeadkit_common::{Backend, choose, each, inlined, kernel, mode};
use batch_states::WideWord;
use bulk::{Bulk, InAssembly, InSets};
use one_message::{CipherBlocks, MroMessage, OppPiece, Progress};
use pending_calls::PendingCalls;
use sponges::blocks::{Blocks, by_words};
use sponges::lanes::SideBySide;
use sponges::one_message::MrsMessage;

/// Work on one message, which can run with any bulk form `W` and any representation `B` of a block.
trait Task {
    fn run<W: Bulk, B: OneState>(self);
}

kernel! {
    #[compile_if(S::HAS_VECTORS || S::NEON_ASSEMBLY)]
    /// Chooses the bulk form and the representation of a block. The gains are for `Opp4`.
    fn on_one_message<S: Simd, T: Task>(task: T) {
        choose! {
            AssemblyWithVectors if S::NEON_ASSEMBLY && S::HAS_VECTORS => task.run::<InAssembly<S>, InVectors<S, S::V128>>(),
                tested: "arm-nightly neon", gain: "3.4 in instructions on ARMv7, for 64 bytes, against the stable build";
            Assembly if S::NEON_ASSEMBLY => task.run::<InAssembly<S>, Scalar<S>>(),
                tested: "arm neon-asm", gain: "6.0 in instructions on ARMv7";
            SetsInVectors if S::HAS_VECTORS => task.run::<InSets<S, WideWord<S>>, InVectors<S, S::UpTo256>>(),
                tested: "x86_64 avx2", gain: "1.9 with AVX2 and 4.0 with AVX-512 on Zen 5, and 1.5 with SSSE3 on Zen 3";
            SingleCalls if COMPACT => task.run::<InSets<S, u64, false>, Scalar<S>>(),
                tested: "powerpc-compact portable", gain: "0.72 of the stack and 0.84 of the flash on Cortex-M0";
            BlocksInSubroutines if PREFERS_CALLS => task.run::<InSets<S, u64>, Scalar<S>>(),
                tested: "arm portable", gain: "0.40 of the flash on Cortex-M4";
            BlocksInLine => task.run::<InSets<S, u64>, InVectors<S, S::V128>>(),
                tested: "x86_64 portable";
        }
    }
}

/// Chooses how OPP and the block cipher decrypt their bulk.
#[inline(always)]
fn decrypt_bulk<W: Bulk, B: OneState>(rounds: u8, mask: &mut B, checksum: &mut B, io: Io<'_>) {
    choose! {
        // Where an XOR can rotate its operand, undoing a line of G takes only two instructions.
        DecryptInIntegers if FREE_ROTATE && MANY_REGISTERS => InSets::<Portable, u64>::crypt::<B, false>(rounds, mask, checksum, io),
            tested: "aarch64 neon-aes", gain: "1.4 on Cortex-A55 and on Neoverse V2, modelled";
        DecryptAsEncrypted => W::crypt::<B, false>(rounds, mask, checksum, io),
            tested: "x86_64 avx2";
    }
}

/// Chooses how the block cipher takes its blocks, once it has the first one's mask.
#[inline(always)]
fn cipher_blocks<W: Bulk, B: OneState>(
    v: &mut Variables<B>,
    job: &mut Job<'_, Key>,
    mask: &Bytes,
    direction: Direction,
) {
    choose! {
        // A small CPU spends much of a call on masks that a lone block never uses.
        LoneBlock if PREFERS_CALLS, job.io.len() == BLOCK => one_message::lone_block::<B>(job, mask, direction),
            tested: "arm portable", gain: "1.4 in instructions on Cortex-M0";
        ConsecutiveBlocks => one_message::consecutive_blocks::<W, B>(v, job, mask, direction),
            tested: "x86_64 portable";
    }
}

/// Whether one state is faster by rows. Rows lose to integers if each takes two registers, or if a vector
/// operation takes two cycles.
const fn suits_rows<S: Simd>() -> bool {
    S::UpTo256::LANES == 2 && !S::SLOW_CHAINS
}

/// Chooses how P runs on one block that is held in vectors.
impl<S: Simd, V: Vector> OneState for InVectors<S, V> {
    const PAIRS_WELL: bool = suits_rows::<S>();

    #[inline(always)]
    fn permute<const INVERSE: bool>(&mut self, rounds: u8) {
        choose! {
            StateByRows if suits_rows::<S>() => Self::permute_by_rows::<INVERSE, 1>(core::array::from_mut(self), rounds),
                tested: "x86_64 avx2", gain: "1.1 for one state and 1.8 for a pair on Skylake, modelled";
            StateInAssembly if S::NEON_ASSEMBLY => self.with_words(inlined!(|words| arm::permute::<S, INVERSE>(words, rounds))),
                tested: "arm-nightly neon", gain: "5.2 in instructions on ARMv7, for `Mrs4`";
            StateInIntegers => self.permute_in_integers::<INVERSE>(rounds),
                tested: "x86_64 portable";
        }
    }

    #[inline(always)]
    fn permute_both(states: &mut [Self; 2], rounds: u8) {
        if const { Self::PAIRS_WELL } {
            Self::permute_by_rows::<false, 2>(states, rounds)
        } else {
            each!(i in 2 => states[i].permute::<false>(rounds))
        }
    }
}

/// Chooses how P runs on one block of a small CPU.
impl<S: Simd> OneState for Scalar<S> {
    #[inline(always)]
    fn permute<const INVERSE: bool>(&mut self, rounds: u8) {
        choose! {
            ScalarInAssembly if S::NEON_ASSEMBLY => arm::permute::<S, INVERSE>(&mut self.0, rounds),
                tested: "arm neon-asm", gain: "2.8 in instructions on ARMv7, for `Mrs4`";
            ScalarInIntegers => in_subroutine::<S, INVERSE>(&mut self.0, rounds),
                tested: "arm portable";
        }
    }
}

/// Chooses how one sponge of MRS takes in whole blocks.
#[inline(always)]
fn sponge_blocks<B: OneState>(
    state: &mut B,
    blocks: impl Blocks,
    rounds: u8,
    direction: Direction,
) {
    choose! {
        SpongeInIntegers if !PREFERS_CALLS && !B::PAIRS_WELL => by_words(state, blocks, rounds, direction),
            tested: "x86_64 portable", gain: "1.25 on Neoverse N1, but 0.8 on V2, modelled";
        SpongeStepByStep => blocks.step_by_step(state, rounds, direction),
            tested: "x86_64 avx2";
    }
}

/// Whether a set is faster than its states one by one. It is not if two states fill all the registers, as
/// with SSSE3 and on 32-bit ARM.
const fn suits_batches<S: Simd>() -> bool {
    S::HAS_VECTORS && (S::Wide::LANES > 1 || MANY_REGISTERS)
}

/// Whether the single calls of OPP and MRO should wait for each other. Sets of two repay that only with
/// three-input logic. Without it, short messages take up to a fifth longer on the Cortex-A55's model.
const fn suits_pending_calls<S: Simd>() -> bool {
    suits_batches::<S>() && (S::Wide::LANES > 1 || S::TERNARY)
}

// The tables of batches. The second argument of `Grouping::new` is the fewest messages that gain, and the
// gains are for 32 messages of 64 bytes.
kernel! {
    fn opp_grouping<S: Simd>() -> Option<&'static Grouping<Key>> {
        choose! {
            OppTogether if suits_pending_calls::<S>() => Some(&const { Grouping::new(PendingCalls::<S>::WIDTH, 4, PendingCalls::<S>::opp) }),
                tested: "x86_64 avx2", gain: "1.8 with AVX2 and 2.5 with AVX-512 on Zen 5";
            OppOneByOne => None,
                tested: "x86_64 portable";
        }
    }

    fn mro_grouping<S: Simd>() -> Option<&'static Grouping<Key>> {
        choose! {
            MroTogether if suits_pending_calls::<S>() => Some(&const { Grouping::new(PendingCalls::<S>::WIDTH, 4, PendingCalls::<S>::mro) }),
                tested: "x86_64 avx2", gain: "2.5 with AVX2 and 2.7 with AVX-512 on Zen 5";
            MroOneByOne => None,
                tested: "x86_64 portable";
        }
    }

    fn mrs_grouping<S: Simd>() -> Option<&'static Grouping<Key>> {
        choose! {
            MrsSideBySide if suits_batches::<S>()
                => Some(&const { Grouping::new(MAX_WIDTH, if S::Wide::LANES > 1 { 3 } else { 4 }, SideBySide::<S>::crypt) }),
                tested: "x86_64 avx2", gain: "2.8 with AVX2 and 3.9 with AVX-512 on Zen 5";
            MrsOneByOne => None,
                tested: "x86_64 portable";
        }
    }
}

/// Encrypts or decrypts whole blocks with the block cipher. `select_mask` turns L into the first one's mask.
pub fn crypt_blocks(
    job: &mut Job<'_, Key>,
    select_mask: &dyn Fn(&mut Bytes),
    direction: Direction,
) {
    on_one_message(job.key.backend, CipherBlocks { job, select_mask, direction });
}

/// The mode OPP.
pub struct Opp;

impl Opp {
    /// This is not generic or inline, so that this crate compiles the kernel and not each user's. The same
    /// goes for each `Mode::crypt` below.
    fn take(
        job: &mut Job<'_, Key>,
        piece: Piece,
        progress: Option<&mut Progress>,
        direction: Direction,
    ) {
        on_one_message(job.key.backend, OppPiece { job, piece, progress, direction });
    }
}

impl Mode for Opp {
    type Key = Key;

    #[inline]
    fn crypt(job: &mut Job<'_, Key>, direction: Direction) {
        Self::take(job, Piece::WHOLE, None, direction);
    }

    #[inline]
    fn grouping<'k>(backend: Backend, _: Outline) -> Option<&'k Grouping<Key>> {
        opp_grouping(backend)
    }
}

impl OnePass for Opp {
    type Progress = Progress;

    fn start(job: &mut Job<'_, Key>) -> Progress {
        let (mut progress, piece) = (Progress::default(), Piece { is_first: true, is_last: false });
        Self::take(job, piece, Some(&mut progress), Direction::Encrypt);
        progress
    }
}

impl mode::Progress for Progress {
    type Key = Key;
    type BlockSize = U128;

    fn advance(&mut self, job: &mut Job<'_, Key>, next: Next, direction: Direction) {
        let piece = Piece { is_first: false, is_last: next == Next::End };
        Opp::take(job, piece, Some(self), direction);
    }
}

/// The mode MRO.
pub struct Mro;

impl Mode for Mro {
    type Key = Key;

    fn crypt(job: &mut Job<'_, Key>, direction: Direction) {
        on_one_message(job.key.backend, MroMessage { job, direction });
    }

    #[inline]
    fn grouping<'k>(backend: Backend, _: Outline) -> Option<&'k Grouping<Key>> {
        mro_grouping(backend)
    }
}

/// The mode MRS.
pub struct Mrs;

impl Mode for Mrs {
    type Key = Key;

    fn crypt(job: &mut Job<'_, Key>, direction: Direction) {
        on_one_message(job.key.backend, MrsMessage { job, direction });
    }

    #[inline]
    fn grouping<'k>(backend: Backend, _: Outline) -> Option<&'k Grouping<Key>> {
        mrs_grouping(backend)
    }
}
