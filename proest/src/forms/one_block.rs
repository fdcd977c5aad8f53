//! One block at a time: the bare permutation, the block cipher, and APE.

use crate::mode::ape;
use crate::mode::blocks::Blocks;
use crate::mode::chunk::Chunk;
use crate::primitive::block::Block;
use crate::primitive::size::Size;
use crate::primitive::state::State;
use aeadkit_common::cpu::{Simd, Vector};
use aeadkit_common::each;

/// Work on a single state, which can run in any representation `T`.
pub trait Task<P: Size> {
    type Output;

    fn run<S: Simd, T: State<P>>(self) -> Self::Output;
}

/// The permutation of a block, or its inverse.
pub struct Permute<'a, P: Size, const INVERSE: bool>(pub &'a Block<P>);

impl<P: Size, const INVERSE: bool> Task<P> for Permute<'_, P, INVERSE> {
    type Output = Block<P>;

    #[inline(always)]
    fn run<S: Simd, T: State<P>>(self) -> Block<P> {
        let mut state = T::load(self.0);
        if INVERSE {
            state.invert();
        } else {
            state.permute();
        }
        state.to_block()
    }
}

/// The arguments of `Cipher::apply` on one block.
pub struct Terms<'a, P: Size> {
    pub key: &'a Block<P>,
    pub input: &'a Block<P>,
    pub before: Option<&'a Block<P>>,
    pub after: Option<&'a Block<P>>,
}

/// `Cipher::apply` on one block. The XORs are part of the kernel, so that a block goes through memory
/// once, in whole vectors.
pub struct ApplyCipher<'a, P: Size, const INVERSE: bool> {
    pub output: &'a mut Block<P>,
    pub terms: &'a Terms<'a, P>,
}

impl<P: Size, const INVERSE: bool> Task<P> for ApplyCipher<'_, P, INVERSE> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd, T: State<P>>(self) {
        let terms = self.terms;
        let mut state = *terms.key;
        add::<P, S>(&mut state, terms.before);
        add::<P, S>(&mut state, Some(terms.input));
        let mut state = Permute::<P, INVERSE>(&state).run::<S, T>();
        add::<P, S>(&mut state, Some(terms.key));
        add::<P, S>(&mut state, terms.after);
        *self.output = state;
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

/// [`ape::start`].
pub struct ApeStart<'a, P: Size> {
    pub key: &'a Block<P>,
    pub nonce: &'a [u8],
    pub ad: &'a [u8],
}

impl<P: Size> Task<P> for ApeStart<'_, P> {
    type Output = Block<P>;

    #[inline(always)]
    fn run<S: Simd, T: State<P>>(self) -> Block<P> {
        ape::start::<P, T>(self.key, self.nonce, self.ad)
    }
}

/// [`ape::encrypt`].
pub struct ApeEncrypt<'a, 'b, P: Size> {
    pub key: &'a Block<P>,
    pub iv: &'a Block<P>,
    pub blocks: &'a mut Blocks<'b>,
}

impl<P: Size> Task<P> for ApeEncrypt<'_, '_, P> {
    type Output = Block<P>;

    #[inline(always)]
    fn run<S: Simd, T: State<P>>(self) -> Block<P> {
        ape::encrypt::<P, T>(self.key, self.iv, self.blocks)
    }
}

/// [`ape::decrypt`].
pub struct ApeDecrypt<'a, 'b, P: Size> {
    pub key: &'a Block<P>,
    pub iv: &'a Block<P>,
    pub blocks: &'a mut Blocks<'b>,
    pub tag: &'a [u8],
}

impl<P: Size> Task<P> for ApeDecrypt<'_, '_, P> {
    type Output = Block<P>;

    #[inline(always)]
    fn run<S: Simd, T: State<P>>(self) -> Block<P> {
        ape::decrypt::<P, T>(self.key, self.iv, self.blocks, self.tag)
    }
}

impl<P: Size> Chunk<P> for Block<P> {
    const COUNT: usize = 1;

    #[inline(always)]
    fn pays_for(blocks: usize) -> bool {
        blocks > 0
    }

    #[inline(always)]
    fn splat(block: &Self) -> Self {
        *block
    }

    #[cfg_attr(target_pointer_width = "64", inline(always))]
    #[cfg_attr(not(target_pointer_width = "64"), inline(never))]
    fn read(&mut self, bytes: &[u8]) {
        self.copy_from_slice(bytes);
    }

    #[inline(always)]
    fn transform<const N: usize>(
        blocks: &mut Blocks<'_>,
        [input, output]: &mut [[Self; N]; 2],
        step: impl FnOnce(&[Self; N], &mut [Self; N], usize),
    ) -> usize {
        each!(i in N => input[i].read(blocks.input(i, P::BYTES)));
        step(input, output, 1);
        each!(i in N => blocks.put(&output[i]));
        1
    }

    #[inline(always)]
    fn load_doublings(&mut self, first: &Self) {
        *self = *first;
    }

    #[cfg_attr(target_pointer_width = "64", inline(always))]
    #[cfg_attr(not(target_pointer_width = "64"), inline(never))]
    fn advance(&mut self) {
        *self = self.times(2);
    }

    #[inline(always)]
    fn block(&self, _: usize) -> Self {
        *self
    }

    #[inline(always)]
    fn add_first(&mut self, _: usize, other: &Self) {
        self.add(other);
    }

    #[inline(always)]
    fn sum(&self) -> Self {
        *self
    }

    #[inline(always)]
    fn accumulate(&mut self, terms: &Self) {
        self.add(terms);
    }

    #[inline(always)]
    fn precede(&mut self, _: &Self) {}
}
