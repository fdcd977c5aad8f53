//! The rate, the number of rounds and the byte order, in which the members of the family differ.

use aeadkit_common::cpu::Words;

/// How a member of the family feeds the permutation.
pub trait Format: 'static {
    /// r, the bytes in a block: 8 or 16.
    const RATE: usize;
    /// b, the rounds after a block.
    const ROUNDS: usize;
    /// Whether words are big-endian, as in v1.2, or little-endian, as in SP 800-232.
    const BIG_ENDIAN: bool;

    /// The byte that follows the last byte of data.
    const PADDING: u8 = if Self::BIG_ENDIAN { 0x80 } else { 0x01 };
    /// The last bit of the state, which separates associated data from the message.
    const LAST_BIT: u64 = if Self::BIG_ENDIAN { 1 } else { 1 << 63 };

    /// Converts between words of the state and the little-endian reading of their bytes.
    #[inline(always)]
    fn order<T: Words>(words: T) -> T {
        if Self::BIG_ENDIAN { words.swap_bytes() } else { words }
    }

    /// The place of a string's byte in its words, counting from the least significant of the first.
    #[inline(always)]
    fn by_significance(position: usize) -> usize {
        if Self::BIG_ENDIAN { position ^ 7 } else { position }
    }

    /// The `index`th word of `bytes`.
    #[inline(always)]
    fn read(bytes: &[u8], index: usize) -> u64 {
        Self::order(read_word(&bytes[8 * index..].as_chunks().0[0]))
    }

    /// Sets the `index`th word of `bytes`.
    #[inline(always)]
    fn write(word: u64, bytes: &mut [u8], index: usize) {
        Self::order(word).write_le(&mut bytes[8 * index..]);
    }
}

/// The compact build shares one copy of this, since it takes twenty instructions on a Cortex-M0.
#[cfg_attr(aeadkit_compact, inline(never))]
#[cfg_attr(not(aeadkit_compact), inline(always))]
fn read_word(bytes: &[u8; 8]) -> u64 {
    u64::from_le_bytes(*bytes)
}

/// A [`Format`] by its three parameters.
pub struct Shape<const RATE: usize, const ROUNDS: usize, const BIG_ENDIAN: bool>;

impl<const RATE: usize, const ROUNDS: usize, const BIG_ENDIAN: bool> Format
    for Shape<RATE, ROUNDS, BIG_ENDIAN>
{
    const RATE: usize = RATE;
    const ROUNDS: usize = ROUNDS;
    const BIG_ENDIAN: bool = BIG_ENDIAN;
}

/// Ascon-AEAD128 of SP 800-232.
pub type Standard = Shape<16, 8, false>;
/// Ascon-128 and Ascon-80pq of v1.2.
pub type OldRate8 = Shape<8, 6, true>;
/// Ascon-128a of v1.2.
pub type OldRate16 = Shape<16, 8, true>;
/// The hash and the XOFs of SP 800-232.
pub type Hashing = Shape<8, 12, false>;
