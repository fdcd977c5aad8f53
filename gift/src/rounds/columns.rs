//! A column in each byte of two vectors, for the shortest chain of dependent instructions.
//!
//! The S-box is then one table lookup in a register. Each slice's move is a byte shuffle of the
//! result, of which only that slice's bit is kept. With three-input logic a round is four steps
//! deep, against fourteen in general registers.

use super::moves::move_bytes;
use super::variant::{ByteTable, Lap, MAX_LAPS, Variant, each_row, slot};
use super::{Layout, Schedule, Serial, sbox};
use aeadkit_common::internal::nibbles::{deinterleave, interleave};
use aeadkit_common::internal::{Bits, Block, Secret, Simd, Vector, Zero};
use aeadkit_common::{array, each};
use core::{marker::PhantomData, ops::BitXor};

/// The even and the odd columns of one state in each lane.
#[derive(Clone, Copy)]
pub struct Halves<V>([V; 2]);

impl<V: Vector> BitXor for Halves<V> {
    type Output = Self;

    #[inline(always)]
    fn bitxor(self, other: Self) -> Self {
        Self([self.0[0] ^ other.0[0], self.0[1] ^ other.0[1]])
    }
}

impl<V: Vector> Halves<V> {
    /// See [`sbox`].
    #[inline(always)]
    fn complemented(self) -> Self {
        self ^ Self([V::splat_word(0b0010_u8); 2])
    }

    #[inline(always)]
    fn through(self, table: &Block) -> Self {
        let table = V::splat_block(table);
        Self([table.lookup(self.0[0]), table.lookup(self.0[1])])
    }

    /// Moves each slice in its own way, and adds `key`.
    #[inline(always)]
    fn moved<S: Simd, G: Variant, const ROW: usize, const INVERSE: bool>(self, key: Self) -> Self {
        let [a, b, c, d] = move_bytes::<G, ROW, INVERSE, V>(array!(_ => self.0));
        Self([
            merge::<S, G, V>([a[0], b[0], c[0], d[0]], key.0[0]),
            merge::<S, G, V>([a[1], b[1], c[1], d[1]], key.0[1]),
        ])
    }
}

/// Takes bit j from `columns[j]`, and adds `key`.
#[inline(always)]
fn merge<S: Simd, G: Variant, V: Vector>(columns: [V; 4], key: V) -> V {
    // The fixed slice is ready first, so it meets the key while the others are shuffled.
    let [a, b, c, d] =
        const { [G::FIXED, (G::FIXED + 1) % 4, (G::FIXED + 2) % 4, (G::FIXED + 3) % 4] };
    let bits = [V::splat_word(1_u8), V::splat_word(2_u8), V::splat_word(4_u8), V::splat_word(8_u8)];
    let early = key.xor_and(columns[a], bits[a]).hide().xor_and(columns[b], bits[b]).hide();
    if const { S::TERNARY } {
        early.xor_and(bits[c].select(columns[c], columns[d]), bits[c] | bits[d])
    } else {
        early ^ (columns[c] & bits[c] | columns[d] & bits[d]).hide()
    }
}

/// A key, with each round's words and constant spread over the columns.
#[cfg_attr(not(target_arch = "avr"), repr(align(64)))]
pub struct Columns<S, G> {
    keys: Secret<ByteTable>,
    marker: PhantomData<(S, G)>,
}

impl<S: Simd, G: Variant> Columns<S, G> {
    #[inline(always)]
    pub fn empty() -> Self {
        Self { keys: Secret::default(), marker: PhantomData }
    }

    /// Working in place leaves no copy behind.
    #[inline(always)]
    pub fn expand(&mut self, key: &Schedule<G>) {
        let unkeyed = S::Wide::splat_word(if G::KEYED == 1 { 0_u8 } else { 0b0100 });
        for row in 0..G::ROWS {
            for first in (0..MAX_LAPS / 2).step_by(S::Wide::LANES) {
                // Each nibble gets one column's V and U of an even lap, and of the next lap.
                let nibbles = interleave(key.lap_pairs::<S::Wide>(row, first));
                each!(half in 2 => each!(lap in 2 => {
                    let at = slot(2 * first + lap);
                    let words = nibbles.shr::<u16>((4 * half + 2 * lap) as u32) & Vector::splat_word(3_u8);
                    let constants = S::Wide::load(G::CONSTANT_MASKS[row][half][at..].as_flattened());
                    let columns = words.shl::<u16>(G::KEYED as u32) ^ unkeyed;
                    let columns = columns.xor_and(constants, Vector::splat_word(0b1000_u8));
                    columns.store(self.keys[row][half][at..].as_flattened_mut());
                }));
            }
        }
    }

    #[inline(always)]
    fn encrypt_all<V: Vector, const N: usize>(&self, states: [Halves<V>; N]) -> [Halves<V>; N] {
        S::call(
            #[inline(always)]
            move || {
                let mut states: [_; N] = array!(n => states[n].complemented());
                for lap in 0..G::LAPS {
                    let keys = Lap::of(&self.keys, lap);
                    each_row!(ROW => each!(n in N => {
                        let substituted = states[n].through(&sbox::TABLES[0]);
                        states[n] = substituted.moved::<S, G, ROW, false>(Halves(keys.halves(ROW)));
                    }));
                }
                array!(n => states[n].complemented())
            },
        )
    }
}

impl<S: Simd, G: Variant> Serial for Columns<S, G> {
    type Block = S::V128;
    type State = Halves<S::V128>;

    #[inline(always)]
    fn enter(layout: Layout, block: S::V128) -> Self::State {
        let nibbles = match layout {
            Layout::Slices => interleave(block.swap_bytes::<u32>()),
            Layout::Nibbles => block.reverse_bytes(),
        };
        Halves(nibbles.nibbles().into())
    }

    #[inline(always)]
    fn leave(layout: Layout, Halves([even, odd]): Self::State) -> S::V128 {
        let nibbles = even | odd.shl::<u16>(4);
        match layout {
            Layout::Slices => deinterleave(nibbles).swap_bytes::<u32>(),
            Layout::Nibbles => nibbles.reverse_bytes(),
        }
    }

    #[inline(always)]
    fn encrypt(&self, state: Self::State) -> Self::State {
        self.encrypt_all([state])[0]
    }

    #[inline(always)]
    fn encrypt_two(&self, states: [Self::State; 2]) -> [Self::State; 2] {
        if const { S::UpTo256::LANES == 1 } {
            return self.encrypt_all(states);
        }
        let both = array!(half => S::UpTo256::from_lanes(#[inline(always)] |n| states[n].0[half]));
        let [Halves(both)] = self.encrypt_all([Halves(both)]);
        array!(n => Halves([both[0].lane(n), both[1].lane(n)]))
    }

    #[inline(always)]
    fn decrypt(&self, state: Self::State) -> Self::State {
        let (mut state, no_key) = (state.complemented(), Halves(Zero::zeroed()));
        for lap in (0..G::LAPS).rev() {
            let keys = Lap::of(&self.keys, lap);
            each_row!(ROW in [4 3 2 1 0] => {
                let keyed = state ^ Halves(keys.halves(ROW));
                state = keyed.moved::<S, G, ROW, true>(no_key).through(&sbox::TABLES[1]);
            });
        }
        state.complemented()
    }

    #[inline(always)]
    fn feedback(state: Self::State) -> Self::State {
        const LOWERED: Block = [0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3];
        const RAISED: Block = [0, 4, 8, 12, 0, 4, 8, 12, 0, 4, 8, 12, 0, 4, 8, 12];
        // What leaves the last column of one slice enters the first column of the other.
        const CROSSED: Block = [0, 8, 4, 12, 0, 8, 4, 12, 0, 8, 4, 12, 0, 8, 4, 12];
        let (Halves([even, odd]), Halves([_, wrapped])) =
            (state.through(&RAISED), state.through(&CROSSED));
        state.through(&LOWERED) ^ Halves([wrapped.align_bytes::<15>(odd), even])
    }
}
