#![no_std]
#![forbid(unsafe_code)]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![doc = include_str!("../README.md")]

mod ape;
mod batch;
mod block;
mod blocks;
mod copa;
mod even_mansour;
mod keyed;
mod otr;
mod padded;
mod permutation;
mod run;
mod size;
mod state;

#[doc(no_inline)]
pub use aead::{self, AeadCore, AeadInOut, Error, Key, KeyInit, KeySizeUser, Nonce, Tag, consts};
pub use aeadkit_common::{Backend, WithBackend};
pub use permutation::{Proest128, Proest256};

use aead::consts::{U16, U32, U48, U64, U96};
use aead::{Buffer, Result, TagPosition, inout::InOutBuf};
use aeadkit_common::internal::secret::{building, wiping_stack};
use keyed::{Ape, Copa, Otr};
use padded::PaddedMode;
use size::{P128, P256};

macro_rules! padded_aeads {
    ($(
        $(#[$doc:meta])*
        $name:ident($mode:ty), key: $key_size:ty, nonce: $nonce_size:ty, expansion: $most:ty;
    )*) => {$(
        $(#[$doc])*
        ///
        /// `TagSize` is the most that a message can grow: see the [crate's page](crate).
        pub struct $name($mode);

        aeadkit_common::impl_clone!([] $name);
        aeadkit_common::impl_named!([] $name, stringify!($name));
        aeadkit_common::impl_keyed!([] $name, key: $key_size, new: |key, backend| building(|| Self(<$mode>::new(key, backend))));

        impl AeadCore for $name {
            type NonceSize = $nonce_size;
            type TagSize = $most;
            const TAG_POSITION: TagPosition = TagPosition::Postfix;
        }

        impl AeadInOut for $name {
            fn encrypt_inout_detached(
                &self,
                nonce: &Nonce<Self>,
                associated_data: &[u8],
                buffer: InOutBuf<'_, '_, u8>,
            ) -> Result<Tag<Self>> {
                let mut tag = Tag::<Self>::default();
                wiping_stack(<$mode>::STACK, || padded::seal_detached(&self.0, nonce, associated_data, buffer.into(), &mut tag));
                Ok(tag)
            }

            fn decrypt_inout_detached(
                &self,
                nonce: &Nonce<Self>,
                associated_data: &[u8],
                buffer: InOutBuf<'_, '_, u8>,
                tag: &Tag<Self>,
            ) -> Result<()> {
                wiping_stack(<$mode>::STACK, || padded::open_detached(&self.0, nonce, associated_data, buffer.into(), tag))
            }

            fn encrypt_in_place(
                &self,
                nonce: &Nonce<Self>,
                associated_data: &[u8],
                buffer: &mut dyn Buffer,
            ) -> Result<()> {
                wiping_stack(<$mode>::STACK, || padded::seal_in_place(&self.0, nonce, associated_data, buffer, &mut Tag::<Self>::default()))
            }

            fn decrypt_in_place(
                &self,
                nonce: &Nonce<Self>,
                associated_data: &[u8],
                buffer: &mut dyn Buffer,
            ) -> Result<()> {
                wiping_stack(<$mode>::STACK, || padded::open_in_place(&self.0, nonce, associated_data, buffer))
            }
        }
    )*};
}

padded_aeads! {
    /// COPA over Prøst-128. A repeated nonce reveals which leading blocks two messages share.
    Proest128Copa(Copa<P128>), key: U32, nonce: U16, expansion: U48;

    /// COPA over Prøst-256. A repeated nonce reveals which leading blocks two messages share.
    Proest256Copa(Copa<P256>), key: U64, nonce: U32, expansion: U96;

    /// OTR over Prøst-128. **A nonce must never repeat, and keys must be independent.**
    Proest128Otr(Otr<P128>), key: U32, nonce: U16, expansion: U48;

    /// OTR over Prøst-256. **A nonce must never repeat, and keys must be independent.**
    Proest256Otr(Otr<P256>), key: U64, nonce: U32, expansion: U96;

    /// APE over Prøst-128, with **only 64 bits of security**. A repeated nonce reveals which
    /// leading blocks two messages share.
    Proest128Ape(Ape<P128>), key: U16, nonce: U32, expansion: U32;

    /// APE over Prøst-256. A repeated nonce reveals which leading blocks two messages share.
    Proest256Ape(Ape<P256>), key: U32, nonce: U64, expansion: U64;
}
