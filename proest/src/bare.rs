//! The permutations by themselves.

use crate::forms::permute;
use crate::mode::even_mansour::{FORWARD, INVERSE};
use crate::primitive::block::Block;
use crate::primitive::size::{P128, P256};
use aeadkit_common::Backend;
use aeadkit_common::secret::{SMALL_HELPERS, wiping_stack};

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
                wiping_stack(8 * SMALL_HELPERS, || *state = permute::<$size, FORWARD>(self.0, &Block::new(state)).0.into());
            }

            /// Applies the inverse permutation.
            pub fn invert(&self, state: &mut [u8; $bytes]) {
                wiping_stack(8 * SMALL_HELPERS, || *state = permute::<$size, INVERSE>(self.0, &Block::new(state)).0.into());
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
