//! `Gift128b`.

use super::{Cipher, through_memory};
use crate::passes::Pass;
use aead::{array::Array, consts::U16};
use aeadkit_common::Backend;
use aeadkit_common::internal::{Block, Kernel, Simd, mode::HasBackend};
use aeadkit_gift::internal::GiftKey;

#[derive(Clone)]
pub struct Gift(GiftKey);

impl Cipher for Gift {
    #[inline]
    fn new(key: &Array<u8, U16>, backend: Backend) -> Self {
        Self(GiftKey::new(key, backend))
    }

    fn backend(&self) -> Backend {
        self.0.backend()
    }

    fn encrypt_block(&self, block: &mut Block) {
        self.0.encrypt_sliced(block);
    }

    #[inline]
    fn run<P: Pass>(&self, pass: P) -> P {
        self.0.backend().run(Keyed(&self.0, pass))
    }
}

struct Keyed<'a, P>(&'a GiftKey, P);

impl<P: Pass> Kernel for Keyed<'_, P> {
    type Output = P;

    #[inline(always)]
    fn run<S: Simd>(self) -> P {
        through_memory::<S, P>(self.1, |blocks| self.0.encrypt_sliced(blocks))
    }
}
