//! A block cipher of the user's choice.

use super::Cipher;
use crate::chain::{Chain, Task};
use aead::{Key, KeyInit, consts::U16};
use aeadkit_common::Backend;
use aeadkit_common::internal::{Portable, Simd, Vector};
use cipher::{BlockCipherEncBackend, BlockCipherEncClosure, BlockCipherEncrypt, BlockSizeUser};

type Integer = <Portable as Simd>::V128;

/// The cipher picks its own instructions, so the back end is only kept to be handed back.
#[derive(Clone)]
pub struct Foreign<C>(C, Backend);

impl<C: BlockCipherEncrypt<BlockSize = U16> + KeyInit> Cipher for Foreign<C> {
    type KeySize = C::KeySize;

    fn new(key: &Key<C>, backend: Backend) -> Self {
        Self(C::new(key), backend)
    }

    fn backend(&self) -> Backend {
        self.1
    }

    fn run<T: Task>(&self, task: T) -> T::Output {
        let mut output = None;
        self.0.encrypt_with_backend(Closure(task, &mut output));
        output.expect("a block cipher calls the closure that it is given")
    }
}

/// The whole message runs inside one call, so the cipher dispatches once.
struct Closure<'a, T: Task>(T, &'a mut Option<T::Output>);

impl<T: Task> BlockSizeUser for Closure<'_, T> {
    type BlockSize = U16;
}

impl<T: Task> BlockCipherEncClosure for Closure<'_, T> {
    #[inline(always)]
    fn call<B: BlockCipherEncBackend<BlockSize = U16>>(self, backend: &B) {
        *self.1 = Some(self.0.run(&Chained(backend)));
    }
}

struct Chained<'a, B>(&'a B);

impl<B: BlockCipherEncBackend<BlockSize = U16>> Chain for Chained<'_, B> {
    type Block = Integer;
    type State = Integer;

    #[inline(always)]
    fn enter(&self, block: Integer) -> Integer {
        block
    }

    #[inline(always)]
    fn leave(&self, state: Integer) -> Integer {
        state
    }

    #[inline(always)]
    fn step(&self, state: Integer, next: Integer) -> Integer {
        let mut block = state.to_block().into();
        self.0.encrypt_block_inplace(&mut block);
        Integer::load(&block) ^ next
    }
}
