//! The one place that chooses how Ascon runs: a table for one state, and a table for batches.

mod hashing;
mod lanes;
mod one;
mod pairs;
mod steps;

pub use steps::{Progress, Step};

use crate::arm::{InterleavedAssembly, NeonAssembly};
use crate::primitive::{
    ByteByByte, Format, InMemory, InRegisters, Interleaved, Key, OldRate8, OldRate16, PackedStates,
    Permutation, SlicedStates, Standard, State,
};
use aeadkit_common::cpu::cores::slow_rotated_operands;
use aeadkit_common::cpu::target::{
    ARM_ASSEMBLY, COMPACT, FREE_ROTATE, MANY_REGISTERS, PREFERS_CALLS, SHORT_ROTATE, WIDE_WORDS,
};
use aeadkit_common::cpu::{HasBackend, Packed, Portable, Simd, Vector};
use aeadkit_common::mode::{Direction, Grouping, Job, Mode, OnePass, Outline};
use aeadkit_common::{Backend, choose, kernel};
use core::marker::PhantomData;
use lanes::Lanes;
use pairs::Pairs;

/// Work on a single state, which can run on any [`Permutation`].
trait Task {
    fn run<P: Permutation>(self);
}

kernel! {
    #[compile_if(S::NEON_ASSEMBLY || S::BETTER_INTEGERS || S::TERNARY && !S::SLOW_CHAINS)]
    /// Runs one message, a piece of one, or a step of a hash.
    fn on_one_state<S: Simd, T: Task>(task: T) {
        choose! {
            OneInNeon if S::NEON_ASSEMBLY => task.run::<NeonAssembly<S>>(),
                tested: "arm neon-asm", gain: "1.7 in instructions on ARMv7";
            ByteByByte if COMPACT && !WIDE_WORDS => task.run::<ByteByByte<S>>(),
                tested: "powerpc-compact portable", gain: "0.7 of the flash on Cortex-M0";
            SharedRounds if COMPACT => task.run::<InMemory<S, u64>>(),
                tested: "x86_64-compact portable", gain: "0.86 of the crate's code on x86-64";
            InterleavedAssembly if ARM_ASSEMBLY => task.run::<InterleavedAssembly<S>>(),
                tested: "arm portable", gain: "1.5 in instructions on Cortex-M4";
            Interleaved if SHORT_ROTATE => task.run::<InMemory<S, Interleaved>>(),
                tested: "powerpc portable", gain: "1.25 in instructions on Cortex-M4, and 1.06 on Cortex-M0";
            OneInVectors if S::TERNARY && !S::SLOW_CHAINS
                => task.run::<InRegisters<S, Packed<u64, S::V128>>>(),
                tested: "x86_64 avx512-aesni", gain: "1.1 on Skylake-SP, modelled";
            OneInIntegers => task.run::<InRegisters<S, u64>>(),
                tested: "x86_64 portable";
        }
    }

    #[compile_if(S::HAS_VECTORS || S::NEON_ASSEMBLY)]
    /// How a batch of `count` messages runs. The gains are for long messages.
    ///
    /// The arguments of `grouping` are the fewest empty messages and the fewest long ones that are
    /// faster together than one at a time. Lanes are `PackedStates`, which hold whole words, or
    /// `SlicedStates`, which rotate by byte shuffles.
    fn batch_form<S: Simd, F: Cipher>(count: usize) -> Option<&'static Grouping<Key>> {
        choose! {
            PairsInNeon if S::NEON_ASSEMBLY => Some(&Pairs::<NeonAssembly<S>, F>::GROUPING),
                tested: "arm neon-asm", gain: "1.6 in instructions on ARMv7";
            // One state already keeps a Cortex-A53, an A55 or Neoverse N1 busy. Wider cores have SHA3.
            PairsInIntegers if MANY_REGISTERS && !COMPACT, S::TERNARY || slow_rotated_operands()
                => Some(&Pairs::<InRegisters<Portable, u64>, F>::GROUPING),
                tested: "aarch64 neon-sha3-aes", gain: "1.3 on Neoverse V2 and 1.4 on Cortex-A72, modelled";
            PackedWithRotations if suits_lanes::<S>() && S::TERNARY
                => Some(&const { Lanes::<OnlyPacked<S>, F>::grouping(3, 1.4) }),
                tested: "x86_64 avx512-vaes", gain: "7.2 on Zen 5";
            SlicedThenPacked if suits_lanes::<S>() && S::Wide::LANES == 2 && !COMPACT, count > 10
                => Some(&const { Lanes::<(SlicedStates<S>, OnlyPacked<S>), F>::grouping(4, 2.2) }),
                tested: "x86_64 avx2", gain: "1.3 on Zen 5";
            Packed if suits_lanes::<S>() && S::Wide::LANES == 2
                => Some(&const { Lanes::<OnlyPacked<S>, F>::grouping(4, 2.2) }),
                tested: "x86_64 avx2", gain: "2.1 on Zen 5";
            Sliced if suits_lanes::<S>() && S::Wide::LANES == 1 && !COMPACT
                => Some(&const { Lanes::<(SlicedStates<S>, ()), F>::grouping(6, 5.3) }),
                tested: "x86_64 ssse3", gain: "1.6 on Zen 5";
            OneAtATime => None,
                tested: "x86_64 portable";
        }
    }
}

/// Whether a batch gains from vectors. It does not if integers can rotate an operand at no cost: in models
/// of five AArch64 cores, sliced states take 1.3 to 2.1 times as long as the rows that run there.
const fn suits_lanes<S: Simd>() -> bool {
    S::HAS_VECTORS && !FREE_ROTATE
}

/// Two sets of registers with whole words, and one set when that holds all the messages that are left.
type OnlyPacked<S> = (PackedStates<S, 2>, (PackedStates<S, 1>, ()));

/// The format of one of the authenticated ciphers.
pub trait Cipher: Format + Mode<Key = Key> {
    /// Takes in the key and the nonce of a message that arrives in pieces.
    fn begin(key: &Key, nonce: &[u8]) -> Progress;
}

/// Each format has impls of its own, because generic ones would be compiled in every user's crate.
macro_rules! ciphers {
    ($($format:ty)*) => {$(
        impl Mode for $format {
            type Key = Key;

            fn crypt(job: &mut Job<'_, Key>, direction: Direction) {
                let (backend, format) = (job.key.backend(), PhantomData::<Self>);
                on_one_state(backend, one::Message { job, direction, format });
            }

            fn grouping<'k>(backend: Backend, batch: Outline) -> Option<&'k Grouping<Key>> {
                batch_form::<Self>(backend, batch.count)
            }
        }

        impl OnePass for $format {
            type Progress = Progress;

            fn start(job: &mut Job<'_, Key>) -> Progress {
                let mut progress = Self::begin(job.key, job.nonce);
                progress.take_associated_data(job.key, job.ad, Step::AssociatedRest);
                progress
            }
        }

        impl Cipher for $format {
            fn begin(key: &Key, nonce: &[u8]) -> Progress {
                Progress::new(key, nonce, take_step::<Self>)
            }
        }
    )*};
}
ciphers!(Standard OldRate8 OldRate16);

/// Takes one step of a message that arrives in pieces. Most steps are whole blocks of text, so on a CPU
/// with flash to spare those have a kernel of their own, which makes no further call.
fn take_step<F: Format>(state: &mut State<u64>, job: &mut Job<'_, Key>, step: Step) {
    let (backend, format) = (job.key.backend(), PhantomData::<F>);
    if const { !PREFERS_CALLS }
        && let Step::TextBlocks(direction) = step
    {
        on_one_state(backend, steps::TextBlocks { state, text: &mut job.io, direction, format });
    } else {
        on_one_state(backend, steps::AnyStep { state, job, step, format });
    }
}

/// Absorbs whole blocks of the hash or an XOF.
pub fn absorb_hash_blocks(backend: Backend, state: &mut State<u64>, blocks: &[u8]) {
    on_one_state(backend, hashing::AbsorbHashed { state, blocks });
}

/// Absorbs whole blocks of the MAC or the PRF.
pub fn absorb_keyed_blocks(backend: Backend, state: &mut State<u64>, blocks: &[[u8; 32]]) {
    on_one_state(backend, hashing::AbsorbKeyed { state, blocks });
}

/// Fills `output` from the hash or an XOF, with a permutation before every 8 bytes.
pub fn squeeze_hash(backend: Backend, state: &mut State<u64>, output: &mut [u8]) {
    on_one_state(backend, hashing::Squeeze::<8> { state, output });
}

/// Fills `output` from the PRF, with a permutation before every 16 bytes.
pub fn squeeze_keyed(backend: Backend, state: &mut State<u64>, output: &mut [u8]) {
    on_one_state(backend, hashing::Squeeze::<16> { state, output });
}

/// Applies the last `rounds` rounds, from 1 to 12, to the specification's five words.
#[inline]
pub fn last_rounds(backend: Backend, words: &mut [u64; 5], rounds: usize) {
    on_one_state(backend, hashing::LastRounds { words, rounds });
}
