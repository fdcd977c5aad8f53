//! What the forms need from a block cipher, and the ciphers that supply it.

pub mod aes;
pub mod foreign;
pub mod gift;

use aeadkit_common::cpu::{Simd, Vector};
use aeadkit_common::secret::Zero;

/// A keyed block cipher on one CPU level, for a chain of calls in which each needs the one before.
pub trait Chained {
    /// A block as it is in memory.
    type Block: Vector<Lane = Self::Block>;
    /// A block as the cipher wants it.
    type State: Copy;

    /// Converts a block to a state.
    fn enter(&self, block: Self::Block) -> Self::State;
    /// Converts a state to a block.
    fn leave(&self, state: Self::State) -> Self::Block;

    /// `E(state) ^ next`. AES adds `next` with its last round key, which takes an XOR off the chain.
    fn step(&self, state: Self::State, next: Self::Block) -> Self::State;

    /// Steps the keystream, and then the MAC with the plaintext that this uncovers.
    ///
    /// The two calls of the cipher are independent. Override this if the CPU cannot overlap them
    /// by itself.
    #[inline(always)]
    fn step_both(
        &self,
        [keystream, mac]: [Self::State; 2],
        ciphertext: Self::Block,
    ) -> [Self::State; 2] {
        let keystream = self.step(keystream, Zero::zeroed());
        [keystream, self.step(mac, self.leave(keystream) ^ ciphertext)]
    }
}

/// A block cipher on one CPU level, with the keys of a group, for `N` vectors at a time.
pub trait Parallel<const N: usize> {
    type Cpu: Simd;
    type Blocks: Vector<Lane = <Self::Cpu as Simd>::V128>;

    /// What blocks are XORed with as they go into the cipher and come out of it. With AES's first
    /// round key here, a chain of calls has one XOR less for each.
    #[inline(always)]
    fn mask(&self) -> Self::Blocks {
        Zero::zeroed()
    }

    /// The cipher for the set that starts with message `first`. Each call is told how many lanes are in use.
    fn set(&self, first: usize) -> impl FnMut([Self::Blocks; N], usize) -> [Self::Blocks; N];
}

/// Whether a set with `count` lanes in use needs its vector `n`. Ciphers take vectors eight at a time.
#[inline(always)]
pub fn is_in_use<V: Vector>(n: usize, count: usize) -> bool {
    n < 8 || count > 8 * V::LANES
}
