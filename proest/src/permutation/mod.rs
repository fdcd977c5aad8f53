//! The permutations. A round is SubRows, MixSlices, ShiftPlanes and AddConstants, on 16 lanes in
//! four rows.

mod columns;
pub mod lanes;
mod mix;
mod nibbles;
mod pairs;

pub use lanes::Scalar;
pub use pairs::Pairs;

use crate::block::Block;
use crate::size::{P128, P256, Size};
use aeadkit_common::Backend;
use aeadkit_common::internal::{Bits, Kernel, Simd, Vector, Word};
use columns::Columns;
use core::marker::PhantomData;
use nibbles::Nibbles;

/// The S-box on the four lanes of a row. It is its own inverse.
#[inline(always)]
fn sub_row<T: Bits>([a, b, c, d]: [T; 4]) -> [T; 4] {
    let f = d.xor_and(b, c);
    let e = c.xor_and(a, b);
    let g = a.xor_and(e, f);
    [e, f, g, b.xor_and(f, g)]
}

/// One state, in the form that has the lowest latency on some CPU.
pub trait State<P: Size>: Copy {
    /// A whole block, or its low half and then zeros.
    fn load(bytes: &[u8]) -> Self;
    /// The state's bytes.
    fn to_block(&self) -> Block<P>;
    /// XORs in `other`.
    fn add(&mut self, other: &Self);
    /// Takes over the low half of `other`.
    fn set_low(&mut self, other: &Self);
    /// Applies the permutation.
    fn permute(&mut self);
    /// Applies its inverse.
    fn invert(&mut self);
}

/// Work on one state at a time.
pub trait Serial<P: Size>: Sized {
    /// What the work returns.
    type Output;

    /// Does the work. Mark it `#[inline(always)]`.
    fn run<T: State<P>>(self) -> Self::Output;

    /// Does the work with the `State` that suits `backend`.
    #[inline(always)]
    fn run_on(self, backend: Backend) -> Self::Output {
        backend.run(WithState(self, PhantomData))
    }
}

/// Whether one instruction does a step of the S-box, and one rotates each word: AVX-512.
pub const fn suits_columns<S: Simd>() -> bool {
    S::Wide::LANES == 4
}

struct WithState<P, W>(W, PhantomData<P>);

impl<P: Size, W: Serial<P>> Kernel for WithState<P, W> {
    type Output = W::Output;

    #[inline(always)]
    fn run<S: Simd>(self) -> W::Output {
        if const { S::REGISTERS == 0 } {
            self.0.run::<P::Scalar>()
        } else if const { suits_columns::<S>() } {
            self.0.run::<Columns<P, S::V128>>()
        } else if const { P::Lane::BITS == 16 } {
            self.0.run::<Nibbles<P, S::V128, 1>>()
        } else if const { S::UpTo256::LANES == 2 } {
            self.0.run::<Nibbles<P, S::UpTo256, 1>>()
        } else {
            self.0.run::<Nibbles<P, S::V128, 2>>()
        }
    }
}

struct Once<'a, P: Size, const INVERSE: bool>(&'a Block<P>);

impl<P: Size, const INVERSE: bool> Serial<P> for Once<'_, P, INVERSE> {
    type Output = Block<P>;

    #[inline(always)]
    fn run<T: State<P>>(self) -> Block<P> {
        let mut state = T::load(self.0);
        if INVERSE {
            state.invert()
        } else {
            state.permute()
        }
        state.to_block()
    }
}

/// The permutation of one block.
pub fn permute<P: Size>(backend: Backend, block: &Block<P>) -> Block<P> {
    Once::<P, false>(block).run_on(backend)
}

/// The inverse permutation of one block.
pub fn invert<P: Size>(backend: Backend, block: &Block<P>) -> Block<P> {
    Once::<P, true>(block).run_on(backend)
}

macro_rules! public_permutations {
    ($($(#[$doc:meta])* $name:ident($size:ty), $bytes:literal;)*) => {$(
        $(#[$doc])*
        ///
        /// It has no key, so by itself it hides nothing.
        #[derive(Clone, Copy, Debug)]
        pub struct $name(Backend);

        impl $name {
            /// The permutation on the best back end.
            pub fn new() -> Self {
                Self(Backend::best())
            }

            /// The permutation on the given back end.
            pub fn with_backend(backend: Backend) -> Self {
                Self(backend)
            }

            /// Applies the permutation.
            pub fn permute(&self, state: &mut [u8; $bytes]) {
                *state = permute(self.0, &Block::<$size>::new(state)).0.into();
            }

            /// Applies the inverse permutation.
            pub fn invert(&self, state: &mut [u8; $bytes]) {
                *state = invert(self.0, &Block::<$size>::new(state)).0.into();
            }
        }

        impl Default for $name {
            fn default() -> Self {
                Self::new()
            }
        }
    )*};
}

public_permutations! {
    /// The Prøst-128 permutation of 32 bytes.
    Proest128(P128), 32;
    /// The Prøst-256 permutation of 64 bytes.
    Proest256(P256), 64;
}
