//! From a type to an [`Entry`](crate::Entry), one file for each kind.

mod aead;
mod digest;
pub mod looped;
mod mask;
mod primitive;

use crate::filler;
use ::aead::array::{Array, ArraySize};

fn filled<N: ArraySize>() -> Array<u8, N> {
    filler(N::USIZE)[..].try_into().expect("N bytes")
}
