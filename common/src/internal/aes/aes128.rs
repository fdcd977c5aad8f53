//! AES-128 on any implementation of the round.

use super::{Aes, Rounds, field};
use crate::internal::secret::{Secret, Zero, wipe};
use crate::internal::simd::{Bits, Portable, Simd, Vector};
use crate::internal::{Block, target::PREFERS_CALLS};
use crate::{array, each};

/// The round keys, in the stored form of the back end that expanded them.
///
/// The inverse cipher's keys follow from these by nine independent steps, so they are not kept.
#[derive(Clone, Default)]
#[cfg_attr(not(target_arch = "avr"), repr(align(16)))]
pub struct Aes128Key(Secret<[Block; 11]>);

impl Aes128Key {
    /// Runs the key schedule. Working in place leaves no copy behind.
    #[inline(always)]
    pub fn expand<A: Aes>(&mut self, key: &Block) {
        const ROTATED_LAST_WORD: u32 = u32::from_le_bytes([13, 14, 15, 12]);
        const CONSTANTS: [u8; 10] = field::powers_of_two();
        let mut key = A::V128::load(key);
        self.0[0] = A::One::pack_key(key.to_block(), 0);
        for round in 1..=10 {
            // With four equal columns ShiftRows does nothing, and the last round is SubWord.
            let columns = key.shuffle_bytes(Vector::splat_word(ROTATED_LAST_WORD));
            let substituted = A::One::last_round(A::One::enter(columns, 0), Zero::zeroed());
            key = key ^ key.shift_bytes_up(4);
            key = key ^ key.shift_bytes_up(8) ^ Vector::splat_word(u32::from(CONSTANTS[round - 1]));
            key = key ^ A::One::leave(substituted, 0);
            self.0[round] = A::One::pack_key(key.to_block(), round);
        }
    }

    /// The keys for encrypting with `R`.
    #[inline(always)]
    pub fn for_encryption<R: Rounds>(&self) -> EncryptionKeys<R> {
        if const { R::Cpu::HAS_VECTORS || !PREFERS_CALLS } {
            return EncryptionKeys(array!(round => R::unpack_key(&self.0[round])));
        }
        let mut keys = EncryptionKeys(Zero::zeroed());
        Portable::call(|| (0..11).for_each(|round| keys.0[round] = R::unpack_key(&self.0[round])));
        keys
    }

    /// The keys for decrypting with `R`.
    #[inline(always)]
    pub fn for_decryption<R: Rounds>(&self) -> DecryptionKeys<R> {
        let mut keys = self.for_encryption::<R>();
        // Software rounds add the key before InvMixColumns, and need no change.
        if R::HARDWARE {
            each!(i in 9 => keys.0[i + 1] = R::unmix(keys.0[i + 1], i + 1));
        }
        DecryptionKeys(keys)
    }
}

/// Keeps `N` chains interleaved, which LLVM's x86 scheduler would undo to save a register. On ARM
/// this would part the key from the next round's instruction.
#[inline(always)]
fn in_turn<R: Rounds, const N: usize>(state: R::State) -> R::State {
    if const { N == 1 || R::KEY_FIRST } { state } else { R::enter(R::leave(state, 0).pin(), 0) }
}

/// The eleven round keys, ready for use.
pub struct EncryptionKeys<R: Rounds>(pub [R::State; 11]);

/// Software rounds read their keys from a table in memory. Instructions take them from registers.
impl<R: Rounds> Drop for EncryptionKeys<R> {
    #[inline(always)]
    fn drop(&mut self) {
        if const { !R::HARDWARE } {
            wipe(&mut self.0);
        }
    }
}

impl<R: Rounds> EncryptionKeys<R> {
    /// Encrypts `N` vectors side by side.
    #[inline(always)]
    pub fn encrypt<const N: usize>(&self, blocks: [R::Blocks; N]) -> [R::Blocks; N] {
        if const { !R::HARDWARE } {
            return array!(i => self.encrypt_in_software(blocks[i]));
        }
        let keys = &self.0;
        let mut states: [_; N] = array!(i => R::enter(blocks[i], 0) ^ keys[0]);
        each!(r in 9 => each!(i in N => states[i] = in_turn::<R, N>(R::round(states[i], keys[r + 1], r + 1))));
        array!(i => R::leave(R::last_round(states[i], keys[10]), 10))
    }

    /// Encrypts one vector.
    #[inline(always)]
    pub fn encrypt_one(&self, blocks: R::Blocks) -> R::Blocks {
        self.encrypt([blocks])[0]
    }

    #[inline(always)]
    fn encrypt_in_software(&self, blocks: R::Blocks) -> R::Blocks {
        R::Cpu::call(
            #[inline(always)]
            || {
                let mut state = R::enter(blocks, 0) ^ self.0[0];
                for round in 1..10 {
                    state = if const { !R::Cpu::HAS_VECTORS } {
                        // Read any earlier, the key's eight words would only be spilled.
                        R::round(state, Zero::zeroed(), round) ^ self.0[round]
                    } else {
                        R::round(state, self.0[round], round)
                    };
                }
                R::leave(R::last_round(state, self.0[10]), 10)
            },
        )
    }
}

/// The eleven round keys of the inverse cipher, ready for use.
pub struct DecryptionKeys<R: Rounds>(EncryptionKeys<R>);

impl<R: Rounds> DecryptionKeys<R> {
    /// Decrypts `N` vectors side by side.
    #[inline(always)]
    pub fn decrypt<const N: usize>(&self, blocks: [R::Blocks; N]) -> [R::Blocks; N] {
        if const { !R::HARDWARE } {
            return array!(i => self.decrypt_in_software(blocks[i]));
        }
        let keys = &self.0.0;
        let mut states: [_; N] = array!(i => R::enter(blocks[i], 10) ^ keys[10]);
        each!(r in 9 => each!(i in N => states[i] = in_turn::<R, N>(R::inverse_round(states[i], keys[9 - r], 9 - r))));
        array!(i => R::leave(R::inverse_last_round(states[i], keys[0]), 0))
    }

    /// Decrypts one vector.
    #[inline(always)]
    pub fn decrypt_one(&self, blocks: R::Blocks) -> R::Blocks {
        self.decrypt([blocks])[0]
    }

    #[inline(always)]
    fn decrypt_in_software(&self, blocks: R::Blocks) -> R::Blocks {
        R::Cpu::call(
            #[inline(always)]
            || {
                let mut state = R::enter(blocks, 10) ^ self.0.0[10];
                let mut round = 9;
                loop {
                    state = R::inverse_last_round(state, Zero::zeroed()) ^ self.0.0[round];
                    if round == 0 {
                        return R::leave(state, 0);
                    }
                    state = R::unmix(state, round);
                    round -= 1;
                }
            },
        )
    }
}
