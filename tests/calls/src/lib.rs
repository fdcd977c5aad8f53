//! The catalogue of types, and a uniform way to call each of them without `std` or an allocator.
//!
//! A row in `catalogue/table.rs` puts a type in the conformance suite, the constant-time and stack
//! checks, the fuzzers, the bare-metal tests, the benchmarks and the instruction counts. Each of those
//! reads the list with [`for_each_type!`], and calls the types through RustCrypto's traits and those
//! in [`traits`].
#![no_std]

#[macro_use]
mod catalogue;
pub mod answers;
#[cfg(feature = "cases")]
pub mod cases;
mod marks;
mod split_mix;
mod wire;

pub use catalogue::row::{Expansion, Listed, Measured, Row, Standing};
pub use catalogue::{table::types, traits};
pub use split_mix::SplitMix;
pub use wire::Wire;
