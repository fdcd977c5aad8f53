//! Eight states in every lane of eight vectors: a byte holds the same bit of each.
//!
//! The S-box is then logic on whole vectors, and every move is a renaming or one byte shuffle.

use super::moves::{Move, move_bytes};
use super::variant::{ByteTable, Lap, MAX_LAPS, MAX_ROWS, Variant, each_row, slot};
use super::{Block128, Layout, Schedule, sbox};
use aeadkit_common::internal::nibbles::interleave;
use aeadkit_common::internal::{Bits, Block, Io, Packed, Secret, Simd, Vector, Zero};
use aeadkit_common::internal::{transpose_bits, transpose_words};
use aeadkit_common::{array, each};
use core::marker::PhantomData;

/// By slice, and by parity of the column.
type Group<V> = [[V; 2]; 4];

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

/// Slices the first eight vectors of `blocks`. All callers share one copy.
#[inline(always)]
fn enter<S: Simd>(layout: Layout, blocks: &[u8], group: &mut Group<S::Wide>) {
    const BY_COLUMN: Block = [3, 7, 11, 15, 2, 6, 10, 14, 1, 5, 9, 13, 0, 4, 8, 12];
    S::call(
        #[inline(always)]
        move || {
            let blocks = &blocks[..8 * S::Wide::BYTES];
            let [b0, b1, b2, b3, b4, b5, b6, b7] =
                transposed::<S>(array!(i => Vector::load(&blocks[i * S::Wide::BYTES..])));
            let (even, odd, order) = match layout {
                Layout::Nibbles => ([b0, b1, b2, b3], [b4, b5, b6, b7], &REVERSED),
                Layout::Slices => (
                    transpose_words([b0, b2, b4, b6]),
                    transpose_words([b1, b3, b5, b7]),
                    &BY_COLUMN,
                ),
            };
            *group = complemented(by_slice([shuffled(even, order), shuffled(odd, order)]));
        },
    );
}

/// Undoes [`enter`].
#[inline(always)]
fn leave<S: Simd>(layout: Layout, group: &Group<S::Wide>, blocks: &mut [u8]) {
    const BY_WORD: Block = [12, 8, 4, 0, 13, 9, 5, 1, 14, 10, 6, 2, 15, 11, 7, 3];
    S::call(
        #[inline(always)]
        move || {
            let ([even, odd], order) = (
                by_parity(complemented(*group)),
                if layout == Layout::Nibbles { &REVERSED } else { &BY_WORD },
            );
            let (even, odd) = (shuffled(even, order), shuffled(odd, order));
            let vectors = transposed::<S>(match layout {
                Layout::Nibbles => {
                    [even[0], even[1], even[2], even[3], odd[0], odd[1], odd[2], odd[3]]
                }
                Layout::Slices => {
                    let (even, odd) = (transpose_words(even), transpose_words(odd));
                    [even[0], odd[0], even[1], odd[1], even[2], odd[2], even[3], odd[3]]
                }
            });
            let blocks = &mut blocks[..8 * S::Wide::BYTES];
            each!(i in 8 => vectors[i].store(&mut blocks[i * S::Wide::BYTES..]));
        },
    );
}

/// A key, with a byte of zeros or ones for each bit of V and U.
#[cfg_attr(not(target_arch = "avr"), repr(align(64)))]
pub struct Planes<S, G = Block128> {
    masks: Secret<[ByteTable; 2]>,
    marker: PhantomData<(S, G)>,
}

impl<S: Simd, G: Variant> Planes<S, G> {
    /// Room for a key.
    #[inline(always)]
    pub fn empty() -> Self {
        Self { masks: Secret::default(), marker: PhantomData }
    }

    /// Fills in the masks. Working in place leaves no copy behind.
    #[inline(always)]
    pub fn expand(&mut self, key: &Schedule<G>) {
        S::call(
            #[inline(always)]
            || {
                for first in (0..MAX_LAPS / 2).step_by(S::Wide::LANES) {
                    let mut rows = [S::Wide::zeroed(); MAX_ROWS];
                    // The key joins the S-box's last gates, so it is added before the move.
                    each_row!(ROW => {
                        let words = Packed::<u32, _>::new(key.lap_pairs::<S::Wide>(ROW, first));
                        let (v, u) = if const { G::KEYED == 1 } {
                            (Move::<G, ROW, 1, true>::bits(words), Move::<G, ROW, 2, true>::bits(words))
                        } else {
                            (Move::<G, ROW, 0, true>::bits(words), Move::<G, ROW, 1, true>::bits(words))
                        };
                        rows[ROW] = S::Wide::splat_word(u64::from(u32::MAX)).select(v.0, u.0);
                    });
                    for row in 0..G::ROWS {
                        let nibbles = interleave(rows[row]);
                        each!(bit in 8 => {
                            let (word, lap, half) = (bit % 2, 2 * first + bit / 2 % 2, bit / 4);
                            let masks = nibbles.shl::<u16>(7 - bit as u32).spread_top_bits();
                            masks.store(self.masks[word][row][half][slot(lap)..].as_flattened_mut());
                        });
                    }
                }
            },
        )
    }

    /// Encrypts, or decrypts, `N` groups of eight vectors at a time, to the end of `io`.
    #[inline(always)]
    pub(super) fn apply<const INVERSE: bool, const N: usize>(
        &self,
        layout: Layout,
        mut io: Io<'_>,
    ) {
        S::call(
            #[inline(always)]
            move || {
                let (mut groups, len) = ([[[S::Wide::zeroed(); 2]; 4]; N], 8 * S::Wide::BYTES);
                while !io.is_empty() {
                    let mut io = io.take(N * len);
                    each!(n in N => enter::<S>(layout, &io.input()[n * len..], &mut groups[n]));
                    groups = self.rounds::<INVERSE, N>(groups);
                    each!(n in N => leave::<S>(layout, &groups[n], &mut io.output()[n * len..]));
                }
            },
        );
    }

    #[inline(always)]
    fn rounds<const INVERSE: bool, const N: usize>(
        &self,
        mut groups: [Group<S::Wide>; N],
    ) -> [Group<S::Wide>; N] {
        for lap in 0..G::LAPS {
            let lap = if INVERSE { G::LAPS - 1 - lap } else { lap };
            let keys = [
                Lap::of(&self.masks[0], lap),
                Lap::of(&self.masks[1], lap),
                Lap::of(G::CONSTANT_MASKS, lap),
            ];
            if const { INVERSE } {
                each_row!(ROW in [4 3 2 1 0] => {
                    let key = round_key::<G, ROW, _>(keys);
                    each!(n in N => groups[n] = inverse_round::<G, ROW, _>(groups[n], key));
                });
            } else {
                each_row!(ROW => {
                    let key = round_key::<G, ROW, _>(keys);
                    each!(n in N => groups[n] = round::<G, ROW, _>(groups[n], key));
                });
            }
        }
        groups
    }
}

impl<S: Simd> Planes<S> {
    /// Encrypts the `Gift128b` blocks in the first eight vectors of `blocks`.
    #[inline(always)]
    pub fn encrypt_group(&self, blocks: &mut [Block]) {
        self.apply::<false, 1>(
            Layout::Slices,
            blocks[..8 * S::Wide::LANES].as_flattened_mut().into(),
        );
    }
}

/// See [`sbox`].
#[inline(always)]
fn complemented<V: Vector>([a, b, c, d]: Group<V>) -> Group<V> {
    [a, [!b[0], !b[1]], c, d]
}

/// What a round adds to the even and to the odd columns, before its move.
#[inline(always)]
fn round_key<G: Variant, const ROW: usize, V: Vector>(
    [v, u, constant]: [Lap<'_>; 3],
) -> [[V; 4]; 2] {
    let (v, u) = (v.halves(ROW), u.halves(ROW));
    let constant = Move::<G, ROW, 3, true>::bytes(constant.halves(ROW));
    [
        sbox::round_key::<G, _>(v[0], u[0], constant[0]),
        sbox::round_key::<G, _>(v[1], u[1], constant[1]),
    ]
}

#[inline(always)]
fn by_parity<V: Copy>([a, b, c, d]: Group<V>) -> [[V; 4]; 2] {
    [[a[0], b[0], c[0], d[0]], [a[1], b[1], c[1], d[1]]]
}

#[inline(always)]
fn by_slice<V: Copy>([even, odd]: [[V; 4]; 2]) -> Group<V> {
    [[even[0], odd[0]], [even[1], odd[1]], [even[2], odd[2]], [even[3], odd[3]]]
}

#[inline(always)]
fn round<G: Variant, const ROW: usize, V: Vector>(group: Group<V>, key: [[V; 4]; 2]) -> Group<V> {
    let [even, odd] = by_parity(group);
    move_bytes::<G, ROW, false, V>(by_slice([
        sbox::forward(even, Some(key[0])),
        sbox::forward(odd, Some(key[1])),
    ]))
}

#[inline(always)]
fn inverse_round<G: Variant, const ROW: usize, V: Vector>(
    group: Group<V>,
    key: [[V; 4]; 2],
) -> Group<V> {
    let [even, odd] = by_parity(move_bytes::<G, ROW, true, V>(group));
    by_slice([sbox::inverse(even, key[0]), sbox::inverse(odd, key[1])])
}
