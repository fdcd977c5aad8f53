//! COLM over a block cipher of the user's choice.

use crate::forms::foreign::{Key, WithL};
use crate::wire::{Segmented, impl_encrypt};
use aead::consts::{U8, U16};
use aeadkit_common::api::name_of;
use aeadkit_common::cpu::Block;
use aeadkit_common::define_aead;
use aeadkit_common::mode::Foreign;
use aeadkit_common::secret::{Secret, building};
use cipher::{BlockCipherDecrypt, BlockCipherEncrypt};

/// [`Colm<TAU>`](crate::Colm) over any block cipher `C` with 16-byte blocks, for whole messages.
///
/// It is as secure and as constant-time as `C` is. Over AES-128 the named types give the same bytes,
/// far faster.
///
/// ```
/// use aeadkit_colm::aead::{Aead, Generate};
/// use aeadkit_colm::{ColmOver, Key, KeyInit, Nonce};
///
/// type Cipher = ColmOver<aes::Aes256>;
///
/// let (cipher, nonce) = (Cipher::new(&Key::<Cipher>::generate()), Nonce::<Cipher>::generate());
/// let sealed = cipher.encrypt(&nonce, &b"attack at dawn"[..])?;
/// assert_eq!(cipher.decrypt(&nonce, &sealed[..])?, b"attack at dawn");
/// # Ok::<(), aeadkit_colm::Error>(())
/// ```
///
/// `TAU` is from 1 to 127. COLM0, which can be forged, does not compile:
///
/// ```compile_fail,E0080
/// # use aeadkit_colm::{ColmOver, KeyInit};
/// ColmOver::<aes::Aes256, 0>::new(&[7; 32].into());
/// ```
pub struct ColmOver<C, const TAU: usize = 127>(Key<C>);

impl<C: BlockCipherEncrypt<BlockSize = U16> + BlockCipherDecrypt, const TAU: usize>
    ColmOver<C, TAU>
{
    /// Takes a cipher that already has its key, such as a chip's AES peripheral. **Nothing else may
    /// use that key.**
    pub fn from_cipher(cipher: C) -> Self {
        const { assert!(1 <= TAU && TAU <= 127, "TAU must be from 1 to 127") };
        building(|| {
            let mut l = Secret::<Block>::default();
            cipher.encrypt_block((&mut *l).into());
            Self(Foreign(WithL { cipher, l }))
        })
    }
}

define_aead! {
    traits: [];

    impl[C, const TAU: usize] ColmOver<C, TAU> {
        mode: Segmented<TAU, Key<C>>, nonce: U8, tag: U16,
        over: C where [C: BlockCipherEncrypt<BlockSize = U16> + BlockCipherDecrypt],
        name: ("ColmOver<{}, {TAU}>", name_of::<C>()),
    }
}

impl_encrypt!([C: BlockCipherEncrypt<BlockSize = U16> + BlockCipherDecrypt, const TAU: usize] ColmOver<C, TAU>);
