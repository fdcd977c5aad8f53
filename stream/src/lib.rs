#![no_std]
#![forbid(unsafe_code)]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![doc = include_str!("../README.md")]

// Each layer uses only those above it in this list.
//
// | `layout`, `format`          | where the bytes lie, and the cryptography of one chunk            |
// | `chunks`, `counter`         | consecutive chunks in memory, and the rules of the end            |
// | `sealer`, `opener`, `whole` | the calls that need no state beyond a count                       |
// | `engine`                    | buffers, windows and threads, as state machines that do no I/O    |
// | `drive`                     | the loops between an engine and an input or output                |
// | `blocking`, `asynchronous`  | the public readers and writers, which only adapt traits to those  |

#[cfg(target_pointer_width = "16")]
compile_error!("aeadkit-stream does not support 16-bit targets: it is not tested there");

#[cfg(feature = "alloc")]
extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

#[cfg(feature = "tokio")]
mod asynchronous;
mod batches;
#[cfg(feature = "std")]
mod blocking;
mod chunks;
mod counter;
#[cfg(feature = "std")]
mod drive;
#[cfg(feature = "std")]
mod engine;
mod error;
mod format;
pub mod hazmat;
mod in_order;
mod layout;
mod opener;
mod ready;
mod sealer;
mod suite;
#[cfg(feature = "alloc")]
mod whole;
mod wipe;

#[doc(no_inline)]
pub use aead::{self, Key};
#[cfg(feature = "ascon")]
#[doc(no_inline)]
pub use aeadkit_ascon::AsconAead128;
#[cfg(feature = "deoxys")]
#[doc(no_inline)]
pub use aeadkit_deoxys::{DeoxysII128, DeoxysII256};
#[cfg(feature = "tokio")]
pub use asynchronous::{AsyncReader, AsyncWriter};
pub use batches::Batches;
#[cfg(all(feature = "std", feature = "getrandom"))]
pub use blocking::SealingReader;
#[cfg(feature = "std")]
pub use blocking::{ReadAt, Reader, SealedFile, Writer};
pub use error::Error;
pub use in_order::InOrderOpener;
pub use layout::{CHUNK_LEN, HEADER_LEN};
pub use layout::{
    chunk_index, chunk_offset, opened_len, sealed_chunk_len, sealed_len, sealed_range,
};
pub use opener::Opener;
#[cfg(feature = "cobblestone")]
pub use ready::cobblestone::{Cobblestone128, Cobblestone256};
pub use sealer::Sealer;
pub use suite::Suite;
#[cfg(feature = "alloc")]
pub use whole::open;
#[cfg(all(feature = "alloc", feature = "getrandom"))]
pub use whole::seal;
