//! Many states side by side: register i holds the word xi of each.

use crate::permutation::{State, permute};
use crate::sponge::{Format, exchange};
use aeadkit_common::internal::scheduler::{Data, Lanes, Streams};
use aeadkit_common::internal::{Packed, Secret, Simd, Vector, Words};
use aeadkit_common::{array, each};
use core::marker::PhantomData;

/// The bytes that a lane takes in one step: one block or two.
pub const STEP: usize = 16;

type Wide<S> = Packed<u64, <S as Simd>::Wide>;

/// As many states as the widest vector of `S` has words.
#[repr(align(64))]
pub struct SideBySide<S>(Secret<State<[u8; 64]>>, PhantomData<S>);

impl<S: Simd> Lanes for SideBySide<S> {
    type State = State<u64>;
    const WIDTH: usize = Wide::<S>::COUNT;
    const FEW: usize = 1;

    #[inline(always)]
    fn enter(&mut self, lane: usize, state: &State<u64>) {
        each!(i in 5 => state[i].write_le(&mut self.0[i][8 * (lane % 8)..]));
    }

    #[inline(always)]
    fn leave(&self, lane: usize, state: &mut State<u64>) {
        each!(i in 5 => state[i] = u64::read_le(&self.0[i][8 * (lane % 8)..]));
    }
}

impl<S: Simd> SideBySide<S> {
    #[inline(always)]
    pub fn new() -> Self {
        Self(Secret::default(), PhantomData)
    }

    /// Runs the last `rounds` rounds on every lane.
    #[inline(always)]
    pub fn permute(&mut self, rounds: usize) {
        S::call(
            #[inline(always)]
            || {
                let mut x = self.load();
                permute(&mut x, rounds);
                self.store(x);
            },
        );
    }

    /// Takes in `len` bytes of every lane's data, with a permutation after each block.
    #[inline(always)]
    pub fn steps<F: Format, D: Data>(
        &mut self,
        streams: &mut Streams<D>,
        len: usize,
        decrypt: bool,
    ) {
        let mut x = self.load();
        for step in 0..len / STEP {
            let mut words = Self::gather::<F, D>(streams, STEP * step);
            each!(i in 2 => {
                words[i] = exchange(&mut x[i % (F::RATE / 8)], words[i], decrypt);
                if i == 1 && D::WRITABLE {
                    Self::scatter::<F, D>(streams, STEP * step, words);
                }
                if i == 1 || F::RATE == 8 {
                    permute(&mut x, F::ROUNDS);
                }
            });
        }
        self.store(x);
    }

    /// The first and the second word of each lane's next step.
    ///
    /// Filling vectors 16 bytes at a time costs no more shuffles than transposing whole vectors,
    /// and lets a run have any length.
    #[inline(always)]
    fn gather<F: Format, D: Data>(streams: &Streams<D>, offset: usize) -> [Wide<S>; 2] {
        let [even, odd] = array!(parity => S::Wide::from_lanes(
            #[inline(always)]
            |pair| S::V128::load(streams.input(2 * pair + parity, offset, STEP)),
        ));
        let words = [even.zip_low::<u64>(odd), even.zip_high::<u64>(odd)];
        array!(i => F::order(Packed::new(words[i])))
    }

    #[inline(always)]
    fn scatter<F: Format, D: Data>(streams: &mut Streams<D>, offset: usize, words: [Wide<S>; 2]) {
        let [first, second] = array!(i => F::order(words[i]).0);
        let by_parity = [first.zip_low::<u64>(second), first.zip_high::<u64>(second)];
        each!(lane in 8 => if lane < Self::WIDTH {
            by_parity[lane % 2].lane(lane / 2).store(streams.output(lane, offset, STEP));
        });
    }

    #[inline(always)]
    fn load(&self) -> State<Wide<S>> {
        array!(i => Packed::read_le(&self.0[i]))
    }

    #[inline(always)]
    fn store(&mut self, x: State<Wide<S>>) {
        each!(i in 5 => x[i].write_le(&mut self.0[i]));
    }
}
