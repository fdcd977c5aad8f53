//! A block cipher of the user's choice.

use super::Chained;
use aead::consts::U16;
use aeadkit_common::cpu::{Portable, Simd, Vector};
use cipher::BlockCipherEncBackend;

/// A block in general registers.
pub type Integer = <Portable as Simd>::V128;

/// The cipher, once it has picked its own instructions.
pub struct Dispatched<'a, B>(pub &'a B);

impl<B: BlockCipherEncBackend<BlockSize = U16>> Chained for Dispatched<'_, B> {
    type Block = Integer;
    type State = Integer;

    #[inline(always)]
    fn enter(&self, block: Integer) -> Integer {
        block
    }

    #[inline(always)]
    fn leave(&self, state: Integer) -> Integer {
        state
    }

    #[inline(always)]
    fn step(&self, state: Integer, next: Integer) -> Integer {
        let mut block = state.to_block().into();
        self.0.encrypt_block_inplace(&mut block);
        Integer::load(&block) ^ next
    }
}
