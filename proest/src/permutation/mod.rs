//! The permutations. A round is SubRows, MixSlices, ShiftPlanes and AddConstants, on 16 lanes in
//! four rows.

pub mod columns;
pub mod lanes;
mod mix;
pub mod nibbles;
mod pairs;
mod sbox;

use crate::block::Block;
use crate::size::{P128, P256, Size};
use crate::state::State;
use aeadkit_common::cpu::{Simd, Vector};
use aeadkit_common::secret::{SMALL_HELPERS, wiping_stack};
use aeadkit_common::{Backend, kernel};

/// A size, and its state in general registers.
pub trait Permutation: Size {
    type Scalar: State<Self>;
}

impl Permutation for P128 {
    type Scalar = pairs::Pairs;
}

impl Permutation for P256 {
    type Scalar = lanes::Scalar;
}

/// Whether one instruction does a step of the S-box, and one rotates each word: AVX-512.
pub const fn suits_columns<S: Simd>() -> bool {
    S::Wide::LANES == 4
}

/// Calls `$function::<P, T>` with the `State` T that suits the level `S`.
macro_rules! with_state {
    ($($function:ident::)+<$P:ident, $S:ident>$arguments:tt) => {{
        use $crate::permutation::{columns::Columns, nibbles::Nibbles, suits_columns};
        if const { !$S::HAS_VECTORS } {
            $($function::)+<$P, $P::Scalar>$arguments
        } else if const { suits_columns::<$S>() } {
            $($function::)+<$P, Columns<$P, $S::V128>>$arguments
        } else if const { $P::BYTES == 32 } {
            $($function::)+<$P, Nibbles<$P, $S::V128, 1>>$arguments
        } else if const { $S::UpTo256::LANES == 2 } {
            $($function::)+<$P, Nibbles<$P, $S::UpTo256, 1>>$arguments
        } else {
            $($function::)+<$P, Nibbles<$P, $S::V128, 2>>$arguments
        }
    }};
}
pub(crate) use with_state;

kernel! {
    /// The permutation of one block.
    fn permute<S: Simd, P: Permutation>(block: &Block<P>) -> Block<P> {
        with_state!(permuted::<P, S>(block))
    }

    /// The inverse permutation of one block.
    fn invert<S: Simd, P: Permutation>(block: &Block<P>) -> Block<P> {
        with_state!(inverted::<P, S>(block))
    }
}

#[inline(always)]
pub fn permuted<P: Size, T: State<P>>(block: &Block<P>) -> Block<P> {
    let mut state = T::load(block);
    state.permute();
    state.to_block()
}

#[inline(always)]
pub fn inverted<P: Size, T: State<P>>(block: &Block<P>) -> Block<P> {
    let mut state = T::load(block);
    state.invert();
    state.to_block()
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
                wiping_stack(8 * SMALL_HELPERS, || *state = permute(self.0, &Block::<$size>::new(state)).0.into());
            }

            /// Applies the inverse permutation.
            pub fn invert(&self, state: &mut [u8; $bytes]) {
                wiping_stack(8 * SMALL_HELPERS, || *state = invert(self.0, &Block::<$size>::new(state)).0.into());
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
