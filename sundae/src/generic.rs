//! SUNDAE over a block cipher of the user's choice.

use crate::forms::Over;
use crate::mode;
use aead::array::ArraySize;
use aead::consts::{U0, U8, U12, U16};
use aeadkit_common::api::name_of;
use aeadkit_common::define_aead;
use aeadkit_common::mode::Foreign;
use aeadkit_common::secret::building;
use cipher::BlockCipherEncrypt;
use core::marker::PhantomData;

/// The nonce sizes that SUNDAE defines: `U0`, `U8`, `U12` and `U16` bytes.
pub trait NonceSize: ArraySize + Defined {}
/// Seals [`NonceSize`].
pub trait Defined {}

impl Defined for U0 {}
impl Defined for U8 {}
impl Defined for U12 {}
impl Defined for U16 {}
impl NonceSize for U0 {}
impl NonceSize for U8 {}
impl NonceSize for U12 {}
impl NonceSize for U16 {}

/// SUNDAE over any block cipher `C` with 16-byte blocks, with a nonce of `N` bytes.
///
/// It is as constant-time as `C` is, and it takes the messages of a batch one at a time. Over
/// AES-128 and `Gift128b` the named types give the same bytes, faster.
///
/// ```
/// use aeadkit_gift::Gift128;
/// use aeadkit_sundae::{AeadInOut, Key, KeyInit, Nonce, Sundae, aead::Generate, consts::U8};
///
/// type Cipher = Sundae<Gift128, U8>;
///
/// let (cipher, nonce) = (Cipher::new(&Key::<Cipher>::generate()), Nonce::<Cipher>::generate());
/// let mut buffer = *b"attack at dawn";
/// let tag = cipher.encrypt_inout_detached(&nonce, b"", (&mut buffer[..]).into())?;
/// cipher.decrypt_inout_detached(&nonce, b"", (&mut buffer[..]).into(), &tag)?;
/// assert_eq!(&buffer, b"attack at dawn");
/// # Ok::<(), aeadkit_sundae::Error>(())
/// ```
///
/// Other sizes of nonce do not compile:
///
/// ```compile_fail,E0599
/// # use aeadkit_gift::Gift128;
/// # use aeadkit_sundae::{KeyInit, Sundae, consts::U4};
/// Sundae::<Gift128, U4>::new(&[7; 16].into());
/// ```
///
/// Nor do other sizes of block:
///
/// ```compile_fail,E0599
/// # use aeadkit_gift::Gift64;
/// # use aeadkit_sundae::{KeyInit, Sundae, consts::U8};
/// Sundae::<Gift64, U8>::new(&[7; 16].into());
/// ```
pub struct Sundae<C, N = U12>(mode::Key<Foreign<C>>, PhantomData<N>);

impl<C: BlockCipherEncrypt<BlockSize = U16>, N: NonceSize> Sundae<C, N> {
    /// Takes a cipher that already has its key, such as a chip's AES peripheral. **Nothing else may
    /// use that key.**
    pub fn from_cipher(cipher: C) -> Self {
        building(|| Self(Over::key(cipher, N::USIZE), PhantomData))
    }
}

define_aead! {
    traits: [AeadBatch];

    impl[C, N: NonceSize] Sundae<C, N> {
        mode: Over<C>, nonce: N, tag: U16,
        over: C where [C: BlockCipherEncrypt<BlockSize = U16>],
        name: ("Sundae<{}, U{}>", name_of::<C>(), N::USIZE),
    }
}
