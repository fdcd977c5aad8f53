#![no_std]
#![forbid(unsafe_code)]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![doc = include_str!("../README.md")]

#[cfg(target_pointer_width = "16")]
compile_error!("aeadkit-stream does not support 16-bit targets: it is not tested there");

#[cfg(feature = "std")]
extern crate std;

mod batches;
mod error;
mod format;
pub mod hazmat;
#[cfg(feature = "std")]
mod io;
mod layout;
mod opener;
mod sealer;
mod suite;

#[doc(no_inline)]
pub use aead::{self, Key};
#[cfg(feature = "ascon")]
#[doc(no_inline)]
pub use aeadkit_ascon::AsconAead128;
#[cfg(feature = "deoxys")]
#[doc(no_inline)]
pub use aeadkit_deoxys::{DeoxysII128, DeoxysII256};
pub use batches::Batches;
pub use error::Error;
#[cfg(feature = "std")]
pub use io::{Reader, Writer};
pub use layout::{CHUNK_LEN, HEADER_LEN, chunk_offset, opened_len, sealed_chunk_len, sealed_len};
pub use opener::Opener;
pub use sealer::Sealer;
pub use suite::Suite;
