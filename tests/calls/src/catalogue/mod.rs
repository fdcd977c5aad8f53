//! The list of types in `table`, and the macros that turn it into code.

#[macro_use]
mod expand;
#[macro_use]
mod adapters;
pub mod row;
#[macro_use]
pub mod table;
pub mod traits;
