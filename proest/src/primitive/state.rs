//! What a mode needs of one state of the permutation.

use crate::primitive::block::Block;
use crate::primitive::size::Size;

/// One state, in the representation that has the lowest latency on some CPU.
pub trait State<P: Size>: Copy {
    /// A whole block, or its low half and then zeros.
    fn load(bytes: &[u8]) -> Self;
    /// The state's bytes.
    fn to_block(&self) -> Block<P>;
    /// XORs in `other`.
    fn add(&mut self, other: &Self);
    /// Copies the low half of `other`.
    fn set_low(&mut self, other: &Self);
    /// Applies the permutation.
    fn permute(&mut self);
    /// Applies its inverse.
    fn invert(&mut self);
}
