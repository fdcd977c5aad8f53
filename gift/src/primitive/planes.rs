//! Eight states in every lane of eight vectors: a byte holds the same bit of each.
//!
//! The S-box is then logic on whole vectors, and every move is a renaming or one byte shuffle.

use super::layout::Layout;
use super::moves::{Move, move_bytes};
use super::sbox;
use super::schedule::{GiftKey, Schedule};
use super::variant::{
    Block128, ByteTable, MAX_PERIODS, MAX_PHASES, Period, Variant, each_phase, slot,
};
use aeadkit_common::cpu::bits::nibbles::interleave;
use aeadkit_common::cpu::bits::{transpose_bits, transpose_words};
use aeadkit_common::cpu::target::Align64;
use aeadkit_common::cpu::{Bits, Block, Packed, Simd, Vector, align_frame, swap_bytes};
use aeadkit_common::mode::Io;
use aeadkit_common::secret::{Scratch, Zero};
use aeadkit_common::{array, each, inlined};
use core::marker::PhantomData;

/// One set of eight planes, indexed by slice and then by the parity of the column.
type Planes<V> = [[V; 2]; 4];

#[inline(always)]
fn transposed<S: Simd>(vectors: [S::Wide; 8]) -> [S::Wide; 8] {
    let mut rows = array!(i => Packed::<u32, _>::new(vectors[i]));
    transpose_bits::<S, _>(&mut rows);
    array!(i => rows[i].0)
}

#[inline(always)]
fn shuffled<V: Vector>([a, b, c, d]: [V; 4], order: &Block) -> [V; 4] {
    let order = V::splat_block(order);
    [a.shuffle_bytes(order), b.shuffle_bytes(order), c.shuffle_bytes(order), d.shuffle_bytes(order)]
}

const REVERSED: Block = [15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0];

/// Turns eight vectors of blocks into planes.
#[inline(always)]
fn planes_of<S: Simd>(layout: Layout, blocks: [S::Wide; 8]) -> Planes<S::Wide> {
    const BY_COLUMN: Block = [3, 7, 11, 15, 2, 6, 10, 14, 1, 5, 9, 13, 0, 4, 8, 12];
    let [b0, b1, b2, b3, b4, b5, b6, b7] = transposed::<S>(blocks);
    let (even, odd, order) = match layout {
        Layout::Nibbles => ([b0, b1, b2, b3], [b4, b5, b6, b7], &REVERSED),
        Layout::Slices => {
            (transpose_words([b0, b2, b4, b6]), transpose_words([b1, b3, b5, b7]), &BY_COLUMN)
        }
    };
    by_slice([shuffled(even, order), shuffled(odd, order)])
}

/// Turns the first eight vectors of `blocks` into states. All callers share one copy of the code.
#[inline(always)]
fn enter<S: Simd>(layout: Layout, blocks: &[u8], set: &mut Planes<S::Wide>) {
    S::call(inlined!(move || {
        let blocks = &blocks[..8 * S::Wide::BYTES];
        let vectors = array!(i => Vector::load(&blocks[i * S::Wide::BYTES..]));
        *set = complemented(planes_of::<S>(layout, vectors));
    }));
}

/// Undoes [`enter`].
#[inline(always)]
fn leave<S: Simd>(layout: Layout, set: &Planes<S::Wide>, blocks: &mut [u8]) {
    const BY_WORD: Block = [12, 8, 4, 0, 13, 9, 5, 1, 14, 10, 6, 2, 15, 11, 7, 3];
    S::call(inlined!(move || {
        let ([even, odd], order) = (
            by_parity(complemented(*set)),
            if layout == Layout::Nibbles { &REVERSED } else { &BY_WORD },
        );
        let (even, odd) = (shuffled(even, order), shuffled(odd, order));
        let vectors = transposed::<S>(match layout {
            Layout::Nibbles => [even[0], even[1], even[2], even[3], odd[0], odd[1], odd[2], odd[3]],
            Layout::Slices => {
                let (even, odd) = (transpose_words(even), transpose_words(odd));
                [even[0], odd[0], even[1], odd[1], even[2], odd[2], even[3], odd[3]]
            }
        });
        let blocks = &mut blocks[..8 * S::Wide::BYTES];
        each!(i in 8 => vectors[i].store(&mut blocks[i * S::Wide::BYTES..]));
    }));
}

/// The round keys for a set of planes.
pub trait PlaneKeys<S: Simd, G: Variant> {
    /// A round's V and U, each by parity of the column. The key joins the S-box's last gates, so
    /// the columns are in the order that they have before the round's move.
    fn words<const PHASE: usize>(&self, period: usize) -> [[S::Wide; 2]; 2];
}

/// One key for all states, with a byte of zeros or ones for each bit of V and U.
pub struct SharedKey<S, G> {
    masks: Scratch<[ByteTable; 2]>,
    marker: PhantomData<(S, G)>,
    _align: Align64,
}

impl<S: Simd, G: Variant> SharedKey<S, G> {
    /// Room for a key.
    #[inline(always)]
    pub fn empty() -> Self {
        Self { masks: Scratch::default(), marker: PhantomData, _align: Align64 }
    }

    /// Fills in the masks. Working in place leaves no copy behind.
    #[inline(always)]
    pub fn expand(&mut self, key: &Schedule<G>) {
        for first in (0..MAX_PERIODS / 2).step_by(S::Wide::LANES) {
            let mut phases = [S::Wide::zeroed(); MAX_PHASES];
            each_phase!(PHASE => {
                let words = Packed::<u32, _>::new(key.period_pairs::<S::Wide>(PHASE, first));
                let (v, u) = if const { G::KEYED == 1 } {
                    (Move::<G, PHASE, 1, true>::bits(words), Move::<G, PHASE, 2, true>::bits(words))
                } else {
                    (Move::<G, PHASE, 0, true>::bits(words), Move::<G, PHASE, 1, true>::bits(words))
                };
                phases[PHASE] = S::Wide::splat_word(u64::from(u32::MAX)).select(v.0, u.0);
            });
            for phase in 0..G::PHASES {
                let nibbles = interleave(phases[phase]);
                each!(bit in 8 => {
                    let (word, period, half) = (bit % 2, 2 * first + bit / 2 % 2, bit / 4);
                    let masks = nibbles.shl::<u16>(7 - bit as u32).spread_top_bits();
                    masks.store(self.masks[word][phase][half][slot(period)..].as_flattened_mut());
                });
            }
        }
    }
}

impl<S: Simd, G: Variant> PlaneKeys<S, G> for SharedKey<S, G> {
    #[inline(always)]
    fn words<const PHASE: usize>(&self, period: usize) -> [[S::Wide; 2]; 2] {
        array!(word => Period::of(&self.masks[word], period).halves(PHASE))
    }
}

/// A key of GIFT-128 for each state. The words of two periods are sliced as if they were a block.
pub struct OwnKeys<S: Simd>(Scratch<[[Planes<S::Wide>; MAX_PHASES]; MAX_PERIODS / 2]>);

impl<S: Simd> OwnKeys<S> {
    /// Room for the keys.
    #[inline(always)]
    pub fn empty() -> Self {
        Self(Scratch::default())
    }

    /// Fills in the first `keys`, which must be enough for a whole set.
    #[inline(always)]
    pub fn expand(&mut self, keys: &[&GiftKey]) {
        S::call(inlined!(move || {
            let keys = &keys[..8 * S::Wide::LANES];
            for (pair, sets) in self.0.iter_mut().enumerate() {
                for (phase, set) in sets.iter_mut().enumerate() {
                    let words = array!(i => swap_bytes::<u32, _>(S::Wide::from_lanes(inlined!(|n| {
                        keys[i * S::Wide::LANES + n].period_pairs(phase, pair)
                    }))));
                    *set = planes_of::<S>(Layout::Slices, words);
                }
            }
        }));
    }
}

impl<S: Simd> PlaneKeys<S, Block128> for OwnKeys<S> {
    #[inline(always)]
    fn words<const PHASE: usize>(&self, period: usize) -> [[S::Wide; 2]; 2] {
        let [v, u] = self.0[period / 2][PHASE].as_chunks().0[period % 2];
        [Move::<Block128, PHASE, 1, true>::bytes(v), Move::<Block128, PHASE, 2, true>::bytes(u)]
    }
}

/// Encrypts, or decrypts, `N` sets of eight vectors at a time, to the end of `io`.
#[inline(always)]
pub fn apply<S: Simd, G: Variant, const INVERSE: bool, const N: usize>(
    keys: &impl PlaneKeys<S, G>,
    layout: Layout,
    mut io: Io<'_>,
) {
    S::call(inlined!(move || {
        if const { S::Wide::LANES > 1 } {
            align_frame();
        }
        let (mut sets, len) = ([[[S::Wide::zeroed(); 2]; 4]; N], 8 * S::Wide::BYTES);
        while !io.is_empty() {
            let mut io = io.take(N * len);
            each!(n in N => enter::<S>(layout, &io.input()[n * len..], &mut sets[n]));
            sets = rounds::<S, G, INVERSE, N>(keys, sets);
            each!(n in N => leave::<S>(layout, &sets[n], &mut io.output()[n * len..]));
        }
    }));
}

#[inline(always)]
fn rounds<S: Simd, G: Variant, const INVERSE: bool, const N: usize>(
    keys: &impl PlaneKeys<S, G>,
    mut sets: [Planes<S::Wide>; N],
) -> [Planes<S::Wide>; N] {
    for period in 0..G::PERIODS {
        if const { INVERSE } {
            each_phase!(PHASE in [4 3 2 1 0] => {
                let key = round_key::<S, G, PHASE>(keys, G::PERIODS - 1 - period);
                each!(n in N => sets[n] = inverse_round::<G, PHASE, _>(sets[n], key));
            });
        } else {
            each_phase!(PHASE => {
                let key = round_key::<S, G, PHASE>(keys, period);
                each!(n in N => sets[n] = round::<G, PHASE, _>(sets[n], key));
            });
        }
    }
    sets
}

/// Complements slice 1, as [`sbox`] expects between rounds.
#[inline(always)]
fn complemented<V: Vector>([a, b, c, d]: Planes<V>) -> Planes<V> {
    [a, [!b[0], !b[1]], c, d]
}

/// What a round adds to the even and to the odd columns, before its move.
#[inline(always)]
fn round_key<S: Simd, G: Variant, const PHASE: usize>(
    keys: &impl PlaneKeys<S, G>,
    period: usize,
) -> [[S::Wide; 4]; 2] {
    let [v, u] = keys.words::<PHASE>(period);
    let constant = Period::of(G::CONSTANT_MASKS, period).halves(PHASE);
    let constant = Move::<G, PHASE, 3, true>::bytes(constant);
    [
        sbox::round_key::<G, _>(v[0], u[0], constant[0]),
        sbox::round_key::<G, _>(v[1], u[1], constant[1]),
    ]
}

#[inline(always)]
fn by_parity<V: Copy>([a, b, c, d]: Planes<V>) -> [[V; 4]; 2] {
    [[a[0], b[0], c[0], d[0]], [a[1], b[1], c[1], d[1]]]
}

#[inline(always)]
fn by_slice<V: Copy>([even, odd]: [[V; 4]; 2]) -> Planes<V> {
    [[even[0], odd[0]], [even[1], odd[1]], [even[2], odd[2]], [even[3], odd[3]]]
}

#[inline(always)]
fn round<G: Variant, const PHASE: usize, V: Vector>(set: Planes<V>, key: [[V; 4]; 2]) -> Planes<V> {
    let [even, odd] = by_parity(set);
    move_bytes::<G, PHASE, false, V>(by_slice([
        sbox::forward(even, Some(key[0])),
        sbox::forward(odd, Some(key[1])),
    ]))
}

#[inline(always)]
fn inverse_round<G: Variant, const PHASE: usize, V: Vector>(
    set: Planes<V>,
    key: [[V; 4]; 2],
) -> Planes<V> {
    let [even, odd] = by_parity(move_bytes::<G, PHASE, true, V>(set));
    by_slice([sbox::inverse(even, key[0]), sbox::inverse(odd, key[1])])
}
