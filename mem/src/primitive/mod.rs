//! The permutation P: BLAKE2b's rounds, without message words, constants or feed-forward.

pub mod block;
pub mod one;
pub mod round;
pub mod set;
