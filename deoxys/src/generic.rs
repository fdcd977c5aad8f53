//! Deoxys-II over a tweakable block cipher of the user's choice.

use crate::aeads::MAX_LEN;
use crate::alone::{Alone, Tweakable};
use crate::deoxys_ii::deoxys_ii;
use crate::tweaks::{Call, tweak};
use aead::common::AlgorithmName;
use aead::consts::{U15, U16};
use aead::{Key, KeyInit, KeySizeUser};
use aeadkit_common::internal::Sealed;
use aeadkit_common::internal::mode::{Direction, HasBackend, Io, Job, Mode, name_of};
use aeadkit_common::internal::secret::{FOREIGN_CIPHER, Zero, building, wiping_stack};
use aeadkit_common::internal::simd::{Portable, Simd, Vector};
use aeadkit_common::{Backend, impl_aead, impl_clone, impl_name, inlined};
use cipher::tweak::TweakBlockCipherEncrypt;

/// The Deoxys-II mode over any tweakable block cipher `C` with blocks and tweaks of 16 bytes.
///
/// The nonce has 15 bytes and the tag 16. It calls `C` for one block at a time, never decrypts with
/// it, and is as secure and as constant-time as `C` is. Over [`DeoxysBc256`](crate::DeoxysBc256) and
/// [`DeoxysBc384`](crate::DeoxysBc384) the named types give the same bytes, far faster.
///
/// ```
/// use aeadkit_deoxys::aead::{Aead, Generate};
/// use aeadkit_deoxys::{DeoxysIIOver, Key, KeyInit, Nonce, Skinny128_384};
///
/// type Cipher = DeoxysIIOver<Skinny128_384>;
///
/// let (cipher, nonce) = (Cipher::new(&Key::<Cipher>::generate()), Nonce::<Cipher>::generate());
/// let sealed = cipher.encrypt(&nonce, &b"attack at dawn"[..])?;
/// assert_eq!(cipher.decrypt(&nonce, &sealed[..])?, b"attack at dawn");
/// # Ok::<(), aeadkit_deoxys::Error>(())
/// ```
pub struct DeoxysIIOver<C>(Foreign<C>);

impl<C: TweakBlockCipherEncrypt<BlockSize = U16, TweakSize = U16>> DeoxysIIOver<C> {
    /// Takes a cipher that already has its key, such as one in hardware. **Nothing else may use that
    /// key.**
    pub fn from_cipher(cipher: C) -> Self {
        Self(Foreign(cipher))
    }
}

impl<C> Sealed for DeoxysIIOver<C> {}

impl<C: KeySizeUser> KeySizeUser for DeoxysIIOver<C> {
    type KeySize = C::KeySize;
}

impl<C> KeyInit for DeoxysIIOver<C>
where
    C: TweakBlockCipherEncrypt<BlockSize = U16, TweakSize = U16> + KeyInit,
{
    fn new(key: &Key<Self>) -> Self {
        building(|| Self::from_cipher(C::new(key)))
    }
}

impl_aead!(
    [C: TweakBlockCipherEncrypt<BlockSize = U16, TweakSize = U16>] DeoxysIIOver<C>,
    Foreign<C>, nonce: U15, tag: U16
);
impl_clone!([C: Clone] DeoxysIIOver<C>);
impl_name!([C: AlgorithmName] DeoxysIIOver<C>, "DeoxysIIOver<{}>", name_of::<C>());

#[cfg(feature = "zeroize")]
const _: () = {
    use aeadkit_common::internal::secret::ZeroizeOnDrop;

    impl<C: ZeroizeOnDrop> ZeroizeOnDrop for DeoxysIIOver<C> {}
};

type Integer = <Portable as Simd>::V128;

/// The cipher `C`, and the mode over it.
#[derive(Clone)]
struct Foreign<C>(C);

/// The cipher picks its own instructions, so nothing depends on this.
impl<C> HasBackend for Foreign<C> {
    fn backend(&self) -> Backend {
        Backend::best()
    }
}

impl<C: TweakBlockCipherEncrypt<BlockSize = U16, TweakSize = U16>> Mode for Foreign<C> {
    type Key = Self;
    const MAX_MESSAGE: u64 = MAX_LEN;
    const MAX_ASSOCIATED_DATA: u64 = MAX_LEN;

    fn crypt(job: &mut Job<'_, Self>, direction: Direction) {
        wiping_stack(
            FOREIGN_CIPHER,
            inlined!(|| deoxys_ii(&mut Alone::new(job.key, job), direction)),
        );
    }
}

impl<C: TweakBlockCipherEncrypt<BlockSize = U16, TweakSize = U16>> Foreign<C> {
    /// `E(base ^ number, block)`.
    fn encrypt(&self, base: Integer, number: u64, block: Integer) -> Integer {
        let (tweak, mut block) = (base ^ tweak(0, number.into()), block.to_block().into());
        self.0.encrypt_block(&tweak.to_block().into(), &mut block);
        Integer::load(&block)
    }
}

impl<C: TweakBlockCipherEncrypt<BlockSize = U16, TweakSize = U16>> Tweakable for &Foreign<C> {
    type Block = Integer;

    fn encrypt_each<const N: usize>(&self, calls: [Option<Call<Integer>>; N]) -> [Integer; N] {
        calls
            .map(|call| call.map_or(Zero::zeroed(), |call| self.encrypt(call.tweak, 0, call.block)))
    }

    fn hash_blocks(&self, base: Integer, first: u64, blocks: &[u8]) -> Integer {
        let numbered = blocks.chunks_exact(16).zip(first..);
        numbered.fold(Zero::zeroed(), |sum, (block, i)| {
            sum ^ self.encrypt(base, i, Vector::load(block))
        })
    }

    fn xor_keystream(&self, keystream: Call<Integer>, first: u64, mut io: Io<'_>) {
        for i in (first..).take(io.len().div_ceil(16)) {
            io.take(io.len().min(16)).xor([self.encrypt(keystream.tweak, i, keystream.block)]);
        }
    }
}
