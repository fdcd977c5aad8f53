//! One message over a block cipher of the user's choice.

use super::one_message;
use crate::mode::{Key, flags};
use crate::primitive::foreign::{Dispatched, Integer};
use aead::consts::U16;
use aeadkit_common::cpu::Vector;
use aeadkit_common::mode::{Direction, Foreign, Job};
use aeadkit_common::secret::{FOREIGN_CIPHER, Secret, wiping_stack};
use cipher::{BlockCipherEncBackend, BlockCipherEncClosure, BlockCipherEncrypt, BlockSizeUser};

/// A key for nonces of `nonce_len` bytes.
#[inline(always)]
pub fn key<C: BlockCipherEncrypt<BlockSize = U16>>(cipher: C, nonce_len: usize) -> Key<Foreign<C>> {
    let mut key = Key { cipher: Foreign(cipher), starts: Secret::default() };
    for (start, has_message) in key.starts.iter_mut().zip([false, true]) {
        *start = flags::<Integer>(nonce_len, true, has_message).to_block();
        key.cipher.0.encrypt_block(start.into());
    }
    key
}

/// Does what `Mode::crypt` does.
#[inline(always)]
pub fn crypt<C: BlockCipherEncrypt<BlockSize = U16>>(
    job: &mut Job<'_, Key<Foreign<C>>>,
    direction: Direction,
) {
    let (cipher, mut has_run) = (&job.key.cipher.0, false);
    let crypt = Crypt(job.reborrow(), direction, &mut has_run);
    wiping_stack(FOREIGN_CIPHER, || cipher.encrypt_with_backend(crypt));
    // If it had not run, the received tag would be compared with itself, and accepted.
    assert!(has_run, "a block cipher calls the closure that it is given");
}

/// The whole message runs inside one call, so the cipher dispatches once.
struct Crypt<'a, E>(Job<'a, Key<E>>, Direction, &'a mut bool);

impl<E> BlockSizeUser for Crypt<'_, E> {
    type BlockSize = U16;
}

impl<E> BlockCipherEncClosure for Crypt<'_, E> {
    #[inline(always)]
    fn call<B: BlockCipherEncBackend<BlockSize = U16>>(mut self, backend: &B) {
        one_message::crypt(&Dispatched(backend), &mut self.0, self.1);
        *self.2 = true;
    }
}
