#![no_std]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![cfg_attr(
    all(aeadkit_nightly, target_arch = "arm", target_feature = "neon"),
    feature(stdarch_arm_neon_intrinsics, arm_target_feature)
)]
#![doc = include_str!("../README.md")]

mod aes;
mod api;
mod backend;
mod gf128;
mod in_order;
mod io;
pub mod masks;
mod nibbles;
mod scheduler;
mod secret;
mod simd;
mod square;
mod transpose;
mod unroll;
mod verdict;

pub use aead;
pub use api::batch::{AeadBatch, Message, SizedMessage};
pub use api::pieces::{Encryptor, Piecewise};
pub use backend::{Backend, WithBackend};

/// What the cipher crates need. No part of it is stable: they pin this crate's exact version.
#[doc(hidden)]
pub mod internal {
    pub use crate::aes::{
        Aes, Aes128Key, AesKernel, DecryptionKeys, EncryptionKeys, KeyedAes, Rounds,
    };
    pub use crate::api::Sealed;
    pub use crate::api::batch::{conclude, open_batch, open_each, seal_batch, seal_each};
    pub use crate::api::mode::{
        Mode, check_lengths, grow, open_detached, open_in_place, seal_detached, seal_in_place,
    };
    pub use crate::api::pieces::{BlockSealer, Buffered};
    pub use crate::gf128::{double, double_times, times_x_to};
    pub use crate::in_order::InOrder;
    pub use crate::io::{Io, pad};
    pub use crate::secret::{Secret, Zero, wipe};
    pub use crate::simd::{Bits, Kernel, Packed, Portable, Simd, Vector, Word, Words};
    pub use crate::transpose::{transpose_bits, transpose_words};
    pub use crate::unroll::{array, repeat, unroll};
    pub use crate::verdict::{Verdict, release};
    pub use subtle;
    #[cfg(feature = "zeroize")]
    pub use zeroize;

    /// See the crate's own `nibbles` module.
    pub mod nibbles {
        pub use crate::nibbles::*;
    }

    /// See the crate's own `scheduler` module.
    pub mod scheduler {
        #[allow(unused_imports)]
        pub use crate::scheduler::*;
    }

    /// See the crate's own `square` module.
    pub mod square {
        #[allow(unused_imports)]
        pub use crate::square::*;
    }

    /// Whether assembly may use the instructions that ARM and Thumb-2 share.
    pub const ARM_ASSEMBLY: bool =
        cfg!(all(arm_or_thumb2, not(any(miri, aeadkit_backend = "portable"))));

    /// The 16 bytes that fill one vector lane.
    pub type Block = [u8; 16];
}
