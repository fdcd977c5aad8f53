//! Subtweakeys for long runs, where every vector instruction takes a turn from the AES rounds.
//!
//! Within a *window* of consecutive block numbers, tweaks differ only in their last byte. So each
//! subtweakey is a single XOR away from that of the window's first block, as Deoxys's designers
//! point out. A round of a batch of eight vectors is:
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

use super::instructions::Subtweakeys;
use super::schedule::Schedule;
use super::tables::{H_POWERS, Numbers, SLOTS};
use aeadkit_common::aes::{Aes, Rounds};
use aeadkit_common::cpu::target::Align32;
use aeadkit_common::cpu::{Bits, Block, Vector};
use aeadkit_common::secret::Secret;
use aeadkit_common::{array, each};

/// The subtweakeys of a window's first block, for one direction.
#[derive(Default)]
pub struct WindowKeys<const INVERSE: bool>(Secret<[Block; SLOTS]>, Align32);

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

    /// The subtweakeys of the batch that starts with block `number`, a multiple of its length.
    #[inline(always)]
    pub fn batch(&self, number: u64) -> Batch<'_> {
        let (numbers, changes) = (Numbers::new(number as usize, INVERSE), Numbers::new(0, INVERSE));
        Batch { keys: &self.0, numbers, changes }
    }
}

pub struct Batch<'a> {
    keys: &'a [Block; SLOTS],
    numbers: Numbers,
    changes: Numbers,
}

impl<R: Rounds, const N: usize> Subtweakeys<R, N> for Batch<'_> {
    #[inline(always)]
    fn apply(
        &mut self,
        round: usize,
        states: &mut [R::State; N],
        step: impl Fn(R::State, R::State) -> R::State,
    ) {
        let (lanes, key) = (R::Blocks::LANES, R::Blocks::splat_block(&self.keys[round]));
        if const { R::KEY_FIRST } {
            return self.in_eights::<R, N>(key, round, states, step);
        }
        let (changes, numbers) = (self.changes.row(round), self.numbers.row(round));
        for (i, states) in states.as_chunks_mut::<8>().0.iter_mut().enumerate() {
            // Pinned, or the compiler regroups and reorders the XORs.
            let four: [R::Blocks; 4] = array!(n => {
                (key ^ Vector::load(numbers[(8 * i + n) * lanes..].as_flattened())).pin()
            });
            each!(n in 4 => states[n] = step(states[n], R::enter(four[n], 0)));
            let change = Vector::splat_block(&changes[4 * lanes]);
            let four: [R::Blocks; 4] = array!(n => (four[n] ^ change).pin());
            each!(n in 4 => states[4 + n] = step(states[4 + n], R::enter(four[n], 0)));
        }
    }
}

impl Batch<'_> {
    /// ARM's form, for 16 single blocks. Its in-order cores wait whenever an XOR follows a round, and
    /// are slow to load two vectors at once. So it takes eight at a time, and reads each vector apart.
    #[inline(always)]
    fn in_eights<R: Rounds, const N: usize>(
        &mut self,
        key: R::Blocks,
        round: usize,
        states: &mut [R::State; N],
        step: impl Fn(R::State, R::State) -> R::State,
    ) {
        let first = Vector::splat_block(&self.numbers.row(round)[0]);
        let changes: [R::Blocks; 4] =
            array!(bit => Vector::splat_block(&self.changes.row(round)[1 << bit]));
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
