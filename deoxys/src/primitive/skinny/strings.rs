//! Whole strings, in bitsliced batches. The last batch may be partly empty.

use super::masks::{Masks, spread};
use super::schedule::Schedule;
use super::sliced::{self, Cells, DECRYPTION_COMPLEMENT, ENCRYPTION_COMPLEMENT, State, transpose};
use aeadkit_common::cpu::{Simd, Vector, Words};
use aeadkit_common::mode::Io;
use aeadkit_common::secret::Scratch;
use aeadkit_common::{array, each, inlined};

#[inline(always)]
fn load<S: Simd, W: Cells>(state: &mut State<W>, blocks: &[u8]) {
    S::call(inlined!(|| {
        for group in 0..8 {
            let rows = W::transpose(array!(i => W::load_nth(blocks, 4 * group + i)));
            each!(row in 4 => state[row][group] = rows[row]);
        }
        transpose::<S, W>(state);
    }));
}

/// Writes the blocks of `state`, each plus its input if `xor`.
#[inline(always)]
fn store<S: Simd, W: Cells>(state: &mut State<W>, xor: bool, mut io: Io<'_>) {
    S::call(inlined!(move || {
        transpose::<S, W>(state);
        for group in 0..8 {
            let blocks = W::transpose(array!(row => state[row][group]));
            each!(i in 4 => {
                let input = if xor { W::load_nth(io.input(), 4 * group + i) } else { W::zeroed() };
                (blocks[i] ^ input).store_nth(io.output(), 4 * group + i);
            });
        }
    }));
}

/// Masks for consecutive batches of numbered blocks.
#[derive(Default)]
struct Numbered {
    masks: Masks,
    /// The number that `masks` has for a batch's first block, and the one that it needs next.
    current: u64,
    next: u64,
}

impl Numbered {
    #[inline(always)]
    fn start<S: Simd, W: Cells>(&mut self, key: &Schedule, base: S::V128, first: u64) {
        assert!(first.is_multiple_of(W::BATCH as u64));
        self.masks.expand::<S, W>(key, base, ENCRYPTION_COMPLEMENT);
        for (bit, groups) in (W::COUNT.ilog2()..).zip([0xaa, 0xcc, 0xf0]) {
            self.masks.flip(bit, groups);
        }
        self.next = first;
    }

    #[inline(always)]
    fn encrypt<S: Simd, W: Cells>(&mut self, state: &mut State<W>) {
        self.masks.add_number(self.current ^ self.next);
        (self.current, self.next) = (self.next, self.next + W::BATCH as u64);
        sliced::encrypt::<S, W>(&self.masks, true, state);
    }
}

/// Ones at the first `count` blocks of a batch.
#[inline(always)]
fn first_blocks<W: Cells>(count: usize) -> W {
    let (groups, more) = (count / W::COUNT, count % W::COUNT);
    let in_next_group = W::zeroed().sub(W::block_numbers().sub(W::splat(more as u32)).shr(31));
    let [whole, next] = [(1_u32 << groups) - 1, 1 << (groups % 8)];
    W::splat(0x0101_0101 * whole).xor_and(in_next_group, W::splat(0x0101_0101 * next))
}

/// The XOR of the encrypted blocks. It is taken while they are still sliced.
#[inline(always)]
pub fn hash<S: Simd, W: Cells>(
    key: &Schedule,
    base: S::V128,
    first: u64,
    blocks: &[u8],
) -> S::V128 {
    let (mut numbered, mut state, mut sum) =
        (Numbered::default(), Scratch::default(), Scratch::<State<W>>::default());
    numbered.start::<S, W>(key, base, first);
    for batch in blocks.chunks(16 * W::BATCH) {
        load::<S, W>(&mut state, batch);
        numbered.encrypt::<S, W>(&mut state);
        let present = first_blocks(batch.len() / 16);
        for row in 0..4 {
            each!(bit in 8 => sum[row][bit] = sum[row][bit].xor_and(state[row][bit], present));
        }
    }
    transpose::<S, W>(&mut sum);
    let mut block = 0;
    for row in 0..4 {
        let (mut groups, mut words) = (W::zeroed(), [[0; 4]; 16]);
        each!(group in 8 => groups = groups ^ sum[row][group]);
        groups.write_le(words.as_flattened_mut());
        block |=
            u128::from(words.iter().fold(0, |sum, word| sum ^ u32::read_le(word))) << (32 * row);
    }
    Vector::splat_u128(block)
}

/// XORs in the encryptions of one block. Being the same in every position, it needs no transposing.
#[inline(always)]
pub fn xor_keystream<S: Simd, W: Cells>(
    key: &Schedule,
    base: S::V128,
    first: u64,
    block: S::V128,
    mut io: Io<'_>,
) {
    let (mut numbered, mut state, block) =
        (Numbered::default(), Scratch::<State<W>>::default(), block.to_block());
    numbered.start::<S, W>(key, base, first);
    while !io.is_empty() {
        for row in 0..4 {
            let cells = W::splat(u32::read_le(&block[4 * row..]));
            state[row] = array!(bit => spread(cells, bit));
        }
        numbered.encrypt::<S, W>(&mut state);
        store::<S, W>(&mut state, true, io.take(io.len().min(16 * W::BATCH)));
    }
}

/// Encrypts, or decrypts, whole blocks under one tweak.
#[inline(always)]
pub fn apply<S: Simd, W: Cells, const INVERSE: bool>(
    key: &Schedule,
    tweak: S::V128,
    mut io: Io<'_>,
) {
    // These are separate variables, because a tuple would be a second copy on the stack.
    let mut masks = Masks::default();
    let mut state = Scratch::default();
    masks.expand::<S, W>(
        key,
        tweak,
        if INVERSE { DECRYPTION_COMPLEMENT } else { ENCRYPTION_COMPLEMENT },
    );
    while !io.is_empty() {
        let batch = io.take(io.len().min(16 * W::BATCH));
        load::<S, W>(&mut state, batch.input());
        if const { INVERSE } {
            sliced::decrypt(&masks, &mut state);
        } else {
            sliced::encrypt::<S, W>(&masks, false, &mut state);
        }
        store::<S, W>(&mut state, false, batch);
    }
}
