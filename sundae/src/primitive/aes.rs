//! AES-128, for one chain of blocks or for a group.

use super::{Chained, Parallel};
use aeadkit_common::aes::{Aes, Aes128Key, Blocks, RoundKeys, Rounds, planes};
use aeadkit_common::cpu::target::{COMPACT, UNOPTIMISED};
use aeadkit_common::cpu::{Bits, Vector, pin_reference};
use aeadkit_common::mode::MAX_WIDTH;
use aeadkit_common::secret::Zero;
use aeadkit_common::{array, each, inlined};
use core::marker::PhantomData;

/// A whole group is one set of planes.
impl<A: Aes> Parallel<8> for planes::Keys<A> {
    type Cpu = A;
    type Blocks = Blocks<A>;

    #[inline(always)]
    fn set(&self, _: usize) -> impl FnMut([Blocks<A>; 8], usize) -> [Blocks<A>; 8] {
        inlined!(move |blocks, _| A::call(inlined!(move || self.apply::<false>(blocks))))
    }
}

/// One key for every lane of the widest vectors.
pub struct SharedKey<'a, A>(pub &'a Aes128Key, pub PhantomData<A>);

impl<A: Aes, const N: usize> Parallel<N> for SharedKey<'_, A> {
    type Cpu = A;
    type Blocks = Blocks<A>;

    #[inline(always)]
    fn mask(&self) -> Blocks<A> {
        // ARM's instruction adds the first round key at no cost, so there the mask is zero.
        let first = self.0.for_encryption::<A::Many>().0[0];
        if const { A::Many::KEY_FIRST } { Zero::zeroed() } else { A::Many::leave(first, 0) }
    }

    #[inline(always)]
    fn set(&self, _: usize) -> impl FnMut([Blocks<A>; N], usize) -> [Blocks<A>; N] {
        let kept = self.0.for_encryption::<A::Many>();
        inlined!(move |blocks, _| {
            if const { A::Many::KEY_FIRST } {
                return kept.apply_then_xor(blocks);
            }
            // On x86 a round can take its key from memory. Without the barrier, LLVM loads all the
            // keys before the loop, and spills them.
            let mut keys = pin_reference(self.0).for_encryption::<A::Many>();
            (keys.0[0], keys.0[10]) = (Zero::zeroed(), keys.0[10] ^ keys.0[0]);
            keys.apply(blocks)
        })
    }
}

/// A key for each message. To gather them into wider vectors would take as long as the rounds.
pub struct OwnKeys<'a, A>(pub &'a [&'a Aes128Key; MAX_WIDTH], pub PhantomData<A>);

impl<A: Aes> Parallel<8> for OwnKeys<'_, A> {
    type Cpu = A;
    type Blocks = A::V128;

    #[inline(always)]
    fn set(&self, first: usize) -> impl FnMut([A::V128; 8], usize) -> [A::V128; 8] {
        let keys = &self.0.as_chunks().0[first / 8];
        inlined!(move |blocks, _| Aes128Key::encrypt_each::<A::One, 8>(keys, blocks))
    }
}

/// Round keys for a chain that is nothing but AES instructions, ten for each block.
pub struct Instructions<R: Rounds>(pub RoundKeys<R>);

impl<R: Rounds<Blocks: Vector<Lane = R::Blocks>>> Chained for Instructions<R> {
    type Block = R::Blocks;
    /// Two values whose XOR is the block plus the first round key. ARM's instruction does that
    /// XOR itself; on x86 the second value is zero.
    type State = (R::State, R::State);

    #[inline(always)]
    fn enter(&self, block: R::Blocks) -> Self::State {
        let (block, key) = (R::enter(block, 0), self.0.0[0]);
        if R::KEY_FIRST { (block, key) } else { (block ^ key, Zero::zeroed()) }
    }

    #[inline(always)]
    fn leave(&self, (state, pending): Self::State) -> R::Blocks {
        R::leave(state ^ (pending ^ self.0.0[0]), 0)
    }

    #[inline(always)]
    fn step(&self, (state, pending): Self::State, next: R::Blocks) -> Self::State {
        // Without `hide`, LLVM copies the state to another register, which adds latency on ARM.
        let state = if R::KEY_FIRST { R::enter(R::leave(state, 0).hide(), 0) } else { state };
        let (keys, mut state) = (&self.0.0, state ^ pending);
        each!(r in 9 => state = R::round(state, keys[r + 1], r + 1));
        let between_calls = keys[10] ^ keys[0] ^ R::enter(next, 0);
        if R::KEY_FIRST {
            (R::last_round(state, Zero::zeroed()), between_calls)
        } else {
            (R::last_round(state, between_calls), Zero::zeroed())
        }
    }
}

/// Round keys for AES in software. They serve every lane, so that one call can take two blocks.
pub struct Software<'a, A: Aes>(pub &'a RoundKeys<A::Many>);

impl<A: Aes> Software<'_, A> {
    /// A subroutine takes and returns a vector through memory. With wide vectors, that and the wiping of its
    /// frame add too much to the latency of a chain.
    #[inline(always)]
    fn encrypt(&self, blocks: Blocks<A>) -> Blocks<A> {
        if const { !A::HARDWARE && A::Wide::LANES > 1 && !COMPACT && !UNOPTIMISED } {
            self.0.encrypt_inline(blocks)
        } else {
            self.0.apply_one(blocks)
        }
    }
}

impl<A: Aes> Chained for Software<'_, A> {
    type Block = A::V128;
    type State = A::V128;

    #[inline(always)]
    fn enter(&self, block: A::V128) -> A::V128 {
        block
    }

    #[inline(always)]
    fn leave(&self, state: A::V128) -> A::V128 {
        state
    }

    #[inline(always)]
    fn step(&self, state: A::V128, next: A::V128) -> A::V128 {
        self.encrypt(Vector::splat(state)).lane(0) ^ next
    }

    #[inline(always)]
    fn step_both(&self, states: [A::V128; 2], ciphertext: A::V128) -> [A::V128; 2] {
        let [keystream, mac] = if const { Blocks::<A>::LANES > 1 } {
            let both = self.encrypt(Vector::from_lanes(inlined!(|lane| states[lane % 2])));
            [both.lane(0), both.lane(1)]
        } else {
            let both = self.0.encrypt_two(array!(n => Vector::splat(states[n])));
            [both[0].lane(0), both[1].lane(0)]
        };
        [keystream, mac ^ keystream ^ ciphertext]
    }
}

/// A whole group is one vector.
impl<A: Aes> Parallel<1> for Software<'_, A> {
    type Cpu = A;
    type Blocks = Blocks<A>;

    #[inline(always)]
    fn set(&self, _: usize) -> impl FnMut([Blocks<A>; 1], usize) -> [Blocks<A>; 1] {
        inlined!(|blocks, _| self.0.apply(blocks))
    }
}
