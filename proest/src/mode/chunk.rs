//! A chunk: consecutive blocks that take each step of COPA or OTR together. It may be a single block.

use crate::mode::blocks::Blocks;
use crate::primitive::block::Block;
use crate::primitive::size::Size;
use aeadkit_common::secret::Zero;

/// [`COUNT`](Self::COUNT) blocks. A large chunk fills the registers, so each operation works in
/// place.
pub trait Chunk<P: Size>: Copy + Zero {
    const COUNT: usize;

    /// Whether this form should take the next chunk, when so many blocks are left.
    fn pays_for(blocks: usize) -> bool;
    /// `block` in every position.
    fn splat(block: &Block<P>) -> Self;
    /// Becomes the blocks of `bytes`, which are at most `COUNT`.
    fn read(&mut self, bytes: &[u8]);
    /// Distributes the next `blocks` over the `N` input chunks in turn, calls `step`, and writes its output
    /// chunks in their place. The last chunks of a message may be partly filled, so `step` and the caller
    /// are told how many blocks each holds.
    fn transform<const N: usize>(
        blocks: &mut Blocks<'_>,
        input_and_output: &mut [[Self; N]; 2],
        step: impl FnOnce(&[Self; N], &mut [Self; N], usize),
    ) -> usize;
    /// Becomes `first`, twice that, four times that and so on.
    fn load_doublings(&mut self, first: &Block<P>);
    /// Becomes the next `COUNT` of those doublings.
    fn advance(&mut self);
    /// The block at `index`.
    fn block(&self, index: usize) -> Block<P>;
    /// XORs in the first `count` blocks of `other`.
    fn add_first(&mut self, count: usize, other: &Self);
    /// The XOR of all blocks.
    fn sum(&self) -> Block<P>;
    /// Becomes the running XOR of `terms`, continued from its own last block.
    fn accumulate(&mut self, terms: &Self);
    /// Becomes its own last block, followed by all but the last block of `next`.
    fn precede(&mut self, next: &Self);
}
