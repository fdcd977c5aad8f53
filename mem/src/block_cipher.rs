//! The tweakable block cipher by itself.
//!
//! `cipher`'s tweak traits take any string of bytes as a tweak and cannot refuse one, so they do
//! not fit.

use crate::cipher::{Cipher, Key, Nonce};
use crate::permutation::{BLOCK, Bytes, Cpu, Job, One};
use crate::window::Window;
use aead::{Error, Result, array::Array, consts::U32};
use aeadkit_common::Backend;
use aeadkit_common::internal::{Io, Secret};
use aeadkit_common::masks::{Lfsr1024w64, Mask};

/// A tweak of [`Mem4`] or [`Mem6`]. It selects the mask `phi0^alpha(phi1^beta(phi2^gamma(L)))`,
/// where L comes from the key and the nonce.
///
/// A tweak is public: the time of a call depends on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tweak {
    nonce: Nonce,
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

/// MEM with `ROUNDS` rounds.
#[derive(Clone)]
struct Mem<const ROUNDS: u8>(Key);

impl<const ROUNDS: u8> Mem<ROUNDS> {
    fn new(key: &Array<u8, U32>, backend: Backend) -> Self {
        Self(Key::new(&key.0, ROUNDS, backend))
    }

    fn backend(&self) -> Backend {
        self.0.backend
    }
}

struct Transform<'a, const ENCRYPT: bool>(&'a Key, &'a Tweak, Io<'a>);

impl<const ENCRYPT: bool> Job for Transform<'_, ENCRYPT> {
    type Output = ();

    #[inline(always)]
    fn run<C: Cpu>(self) {
        let (Self(key, tweak, io), window) = (self, &mut Window::new());
        let mut mask = Secret(key.base_mask::<C::One>(&tweak.nonce).first());
        select_mask(&mut mask, tweak);
        window.start(C::One::load(&*mask));
        Cipher::<C>::new(key).transform::<ENCRYPT>(window, io, &mut [0; BLOCK]);
    }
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
        #[derive(Clone)]
        pub struct $name(Mem<$rounds>);

        aeadkit_common::impl_named!([] $name, stringify!($name));
        aeadkit_common::old_impl_keyed!([] $name, Mem<$rounds>, key: U32);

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
                let (key, io) = (&self.0.0, blocks.as_flattened_mut().into());
                Transform::<true>(key, first, io).run_on(key.backend);
            }

            /// Undoes [`encrypt_blocks`](Self::encrypt_blocks).
            pub fn decrypt_blocks(&self, first: &Tweak, blocks: &mut [[u8; 128]]) {
                let (key, io) = (&self.0.0, blocks.as_flattened_mut().into());
                Transform::<false>(key, first, io).run_on(key.backend);
            }
        }
    )*};
}

block_ciphers! {
    Mem4: 4;
    Mem6: 6;
}
