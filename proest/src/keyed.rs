//! The keys of the three modes, and the kernels that run each on its back end.

use crate::ape;
use crate::batch::BatchKey;
use crate::block::Block;
use crate::blocks::Blocks;
use crate::copa::{self, CopaKey};
use crate::even_mansour::{Absorbed, Cipher, FORWARD, Key, absorb_runs};
use crate::otr::{self, OtrKey};
use crate::padded::PaddedMode;
use crate::permutation::{Permutation, inverted, permuted, with_state};
use crate::size::Size;
use aeadkit_common::cpu::{HasBackend, Simd, Vector};
use aeadkit_common::mode::Direction;
use aeadkit_common::secret::{Secret, Verdict};
use aeadkit_common::{Backend, each, inlined, kernel};

/// The key of COPA or OTR.
#[derive(Clone)]
pub struct EvenMansour<P: Size> {
    key: Secret<Block<P>>,
    of_zero: Secret<Block<P>>,
    backend: Backend,
}

impl<P: Permutation> EvenMansour<P> {
    fn new(key: &[u8], backend: Backend) -> Self {
        let mut cipher = Self { key: Secret(Block::new(key)), of_zero: Secret::default(), backend };
        *cipher.of_zero = cipher.encrypt(*cipher.of_zero);
        cipher
    }
}

impl<P: Permutation> Cipher<Block<P>> for EvenMansour<P> {
    #[inline(always)]
    fn run<const INVERSE: bool>(
        &self,
        output: &mut Block<P>,
        input: &Block<P>,
        before: Option<&Block<P>>,
        after: Option<&Block<P>>,
    ) {
        let terms = &Terms { key: &self.key, input, before, after };
        if INVERSE {
            decrypt_block(self.backend, output, terms)
        } else {
            encrypt_block(self.backend, output, terms)
        }
    }
}

impl<P: Permutation> Key<P> for EvenMansour<P> {
    #[cfg_attr(target_pointer_width = "64", inline)]
    #[cfg_attr(not(target_pointer_width = "64"), inline(never))]
    fn encrypt(&self, block: Block<P>) -> Block<P> {
        let mut output = block;
        self.run::<FORWARD>(&mut output, &block, None, None);
        output
    }

    #[inline(always)]
    fn of_zero(&self) -> Block<P> {
        *self.of_zero
    }

    #[inline(always)]
    fn absorb_batches(&self, hash: &mut Absorbed<P>, blocks: &mut &[u8]) {
        if blocks.len() > P::BYTES {
            absorb_batches(self.backend, &self.key, hash, blocks);
        }
    }
}

impl<P: Permutation> CopaKey<P> for EvenMansour<P> {
    #[inline(always)]
    fn layers_in_batches(
        &self,
        at: &mut copa::Progress<P>,
        blocks: &mut Blocks<'_>,
        direction: Direction,
    ) {
        if blocks.len() > P::BYTES {
            copa_batches(self.backend, &self.key, at, blocks, direction);
        }
    }
}

impl<P: Permutation> OtrKey<P> for EvenMansour<P> {
    #[inline(always)]
    fn feistel_in_batches(
        &self,
        at: &mut otr::Progress<P>,
        pairs: &mut Blocks<'_>,
        direction: Direction,
    ) {
        if pairs.len() > 2 * P::BYTES {
            otr_batches(self.backend, &self.key, at, pairs, direction);
        }
    }
}

/// The terms of [`Cipher::run`] on one block.
struct Terms<'a, P: Size> {
    key: &'a Block<P>,
    input: &'a Block<P>,
    before: Option<&'a Block<P>>,
    after: Option<&'a Block<P>>,
}

impl<P: Size> Terms<'_, P> {
    /// The XORs are part of the kernel, so that a block goes through memory once, in whole vectors.
    #[inline(always)]
    fn run<S: Simd>(&self, output: &mut Block<P>, permute: impl FnOnce(&Block<P>) -> Block<P>) {
        let mut state = *self.key;
        add::<P, S>(&mut state, self.before);
        add::<P, S>(&mut state, Some(self.input));
        let mut state = permute(&state);
        add::<P, S>(&mut state, Some(self.key));
        add::<P, S>(&mut state, self.after);
        *output = state;
    }
}

#[inline(always)]
fn add<P: Size, S: Simd>(sum: &mut Block<P>, term: Option<&Block<P>>) {
    match term {
        Some(term) if const { S::HAS_VECTORS } => each!(i in 4 => if i < P::BYTES / 16 {
            (S::V128::load_nth(sum, i) ^ S::V128::load_nth(term, i)).store_nth(sum, i);
        }),
        Some(term) => sum.add(term),
        None => {}
    }
}

kernel! {
    fn encrypt_block<S: Simd, P: Permutation>(output: &mut Block<P>, terms: &Terms<'_, P>) {
        terms.run::<S>(output, inlined!(|block| with_state!(permuted::<P, S>(block))));
    }

    fn decrypt_block<S: Simd, P: Permutation>(output: &mut Block<P>, terms: &Terms<'_, P>) {
        terms.run::<S>(output, inlined!(|block| with_state!(inverted::<P, S>(block))));
    }

    fn absorb_batches<S: Simd, P: Size>(key: &Block<P>, hash: &mut Absorbed<P>, blocks: &mut &[u8]) {
        BatchKey::<P, S>::run_if_faster(key, blocks.len() / P::BYTES, inlined!(|key| absorb_runs(key, hash, blocks)));
    }

    fn copa_batches<S: Simd, P: Size>(key: &Block<P>, at: &mut copa::Progress<P>, blocks: &mut Blocks<'_>, direction: Direction) {
        BatchKey::<P, S>::run_if_faster(key, blocks.len() / P::BYTES, inlined!(|key| copa::layers(key, at, blocks, direction)));
    }

    fn otr_batches<S: Simd, P: Size>(key: &Block<P>, at: &mut otr::Progress<P>, pairs: &mut Blocks<'_>, direction: Direction) {
        BatchKey::<P, S>::run_if_faster(key, pairs.len() / (2 * P::BYTES), inlined!(|key| otr::feistel(key, at, pairs, direction)));
    }

    fn ape_start<S: Simd, P: Permutation>(key: &Block<P>, nonce: &[u8], ad: &[u8]) -> Block<P> {
        with_state!(ape::start::<P, S>(key, nonce, ad))
    }

    fn ape_encrypt<S: Simd, P: Permutation>(key: &Block<P>, iv: &Block<P>, blocks: &mut Blocks<'_>) -> Block<P> {
        with_state!(ape::encrypt::<P, S>(key, iv, blocks))
    }

    fn ape_decrypt<S: Simd, P: Permutation>(key: &Block<P>, iv: &Block<P>, blocks: &mut Blocks<'_>, tag: &[u8]) -> Block<P> {
        with_state!(ape::decrypt::<P, S>(key, iv, blocks, tag))
    }
}

/// Defines the key of a mode over [`EvenMansour`].
macro_rules! parallel_modes {
    ($($name:ident: $mode:path;)*) => {$(
        #[derive(Clone)]
        pub struct $name<P: Size>(EvenMansour<P>);

        impl<P: Permutation> HasBackend for $name<P> {
            fn backend(&self) -> Backend {
                self.0.backend
            }
        }

        impl<P: Permutation> PaddedMode for $name<P> {
            type Size = P;
            const BLOCK: usize = P::BYTES;
            const STACK: usize = 32 * P::BYTES + 1024;

            fn new(key: &[u8], backend: Backend) -> Self {
                Self(EvenMansour::new(key, backend))
            }

            fn seal(&self, nonce: &[u8], ad: &[u8], blocks: Blocks<'_>, tag: &mut [u8]) {
                tag.copy_from_slice($mode(&self.0, nonce, ad, blocks, Direction::Encrypt).low());
            }

            fn open(&self, nonce: &[u8], ad: &[u8], blocks: Blocks<'_>, tag: &[u8]) -> Verdict {
                Verdict::compare($mode(&self.0, nonce, ad, blocks, Direction::Decrypt).low(), tag)
            }
        }
    )*};
}

parallel_modes! {
    Copa: copa::copa;
    Otr: otr::otr;
}

/// The key of APE, in the high half of a block.
#[derive(Clone)]
pub struct Ape<P: Size>(Secret<Block<P>>, Backend);

impl<P: Size> HasBackend for Ape<P> {
    fn backend(&self) -> Backend {
        self.1
    }
}

impl<P: Permutation> PaddedMode for Ape<P> {
    type Size = P;
    const BLOCK: usize = P::HALF;
    const STACK: usize = 8 * P::BYTES + 512;

    fn new(key: &[u8], backend: Backend) -> Self {
        Self(Secret(Block::from_high(key)), backend)
    }

    fn seal(&self, nonce: &[u8], ad: &[u8], mut blocks: Blocks<'_>, tag: &mut [u8]) {
        let iv = &ape_start(self.1, &self.0, nonce, ad);
        tag.copy_from_slice(ape_encrypt(self.1, &self.0, iv, &mut blocks).high());
    }

    fn open(&self, nonce: &[u8], ad: &[u8], mut blocks: Blocks<'_>, tag: &[u8]) -> Verdict {
        let iv = &ape_start(self.1, &self.0, nonce, ad);
        Verdict::compare(ape_decrypt(self.1, &self.0, iv, &mut blocks, tag).high(), iv.high())
    }
}
