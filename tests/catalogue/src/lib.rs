//! The one list of types. A row in `table.rs` puts a type in the conformance suite, the
//! constant-time and stack checks, the fuzzers, the bare-metal tests, the benchmarks and the counts.
//!
//! A program reads the list with [`for_each_type!`], and calls the types through RustCrypto's
//! traits and those in [`traits`].
#![no_std]

#[macro_use]
mod expand;
#[macro_use]
mod adapters;
mod row;
mod table;
pub mod traits;

pub use row::{Expansion, Listed, Measured, Row, Standing};
pub use table::types;
