//! The state of a stream that is being sealed or opened. Nothing here reads or writes.
//!
//! | Term | Is |
//! |---|---|
//! | A window | the chunks that are buffered for one step: one read of the input, or one write to the output |
//! | A job | up to one batch of a window's chunks, which one thread seals or opens |
//! | The streak | how many chunks have been taken in a row, since the start or the last jump of a seek |
//!
//! [`Sealing`] and [`Opening`] say which bytes they have or want, and a driver moves those. Every
//! step can be abandoned and tried again, so a driver may stop at any error or pause.

mod buffer;
mod inbox;
mod job;
mod keys;
mod opening;
mod queue;
mod sealing;
mod signal;
mod spares;
mod window;
mod workers;

pub use buffer::Buffer;
pub use opening::{Need, Opening, Request};
pub use sealing::{Goal, Sealing};
