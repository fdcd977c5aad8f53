//! AES-128.

use super::{Cipher, RunInLanes};
use crate::batch::{InLanes, Parallel, Window};
use crate::chain::{Chain, Task};
use aead::{array::Array, consts::U16};
use aeadkit_common::internal::{
    Aes, Aes128Key, AesKernel, Bits, KeyedAes, RoundKeys, Rounds, Vector, Zero,
};
use aeadkit_common::{Backend, each};

impl Cipher for KeyedAes {
    type KeySize = U16;

    #[inline]
    fn new(key: &Array<u8, U16>, backend: Backend) -> Self {
        Self::expand(&key.0, backend)
    }

    fn backend(&self) -> Backend {
        self.backend
    }

    #[inline]
    fn run<T: Task>(&self, task: T) -> T::Output {
        self.backend.run_aes(Keyed(&self.key, task))
    }

    fn lanes(&self) -> Option<RunInLanes<Self>> {
        self.backend().run_aes(ChooseLanes)
    }
}

struct Keyed<'a, T>(&'a Aes128Key, T);

impl<T: Task> AesKernel for Keyed<'_, T> {
    type Output = T::Output;

    #[inline(always)]
    fn run<A: Aes>(self) -> T::Output {
        if const { A::HARDWARE } {
            self.1.run(&Instructions::<A::One>(self.0.for_encryption::<A::One>().0))
        } else {
            self.1.run(&Software::<A>(self.0.for_encryption()))
        }
    }
}

const fn has_lanes<A: Aes>() -> bool {
    A::HARDWARE || <A::Many as Rounds>::Blocks::LANES > 1
}

struct ChooseLanes;

impl AesKernel for ChooseLanes {
    type Output = Option<RunInLanes<KeyedAes>>;

    #[inline(always)]
    fn run<A: Aes>(self) -> Self::Output {
        if const { A::HARDWARE } {
            Some(run_in_lanes::<A, 8>)
        } else if const { has_lanes::<A>() } {
            Some(run_in_lanes::<A, 1>)
        } else {
            None
        }
    }
}

fn run_in_lanes<A: Aes, const N: usize>(KeyedAes { key, .. }: &KeyedAes, window: Window<'_, '_>) {
    A::call(
        #[inline(always)]
        || Keyed(key, InLanes::<_, N>(window, &key.for_encryption::<A::Many>())).run::<A>(),
    );
}

impl<R: Rounds, const N: usize> Parallel<N> for RoundKeys<R> {
    type Cpu = R::Cpu;
    type Blocks = R::Blocks;
    // ARM's registers hold two blocks of each lane beside the keys.
    const IN_GROUPS: bool = R::KEY_FIRST && N > 1 && !cfg!(aeadkit_compact);

    #[inline(always)]
    fn encrypt(&self, blocks: [R::Blocks; N]) -> [R::Blocks; N] {
        self.apply(blocks)
    }
}

/// Round keys for a chain that is nothing but AES instructions, ten for each block.
struct Instructions<R: Rounds>([R::State; 11]);

impl<R: Rounds<Blocks: Vector<Lane = R::Blocks>>> Chain for Instructions<R> {
    type Block = R::Blocks;
    /// Two values whose XOR is the block plus the first round key. ARM's instruction does that
    /// XOR itself; on x86 the second value is zero.
    type State = (R::State, R::State);

    #[inline(always)]
    fn enter(&self, block: R::Blocks) -> Self::State {
        let (block, key) = (R::enter(block, 0), self.0[0]);
        if R::KEY_FIRST { (block, key) } else { (block ^ key, Zero::zeroed()) }
    }

    #[inline(always)]
    fn leave(&self, (state, pending): Self::State) -> R::Blocks {
        R::leave(state ^ (pending ^ self.0[0]), 0)
    }

    #[inline(always)]
    fn step(&self, (state, pending): Self::State, next: R::Blocks) -> Self::State {
        // Hidden, it stays in its register, and no copy lengthens the chain.
        let state = if R::KEY_FIRST { R::enter(R::leave(state, 0).hide(), 0) } else { state };
        let (keys, mut state) = (&self.0, state ^ pending);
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
struct Software<A: Aes>(RoundKeys<A::Many>);

impl<A: Aes> Chain for Software<A> {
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
        self.0.apply_one(Vector::splat(state)).lane(0) ^ next
    }

    #[inline(always)]
    fn step_both(&self, states: [A::V128; 2], ciphertext: A::V128) -> [A::V128; 2] {
        let [keystream, mac] = if const { has_lanes::<A>() } {
            let both = self.0.apply_one(Vector::from_lanes(
                #[inline(always)]
                |lane| states[lane % 2],
            ));
            [both.lane(0), both.lane(1)]
        } else {
            [self.encrypt(states[0]), self.encrypt(states[1])]
        };
        [keystream, mac ^ keystream ^ ciphertext]
    }
}
