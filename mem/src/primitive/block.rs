//! What the modes compute with: a key, and blocks of the permutation's size.

use aead::array::Array;
use aead::consts::U32;
use aeadkit_common::cpu::target::WIDEST_VECTOR;
use aeadkit_common::cpu::{Bits, HasBackend, Words};
use aeadkit_common::mode::Io;
use aeadkit_common::secret::{Secret, Zero};
use aeadkit_common::{Backend, array, inlined};
use core::ops::{BitXor, BitXorAssign};

/// The bytes in a block.
pub const BLOCK: usize = 128;

/// The bytes of a block: 16 little-endian words.
pub type Bytes = [u8; BLOCK];

/// The length of a tag in bits, which every initial state includes.
pub const TAG_BITS: u64 = 256;

/// A key, with its number of rounds. There is no key schedule.
#[derive(Clone)]
pub struct Key {
    pub words: Secret<[u64; 4]>,
    pub rounds: u8,
    pub backend: Backend,
}

impl Key {
    #[inline]
    pub fn new<const ROUNDS: u8>(key: &Array<u8, U32>, backend: Backend) -> Self {
        Self { words: Secret(words(key)), rounds: ROUNDS, backend }
    }
}

impl HasBackend for Key {
    #[inline]
    fn backend(&self) -> Backend {
        self.backend
    }
}

/// The first `N` little-endian words of `bytes`.
#[inline(always)]
pub fn words<const N: usize>(bytes: &[u8]) -> [u64; N] {
    array!(i => u64::read_le(&bytes[8 * i..]))
}

/// Returns `number`. Without this, LLVM may load a field of many jobs with a gather instruction, whose
/// addresses the constant-time check cannot follow.
#[inline(always)]
pub fn without_gather(number: usize) -> usize {
    if const { WIDEST_VECTOR > 16 } { (number as u64).hide() as usize } else { number }
}

/// A block, in the representation that suits one CPU level.
pub trait Block: Copy + Zero + BitXor<Output = Self> + for<'a> BitXorAssign<&'a Self> {
    /// Reads whole rows of 32 bytes, and fills up with zeros.
    fn load(bytes: &[u8]) -> Self;
    /// Writes as many whole rows as fit.
    fn store(&self, bytes: &mut [u8]);
    /// Reads less than a block, and fills up with zeros.
    fn load_tail(bytes: &[u8]) -> Self;
    /// Encrypts or decrypts less than a block, with this one as the keystream.
    fn xor_into(&self, tail: Io<'_>);
    /// The block with these words.
    fn from_words(words: [u64; 16]) -> Self;
    /// φ0, a step of the masks' LFSR: drops the first word, and appends the feedback.
    fn phi0(&self) -> Self;
    /// Runs a step on blocks. Where flash is scarce, all callers share one copy of it.
    fn shared<R>(step: impl FnOnce() -> R) -> R;

    /// Less than a block, then a one and zeros.
    #[inline(always)]
    fn padded(tail: &[u8]) -> Self {
        static ONE_IN_THE_MIDDLE: [u8; 2 * BLOCK] = {
            let mut bytes = [0; 2 * BLOCK];
            bytes[BLOCK] = 1;
            bytes
        };
        Self::shared(inlined!(move || {
            let mut block = Self::load_tail(tail);
            block ^= &Self::load(&ONE_IN_THE_MIDDLE[BLOCK - tail.len()..][..BLOCK]);
            block
        }))
    }

    /// The first `N` bytes.
    #[inline(always)]
    fn first<const N: usize>(&self) -> [u8; N] {
        let mut bytes = [0; N];
        self.store(&mut bytes);
        bytes
    }
}
