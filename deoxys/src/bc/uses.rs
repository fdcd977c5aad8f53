//! What goes into the cipher in a run of blocks, and what becomes of its output.

use aeadkit_common::internal::mode::Io;
use aeadkit_common::internal::simd::Vector;
use aeadkit_common::{array, each};

/// Each call takes the next `len` bytes, which fit in `N` vectors.
pub trait Use<V: Vector> {
    /// The number of bytes left.
    fn len(&self) -> usize;
    /// The cipher's inputs.
    fn inputs<const N: usize>(&mut self, len: usize) -> [V; N];
    /// Takes the cipher's outputs, and moves on.
    fn outputs<const N: usize>(&mut self, len: usize, outputs: [V; N]);
    /// What the blocks so far add to the message's sum.
    fn sum(&self) -> V::Lane;
}

/// Sums the encryptions of whole blocks.
pub struct Hash<'a, V> {
    blocks: &'a [u8],
    sum: V,
}

impl<'a, V: Vector> Hash<'a, V> {
    #[inline(always)]
    pub fn new(blocks: &'a [u8]) -> Self {
        Self { blocks, sum: V::zeroed() }
    }
}

impl<V: Vector> Use<V> for Hash<'_, V> {
    #[inline(always)]
    fn len(&self) -> usize {
        self.blocks.len()
    }

    #[inline(always)]
    fn inputs<const N: usize>(&mut self, len: usize) -> [V; N] {
        array!(n => V::load_blocks(&self.blocks[..len], n))
    }

    #[inline(always)]
    fn outputs<const N: usize>(&mut self, len: usize, outputs: [V; N]) {
        each!(n in N => self.sum = self.sum ^ outputs[n].clip_nth(len, n));
        self.blocks = &self.blocks[len..];
    }

    #[inline(always)]
    fn sum(&self) -> V::Lane {
        self.sum.fold()
    }
}

/// XORs the encryptions of one block into a text of any length.
pub struct Keystream<'a, V> {
    block: V,
    io: Io<'a>,
}

impl<'a, V: Vector> Keystream<'a, V> {
    #[inline(always)]
    pub fn new(block: V::Lane, io: Io<'a>) -> Self {
        Self { block: V::splat(block), io }
    }
}

impl<V: Vector> Use<V> for Keystream<'_, V> {
    #[inline(always)]
    fn len(&self) -> usize {
        self.io.len()
    }

    #[inline(always)]
    fn inputs<const N: usize>(&mut self, _: usize) -> [V; N] {
        [self.block; N]
    }

    #[inline(always)]
    fn outputs<const N: usize>(&mut self, len: usize, outputs: [V; N]) {
        self.io.take(len).xor(outputs);
    }

    #[inline(always)]
    fn sum(&self) -> V::Lane {
        aeadkit_common::internal::secret::Zero::zeroed()
    }
}

/// Encrypts or decrypts whole blocks, and sums the plaintext.
pub struct Checksummed<'a, V, const INVERSE: bool> {
    io: Io<'a>,
    sum: V,
}

impl<'a, V: Vector, const INVERSE: bool> Checksummed<'a, V, INVERSE> {
    #[inline(always)]
    pub fn new(io: Io<'a>) -> Self {
        Self { io, sum: V::zeroed() }
    }
}

impl<V: Vector, const INVERSE: bool> Use<V> for Checksummed<'_, V, INVERSE> {
    #[inline(always)]
    fn len(&self) -> usize {
        self.io.len()
    }

    #[inline(always)]
    fn inputs<const N: usize>(&mut self, len: usize) -> [V; N] {
        let inputs: [V; N] = array!(n => V::load_blocks(&self.io.input()[..len], n));
        if !INVERSE {
            each!(n in N => self.sum = self.sum ^ inputs[n]);
            // Or the compiler puts off the sum, and keeps its terms on the stack until then.
            self.sum = self.sum.pin();
        }
        inputs
    }

    #[inline(always)]
    fn outputs<const N: usize>(&mut self, len: usize, outputs: [V; N]) {
        let mut io = self.io.take(len);
        each!(n in N => {
            outputs[n].store_blocks(io.output(), n);
            if INVERSE {
                self.sum = self.sum ^ outputs[n].clip_nth(len, n);
            }
        });
    }

    #[inline(always)]
    fn sum(&self) -> V::Lane {
        self.sum.fold()
    }
}
