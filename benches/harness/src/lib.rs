//! From a cipher of any type to an [`Entry`], which can be checked and timed.

mod entry;
pub mod listed;
mod subjects;
mod work;

pub use entry::{Entry, Inputs, Kind};
pub use subjects::looped::Calls;
pub use work::{Batch, Buffers, Case, Direction, Work, filler};
