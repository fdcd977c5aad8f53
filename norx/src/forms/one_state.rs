//! The forms of one state: in vectors, in general registers and in assembly.

use crate::arm;
use crate::mode::OneState;
use crate::primitive::step::{step_in_integers, step_in_vectors};
use crate::primitive::{Domain, State, Width};
use aeadkit_common::cpu::target::{FREE_ROTATE, MANY_REGISTERS, PREFERS_CALLS};
use aeadkit_common::cpu::{Portable, Simd, Vector, Words, byte_at};
use aeadkit_common::mode::{Data, Direction};
use aeadkit_common::square::Row;
use aeadkit_common::{array, each, inlined, repeat};
use core::marker::PhantomData;

/// A row of one state.
pub type OneRow<S, W> = Row<W, <W as Width>::RowVector<S>>;

/// A way to take steps with one state.
pub trait Form: Copy {
    /// Whether every method is inlined and touches whole vectors only. The compiler then keeps a local
    /// state in registers from the nonce to the tag.
    const STAYS_IN_REGISTERS: bool = false;

    /// `s15 ^= v; S = F^l(S)`.
    fn step<W: Width>(state: &mut State<W>, v: Domain, rounds: u8);

    /// Takes in the first block of each `stride` bytes of `data`, if it is whole, with a step before each.
    fn blocks<W: Width, D: Data>(
        state: &mut State<W>,
        v: Domain,
        rounds: u8,
        data: D,
        stride: usize,
        direction: Direction,
    );
}

/// Each row of the state is one vector.
#[derive(Clone, Copy)]
pub struct InVectors<S>(PhantomData<S>);

impl<S: Simd> Form for InVectors<S> {
    const STAYS_IN_REGISTERS: bool = true;

    #[inline(always)]
    fn step<W: Width>(state: &mut State<W>, v: Domain, rounds: u8) {
        let mut state = Rows::<S, W>::new(state);
        let sets = &mut [array!(i => state.row(i))];
        step_in_vectors::<S, W, _, 1>(sets, v, rounds);
        state.set_rows(sets[0]);
    }

    #[inline(always)]
    fn blocks<W: Width, D: Data>(
        state: &mut State<W>,
        v: Domain,
        rounds: u8,
        mut data: D,
        stride: usize,
        direction: Direction,
    ) {
        while data.input().len() >= W::BLOCK {
            Self::step(state, v, rounds);
            exchange_block::<W, OneRow<S, W>, D, 1>(state, &mut data, direction);
            data.skip(stride.min(data.input().len()));
        }
    }
}

/// The NEON assembly of 32-bit ARM.
#[derive(Clone, Copy)]
pub struct InAssembly<S>(PhantomData<S>);

impl<S: Simd> Form for InAssembly<S> {
    #[inline(always)]
    fn step<W: Width>(state: &mut State<W>, v: Domain, rounds: u8) {
        arm::step::<S, W>(state, v, rounds);
    }

    #[inline(always)]
    fn blocks<W: Width, D: Data>(
        state: &mut State<W>,
        v: Domain,
        rounds: u8,
        mut data: D,
        stride: usize,
        direction: Direction,
    ) {
        while data.input().len() >= W::BLOCK {
            let count = if stride == W::BLOCK { data.input().len() / stride } else { 1 };
            arm::blocks::<S, W, D>(state, v, rounds, &mut data, count, direction);
            data.skip((count * stride).min(data.input().len()));
        }
    }
}

/// Each word of the state is an integer. With `LATE_ROTATIONS`, a word is rotated only as it is read.
#[derive(Clone, Copy)]
pub struct InIntegers<const LATE_ROTATIONS: bool>;

/// More than the stack that a step in integers uses. A message zeroes it once, and not after every block.
pub const STEP_FRAME: usize = 320;

impl<const LATE_ROTATIONS: bool> Form for InIntegers<LATE_ROTATIONS> {
    /// All CPU levels share this one copy.
    #[inline(never)]
    fn step<W: Width>(state: &mut State<W>, v: Domain, rounds: u8) {
        step_in_integers::<W, LATE_ROTATIONS>(state, v, rounds);
    }

    #[inline(always)]
    fn blocks<W: Width, D: Data>(
        state: &mut State<W>,
        v: Domain,
        rounds: u8,
        mut data: D,
        stride: usize,
        direction: Direction,
    ) {
        if const { !MANY_REGISTERS } {
            while data.input().len() >= W::BLOCK {
                Self::step(state, v, rounds);
                exchange_block::<W, W, D, 1>(state, &mut data, direction);
                data.skip(stride.min(data.input().len()));
            }
        } else if data.input().len() >= W::BLOCK {
            // The state stays in registers between blocks, which saves a tenth of the modelled cycles.
            Portable::call(inlined!(move || {
                let (mut local, mut data) = (*state, data);
                while data.input().len() >= W::BLOCK {
                    step_in_integers::<W, LATE_ROTATIONS>(&mut local, v, rounds);
                    exchange_block::<W, W, D, 4>(&mut local, &mut data, direction);
                    data.skip(stride.min(data.input().len()));
                }
                *state = local;
            }));
        }
    }
}

/// A state between two steps, which the mode reads and writes with the vectors of the level `S`.
pub struct Rows<'a, S, W: Width> {
    state: &'a mut State<W>,
    level: PhantomData<S>,
}

impl<'a, S: Simd, W: Width> Rows<'a, S, W> {
    #[inline(always)]
    pub fn new(state: &'a mut State<W>) -> Self {
        Self { state, level: PhantomData }
    }
}

impl<S: Simd, W: Width> OneState<W, W::RowVector<S>> for Rows<'_, S, W> {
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
    fn exchange<D: Data>(&mut self, block: D, direction: Direction) {
        let rate = self.state.row_mut(0);
        // A loop over bytes is the smallest code. Only on x86 would it force a state out of its registers.
        if const { PREFERS_CALLS && (!S::HAS_VECTORS || FREE_ROTATE) } {
            Portable::call(inlined!(move || exchange_bytes::<W, D>(rate, block, direction)));
        } else {
            exchange_vectors::<W, W::RowVector<S>, D>(rate, block, direction);
        }
    }
}

/// Takes in the first block of `data`, `N` registers at a time so that loads can be paired. `T` must
/// be the type that the step stored, because a load that spans several recent stores defeats store forwarding.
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
