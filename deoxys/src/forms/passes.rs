//! What goes into the cipher in a pass over a string, and what becomes of its output.

use aeadkit_common::cpu::{Vector, clip_nth, load_blocks, prefetch, store_blocks};
use aeadkit_common::mode::Io;
use aeadkit_common::secret::Zero;
use aeadkit_common::{array, each};

/// One pass over a string. Each step takes the next `len` bytes, which reach into the last of `N` vectors.
pub trait Pass<V: Vector> {
    /// What it is made from, which is small enough to pass to a subroutine.
    type Source;

    fn new(source: Self::Source) -> Self;
    /// The number of bytes in a source.
    fn size(source: &Self::Source) -> usize;
    /// The number of bytes left.
    fn len(&self) -> usize;
    /// The cipher's inputs.
    fn inputs<const N: usize>(&mut self, len: usize) -> [V; N];
    /// Vector `n` of them by itself, which may be short. It serves in place of `inputs`, where `N` is not a constant.
    fn input(&mut self, n: usize) -> V;
    /// Takes the cipher's outputs, and moves on.
    fn outputs<const N: usize>(&mut self, len: usize, outputs: [V; N]);
    /// What the blocks so far add to the message's sum, spread over the lanes.
    fn sum(&self) -> V;
}

/// Sums the encryptions of whole blocks.
pub struct Hash<'a, V> {
    blocks: &'a [u8],
    sum: V,
    ahead: usize,
}

impl<'a, V: Vector> Pass<V> for Hash<'a, V> {
    type Source = &'a [u8];

    #[inline(always)]
    fn new(blocks: Self::Source) -> Self {
        Self { blocks, sum: V::zeroed(), ahead: ahead(blocks.len()) }
    }

    #[inline(always)]
    fn size(source: &Self::Source) -> usize {
        source.len()
    }

    #[inline(always)]
    fn len(&self) -> usize {
        self.blocks.len()
    }

    #[inline(always)]
    fn inputs<const N: usize>(&mut self, len: usize) -> [V; N] {
        if const { N >= FULL && V::LANES > 1 } {
            each!(n in N => if n.is_multiple_of(64 / V::BYTES) {
                prefetch(self.blocks, self.ahead + n * V::BYTES);
            });
        }
        load(&self.blocks[..len])
    }

    #[inline(always)]
    fn input(&mut self, n: usize) -> V {
        load_blocks(self.blocks, n)
    }

    #[inline(always)]
    fn outputs<const N: usize>(&mut self, len: usize, outputs: [V; N]) {
        self.sum = add(self.sum, outputs, len);
        self.blocks = &self.blocks[len..];
    }

    #[inline(always)]
    fn sum(&self) -> V {
        self.sum
    }
}

/// XORs the encryptions of one block into a text of any length.
pub struct Keystream<'a, V> {
    block: V,
    io: Io<'a>,
    ahead: usize,
}

impl<'a, V: Vector> Pass<V> for Keystream<'a, V> {
    type Source = (V::Lane, Io<'a>);

    #[inline(always)]
    fn new((block, io): Self::Source) -> Self {
        Self { block: V::splat(block), ahead: ahead(io.len()), io }
    }

    #[inline(always)]
    fn size(source: &Self::Source) -> usize {
        source.1.len()
    }

    #[inline(always)]
    fn len(&self) -> usize {
        self.io.len()
    }

    #[inline(always)]
    fn inputs<const N: usize>(&mut self, _: usize) -> [V; N] {
        if const { N >= FULL && V::LANES > 1 } {
            each!(n in N => if n.is_multiple_of(64 / V::BYTES) {
                // The hash has just brought this text into the cache, so prefetch further ahead: a stream's
                // next chunk.
                prefetch(self.io.input(), 8 * self.ahead + n * V::BYTES);
                prefetch(self.io.output(), self.ahead + n * V::BYTES);
            });
        }
        [self.block; N]
    }

    #[inline(always)]
    fn input(&mut self, _: usize) -> V {
        self.block
    }

    #[inline(always)]
    fn outputs<const N: usize>(&mut self, len: usize, outputs: [V; N]) {
        if const { N == 1 || N >= FULL } {
            return self.io.take(len).xor(outputs);
        }
        self.io.take((N - 1) * V::BYTES).xor(outputs);
        self.io.take(len - (N - 1) * V::BYTES).xor([outputs[N - 1]]);
    }

    #[inline(always)]
    fn sum(&self) -> V {
        Zero::zeroed()
    }
}

/// Encrypts or decrypts whole blocks, and sums the plaintext.
pub struct Checksummed<'a, V, const INVERSE: bool> {
    io: Io<'a>,
    sum: V,
}

impl<'a, V: Vector, const INVERSE: bool> Pass<V> for Checksummed<'a, V, INVERSE> {
    type Source = Io<'a>;

    #[inline(always)]
    fn new(io: Self::Source) -> Self {
        Self { io, sum: V::zeroed() }
    }

    #[inline(always)]
    fn size(source: &Self::Source) -> usize {
        source.len()
    }

    #[inline(always)]
    fn len(&self) -> usize {
        self.io.len()
    }

    #[inline(always)]
    fn inputs<const N: usize>(&mut self, len: usize) -> [V; N] {
        let inputs: [V; N] = load(&self.io.input()[..len]);
        if const { !INVERSE } {
            each!(n in N => self.sum = self.sum ^ inputs[n]);
            // Without the barrier, LLVM computes the sum after the rounds, and spills its terms until then.
            self.sum = self.sum.pin();
        }
        inputs
    }

    #[inline(always)]
    fn input(&mut self, n: usize) -> V {
        let input = load_blocks(self.io.input(), n);
        if const { !INVERSE } {
            self.sum = self.sum ^ input;
        }
        input
    }

    #[inline(always)]
    fn outputs<const N: usize>(&mut self, len: usize, outputs: [V; N]) {
        let mut io = self.io.take(len);
        each!(n in N => if is_full::<N>(n) {
            outputs[n].store(&mut io.output()[n * V::BYTES..]);
        } else {
            store_blocks(outputs[n], io.output(), n);
        });
        if const { INVERSE } {
            self.sum = add(self.sum, outputs, len);
        }
    }

    #[inline(always)]
    fn sum(&self) -> V {
        self.sum
    }
}

/// How far ahead to ask for the bytes of a string. With VAES, the CPU does not look far enough by itself to keep
/// up with a file in main memory. A packet is left alone, since what follows it may be another thread's.
#[inline(always)]
fn ahead(len: usize) -> usize {
    if len >= 8192 { 2048 } else { 0 }
}

/// A step of this many vectors or more never has a short last one.
const FULL: usize = 8;

/// Whether vector `n` of a step of `N` is certain to be full.
#[inline(always)]
fn is_full<const N: usize>(n: usize) -> bool {
    N >= FULL || n + 1 < N
}

#[inline(always)]
fn load<V: Vector, const N: usize>(blocks: &[u8]) -> [V; N] {
    array!(n => if is_full::<N>(n) { V::load(&blocks[n * V::BYTES..]) } else { load_blocks::<V>(blocks, n) })
}

/// Adds the first `len` bytes of `terms` to a sum.
#[inline(always)]
fn add<V: Vector, const N: usize>(mut sum: V, terms: [V; N], len: usize) -> V {
    each!(n in N => sum = sum ^ if is_full::<N>(n) { terms[n] } else { clip_nth(terms[n], len, n) });
    sum
}
