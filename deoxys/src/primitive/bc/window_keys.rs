//! Subtweakeys for long strings, where every other vector instruction competes with the AES rounds for a
//! pipeline.
//!
//! Within a *window* of consecutive block numbers, tweaks differ only in their last byte. So each
//! subtweakey is a single XOR away from that of the window's first block, as Deoxys's designers
//! point out. A round of a step of eight vectors is:
//!
//! ```text
//! k = the window's key for this round                            one load
//! for n in 0..4:  key[n] = k ^ table[round][the vector's numbers]    four XORs with a load each
//!                 state[n] = AES(state[n], key[n])
//! c = table[round][the numbers in four vectors]                  one load
//! for n in 0..4:  state[4 + n] = AES(state[4 + n], key[n] ^ c)       four XORs in registers
//! ```
//!
//! Taking all eight from the table is 8% slower on Zen 3, which loads two vectors a cycle at best.
//! Taking fewer than half from it is 6% slower on Zen 5.

use super::instructions::{Subtweakeys, cipher};
use super::schedule::Schedule;
use super::tables::{H_POWERS, Numbers, PositionBits, SLOTS};
use aeadkit_common::aes::{Aes, Rounds};
use aeadkit_common::cpu::target::Align32;
use aeadkit_common::cpu::{Bits, Block, Vector};
use aeadkit_common::secret::Scratch;
use aeadkit_common::{array, each};

/// The subtweakeys of a window's first block, for one direction.
#[derive(Default)]
pub struct WindowKeys<const INVERSE: bool>(Scratch<[Block; SLOTS]>, Align32);

impl<const INVERSE: bool> WindowKeys<INVERSE> {
    #[inline(always)]
    pub fn fill<A: Aes>(&mut self, key: &Schedule, tweak: A::V128) {
        if const { INVERSE } {
            each!(round in 17 => {
                let sum = A::V128::load(key.key(round)) ^ tweak.shuffle_bytes(Vector::load(&H_POWERS[round]));
                let unmixed = A::One::leave(A::One::unmix(A::One::enter(sum, 0), 0), 0);
                if round == 0 { sum } else { unmixed }.store(&mut self.0[round]);
            });
            return;
        }
        each!(round in SLOTS => if round.is_multiple_of(A::UpTo256::LANES) {
            let moved = A::UpTo256::splat(tweak).shuffle_bytes(Vector::load(H_POWERS[round % 8..].as_flattened()));
            (moved ^ key.keys_from(round)).store(self.0[round..].as_flattened_mut());
        });
    }

    /// The subtweakeys of the step that starts with block `number`, a multiple of its length.
    #[inline(always)]
    pub fn for_step<V>(&self, number: u64) -> StepKeys<'_, V> {
        StepKeys::new(&self.0, number, INVERSE)
    }
}

/// Encrypts `N` vectors whose tweaks are only their block numbers, from `number` on and within the first
/// window. That window's subtweakeys are the round keys themselves.
#[inline(always)]
pub fn encrypt_from_zero<R: Rounds, const N: usize>(
    key: &Schedule,
    number: usize,
    last_tweaks: Option<R::Blocks>,
    blocks: [R::Blocks; N],
) -> [R::Blocks; N] {
    let key = key.afresh();
    let keys = StepKeys { last_tweaks, ..StepKeys::new(key.keys(), number as u64, false) };
    cipher::<R, _, N, false>(key.rounds(), keys, blocks)
}

/// The subtweakeys of the vectors of one step.
pub struct StepKeys<'a, V> {
    keys: &'a [Block; SLOTS],
    numbers: Numbers,
    bits: PositionBits,
    /// Any tweaks that the last vector has in place of its numbers, in a step of under eight.
    last_tweaks: Option<V>,
}

impl<'a, V> StepKeys<'a, V> {
    #[inline(always)]
    fn new(keys: &'a [Block; SLOTS], number: u64, inverse: bool) -> Self {
        let (numbers, bits) = (Numbers::new(number as usize, inverse), PositionBits::new(inverse));
        Self { keys, numbers, bits, last_tweaks: None }
    }
}

impl<R: Rounds, const N: usize> Subtweakeys<R, N> for StepKeys<'_, R::Blocks> {
    #[inline(always)]
    fn apply(
        &mut self,
        round: usize,
        states: &mut [R::State; N],
        step: impl Fn(R::State, R::State) -> R::State,
    ) {
        let (lanes, key) = (R::Blocks::LANES, R::Blocks::splat_block(&self.keys[round]));
        if const { N < 8 } {
            let numbers = self.numbers.row(round);
            let keys: [_; N] = array!(n => {
                key ^ match self.last_tweaks {
                    Some(tweaks) if n + 1 == N => tweaks.shuffle_bytes(Vector::splat_block(&H_POWERS[round])),
                    _ => Vector::load(numbers[n * lanes..].as_flattened()),
                }
            });
            return each!(n in N => states[n] = step(states[n], R::enter(keys[n], 0)));
        }
        self.bits.next_round();
        if const { R::KEY_FIRST } {
            return self.in_eights::<R, N>(key, round, states, step);
        }
        let numbers = self.numbers.row(round);
        for (i, states) in states.as_chunks_mut::<8>().0.iter_mut().enumerate() {
            // Without these barriers, LLVM regroups and reorders the XORs.
            let four: [R::Blocks; 4] = array!(n => {
                (key ^ Vector::load(numbers[(8 * i + n) * lanes..].as_flattened())).pin()
            });
            each!(n in 4 => states[n] = step(states[n], R::enter(four[n], 0)));
            let change = self.bits.get(round, 2);
            let four: [R::Blocks; 4] = array!(n => (four[n] ^ change).pin());
            each!(n in 4 => states[4 + n] = step(states[4 + n], R::enter(four[n], 0)));
        }
    }
}

impl<V> StepKeys<'_, V> {
    /// ARM's form, for 8 or 16 single blocks. Its in-order cores wait whenever an XOR follows a round, and
    /// are slow to load two vectors at once. So it takes eight at a time, and loads each vector separately.
    #[inline(always)]
    fn in_eights<R: Rounds, const N: usize>(
        &mut self,
        key: R::Blocks,
        round: usize,
        states: &mut [R::State; N],
        step: impl Fn(R::State, R::State) -> R::State,
    ) {
        let first = Vector::splat_block(&self.numbers.row(round)[0]);
        let changes: [R::Blocks; 4] = array!(bit => self.bits.get(round, bit));
        let mut eight = [(key ^ first).pin(); 8];
        each!(n in 8 => if n > 0 {
            let bit = n.ilog2() as usize;
            eight[n] = (eight[n - (1 << bit)] ^ changes[bit]).pin();
        });
        for (half, states) in states.as_chunks_mut::<8>().0.iter_mut().enumerate() {
            if half > 0 {
                eight = array!(n => (eight[n] ^ changes[3]).pin());
            }
            each!(n in 8 => states[n] = R::enter(R::leave(step(states[n], R::enter(eight[n], 0)), 0).pin(), 0));
        }
    }
}
