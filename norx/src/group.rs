//! The operations on several states at once: the lanes of one message, or the messages of a batch.

use crate::duplex::{Duplex, OneRow};
use crate::mode::{Domain, ManyStates, OneState};
use crate::permutation::step_in_vectors;
use crate::word::{State, Width};
use aeadkit_common::batch::{Step, Streams};
use aeadkit_common::cpu::target::FREE_ROTATE;
use aeadkit_common::cpu::{Bits, Simd, Vector, Words};
use aeadkit_common::mode::{Data, Direction, Io};
use aeadkit_common::square::Row;
use aeadkit_common::{array, each, inlined, square};
use core::marker::PhantomData;

/// The most states in a group, on any level.
pub const MOST: usize = 16;

/// The same row of as many states as the widest vector holds.
type WideRow<S, W> = Row<W, <S as Simd>::Wide>;

/// Works on independent states at the level `S`, side by side as far as it has vectors.
#[derive(Clone, Copy)]
pub struct Group<S, W> {
    rounds: u8,
    types: PhantomData<(S, W)>,
}

/// Calls `$method::<N>` with the fewest sets that hold `$count` states.
macro_rules! in_fewest_sets {
    ($count:expr, $self:ident.$method:ident$arguments:tt) => {
        if const { Self::SETS == 4 } && $count > 2 * Self::PER_SET {
            $self.$method::<4>$arguments
        } else if const { Self::SETS >= 2 } && $count > Self::PER_SET {
            $self.$method::<2>$arguments
        } else {
            $self.$method::<1>$arguments
        }
    };
}

impl<S: Simd, W: Width> Group<S, W> {
    /// How many states a set of four rows holds.
    pub const PER_SET: usize = WideRow::<S, W>::STATES;
    /// How many sets run at once. They fill 16 registers: where that is all of them, the spills cost
    /// less than fewer sets would wait.
    pub const SETS: usize = match (S::HAS_VECTORS, WideRow::<S, W>::IS_SPLIT) {
        (false, _) => 1,
        // Two words to a vector cannot match ARM's general registers, or its assembly.
        (true, true) if FREE_ROTATE => 1,
        (true, true) => 2,
        // The cores of 32-bit ARM are narrow, so two chains keep them busy.
        (true, false) if S::NEON_ASSEMBLY => 2,
        (true, false) => 4,
    };
    /// How many states run at once.
    pub const WIDTH: usize = Self::SETS * Self::PER_SET;

    #[inline(always)]
    pub fn new(rounds: u8) -> Self {
        Self { rounds, types: PhantomData }
    }

    /// Takes a step with each of up to `WIDTH` states whose bit is set in `chosen`.
    #[inline(always)]
    pub fn step_chosen(self, states: &mut [State<W>], v: Domain, chosen: u32) {
        if const { Self::WIDTH > 1 } {
            in_fewest_sets!(states.len(), self.step_sets(states, v, chosen));
        } else if chosen & 1 == 1 {
            self.one(&mut states[0]).step(v);
        }
    }

    /// Takes each of up to `WIDTH` states through the whole blocks of its own string.
    #[inline(always)]
    pub fn blocks(
        self,
        states: &mut [State<W>],
        v: Domain,
        strings: impl Iterator<Item: Data>,
        direction: Direction,
    ) {
        in_fewest_sets!(states.len(), self.blocks_of_sets(states, v, strings, direction));
    }

    #[inline(always)]
    fn step_sets<const N: usize>(self, states: &mut [State<W>], v: Domain, chosen: u32) {
        S::call(inlined!(move || {
            let mut sets = Sets::<S, W, N>::load(states);
            step_in_vectors::<S, W, _, N>(&mut sets.0, v, self.rounds);
            sets.store(states, |i| chosen >> i & 1 == 1);
        }));
    }

    /// Takes the first blocks of each `stride` bytes into the lanes.
    #[inline(always)]
    fn crypt_sets<const N: usize>(
        self,
        lanes: &mut [State<W>],
        text: Io<'_>,
        stride: usize,
        direction: Direction,
    ) {
        S::call(inlined!(move || {
            let (mut sets, mut text) = (Sets::<S, W, N>::load(lanes), text);
            while !text.is_empty() {
                sets.step(Domain::Payload, self.rounds);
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
    fn blocks_of_sets<const N: usize>(
        self,
        states: &mut [State<W>],
        v: Domain,
        strings: impl Iterator<Item: Data>,
        direction: Direction,
    ) {
        S::call(inlined!(move || {
            let mut streams = Streams::<_, MOST>::new(N * Self::PER_SET, W::BLOCK, strings);
            let mut sets = Sets::<S, W, N>::load(states);
            while let Some(mut run) = streams.next_run() {
                while let Some(blocks) = run.next_step() {
                    sets.step(v, self.rounds);
                    sets.exchange(blocks, direction);
                }
                sets.store(states, |i| run.ends(i));
            }
        }));
    }
}

impl<S: Simd, W: Width> ManyStates<W, W::RowVector<S>> for Group<S, W> {
    #[inline(always)]
    fn one(self, state: &mut State<W>) -> impl OneState<W, W::RowVector<S>> {
        Duplex::new(state, self.rounds)
    }

    #[inline(always)]
    fn step(self, states: &mut [State<W>], v: Domain) {
        for states in states.chunks_mut(Self::WIDTH) {
            self.step_chosen(states, v, u32::MAX);
        }
    }

    #[inline(always)]
    fn crypt_in_turn(
        self,
        lanes: &mut [State<W>],
        text: &mut Io<'_>,
        count: usize,
        direction: Direction,
    ) {
        let turns = count.min(text.len() / W::BLOCK) / lanes.len();
        let (stride, rest) = (lanes.len() * W::BLOCK, count - turns * lanes.len());
        let mut whole_turns = text.take(turns * stride);
        for lanes in lanes.chunks_mut(Self::WIDTH).take_while(|_| turns > 0) {
            let (text, len) = (whole_turns.reborrow(), lanes.len() * W::BLOCK);
            if const { Self::WIDTH > 1 } {
                in_fewest_sets!(lanes.len(), self.crypt_sets(lanes, text, stride, direction));
            } else {
                let mut lane = Duplex::<S, W>::new(&mut lanes[0], self.rounds);
                S::call(inlined!(move || lane.blocks(Domain::Payload, text, stride, direction)));
            }
            whole_turns.skip(len);
        }
        self.step(&mut lanes[..rest], Domain::Payload);
        for lane in &mut lanes[..rest] {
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
    /// Whether a step is a subroutine. With SSSE3's two operands and no register to spare, any other
    /// code nearby makes the compiler spill in the middle of G, which cost up to a third of the speed.
    const STEP_APART: bool = S::Wide::LANES == 1 && !FREE_ROTATE && N == Group::<S, W>::SETS;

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
        square::align_the_stack();
        let last = states.len() - 1;
        Self(
            array!(n => array!(row => Self::gather(n, inlined!(|i| states[last.min(i)].row(row))))),
        )
    }

    #[inline(always)]
    fn store(&self, states: &mut [State<W>], chosen: impl Fn(usize) -> bool) {
        each!(i in MOST => if i < N * Self::PER_SET && i < states.len() && chosen(i) {
            each!(row in 4 => Self::extract(self.0[i / Self::PER_SET][row], i, states[i].row_mut(row)));
        });
    }

    #[inline(always)]
    fn step(&mut self, v: Domain, rounds: u8) {
        if const { Self::STEP_APART } {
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
        // The ciphertext becomes the rate. For a branch, the compiler would spill both candidates.
        let if_encrypting = Row::splat(direction.plaintext(!W::zeroed(), W::zeroed())).hide();
        each!(row in 3 => {
            let input: [_; N] = array!(n => Self::gather(n, inlined!(|i| &blocks.input(i)[row * W::ROW..])));
            let output: [_; N] = array!(n => self.0[n][row] ^ input[n]);
            each!(i in MOST => if i < N * Self::PER_SET && let Some(block) = blocks.output(i) {
                Self::extract(output[i / Self::PER_SET], i, &mut block[row * W::ROW..]);
            });
            each!(n in N => self.0[n][row] = match Self::STEP_APART {
                true => direction.ciphertext(input[n], output[n]),
                false => input[n].xor_and(self.0[n][row], if_encrypting),
            });
        });
    }
}
