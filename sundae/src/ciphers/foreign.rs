//! A block cipher of the user's choice.

use crate::alone::{self, Chained};
use crate::mode::{Key, flags};
use aead::TagPosition;
use aead::consts::U16;
use aeadkit_common::cpu::{Portable, Simd, Vector};
use aeadkit_common::mode::{Direction, Foreign, Job, Mode};
use aeadkit_common::secret::{FOREIGN_CIPHER, Secret, wiping_stack};
use cipher::{BlockCipherEncBackend, BlockCipherEncClosure, BlockCipherEncrypt, BlockSizeUser};
use core::marker::PhantomData;

type Integer = <Portable as Simd>::V128;

/// The mode over the cipher `C`.
pub struct Over<C>(PhantomData<C>);

impl<C: BlockCipherEncrypt<BlockSize = U16>> Over<C> {
    pub fn key(cipher: C, nonce_len: usize) -> Key<Foreign<C>> {
        let mut key = Key { cipher: Foreign(cipher), starts: Secret::default() };
        for (start, has_message) in key.starts.iter_mut().zip([false, true]) {
            *start = flags::<Integer>(nonce_len, true, has_message).to_block();
            key.cipher.0.encrypt_block(start.into());
        }
        key
    }
}

impl<C: BlockCipherEncrypt<BlockSize = U16>> Mode for Over<C> {
    type Key = Key<Foreign<C>>;
    const TAG_POSITION: TagPosition = TagPosition::Prefix;

    fn crypt(job: &mut Job<'_, Key<Foreign<C>>>, direction: Direction) {
        let (cipher, mut has_run) = (&job.key.cipher.0, false);
        let crypt = Crypt(job.reborrow(), direction, &mut has_run);
        wiping_stack(FOREIGN_CIPHER, || cipher.encrypt_with_backend(crypt));
        // Otherwise the received tag would be compared with itself.
        assert!(has_run, "a block cipher calls the closure that it is given");
    }
}

/// The whole message runs inside one call, so the cipher dispatches once.
struct Crypt<'a, E>(Job<'a, Key<E>>, Direction, &'a mut bool);

impl<E> BlockSizeUser for Crypt<'_, E> {
    type BlockSize = U16;
}

impl<E> BlockCipherEncClosure for Crypt<'_, E> {
    #[inline(always)]
    fn call<B: BlockCipherEncBackend<BlockSize = U16>>(mut self, backend: &B) {
        alone::crypt(&Dispatched(backend), &mut self.0, self.1);
        *self.2 = true;
    }
}

struct Dispatched<'a, B>(&'a B);

impl<B: BlockCipherEncBackend<BlockSize = U16>> Chained for Dispatched<'_, B> {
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
