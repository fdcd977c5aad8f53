//! Consecutive blocks that take each step of a parallel mode together: one, or a batch.

use crate::block::Block;
use crate::blocks::Blocks;
use crate::size::Size;
use aeadkit_common::each;
use aeadkit_common::secret::Zero;

/// [`COUNT`](Self::COUNT) blocks. A mode has more batches than registers, so each operation works
/// in place.
pub trait Run<P: Size>: Copy + Zero {
    const COUNT: usize;

    /// Whether to take so many blocks in this form.
    fn pays_for(blocks: usize) -> bool;
    /// `block` in every position.
    fn splat(block: &Block<P>) -> Self;
    /// Becomes the blocks of `bytes`, which are at most `COUNT`.
    fn read(&mut self, bytes: &[u8]);
    /// Deals the next `blocks` out to the `N` runs of `input` in turn, and replaces them with the
    /// `output` that `step` makes. It tells `step` and the caller how many of each run are real.
    fn transform<const N: usize>(
        blocks: &mut Blocks<'_>,
        input_and_output: &mut [[Self; N]; 2],
        step: impl FnOnce(&[Self; N], &mut [Self; N], usize),
    ) -> usize;
    /// Becomes `first`, twice that, four times that and so on.
    fn load_doublings(&mut self, first: &Block<P>);
    /// Moves such doublings on by a run.
    fn advance(&mut self);
    /// The block at `index`.
    fn block(&self, index: usize) -> Block<P>;
    /// XORs in the first `count` blocks of `other`.
    fn add_first(&mut self, count: usize, other: &Self);
    /// The XOR of all blocks.
    fn sum(&self) -> Block<P>;
    /// Becomes the running XOR of `terms`, continued from its own last block.
    fn accumulate(&mut self, terms: &Self);
    /// Becomes the block before each of `next`, starting with its own last block.
    fn precede(&mut self, next: &Self);
}

impl<P: Size> Run<P> for Block<P> {
    const COUNT: usize = 1;

    #[inline(always)]
    fn pays_for(blocks: usize) -> bool {
        blocks > 0
    }

    #[inline(always)]
    fn splat(block: &Self) -> Self {
        *block
    }

    #[cfg_attr(target_pointer_width = "64", inline(always))]
    #[cfg_attr(not(target_pointer_width = "64"), inline(never))]
    fn read(&mut self, bytes: &[u8]) {
        self.copy_from_slice(bytes);
    }

    #[inline(always)]
    fn transform<const N: usize>(
        blocks: &mut Blocks<'_>,
        [input, output]: &mut [[Self; N]; 2],
        step: impl FnOnce(&[Self; N], &mut [Self; N], usize),
    ) -> usize {
        each!(i in N => input[i].read(blocks.input(i, P::BYTES)));
        step(input, output, 1);
        each!(i in N => blocks.put(&output[i]));
        1
    }

    #[inline(always)]
    fn load_doublings(&mut self, first: &Self) {
        *self = *first;
    }

    #[cfg_attr(target_pointer_width = "64", inline(always))]
    #[cfg_attr(not(target_pointer_width = "64"), inline(never))]
    fn advance(&mut self) {
        *self = self.times(2);
    }

    #[inline(always)]
    fn block(&self, _: usize) -> Self {
        *self
    }

    #[inline(always)]
    fn add_first(&mut self, _: usize, other: &Self) {
        self.add(other);
    }

    #[inline(always)]
    fn sum(&self) -> Self {
        *self
    }

    #[inline(always)]
    fn accumulate(&mut self, terms: &Self) {
        self.add(terms);
    }

    #[inline(always)]
    fn precede(&mut self, _: &Self) {}
}
