//! COLM over AES-128, with intermediate tags or for short messages.

use crate::forms::OneMessage;
use crate::forms::steps::{Progress, STEP_FRAMES, check_len};
use crate::primitive::key::Key;
use crate::segment_decryptor::SegmentDecryptor;
use crate::wire::{Segmented, Whole, impl_encrypt};
use aead::consts::{U8, U16};
use aead::{Nonce, Result};
use aeadkit_common::secret::wiping_stack;
use aeadkit_common::{define_aead, inlined};

/// COLM with a tag after every `TAU` blocks of 16 bytes, for `TAU` from 1 to 127.
///
/// The tags are inline, so a message of m > 0 bytes grows by `16 * m.div_ceil(16 * TAU)`. The
/// detached methods have room for one tag only, and refuse a message of over `16 * TAU` bytes.
///
/// No other `TAU` compiles:
///
/// ```
/// # use aeadkit_colm::{Colm, KeyInit};
/// Colm::<1>::new(&[0; 16].into());
/// ```
/// ```compile_fail,E0080
/// # use aeadkit_colm::{Colm, KeyInit};
/// Colm::<0>::new(&[0; 16].into());
/// ```
/// ```compile_fail,E0080
/// # use aeadkit_colm::{Colm, KeyInit};
/// Colm::<128>::new(&[0; 16].into());
/// ```
pub struct Colm<const TAU: usize>(Key);

define_aead! {
    traits: [Piecewise by Whole<TAU, Key>];

    impl[const TAU: usize] Colm<TAU> {
        mode: Segmented<TAU, Key>, nonce: U8, tag: U16, key: U16,
        new: |key, backend| {
            const { assert!(1 <= TAU && TAU <= 127, "TAU must be from 1 to 127") };
            Self(Key::new(key, backend))
        },
        name: ("Colm{TAU}"),
    }
}

impl_encrypt!([const TAU: usize] Colm<TAU>);

impl<const TAU: usize> Colm<TAU> {
    /// Starts to decrypt a stream, one verified segment at a time.
    ///
    /// # Errors
    /// If the associated data is longer than 2^61 - 1 bytes.
    pub fn decryptor(
        &self,
        nonce: &Nonce<Self>,
        associated_data: &[u8],
    ) -> Result<SegmentDecryptor<'_, TAU>> {
        check_len(associated_data.len() as u64)?;
        wiping_stack(
            STEP_FRAMES,
            inlined!(|| Ok(SegmentDecryptor::new(
                &self.0,
                Progress::start(&self.0, nonce, associated_data)
            ))),
        )
    }
}

/// The known forgeries need 129 blocks.
const SHORT: u64 = 2048;

define_aead! {
    traits: [AeadBatch, Piecewise];

    /// COLM0 for messages of up to 2048 bytes, which the known forgeries do not reach.
    ///
    /// It gives the same bytes as [`Colm0`](crate::hazmat::Colm0), and refuses longer messages in both directions.
    pub struct Colm0Short { mode: OneMessage<0, SHORT>, nonce: U8, tag: U16, key: U16, new: Key::new }
}
