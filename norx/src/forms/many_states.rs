//! The operations on several states at once: the lanes of one message, or the messages of a batch.

use super::one_state::{Form, OneRow, Rows};
use crate::mode::{ManyStates, OneState};
use crate::primitive::step::step_in_vectors;
use crate::primitive::{Domain, State, Width};
use aeadkit_common::batch::{Step, Streams};
use aeadkit_common::cpu::target::FREE_ROTATE;
use aeadkit_common::cpu::{Bits, Simd, Vector, Words, align_frame};
use aeadkit_common::mode::{Data, Direction, Io};
use aeadkit_common::square::Row;
use aeadkit_common::{array, each, inlined};
use core::marker::PhantomData;

/// The most states in a group, on any level.
pub const MOST_STATES: usize = 16;

/// The same row of as many states as the widest vector holds.
type WideRow<S, W> = Row<W, <S as Simd>::Wide>;

/// A way to take steps with up to [`WIDTH`](Self::WIDTH) independent states, at the level `S`.
pub trait Group<S: Simd, W: Width>: Copy {
    const WIDTH: usize;

    /// Takes a step with each state whose bit is set in `chosen`.
    fn step(states: &mut [State<W>], v: Domain, rounds: u8, chosen: u32);

    /// Gives the first blocks of each `stride` bytes of `text` to the `lanes`, with a step before each.
    fn crypt(lanes: &mut [State<W>], rounds: u8, text: Io<'_>, stride: usize, direction: Direction);
}

/// Groups of a single state, in the form `F`.
#[derive(Clone, Copy)]
pub struct OneByOne<F>(PhantomData<F>);

impl<S: Simd, W: Width, F: Form> Group<S, W> for OneByOne<F> {
    const WIDTH: usize = 1;

    #[inline(always)]
    fn step(states: &mut [State<W>], v: Domain, rounds: u8, chosen: u32) {
        if chosen & 1 == 1 {
            F::step(&mut states[0], v, rounds);
        }
    }

    #[inline(always)]
    fn crypt(
        lanes: &mut [State<W>],
        rounds: u8,
        text: Io<'_>,
        stride: usize,
        direction: Direction,
    ) {
        let lane = &mut lanes[0];
        S::call(inlined!(move || F::blocks(
            lane,
            Domain::Payload,
            rounds,
            text,
            stride,
            direction
        )));
    }
}

/// States side by side in the widest vectors. A *set* is four vectors, each with one row of one or
/// several states.
#[derive(Clone, Copy)]
pub struct SideBySide;

/// How many sets run at once. Four fill 16 registers. Even where that is all of them, the register spills
/// cost less than the latency that fewer sets would expose. The cores of 32-bit ARM are narrow, so two sets
/// keep them busy.
const fn most_sets<S: Simd>() -> usize {
    if S::NEON_ASSEMBLY { 2 } else { 4 }
}

/// Calls a function of [`Sets`] with the fewest sets that hold the `$states`.
macro_rules! in_fewest_sets {
    ($function:ident($states:ident $(, $argument:expr)*)) => {
        if const { most_sets::<S>() == 4 } && $states.len() > 2 * WideRow::<S, W>::STATES {
            Sets::<S, W, 4>::$function($states $(, $argument)*)
        } else if $states.len() > WideRow::<S, W>::STATES {
            Sets::<S, W, 2>::$function($states $(, $argument)*)
        } else {
            Sets::<S, W, 1>::$function($states $(, $argument)*)
        }
    };
}

impl<S: Simd, W: Width> Group<S, W> for SideBySide {
    const WIDTH: usize = most_sets::<S>() * WideRow::<S, W>::STATES;

    #[inline(always)]
    fn step(states: &mut [State<W>], v: Domain, rounds: u8, chosen: u32) {
        in_fewest_sets!(step_chosen(states, v, rounds, chosen));
    }

    #[inline(always)]
    fn crypt(
        lanes: &mut [State<W>],
        rounds: u8,
        text: Io<'_>,
        stride: usize,
        direction: Direction,
    ) {
        in_fewest_sets!(crypt_lanes(lanes, rounds, text, stride, direction));
    }
}

impl SideBySide {
    /// Takes each state through the whole blocks of its own string.
    #[inline(always)]
    pub fn blocks<S: Simd, W: Width>(
        states: &mut [State<W>],
        v: Domain,
        rounds: u8,
        strings: impl Iterator<Item: Data>,
        direction: Direction,
    ) {
        in_fewest_sets!(take_strings(states, v, rounds, strings, direction));
    }
}

/// Runs any number of lanes of one message, in groups `G`.
pub struct Lanes<'a, S, G, W: Width> {
    rounds: u8,
    /// Either nothing, or room for all p lanes that lasts from one piece to the next.
    ///
    /// A short piece has a block for only some lanes, but a step of one lane takes nearly as long as a step
    /// of all. So when a turn begins, every lane takes its step here. The lanes themselves must not, because
    /// the message may end before their blocks.
    stepped: &'a mut [State<W>],
    types: PhantomData<(S, G)>,
}

impl<'a, S: Simd, W: Width, G: Group<S, W>> Lanes<'a, S, G, W> {
    #[inline(always)]
    pub fn new(rounds: u8, stepped: &'a mut [State<W>]) -> Self {
        let stepped = if const { G::WIDTH > 1 } { stepped } else { &mut [] };
        Self { rounds, stepped, types: PhantomData }
    }

    #[inline(always)]
    fn step_all(states: &mut [State<W>], v: Domain, rounds: u8) {
        for group in states.chunks_mut(G::WIDTH) {
            G::step(group, v, rounds, u32::MAX);
        }
    }
}

impl<S: Simd, W: Width, G: Group<S, W>> ManyStates<W, W::RowVector<S>> for Lanes<'_, S, G, W> {
    #[inline(always)]
    fn one(&self, state: &mut State<W>) -> impl OneState<W, W::RowVector<S>> {
        Rows::<S, W>::new(state)
    }

    #[inline(always)]
    fn step(&self, states: &mut [State<W>], v: Domain) {
        Self::step_all(states, v, self.rounds);
    }

    #[inline(always)]
    fn crypt_in_turn(
        &mut self,
        lanes: &mut [State<W>],
        text: &mut Io<'_>,
        count: usize,
        direction: Direction,
    ) {
        // The mode leaves out the lanes that have had their block of this turn.
        let (first, mut rest) = (self.stepped.len().saturating_sub(lanes.len()), count);
        if first == 0 {
            // In a turn, every lane takes one whole block. Fewer blocks than that remain afterwards.
            let turns = count.min(text.len() / W::BLOCK) / lanes.len();
            let stride = lanes.len() * W::BLOCK;
            let mut whole_turns = text.take(turns * stride);
            for group in lanes.chunks_mut(G::WIDTH).take_while(|_| turns > 0) {
                G::crypt(group, self.rounds, whole_turns.reborrow(), stride, direction);
                whole_turns.skip(group.len() * W::BLOCK);
            }
            rest -= turns * lanes.len();
            let waiting = if rest == 0 || self.stepped.is_empty() {
                &mut lanes[..rest]
            } else {
                self.stepped.copy_from_slice(lanes);
                &mut *self.stepped
            };
            Self::step_all(waiting, Domain::Payload, self.rounds);
        }
        for (index, lane) in (first..).zip(&mut lanes[..rest]) {
            if let Some(stepped) = self.stepped.get(index) {
                *lane = *stepped;
            }
            self.one(lane).exchange(text.take(text.len().min(W::BLOCK)), direction);
        }
    }
}

/// A block for each state of a group.
trait Blocks {
    fn input(&self, index: usize) -> &[u8];
    fn output(&mut self, index: usize) -> Option<&mut [u8]>;
}

impl<D: Data> Blocks for Step<'_, D> {
    #[inline(always)]
    fn input(&self, index: usize) -> &[u8] {
        self.input(index)
    }

    #[inline(always)]
    fn output(&mut self, index: usize) -> Option<&mut [u8]> {
        if D::WRITABLE { Some(self.output(index)) } else { None }
    }
}

/// Blocks of one text. Spare places in a group repeat the `last`, and store the same bytes as it does.
struct Adjacent<'a> {
    blocks: Io<'a>,
    last: usize,
    size: usize,
}

impl Blocks for Adjacent<'_> {
    #[inline(always)]
    fn input(&self, index: usize) -> &[u8] {
        &self.blocks.input()[index.min(self.last) * self.size..][..self.size]
    }

    #[inline(always)]
    fn output(&mut self, index: usize) -> Option<&mut [u8]> {
        Some(&mut self.blocks.output()[index.min(self.last) * self.size..][..self.size])
    }
}

/// `N` sets of four rows, in registers.
struct Sets<S: Simd, W, const N: usize>([[WideRow<S, W>; 4]; N]);

impl<S: Simd, W: Width, const N: usize> Sets<S, W, N> {
    const PER_SET: usize = WideRow::<S, W>::STATES;
    /// Whether a step is a subroutine. SSSE3 has two-operand instructions and no register to spare, so any
    /// other code nearby makes LLVM spill in the middle of G, which costs up to a third of the speed.
    const STEP_OUT_OF_LINE: bool = S::Wide::LANES == 1 && !FREE_ROTATE && N == most_sets::<S>();

    #[inline(always)]
    fn step_chosen(states: &mut [State<W>], v: Domain, rounds: u8, chosen: u32) {
        S::call(inlined!(move || {
            let mut sets = Self::load(states);
            step_in_vectors::<S, W, _, N>(&mut sets.0, v, rounds);
            sets.store(states, |i| chosen >> i & 1 == 1);
        }));
    }

    #[inline(always)]
    fn crypt_lanes(
        lanes: &mut [State<W>],
        rounds: u8,
        text: Io<'_>,
        stride: usize,
        direction: Direction,
    ) {
        S::call(inlined!(move || {
            let (mut sets, mut text) = (Self::load(lanes), text);
            while !text.is_empty() {
                sets.step(Domain::Payload, rounds);
                let blocks = text.take(stride.min(text.len())).front(lanes.len() * W::BLOCK);
                sets.exchange(
                    Adjacent { blocks, last: lanes.len() - 1, size: W::BLOCK },
                    direction,
                );
            }
            sets.store(lanes, |_| true);
        }));
    }

    #[inline(always)]
    fn take_strings(
        states: &mut [State<W>],
        v: Domain,
        rounds: u8,
        strings: impl Iterator<Item: Data>,
        direction: Direction,
    ) {
        S::call(inlined!(move || {
            let mut streams = Streams::<_, MOST_STATES>::new(N * Self::PER_SET, W::BLOCK, strings);
            let mut sets = Self::load(states);
            while let Some(mut run) = streams.next_run() {
                while let Some(blocks) = run.next_step() {
                    sets.step(v, rounds);
                    sets.exchange(blocks, direction);
                }
                sets.store(states, |i| run.ends(i));
            }
        }));
    }

    /// A row of set `n`, from the start of each state's `source`. Here and in `extract`, the compiler
    /// turns the copies through `bytes` into moves of parts of registers.
    #[inline(always)]
    fn gather<'a>(n: usize, source: impl Fn(usize) -> &'a [u8]) -> WideRow<S, W> {
        let mut bytes = [0; 64];
        each!(i in 4 => if i < Self::PER_SET {
            OneRow::<S, W>::read_le(source(n * Self::PER_SET + i)).write_le(&mut bytes[i * W::ROW..]);
        });
        Row::read_le(&bytes)
    }

    /// Writes the part of its set's `row` that belongs to the `index`th state.
    #[inline(always)]
    fn extract(row: WideRow<S, W>, index: usize, target: &mut [u8]) {
        let mut bytes = [0; 64];
        row.write_le(&mut bytes);
        OneRow::<S, W>::read_le(&bytes[index % Self::PER_SET * W::ROW..]).write_le(target);
    }

    /// Spare places repeat the last state.
    #[inline(always)]
    fn load(states: &[State<W>]) -> Self {
        align_frame();
        let last = states.len() - 1;
        Self(
            array!(n => array!(row => Self::gather(n, inlined!(|i| states[last.min(i)].row(row))))),
        )
    }

    #[inline(always)]
    fn store(&self, states: &mut [State<W>], chosen: impl Fn(usize) -> bool) {
        each!(i in MOST_STATES => if i < N * Self::PER_SET && i < states.len() && chosen(i) {
            each!(row in 4 => Self::extract(self.0[i / Self::PER_SET][row], i, states[i].row_mut(row)));
        });
    }

    #[inline(always)]
    fn step(&mut self, v: Domain, rounds: u8) {
        if const { Self::STEP_OUT_OF_LINE } {
            S::call(inlined!(move || {
                let mut sets = self.0;
                step_in_vectors::<S, W, _, N>(&mut sets, v, rounds);
                self.0 = sets;
            }));
        } else {
            step_in_vectors::<S, W, _, N>(&mut self.0, v, rounds);
        }
    }

    /// Takes a whole block into each rate.
    #[inline(always)]
    fn exchange(&mut self, mut blocks: impl Blocks, direction: Direction) {
        // The ciphertext becomes the rate. A mask selects it, because with a branch LLVM spills both candidates.
        let if_encrypting = Row::splat(direction.plaintext(!W::zeroed(), W::zeroed())).hide();
        each!(row in 3 => {
            let input: [_; N] = array!(n => Self::gather(n, inlined!(|i| &blocks.input(i)[row * W::ROW..])));
            let output: [_; N] = array!(n => self.0[n][row] ^ input[n]);
            each!(i in MOST_STATES => if i < N * Self::PER_SET && let Some(block) = blocks.output(i) {
                Self::extract(output[i / Self::PER_SET], i, &mut block[row * W::ROW..]);
            });
            each!(n in N => self.0[n][row] = match Self::STEP_OUT_OF_LINE {
                true => direction.ciphertext(input[n], output[n]),
                false => input[n].xor_and(self.0[n][row], if_encrypting),
            });
        });
    }
}
