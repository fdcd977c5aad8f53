//! Which form runs where: the tables come first, and then the keys of the three modes, which call them.
//!
//! APE is serial, and works on one state. COPA and OTR slice as many blocks as is worthwhile, and take
//! the others one at a time.

mod one_block;
mod sliced;

use crate::mode::blocks::Blocks;
use crate::mode::chunk::Chunk;
use crate::mode::copa::{self, CopaKey};
use crate::mode::even_mansour::{Absorbed, Cipher, FORWARD, Key, absorb_chunks};
use crate::mode::otr::{self, OtrKey};
use crate::padded::PaddedMode;
use crate::primitive::Permutation;
use crate::primitive::block::Block;
use crate::primitive::nibbles::Nibbles;
use crate::primitive::size::Size;
use aeadkit_common::cpu::{HasBackend, Simd, Vector};
use aeadkit_common::mode::Direction;
use aeadkit_common::secret::{Secret, Verdict};
use aeadkit_common::{Backend, choose, inlined, kernel};
use one_block::{ApeDecrypt, ApeEncrypt, ApeStart, ApplyCipher, Permute, Task, Terms};
use sliced::{SlicedBlocks, SlicedKey};

kernel! {
    /// Runs a task on one state. The gain is for a long message of APE.
    fn on_one_state<S: Simd, P: Permutation, T: Task<P>>(task: T) -> T::Output {
        choose! {
            InNibbles if S::HAS_VECTORS => in_nibbles::<S, P, T>(task),
                tested: "x86_64 ssse3", gain: "2.2 (Prøst-128) and 1.4 (Prøst-256) on Zen 5, with AVX2";
            InIntegers => task.run::<S, P::InIntegers>(),
                tested: "x86_64 portable";
        }
    }
}

/// Gives each row as few vectors as hold it. It has 16 bytes in Prøst-128, and 32 in Prøst-256.
#[inline(always)]
fn in_nibbles<S: Simd, P: Size, T: Task<P>>(task: T) -> T::Output {
    if const { P::BYTES == 32 } {
        task.run::<S, Nibbles<P, S::V128, 1>>()
    } else if const { S::UpTo256::LANES == 2 } {
        task.run::<S, Nibbles<P, S::UpTo256, 1>>()
    } else {
        task.run::<S, Nibbles<P, S::V128, 2>>()
    }
}

/// The fewest blocks that are faster sliced than one at a time, if a chunk has room for `count`.
#[inline(always)]
fn fewest_sliced_blocks<S: Simd>(count: usize) -> usize {
    if S::Wide::LANES > 1 { 4 } else { count / 2 + 1 }
}

/// The first chunk must also repay slicing the key and wiping a large frame. With AVX2, that takes one more
/// block of Prøst-128.
#[inline(always)]
fn is_worth_slicing<S: Simd, P: Size>(blocks: usize) -> bool {
    let for_setup = usize::from(S::Wide::LANES == 2 && P::BYTES == 32);
    SlicedBlocks::<P, S>::pays_for(blocks.saturating_sub(for_setup))
}

/// Runs `work` if so many independent `blocks` are faster sliced. The mode takes whatever is left one block
/// at a time. The gain is for a long message of `Proest128Otr`.
#[inline(always)]
fn slice_if_faster<S: Simd, P: Size>(
    key: &Block<P>,
    blocks: usize,
    work: impl FnOnce(&SlicedKey<'_, P, S>),
) {
    choose! {
        Sliced if S::HAS_VECTORS, is_worth_slicing::<S, P>(blocks) => SlicedKey::with(key, work),
            tested: "x86_64 ssse3", gain: "3.3 with SSSE3, 6.2 with AVX2 and 12 with AVX-512 on Zen 5";
        BlockByBlock => (),
            tested: "x86_64 portable";
    }
}

kernel! {
    fn slice_hash<S: Simd, P: Size>(key: &Block<P>, hash: &mut Absorbed<P>, blocks: &mut &[u8]) {
        let count = blocks.len() / P::BYTES;
        slice_if_faster::<S, P>(key, count, inlined!(|key| absorb_chunks(key, hash, blocks)));
    }

    fn slice_copa<S: Simd, P: Size>(key: &Block<P>, at: &mut copa::Progress<P>, blocks: &mut Blocks<'_>, direction: Direction) {
        let count = blocks.len() / P::BYTES;
        slice_if_faster::<S, P>(key, count, inlined!(|key| copa::layers(key, at, blocks, direction)));
    }

    fn slice_otr<S: Simd, P: Size>(key: &Block<P>, at: &mut otr::Progress<P>, pairs: &mut Blocks<'_>, direction: Direction) {
        let count = pairs.len() / (2 * P::BYTES);
        slice_if_faster::<S, P>(key, count, inlined!(|key| otr::feistel(key, at, pairs, direction)));
    }
}

/// The bare permutation of one block, or its inverse.
#[inline(always)]
pub fn permute<P: Permutation, const INVERSE: bool>(
    backend: Backend,
    block: &Block<P>,
) -> Block<P> {
    on_one_state::<P, _>(backend, Permute::<P, INVERSE>(block))
}

/// The key of COPA or OTR.
#[derive(Clone)]
pub struct EvenMansour<P: Size> {
    key: Secret<Block<P>>,
    /// The encryption of a block of zeros.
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
    fn apply<const INVERSE: bool>(
        &self,
        output: &mut Block<P>,
        input: &Block<P>,
        before: Option<&Block<P>>,
        after: Option<&Block<P>>,
    ) {
        let terms = &Terms { key: &self.key, input, before, after };
        on_one_state::<P, _>(self.backend, ApplyCipher::<P, INVERSE> { output, terms });
    }
}

impl<P: Permutation> Key<P> for EvenMansour<P> {
    #[cfg_attr(target_pointer_width = "64", inline)]
    #[cfg_attr(not(target_pointer_width = "64"), inline(never))]
    fn encrypt(&self, block: Block<P>) -> Block<P> {
        let mut output = block;
        self.apply::<FORWARD>(&mut output, &block, None, None);
        output
    }

    #[inline(always)]
    fn of_zero(&self) -> Block<P> {
        *self.of_zero
    }

    #[inline(always)]
    fn absorb_sliced(&self, hash: &mut Absorbed<P>, blocks: &mut &[u8]) {
        if blocks.len() > P::BYTES {
            slice_hash(self.backend, &self.key, hash, blocks);
        }
    }
}

impl<P: Permutation> CopaKey<P> for EvenMansour<P> {
    #[inline(always)]
    fn layers_sliced(
        &self,
        at: &mut copa::Progress<P>,
        blocks: &mut Blocks<'_>,
        direction: Direction,
    ) {
        if blocks.len() > P::BYTES {
            slice_copa(self.backend, &self.key, at, blocks, direction);
        }
    }
}

impl<P: Permutation> OtrKey<P> for EvenMansour<P> {
    #[inline(always)]
    fn feistel_sliced(
        &self,
        at: &mut otr::Progress<P>,
        pairs: &mut Blocks<'_>,
        direction: Direction,
    ) {
        if pairs.len() > 2 * P::BYTES {
            slice_otr(self.backend, &self.key, at, pairs, direction);
        }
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
pub struct Ape<P: Size> {
    key: Secret<Block<P>>,
    backend: Backend,
}

impl<P: Size> HasBackend for Ape<P> {
    fn backend(&self) -> Backend {
        self.backend
    }
}

impl<P: Permutation> PaddedMode for Ape<P> {
    type Size = P;
    const BLOCK: usize = P::HALF;
    const STACK: usize = 8 * P::BYTES + 512;

    fn new(key: &[u8], backend: Backend) -> Self {
        Self { key: Secret(Block::from_high(key)), backend }
    }

    fn seal(&self, nonce: &[u8], ad: &[u8], mut blocks: Blocks<'_>, tag: &mut [u8]) {
        let (key, blocks) = (&*self.key, &mut blocks);
        let iv = &on_one_state::<P, _>(self.backend, ApeStart { key, nonce, ad });
        let end = on_one_state::<P, _>(self.backend, ApeEncrypt { key, iv, blocks });
        tag.copy_from_slice(end.high());
    }

    fn open(&self, nonce: &[u8], ad: &[u8], mut blocks: Blocks<'_>, tag: &[u8]) -> Verdict {
        let (key, blocks) = (&*self.key, &mut blocks);
        let iv = &on_one_state::<P, _>(self.backend, ApeStart { key, nonce, ad });
        let start = on_one_state::<P, _>(self.backend, ApeDecrypt { key, iv, blocks, tag });
        Verdict::compare(start.high(), iv.high())
    }
}
