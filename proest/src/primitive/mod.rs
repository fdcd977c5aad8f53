//! The permutations, in each representation. A round is SubRows, MixSlices, ShiftPlanes and
//! AddConstants, on 16 lanes in four rows.

pub mod block;
pub mod lanes;
mod mix;
pub mod nibbles;
mod pairs;
mod sbox;
pub mod size;
pub mod state;

use size::{P128, P256, Size};
use state::State;

/// A size of the permutation, with its representation in general registers.
pub trait Permutation: Size {
    type InIntegers: State<Self>;
}

impl Permutation for P128 {
    type InIntegers = pairs::Pairs;
}

impl Permutation for P256 {
    type InIntegers = lanes::Scalar;
}
