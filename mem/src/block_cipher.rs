//! The tweakable block cipher by itself.
//!
//! `cipher`'s tweak traits take any string of bytes as a tweak and cannot refuse one, so they do
//! not fit.

use crate::forms;
use crate::primitive::block::{Bytes, Key};
use aead::consts::U32;
use aead::{Error, Result};
use aeadkit_common::masks::{Lfsr1024w64, Mask};
use aeadkit_common::mode::{Direction, Job};
use aeadkit_common::secret::{SMALL_HELPERS, wiping_stack};

/// A tweak of [`Mem4`] or [`Mem6`]. It selects the mask `phi0^alpha(phi1^beta(phi2^gamma(L)))`,
/// where L comes from the key and the nonce.
///
/// A tweak is public: the time of a call depends on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tweak {
    nonce: [u8; 16],
    alpha: u64,
    beta: u8,
    gamma: u8,
}

impl Tweak {
    /// The tweak with these parts.
    ///
    /// # Errors
    /// If `beta` is above 3 or `gamma` above 1. Masks are known to differ only up to there.
    pub const fn new(nonce: &[u8; 16], alpha: u64, beta: u8, gamma: u8) -> Result<Self> {
        if beta > 3 || gamma > 1 {
            return Err(Error);
        }
        Ok(Self { nonce: *nonce, alpha, beta, gamma })
    }
}

fn crypt(key: &Key, first: &Tweak, blocks: &mut [Bytes], direction: Direction) {
    let (nonce, io) = (&first.nonce, blocks.as_flattened_mut().into());
    let job = &mut Job { key, nonce, ad: &[], io, tag: &mut [0; _] };
    forms::crypt_blocks(
        job,
        &|mask| wiping_stack(16 * SMALL_HELPERS, || select_mask(mask, first)),
        direction,
    );
}

/// Turns L into the tweak's mask.
fn select_mask(bytes: &mut Bytes, tweak: &Tweak) {
    let mut mask = Lfsr1024w64::new((&*bytes).into());
    (0..tweak.gamma).for_each(|_| mask.phi2());
    (0..tweak.beta).for_each(|_| mask.phi1());
    mask.jump(tweak.alpha);
    *bytes = mask.to_bytes().0;
}

macro_rules! block_ciphers {
    ($($name:ident: $rounds:literal;)*) => {$(
        #[doc = concat!("The MEM tweakable block cipher with ", $rounds, " rounds:")]
        /// a 32-byte key and a 128-byte block. A bare permutation, with no integrity.
        pub struct $name(Key);

        aeadkit_common::impl_keyed!($name, key: U32, new: |key, backend| Self(Key::new::<$rounds>(key, backend)));

        impl $name {
            /// Encrypts one block.
            pub fn encrypt_block(&self, tweak: &Tweak, block: &mut [u8; 128]) {
                self.encrypt_blocks(tweak, core::slice::from_mut(block));
            }

            /// Decrypts one block.
            pub fn decrypt_block(&self, tweak: &Tweak, block: &mut [u8; 128]) {
                self.decrypt_blocks(tweak, core::slice::from_mut(block));
            }

            /// Encrypts block i under the tweak with `alpha + i`, several blocks at a time. The sum
            /// does not wrap.
            pub fn encrypt_blocks(&self, first: &Tweak, blocks: &mut [[u8; 128]]) {
                crypt(&self.0, first, blocks, Direction::Encrypt);
            }

            /// Undoes [`encrypt_blocks`](Self::encrypt_blocks).
            pub fn decrypt_blocks(&self, first: &Tweak, blocks: &mut [[u8; 128]]) {
                crypt(&self.0, first, blocks, Direction::Decrypt);
            }
        }
    )*};
}

block_ciphers! {
    Mem4: 4;
    Mem6: 6;
}
