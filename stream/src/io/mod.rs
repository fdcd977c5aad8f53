//! Streams behind `std::io`'s traits.
//!
//! | Unit | Is |
//! |---|---|
//! | A group | the chunks of one batch, which one thread takes together |
//! | A window | the chunks that are sealed or opened in one step, whose groups the threads share |
//!
//! Only the caller's thread touches the underlying reader or writer. It reads the next window, or
//! writes the one before, while other threads start on this one.

mod buffer;
mod reader;
mod source;
mod threads;
mod window;
mod writer;

pub use reader::Reader;
pub use writer::Writer;
