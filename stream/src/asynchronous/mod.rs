//! Streams behind tokio's traits. They need no runtime, start no thread, and do at most one window's
//! work in a poll.

mod polled;
mod reader;
mod writer;

pub use reader::AsyncReader;
pub use writer::AsyncWriter;
