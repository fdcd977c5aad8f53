//! Deoxys-II over a tweakable block cipher of the user's choice.

use crate::forms::alone::{Alone, Tweakable};
use crate::mode::deoxys_ii::deoxys_ii;
use crate::mode::{Call, MAX_LEN, tweak};
use aead::consts::{U15, U16};
use aeadkit_common::api::name_of;
use aeadkit_common::cpu::{Portable, Simd, Vector};
use aeadkit_common::mode::{Direction, Foreign, Io, Job, Mode};
use aeadkit_common::secret::{FOREIGN_CIPHER, Zero, wiping_stack};
use aeadkit_common::{define_aead, inlined};
use cipher::tweak::TweakBlockCipherEncrypt;
use core::marker::PhantomData;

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

define_aead! {
    traits: [AeadBatch];

    impl[C] DeoxysIIOver<C> {
        mode: Over<C>, nonce: U15, tag: U16,
        over: C where [C: TweakBlockCipherEncrypt<BlockSize = U16, TweakSize = U16>],
        name: ("DeoxysIIOver<{}>", name_of::<C>()),
    }
}

type Integer = <Portable as Simd>::V128;

/// The mode over the cipher `C`.
struct Over<C>(PhantomData<C>);

impl<C: TweakBlockCipherEncrypt<BlockSize = U16, TweakSize = U16>> Mode for Over<C> {
    type Key = Foreign<C>;
    const MAX_MESSAGE: u64 = MAX_LEN;
    const MAX_ASSOCIATED_DATA: u64 = MAX_LEN;

    fn crypt(job: &mut Job<'_, Foreign<C>>, direction: Direction) {
        wiping_stack(
            FOREIGN_CIPHER,
            inlined!(|| deoxys_ii(&mut Alone::new(job.key, job), direction)),
        );
    }
}

/// `E(base ^ number, block)`.
fn encrypt<C>(cipher: &C, base: Integer, number: u64, block: Integer) -> Integer
where
    C: TweakBlockCipherEncrypt<BlockSize = U16, TweakSize = U16>,
{
    let (tweak, mut block) = (base ^ tweak(0, number.into()), block.to_block().into());
    cipher.encrypt_block(&tweak.to_block().into(), &mut block);
    Integer::load(&block)
}

impl<C: TweakBlockCipherEncrypt<BlockSize = U16, TweakSize = U16>> Tweakable for &Foreign<C> {
    type Block = Integer;

    fn encrypt_each<const N: usize>(&self, calls: [Option<Call<Integer>>; N]) -> [Integer; N] {
        calls.map(|call| {
            call.map_or(Zero::zeroed(), |call| encrypt(&self.0, call.tweak, 0, call.block))
        })
    }

    fn hash_blocks(&self, base: Integer, first: u64, blocks: &[u8]) -> Integer {
        let numbered = blocks.chunks_exact(16).zip(first..);
        numbered.fold(Zero::zeroed(), |sum, (block, i)| {
            sum ^ encrypt(&self.0, base, i, Vector::load(block))
        })
    }

    fn xor_keystream(&self, keystream: Call<Integer>, first: u64, mut io: Io<'_>) {
        for i in (first..).take(io.len().div_ceil(16)) {
            io.take(io.len().min(16)).xor([encrypt(&self.0, keystream.tweak, i, keystream.block)]);
        }
    }
}
