//! COLM over a block cipher of the user's choice.

use crate::colm::Cipher;
use crate::message::{Saved, Steps, step};
use crate::wire::{Segmented, impl_encrypt};
use aead::consts::{U8, U16};
use aeadkit_common::api::name_of;
use aeadkit_common::cpu::{Block, Portable, Simd, Vector};
use aeadkit_common::mode::{Direction, Foreign, Job, Next};
use aeadkit_common::secret::{FOREIGN_CIPHER, Secret, building, wiping_stack};
use aeadkit_common::{define_aead, inlined};
use cipher::{BlockCipherDecrypt, BlockCipherEncrypt};

/// [`Colm<TAU>`](crate::Colm) over any block cipher `C` with 16-byte blocks, for whole messages.
///
/// It calls `C` for one block at a time, and is as secure and as constant-time as `C` is. Over AES-128
/// the named types give the same bytes, far faster.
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

type Integer = <Portable as Simd>::V128;

type Key<C> = Foreign<WithL<C>>;

/// The cipher `C`, and L = E(0), from which all masks come.
#[derive(Clone)]
struct WithL<C> {
    cipher: C,
    l: Secret<Block>,
}

impl<C: BlockCipherEncrypt<BlockSize = U16> + BlockCipherDecrypt> Steps for Key<C> {
    fn run(
        saved: Option<&mut Saved>,
        job: &mut Job<'_, Self>,
        tau: u8,
        next: Next,
        direction: Direction,
    ) {
        wiping_stack(
            FOREIGN_CIPHER,
            inlined!(|| step(&job.key.0, saved, job, (tau, next), direction)),
        );
    }
}

impl<C: BlockCipherEncrypt<BlockSize = U16> + BlockCipherDecrypt> Cipher for WithL<C> {
    type Block = Integer;

    fn L(&self) -> Integer {
        Vector::load(&*self.l)
    }

    fn encrypt(&self, block: Integer) -> Integer {
        let mut block = block.to_block().into();
        self.cipher.encrypt_block(&mut block);
        Vector::load(&block)
    }

    fn decrypt(&self, block: Integer) -> Integer {
        let mut block = block.to_block().into();
        self.cipher.decrypt_block(&mut block);
        Vector::load(&block)
    }
}
