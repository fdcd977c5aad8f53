//! The operations on one state.

use crate::assembly;
use crate::mode::{Domain, OneState};
use crate::permutation::{step_in_integers, step_in_vectors};
use crate::word::{State, Width};
use aeadkit_common::cpu::cores::slow_rotated_operands;
use aeadkit_common::cpu::target::{FREE_ROTATE, MANY_REGISTERS, PREFERS_CALLS};
use aeadkit_common::cpu::{Portable, Simd, Vector, Words, byte_at};
use aeadkit_common::mode::{Data, Direction};
use aeadkit_common::square::Row;
use aeadkit_common::{array, each, inlined, repeat};
use core::marker::PhantomData;

/// Whether one state is faster in vectors. ARM's general registers do a line of G in four
/// instructions, each with half the latency of NEON's.
pub const fn suits_vectors<S: Simd>() -> bool {
    S::HAS_VECTORS && !FREE_ROTATE
}

/// A row of one state.
pub type OneRow<S, W> = Row<W, <W as Width>::RowVector<S>>;

/// A state, as the level `S` works on it.
///
/// Where vectors suit it, every method is inlined and touches whole vectors only. The compiler then
/// keeps a local state in registers from the nonce to the tag.
pub struct Duplex<'a, S, W: Width> {
    state: &'a mut State<W>,
    rounds: u8,
    level: PhantomData<S>,
}

impl<'a, S: Simd, W: Width> Duplex<'a, S, W> {
    #[inline(always)]
    pub fn new(state: &'a mut State<W>, rounds: u8) -> Self {
        Self { state, rounds, level: PhantomData }
    }

    /// Takes in the first block of each `stride` bytes of `data`, if it is whole, with a step before each.
    #[inline(always)]
    pub fn blocks<D: Data>(&mut self, v: Domain, mut data: D, stride: usize, direction: Direction) {
        let rounds = self.rounds;
        if const { MANY_REGISTERS } {
            if data.input().len() < W::BLOCK {
                return;
            }
            return match slow_rotated_operands() {
                true => self.blocks_in_integers::<D, true>(v, data, stride, direction),
                false => self.blocks_in_integers::<D, false>(v, data, stride, direction),
            };
        }
        while data.input().len() >= W::BLOCK {
            let mut taken = stride;
            if const { S::NEON_ASSEMBLY } {
                let count = if stride == W::BLOCK { data.input().len() / stride } else { 1 };
                assembly::blocks::<S, W, D>(self.state, v, rounds, &mut data, count, direction);
                taken *= count;
            } else if const { suits_vectors::<S>() } {
                self.step(v);
                exchange_block::<W, OneRow<S, W>, D, 1>(self.state, &mut data, direction);
            } else {
                self.step(v);
                exchange_block::<W, W, D, 1>(self.state, &mut data, direction);
            }
            data.skip(taken.min(data.input().len()));
        }
    }

    /// The same with the state in general registers throughout, which saves a tenth of the modelled cycles.
    #[inline(always)]
    fn blocks_in_integers<D: Data, const SLOW_OPERANDS: bool>(
        &mut self,
        v: Domain,
        data: D,
        stride: usize,
        direction: Direction,
    ) {
        let (state, rounds) = (&mut *self.state, self.rounds);
        Portable::call(inlined!(move || {
            let (mut local, mut data) = (*state, data);
            while data.input().len() >= W::BLOCK {
                step_in_integers::<W, SLOW_OPERANDS>(&mut local, v, rounds);
                exchange_block::<W, W, D, 4>(&mut local, &mut data, direction);
                data.skip(stride.min(data.input().len()));
            }
            *state = local;
        }));
    }
}

impl<S: Simd, W: Width> OneState<W, W::RowVector<S>> for Duplex<'_, S, W> {
    #[inline(always)]
    fn row(&self, index: usize) -> OneRow<S, W> {
        Row::read_le(self.state.row(index))
    }

    #[inline(always)]
    fn set_rows(&mut self, rows: [OneRow<S, W>; 4]) {
        each!(i in 4 => rows[i].write_le(self.state.row_mut(i)));
    }

    #[inline(always)]
    fn add_to_row(&mut self, index: usize, value: OneRow<S, W>) {
        (self.row(index) ^ value).write_le(self.state.row_mut(index));
    }

    #[inline(always)]
    fn step(&mut self, v: Domain) {
        if const { suits_vectors::<S>() } {
            let sets = &mut [array!(i => self.row(i))];
            step_in_vectors::<S, W, _, 1>(sets, v, self.rounds);
            self.set_rows(sets[0]);
        } else if const { S::NEON_ASSEMBLY } {
            assembly::step::<S, W>(self.state, v, self.rounds);
        } else {
            step_apart(self.state, v, self.rounds);
        }
    }

    #[inline(always)]
    fn exchange<D: Data>(&mut self, block: D, direction: Direction) {
        let rate = self.state.row_mut(0);
        if const { PREFERS_CALLS && !suits_vectors::<S>() } {
            Portable::call(inlined!(move || exchange_bytes::<W, D>(rate, block, direction)));
        } else {
            exchange_vectors::<W, W::RowVector<S>, D>(rate, block, direction);
        }
    }
}

/// More than the stack that [`step_apart`] uses. A message zeroes it once, and not after every block.
pub const STEP_FRAME: usize = 320;

/// One copy for every level.
#[inline(never)]
fn step_apart<W: Width>(state: &mut State<W>, v: Domain, rounds: u8) {
    match slow_rotated_operands() {
        true => step_in_integers::<W, true>(state, v, rounds),
        false => step_in_integers::<W, false>(state, v, rounds),
    }
}

/// Takes in the first block of `data`, `N` registers at a time so that loads can be paired. `T` is
/// what the permutation stores, since a load that spans several recent stores stalls.
#[inline(always)]
fn exchange_block<W: Width, T: Words, D: Data, const N: usize>(
    state: &mut State<W>,
    data: &mut D,
    direction: Direction,
) {
    let (rate, size) = (state.row_mut(0), T::COUNT * W::BYTES);
    repeat!(part in 12 => if part < W::BLOCK / size / N {
        let at = |i: usize| (part * N + i) * size;
        let input: [T; N] = array!(i => T::read_le(&data.input()[..W::BLOCK][at(i)..]));
        let output: [T; N] = array!(i => T::read_le(&rate[at(i)..]) ^ input[i]);
        each!(i in N => direction.ciphertext(input[i], output[i]).write_le(&mut rate[at(i)..]));
        each!(i in N => if D::WRITABLE {
            output[i].write_le(&mut data.output()[at(i)..]);
        });
    });
}

#[inline(always)]
fn exchange_bytes<W: Width, D: Data>(rate: &mut [u8], mut block: D, direction: Direction) {
    let len = block.input().len();
    for i in 0..len {
        let (input, output) = (block.input()[i], block.input()[i] ^ rate[i]);
        if D::WRITABLE {
            block.output()[i] = output;
        }
        rate[i] = direction.ciphertext(input, output);
    }
    if len < W::BLOCK {
        rate[len] ^= 0x01;
        rate[W::BLOCK - 1] ^= 0x80;
    }
}

#[inline(always)]
fn exchange_vectors<W: Width, V: Vector, D: Data>(
    rate: &mut [u8],
    mut block: D,
    direction: Direction,
) {
    // Only one vector can be short, so the long code that moves it stands outside the loop.
    let len = block.input().len();
    let (whole, rest) = (len / V::BYTES, len % V::BYTES);
    let (short_input, mut short_output) =
        (V::load_nth(&block.input()[len - rest..], 0), V::zeroed());
    each!(i in 6 => if i < W::BLOCK / V::BYTES {
        let mut s = V::load(&rate[i * V::BYTES..]);
        if i < whole {
            let input = V::load(&block.input()[i * V::BYTES..]);
            if D::WRITABLE {
                (s ^ input).store(&mut block.output()[i * V::BYTES..]);
            }
            s = direction.ciphertext(input, s ^ input);
        } else if i == whole {
            short_output = s ^ short_input;
            let plaintext = direction.plaintext(short_input, short_output & V::first_bytes(rest));
            s = s ^ plaintext ^ byte_at::<V>(rest, 0x01);
        }
        if i + 1 == W::BLOCK / V::BYTES && len < W::BLOCK {
            s = s ^ byte_at::<V>(V::BYTES - 1, 0x80);
        }
        s.store(&mut rate[i * V::BYTES..]);
    });
    if D::WRITABLE {
        short_output.store_nth(&mut block.output()[len - rest..], 0);
    }
}
