//! Streams behind `std::io`'s traits. Only the caller's thread touches the input or the output.

mod read_at;
mod reader;
mod sealed_file;
#[cfg(feature = "getrandom")]
mod sealing_reader;
mod writer;

pub use read_at::ReadAt;
pub use reader::Reader;
pub use sealed_file::SealedFile;
#[cfg(feature = "getrandom")]
pub use sealing_reader::SealingReader;
pub use writer::Writer;
