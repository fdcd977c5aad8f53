//! `Gift128b`.

use crate::keyed::{Cipher, Counted, OnLevel};
use crate::passes::Pass;
use crate::pool::Pooled;
use crate::{ctr, memory};
use aead::array::Array;
use aead::consts::U16;
use aeadkit_common::cpu::target::WIDE_WORDS;
use aeadkit_common::cpu::{Block, HasBackend, Simd};
use aeadkit_common::mode::Grouping;
use aeadkit_common::{Backend, kernel};
use aeadkit_gift::internal::GiftKey;
use core::marker::PhantomData;

impl Cipher for GiftKey {
    #[inline]
    fn new(key: &Array<u8, U16>, backend: Backend) -> Self {
        Self::new(key, backend)
    }

    fn encrypt_block(&self, block: &mut Block) {
        self.encrypt_sliced(block);
    }

    #[inline]
    fn run(&self, pass: impl Pass) {
        run(self.backend(), self, pass);
    }
}

kernel! {
    fn run<S: Simd, P: Pass>(key: &GiftKey, pass: P) {
        memory::run::<S>(pass, |blocks| key.encrypt_sliced(blocks));
    }

    pub fn pool<S: Simd>() -> Option<&'static Grouping<ctr::Key<Counted<GiftKey, 8>>>> {
        if const { S::HAS_VECTORS && WIDE_WORDS } { Some(&Pooled::<GiftOn<S>>::POOL) } else { None }
    }
}

struct GiftOn<S>(PhantomData<S>);

impl<S: Simd> OnLevel for GiftOn<S> {
    type Cipher = GiftKey;
    type Cpu = S;

    #[inline(always)]
    fn run_each<'k>(passes: impl Iterator<Item = (&'k GiftKey, impl Pass)>) {
        memory::run_each::<S, _>(passes, GiftKey::encrypt_sliced);
    }

    #[inline(always)]
    fn encrypt_each<'k>(key: impl Fn(usize) -> &'k GiftKey, blocks: &mut [Block]) {
        memory::encrypt_each(key, blocks, GiftKey::encrypt_sliced);
    }
}
