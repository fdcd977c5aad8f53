//! AES-128.

use super::{Cipher, through_memory};
use crate::passes::Pass;
use aead::{array::Array, consts::U16};
use aeadkit_common::Backend;
use aeadkit_common::internal::{
    Aes, Aes128Key, AesKernel, Block, KeyedAes, RoundKeys, Rounds, Vector,
};

impl Cipher for KeyedAes {
    #[inline]
    fn new(key: &Array<u8, U16>, backend: Backend) -> Self {
        Self::expand(&key.0, backend)
    }

    fn backend(&self) -> Backend {
        self.backend
    }

    fn encrypt_block(&self, block: &mut Block) {
        self.backend.run_aes(OneBlock(&self.key, block));
    }

    #[inline]
    fn run<P: Pass>(&self, pass: P) -> P {
        self.backend.run_aes(Keyed(&self.key, pass))
    }
}

struct OneBlock<'a>(&'a Aes128Key, &'a mut Block);

impl AesKernel for OneBlock<'_> {
    type Output = ();

    #[inline(always)]
    fn run<A: Aes>(self) {
        self.0.for_encryption::<A::One>().apply_one(Vector::load(self.1)).store(self.1);
    }
}

struct Keyed<'a, P>(&'a Aes128Key, P);

impl<P: Pass> AesKernel for Keyed<'_, P> {
    type Output = P;

    #[inline(always)]
    fn run<A: Aes>(self) -> P {
        let Self(key, mut pass) = self;
        let many = key.for_encryption::<A::Many>();
        if const { !A::HARDWARE } {
            return through_memory::<A, P>(
                pass,
                #[inline(always)]
                |blocks| {
                    for blocks in blocks.chunks_mut(<A::Many as Rounds>::Blocks::BYTES) {
                        many.apply_one(Vector::load_nth(blocks, 0)).store_nth(blocks, 0);
                    }
                },
            );
        }
        let at = steps::<_, 8>(&many, 0, pass.whole_blocks(), &mut pass);
        // The CPU overlaps the narrow steps that remain.
        let at = steps::<_, 2>(&many, at, pass.whole_blocks(), &mut pass);
        steps::<_, 1>(&key.for_encryption::<A::One>(), at, pass.blocks(), &mut pass);
        pass
    }
}

/// Takes `N` vectors at a time from block `at`, and returns where no more fit before `end`.
#[inline(always)]
fn steps<R: Rounds, const N: usize>(
    keys: &RoundKeys<R>,
    mut at: usize,
    end: usize,
    pass: &mut impl Pass,
) -> usize {
    while end - at >= N * R::Blocks::LANES {
        pass.outputs(at, keys.apply::<N>(pass.inputs(at)));
        at += N * R::Blocks::LANES;
    }
    at
}
