//! COLM over a block cipher of the user's choice.

use crate::colm::Cipher;
use crate::message::{Saved, Steps, step};
use crate::wire::impl_wire;
use aead::{Key, KeyInit, KeySizeUser, common::AlgorithmName, consts::U16};
use aeadkit_common::internal::Block;
use aeadkit_common::internal::mode::{Direction, HasBackend, Job, Next, name_of};
use aeadkit_common::internal::secret::{FOREIGN_CIPHER, Secret, building, wiping_stack};
use aeadkit_common::internal::simd::{Portable, Simd, Vector};
use aeadkit_common::{Backend, impl_clone, impl_name, inlined};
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
pub struct ColmOver<C, const TAU: usize = 127>(Foreign<C>);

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
            Self(Foreign { cipher, l })
        })
    }
}

impl<C: KeySizeUser, const TAU: usize> KeySizeUser for ColmOver<C, TAU> {
    type KeySize = C::KeySize;
}

impl<C, const TAU: usize> KeyInit for ColmOver<C, TAU>
where
    C: BlockCipherEncrypt<BlockSize = U16> + BlockCipherDecrypt + KeyInit,
{
    fn new(key: &Key<Self>) -> Self {
        building(|| Self::from_cipher(C::new(key)))
    }
}

impl_wire!([C: BlockCipherEncrypt<BlockSize = U16> + BlockCipherDecrypt, const TAU: usize] ColmOver<C, TAU>);
impl_clone!([C: Clone, const TAU: usize] ColmOver<C, TAU>);
impl_name!([C: AlgorithmName, const TAU: usize] ColmOver<C, TAU>, "ColmOver<{}, {TAU}>", name_of::<C>());

#[cfg(feature = "zeroize")]
const _: () = {
    use aeadkit_common::internal::secret::ZeroizeOnDrop;

    impl<C: ZeroizeOnDrop, const TAU: usize> ZeroizeOnDrop for ColmOver<C, TAU> {}
};

type Integer = <Portable as Simd>::V128;

/// The cipher `C`, and L = E(0), from which all masks come.
#[derive(Clone)]
struct Foreign<C> {
    cipher: C,
    l: Secret<Block>,
}

/// The cipher picks its own instructions, so nothing depends on this.
impl<C> HasBackend for Foreign<C> {
    fn backend(&self) -> Backend {
        Backend::best()
    }
}

impl<C: BlockCipherEncrypt<BlockSize = U16> + BlockCipherDecrypt> Steps for Foreign<C> {
    fn run(
        saved: Option<&mut Saved>,
        job: &mut Job<'_, Self>,
        tau: u8,
        next: Next,
        direction: Direction,
    ) {
        wiping_stack(
            FOREIGN_CIPHER,
            inlined!(|| step(job.key, saved, job, (tau, next), direction)),
        );
    }
}

impl<C: BlockCipherEncrypt<BlockSize = U16> + BlockCipherDecrypt> Cipher for Foreign<C> {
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
