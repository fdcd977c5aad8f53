//! The two passes over independent blocks: LightMAC's sum, and counter mode.

use aeadkit_common::cpu::{Block, Vector, Words, swap_bytes};
use aeadkit_common::mode::{Io, Job};
use aeadkit_common::{array, each};

/// Blocks that go through a 128-bit cipher in any order, `N` vectors at a time.
///
/// Either `N` is even and all those blocks are [whole](Self::whole_blocks), or it is one block.
pub trait Pass {
    /// How many blocks there are.
    fn blocks(&self) -> usize;
    /// The same, without a last block that is cut short.
    fn whole_blocks(&self) -> usize;

    /// The cipher's inputs, from block `at` on.
    fn inputs<V: Vector, const N: usize>(&self, at: usize) -> [V; N];
    /// Takes the encryptions of those inputs.
    fn outputs<V: Vector, const N: usize>(&mut self, at: usize, outputs: [V; N]);

    /// Must be called after the last outputs. `B` is the level's vector of one block.
    #[inline(always)]
    fn finish<B: Vector>(&mut self) {}
}

/// A vector of as many of `words` as fit.
#[inline(always)]
fn constant<V: Vector>(words: [u32; 16]) -> V {
    let bytes: [[u8; 4]; 16] = array!(i => words[i].to_le_bytes());
    V::load(bytes.as_flattened())
}

/// Adds `E(counter || chunk)` for each whole chunk to a sum. The counter has 4 or 8 bytes.
pub struct Sum<'a, const COUNTER: usize> {
    first: u64,
    chunks: &'a [u8],
    /// The sum of this pass, which can stay in a register until it is added to `total`.
    sum: Block,
    total: &'a mut Block,
}

impl<'a, const COUNTER: usize> Sum<'a, COUNTER> {
    /// `first` is the counter of the first chunk.
    #[inline(always)]
    pub fn new(first: u64, chunks: &'a [u8], sum: &'a mut Block) -> Self {
        Self { first, chunks, sum: [0; 16], total: sum }
    }
}

impl<const COUNTER: usize> Pass for Sum<'_, COUNTER> {
    #[inline(always)]
    fn blocks(&self) -> usize {
        const { assert!(COUNTER == 4 || COUNTER == 8) };
        self.chunks.len() / (16 - COUNTER)
    }

    #[inline(always)]
    fn whole_blocks(&self) -> usize {
        self.blocks()
    }

    #[inline(always)]
    fn inputs<V: Vector, const N: usize>(&self, at: usize) -> [V; N] {
        let counter = self.first + at as u64;
        let chunks = &self.chunks[at * (16 - COUNTER)..][..N * V::LANES * (16 - COUNTER)];
        if const { N == 1 } {
            let (front, back) = (u64::read_le(chunks), u64::read_le(&chunks[8 - COUNTER..]));
            let front = front.unbounded_shl(8 * COUNTER as u32)
                | counter.swap_bytes() >> (64 - 8 * COUNTER);
            [V::splat_u128(u128::from(front) | u128::from(back) << 64); N]
        } else if const { COUNTER == 8 } {
            with_long_counters(counter, chunks)
        } else {
            with_short_counters(counter as u32, chunks)
        }
    }

    #[inline(always)]
    fn outputs<V: Vector, const N: usize>(&mut self, _: usize, outputs: [V; N]) {
        let mut sum = outputs[0];
        each!(i in N => if i > 0 {
            sum = sum ^ outputs[i];
        });
        self.sum = (sum.fold() ^ Vector::load(&self.sum)).to_block();
    }

    #[inline(always)]
    fn finish<B: Vector>(&mut self) {
        (B::load(self.total) ^ B::load(&self.sum)).store(self.total);
    }
}

/// One vector of counters and one of chunks make two of blocks. Their order does not matter.
#[inline(always)]
fn with_long_counters<V: Vector, const N: usize>(first: u64, chunks: &[u8]) -> [V; N] {
    let steps = constant::<V>([0, 0, 1, 0, 2, 0, 3, 0, 4, 0, 5, 0, 6, 0, 7, 0]);
    array!(i => {
        let offsets = steps.add::<u64>(V::splat_word((i / 2 * 2 * V::LANES) as u64));
        let counters = swap_bytes::<u64, _>(V::splat_word(first).add::<u64>(offsets));
        let chunks = V::load(&chunks[i / 2 * V::BYTES..]);
        if i.is_multiple_of(2) { counters.zip_low::<u64>(chunks) } else { counters.zip_high::<u64>(chunks) }
    })
}

/// Three words of the message go into each lane, after its counter.
#[inline(always)]
fn with_short_counters<V: Vector, const N: usize>(first: u32, chunks: &[u8]) -> [V; N] {
    let spread = constant::<V>([0, 0, 1, 2, 0, 3, 4, 5, 0, 6, 7, 8, 0, 9, 10, 11]);
    let steps = constant::<V>([0, 0, 0, 0, 1, 0, 0, 0, 2, 0, 0, 0, 3, 0, 0, 0]);
    array!(i => {
        let offsets = steps.add::<u32>(V::splat_word((i * V::LANES) as u32));
        let counters = swap_bytes::<u32, _>(V::splat_word(first).add::<u32>(offsets));
        // The last load starts early, so that it ends with the chunks.
        let early = if i == N - 1 { V::LANES } else { 0 };
        let words = V::load(&chunks[12 * V::LANES * i - 4 * early..]);
        let words = words.permute_u32(spread.add::<u32>(V::splat_word(early as u32)));
        V::splat_u128(u32::MAX.into()).select(counters, words)
    })
}

/// XORs `E(nonce || counter)` into each block. The counter must not pass 2^32 - 1.
pub struct Keystream<'a> {
    pub nonce: &'a [u8; 12],
    /// The counter of the first block.
    pub first: u32,
    pub io: Io<'a>,
}

impl<'a> Keystream<'a> {
    /// The pass over a job's whole text.
    #[inline(always)]
    pub fn of<K>(job: Job<'a, K>) -> Self {
        Self { nonce: &job.nonce.as_chunks().0[0], first: 0, io: job.io }
    }
}

impl Pass for Keystream<'_> {
    #[inline(always)]
    fn blocks(&self) -> usize {
        self.io.len().div_ceil(16)
    }

    #[inline(always)]
    fn whole_blocks(&self) -> usize {
        self.io.len() / 16
    }

    #[inline(always)]
    fn inputs<V: Vector, const N: usize>(&self, at: usize) -> [V; N] {
        let nonce =
            u128::from(u64::read_le(self.nonce)) | u128::from(u32::read_le(&self.nonce[8..])) << 64;
        let counter = self.first + at as u32;
        if const { N == 1 } {
            return [V::splat_u128(nonce | u128::from(counter.swap_bytes()) << 96); N];
        }
        let first = swap_bytes::<u32, _>(V::splat_u128(nonce))
            | V::splat_word(counter) & V::splat_u128(!0 << 96);
        let steps = constant::<V>([0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 2, 0, 0, 0, 3]);
        array!(i => {
            let offsets = steps.add::<u32>(V::splat_u128(((i * V::LANES) as u128) << 96));
            swap_bytes::<u32, _>(first.add::<u32>(offsets))
        })
    }

    #[inline(always)]
    fn outputs<V: Vector, const N: usize>(&mut self, at: usize, outputs: [V; N]) {
        let mut rest = self.io.reborrow();
        rest.take(16 * at);
        if const { N == 1 } {
            let mut block = rest.take(rest.len().min(16));
            return block.store(0, outputs[0] ^ block.load(0));
        }
        let mut io = rest.take(N * V::BYTES);
        each!(i in N => {
            let mut vector = io.take(V::BYTES);
            (outputs[i] ^ V::load(vector.input())).store(vector.output());
        });
    }
}
