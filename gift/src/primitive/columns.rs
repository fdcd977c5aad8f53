//! A column in each byte of two vectors, for the shortest chain of dependent instructions.
//!
//! The S-box is then one table lookup in a register. Each slice's move is a byte shuffle of the
//! result, of which only that slice's bit is kept. With three-input logic a round is a chain of
//! four dependent instructions, against fourteen in general registers.

use super::layout::Layout;
use super::moves::move_bytes;
use super::sbox;
use super::schedule::Schedule;
use super::single::{OneAtATime, State};
use super::variant::{ByteTable, MAX_PERIODS, Period, Variant, each_phase, slot};
use aeadkit_common::cpu::bits::nibbles::{deinterleave, interleave};
use aeadkit_common::cpu::target::Align64;
use aeadkit_common::cpu::{Bits, Block, Simd, Vector, nibbles, swap_bytes};
use aeadkit_common::secret::Scratch;
use aeadkit_common::{array, each, inlined};
use core::marker::PhantomData;
use core::ops::BitXor;

/// The even and the odd columns of one state in each lane.
#[derive(Clone, Copy)]
pub struct ByParity<V>(pub(crate) [V; 2]);

impl<V: Vector> BitXor for ByParity<V> {
    type Output = Self;

    #[inline(always)]
    fn bitxor(self, other: Self) -> Self {
        Self([self.0[0] ^ other.0[0], self.0[1] ^ other.0[1]])
    }
}

impl<V: Vector> ByParity<V> {
    /// Complements slice 1, as [`sbox`] expects between rounds.
    #[inline(always)]
    fn complemented(self) -> Self {
        self ^ Self([V::splat_word(0b0010_u8); 2])
    }

    /// Looks each column up in `table`.
    #[inline(always)]
    pub(crate) fn through(self, table: &Block) -> Self {
        let table = V::splat_block(table);
        Self([table.lookup(self.0[0]), table.lookup(self.0[1])])
    }

    /// Moves each slice in its own way, and adds `key`.
    #[inline(always)]
    fn moved<S: Simd, G: Variant, const PHASE: usize>(self, key: Self) -> Self {
        let [a, b, c, d] = move_bytes::<G, PHASE, false, V>(array!(_ => self.0));
        Self([
            merge::<S, G, V>([a[0], b[0], c[0], d[0]], key.0[0]),
            merge::<S, G, V>([a[1], b[1], c[1], d[1]], key.0[1]),
        ])
    }
}

impl<V: Vector<Lane = V>> State for ByParity<V> {
    type Block = V;

    #[inline(always)]
    fn enter(layout: Layout, block: V) -> Self {
        let bytes = match layout {
            Layout::Slices => interleave(swap_bytes::<u32, _>(block)),
            Layout::Nibbles => block.reverse_bytes(),
        };
        ByParity(nibbles(bytes).into())
    }

    #[inline(always)]
    fn leave(self, layout: Layout) -> V {
        let nibbles = self.0[0] | self.0[1].shl::<u16>(4);
        match layout {
            Layout::Slices => swap_bytes::<u32, _>(deinterleave(nibbles)),
            Layout::Nibbles => nibbles.reverse_bytes(),
        }
    }
}

/// Takes bit j from `columns[j]`, and adds `key`.
#[inline(always)]
fn merge<S: Simd, G: Variant, V: Vector>(columns: [V; 4], key: V) -> V {
    // The fixed slice needs no shuffle, so it is added to the key while the others are shuffled.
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

/// A key, with each round's words and constant spread over the columns. It must be a local of a kernel.
pub struct Columns<S, G> {
    keys: Scratch<ByteTable>,
    marker: PhantomData<(S, G)>,
    _align: Align64,
}

impl<S: Simd, G: Variant> Columns<S, G> {
    /// Gives `body` the cipher under `key`. Returning the table instead would leave a copy on the stack.
    #[inline(always)]
    pub fn with(key: &Schedule<G>, body: impl FnOnce(&Self)) {
        let mut cipher = Self { keys: Scratch::default(), marker: PhantomData, _align: Align64 };
        cipher.expand(key);
        body(&cipher);
    }

    #[inline(always)]
    fn expand(&mut self, key: &Schedule<G>) {
        let unkeyed = S::Wide::splat_word(if G::KEYED == 1 { 0_u8 } else { 0b0100 });
        for phase in 0..G::PHASES {
            for first in (0..MAX_PERIODS / 2).step_by(S::Wide::LANES) {
                // Each nibble gets one column's V and U of an even period, and of the next period.
                let nibbles = interleave(key.period_pairs::<S::Wide>(phase, first));
                each!(half in 2 => each!(period in 2 => {
                    let at = slot(2 * first + period);
                    let words = nibbles.shr::<u16>((4 * half + 2 * period) as u32) & Vector::splat_word(3_u8);
                    let constants = S::Wide::load(G::CONSTANT_MASKS[phase][half][at..].as_flattened());
                    let columns = words.shl::<u16>(G::KEYED as u32) ^ unkeyed;
                    let columns = columns.xor_and(constants, Vector::splat_word(0b1000_u8));
                    columns.store(self.keys[phase][half][at..].as_flattened_mut());
                }));
            }
        }
    }

    #[inline(always)]
    fn encrypt_all<V: Vector, const N: usize>(&self, states: [ByParity<V>; N]) -> [ByParity<V>; N] {
        S::call(inlined!(move || {
            let mut states: [_; N] = array!(n => states[n].complemented());
            for period in 0..G::PERIODS {
                let keys = Period::of(&self.keys, period);
                each_phase!(PHASE => each!(n in N => {
                    let substituted = states[n].through(&sbox::TABLE);
                    states[n] = substituted.moved::<S, G, PHASE>(ByParity(keys.halves(PHASE)));
                }));
            }
            array!(n => states[n].complemented())
        }))
    }
}

impl<S: Simd, G: Variant> OneAtATime for Columns<S, G> {
    type State = ByParity<S::V128>;

    #[inline(always)]
    fn encrypt(&self, state: Self::State) -> Self::State {
        self.encrypt_all([state])[0]
    }

    #[inline(always)]
    fn encrypt_two(&self, states: [Self::State; 2]) -> [Self::State; 2] {
        if const { S::UpTo256::LANES == 1 } {
            return self.encrypt_all(states);
        }
        let both = array!(half => S::UpTo256::from_lanes(inlined!(|n| states[n].0[half])));
        let [ByParity(both)] = self.encrypt_all([ByParity(both)]);
        array!(n => ByParity([both[0].lane(n), both[1].lane(n)]))
    }
}
