//! `Gift128b`.

use super::{Cipher, RunInLanes};
use crate::batch::{InLanes, Parallel, Window};
use crate::chain::{Chain, Task};
use aead::{array::Array, consts::U16};
use aeadkit_common::internal::{Kernel, Simd, Vector};
use aeadkit_common::{Backend, array, each};
use aeadkit_gift::internal::{GiftKey, Layout, Planes, Serial, SerialJob};

#[derive(Clone)]
pub struct Gift(GiftKey);

impl Cipher for Gift {
    type KeySize = U16;

    #[inline]
    fn new(key: &Array<u8, U16>, backend: Backend) -> Self {
        Self(GiftKey::new(key, backend))
    }

    fn backend(&self) -> Backend {
        self.0.backend()
    }

    #[inline]
    fn run<T: Task>(&self, task: T) -> T::Output {
        self.0.backend().run(Keyed(&self.0, task))
    }

    fn lanes(&self) -> Option<RunInLanes<Self>> {
        self.backend().run(ChooseLanes)
    }
}

struct Keyed<'a, T>(&'a GiftKey, T);

impl<T: Task> Kernel for Keyed<'_, T> {
    type Output = T::Output;

    #[inline(always)]
    fn run<S: Simd>(self) -> T::Output {
        self.0.run_serial::<S, _>(self)
    }
}

impl<T: Task> SerialJob for Keyed<'_, T> {
    type Output = T::Output;

    #[inline(always)]
    fn run<C: Serial>(self, cipher: &C) -> T::Output {
        self.1.run(&Chained(cipher))
    }
}

struct ChooseLanes;

impl Kernel for ChooseLanes {
    type Output = Option<RunInLanes<Gift>>;

    #[inline(always)]
    fn run<S: Simd>(self) -> Self::Output {
        if const { S::REGISTERS > 0 } { Some(run_in_lanes::<S>) } else { None }
    }
}

fn run_in_lanes<S: Simd>(Gift(key): &Gift, window: Window<'_, '_>) {
    S::call(
        #[inline(always)]
        || {
            let mut planes = Planes::<S>::empty();
            planes.expand(key);
            Kernel::run::<S>(Keyed(key, InLanes::<_, 8>(window, &planes)));
        },
    );
}

impl<S: Simd> Parallel<8> for Planes<S> {
    type Cpu = S;
    type Blocks = S::Wide;

    #[inline(always)]
    fn encrypt(&self, blocks: [S::Wide; 8]) -> [S::Wide; 8] {
        let mut bytes = [[0; 16]; 32];
        each!(i in 8 => blocks[i].store(bytes[i * S::Wide::LANES..].as_flattened_mut()));
        self.encrypt_group(&mut bytes);
        array!(i => Vector::load(bytes[i * S::Wide::LANES..].as_flattened()))
    }
}

struct Chained<'a, C>(&'a C);

impl<C: Serial> Chain for Chained<'_, C> {
    type Block = C::Block;
    type State = C::State;

    #[inline(always)]
    fn enter(&self, block: C::Block) -> C::State {
        C::enter(Layout::Slices, block)
    }

    #[inline(always)]
    fn leave(&self, state: C::State) -> C::Block {
        C::leave(Layout::Slices, state)
    }

    #[inline(always)]
    fn step(&self, state: C::State, next: C::Block) -> C::State {
        self.0.encrypt(state) ^ self.enter(next)
    }

    #[inline(always)]
    fn step_both(&self, states: [C::State; 2], ciphertext: C::Block) -> [C::State; 2] {
        let [keystream, mac] = self.0.encrypt_two(states);
        [keystream, mac ^ keystream ^ self.enter(ciphertext)]
    }
}
