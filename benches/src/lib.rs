//! What `cargo bench` and `study` can time.
//!
//! This is a crate of its own, built without LTO or target flags, so it sees the speed that a user
//! gets.

mod entry;
mod families;
mod subjects;
mod work;

pub use entry::{Entry, Inputs, Kind};
pub use families::entries;
pub use work::{Batch, Buffers, Case, Direction, Work, filler};
