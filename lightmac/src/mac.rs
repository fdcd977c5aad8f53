//! The MACs: three named ones, and one over a block cipher of the user's choice.

use crate::forms::cipher::{Cipher, Counted, MacCipher};
use crate::forms::foreign::Foreign;
use crate::forms::pieces::{Core, State};
use aead::array::typenum::{IsLess, Sum, True, Unsigned};
use aead::array::{Array, ArraySize};
use aead::consts::{U8, U16, U32};
use aead::{Key, KeyInit, KeySizeUser};
use aeadkit_common::aes::KeyedAes;
use aeadkit_common::api::name_of;
use aeadkit_common::cpu::HasBackend;
use aeadkit_common::secret::{SMALL_HELPERS, Secret, Verdict, building, release, wiping_stack};
use aeadkit_common::{Backend, inlined};
use aeadkit_gift::internal::GiftKey;
use cipher::{BlockCipherEncrypt, BlockSizeUser};
use core::fmt;
use core::marker::PhantomData;
use core::ops::Add;
use digest::{
    CtOutput, FixedOutput, FixedOutputReset, MacError, MacMarker, Output, OutputSizeUser, Reset,
    Update,
};

/// LightMAC over AES-128 with a 64-bit counter.
pub struct LightMacAes128(Core<Counted<KeyedAes, 8>>);

/// LightMAC over AES-128 with a 32-bit counter, which needs a third fewer calls of AES.
///
/// A message must be under 12 × 2<sup>32</sup> bytes (48 GiB). `Mac` could not report a longer one,
/// so this type has methods of its own:
///
/// ```compile_fail,E0277
/// # use aeadkit_lightmac::{KeyInit, LightMacAes128S32, Mac};
/// Mac::update(&mut LightMacAes128S32::new(&[7; 32].into()), b"message");
/// ```
pub struct LightMacAes128S32(Core<Counted<KeyedAes, 4>>);

/// LightMAC over `Gift128b` with a 64-bit counter.
pub struct LightMacGift128(Core<Counted<GiftKey, 8>>);

/// LightMAC over any block cipher `C`, with a counter of `S` bytes and a tag of `T` bytes.
///
/// The key is two independent keys of `C`. With a counter of 8 bytes this type implements `Mac`.
/// With a narrower one it has methods of its own, which refuse a message of (block size − `S`) ×
/// 256<sup>`S`</sup> bytes or more. It is as constant-time as `C` is.
///
/// ```
/// use aeadkit_gift::Gift64;
/// use aeadkit_lightmac::{KeyInit, LightMac, MessageTooLong, aead::Generate, consts::{U1, U8}};
///
/// let mut mac = LightMac::<Gift64, U1, U8>::new(&Generate::generate());
/// mac.update(&[0; 7 * 256 - 1])?;
/// assert!(mac.update(&[0]).is_err());
/// # Ok::<(), MessageTooLong>(())
/// ```
///
/// The counter has 1 to 8 bytes and fills at most half a block, and the tag has 1 byte up to a
/// block. Other sizes do not compile:
///
/// ```compile_fail,E0080
/// # use aeadkit_gift::Gift64;
/// # use aeadkit_lightmac::{KeyInit, LightMac, consts::*};
/// LightMac::<Gift64, U5, U8>::new(&[7; 32].into());
/// ```
/// ```compile_fail,E0080
/// # use aeadkit_gift::Gift64;
/// # use aeadkit_lightmac::{KeyInit, LightMac, consts::*};
/// LightMac::<Gift64, U0, U8>::new(&[7; 32].into());
/// ```
/// ```compile_fail,E0080
/// # use aeadkit_gift::Gift64;
/// # use aeadkit_lightmac::{KeyInit, LightMac, consts::*};
/// LightMac::<Gift64, U4, U9>::new(&[7; 32].into());
/// ```
/// ```compile_fail,E0080
/// # use aeadkit_gift::Gift64;
/// # use aeadkit_lightmac::{KeyInit, LightMac, consts::*};
/// LightMac::<Gift64, U4, U0>::new(&[7; 32].into());
/// ```
pub struct LightMac<
    C: BlockCipherEncrypt,
    S: ArraySize = U8,
    T: ArraySize = <C as BlockSizeUser>::BlockSize,
>(Core<Foreign<C, S>>, PhantomData<T>);

/// The message would outgrow the counter. The piece that was refused has not been taken in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MessageTooLong;

impl fmt::Display for MessageTooLong {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the message is too long for this LightMAC counter")
    }
}

impl core::error::Error for MessageTooLong {}

impl<E: MacCipher> Core<E> {
    fn write_tag(&self, tag: &mut [u8]) {
        wiping_stack(
            3 * SMALL_HELPERS,
            inlined!(|| tag.copy_from_slice(&self.state.tag(&self.keys)[..tag.len()])),
        );
    }
}

impl<E: Cipher, const COUNTER: usize> Core<Counted<E, COUNTER>> {
    /// If this were inlined, temporary copies of the keys would stay in the caller's frame.
    #[inline(never)]
    fn new(key: &Array<u8, U32>, backend: Backend) -> Self {
        let (k1, k2) = key.split_ref::<U16>();
        wiping_stack(
            SMALL_HELPERS,
            inlined!(|| Self {
                keys: [Counted(E::new(k1, backend)), Counted(E::new(k2, backend))],
                state: State::default(),
            }),
        )
    }
}

impl<E: MacCipher + HasBackend> HasBackend for Core<E> {
    fn backend(&self) -> Backend {
        self.keys[0].backend()
    }
}

/// `Mac` and the related traits, for a 64-bit counter, which no message can exhaust.
macro_rules! impl_mac {
    ([$($generics:tt)*] $type:ty) => {
        impl<$($generics)*> MacMarker for $type {}

        impl<$($generics)*> Update for $type {
            #[inline]
            fn update(&mut self, data: &[u8]) {
                self.0.state.update(&self.0.keys, data);
            }
        }

        impl<$($generics)*> FixedOutput for $type {
            fn finalize_into(self, tag: &mut Output<Self>) {
                self.0.write_tag(tag);
            }
        }

        impl<$($generics)*> Reset for $type {
            fn reset(&mut self) {
                self.0.state.reset();
            }
        }

        impl<$($generics)*> FixedOutputReset for $type {
            fn finalize_into_reset(&mut self, tag: &mut Output<Self>) {
                self.0.write_tag(tag);
                self.0.state.reset();
            }
        }
    };
}

/// What takes the place of `Mac` for a narrower counter.
macro_rules! impl_bounded_mac {
    ([$($generics:tt)*] $type:ty) => {
        impl<$($generics)*> $type {
            /// Takes in the next piece of the message.
            ///
            /// # Errors
            /// If the message would outgrow the counter. Nothing has changed then.
            #[inline]
            pub fn update(&mut self, data: &[u8]) -> Result<(), MessageTooLong> {
                if !self.0.state.has_room_for(data.len()) {
                    return Err(MessageTooLong);
                }
                self.0.state.update(&self.0.keys, data);
                Ok(())
            }

            /// The tag of the pieces that were taken in.
            pub fn finalize(self) -> CtOutput<Self> {
                let mut tag = Output::<Self>::default();
                self.0.write_tag(&mut tag);
                CtOutput::new(tag)
            }

            /// Compares the tag in constant time.
            ///
            /// # Errors
            /// If it is wrong.
            pub fn verify(self, tag: &Output<Self>) -> Result<(), MacError> {
                self.verify_slice(tag)
            }

            /// Compares the tag in constant time.
            ///
            /// # Errors
            /// If it is wrong, or of the wrong length.
            pub fn verify_slice(self, tag: &[u8]) -> Result<(), MacError> {
                let mut right = Secret(Output::<Self>::default());
                self.0.write_tag(&mut right);
                release(Verdict::compare(&right, tag), &mut []).map_err(|_| MacError)
            }
        }
    };
}

macro_rules! named_macs {
    ($($name:ident by $methods:ident;)*) => {$(
        aeadkit_common::impl_keyed!($name, key: U32, new: Self::expand);
        $methods!([] $name);

        impl $name {
            /// If this were generic or inlined, a user's debug build would compile it unoptimised.
            #[inline(never)]
            fn expand(key: &Array<u8, U32>, backend: Backend) -> Self {
                Self(Core::new(key, backend))
            }
        }

        impl OutputSizeUser for $name {
            type OutputSize = U16;
        }
    )*};
}

named_macs! {
    LightMacAes128 by impl_mac;
    LightMacAes128S32 by impl_bounded_mac;
    LightMacGift128 by impl_mac;
}

impl_mac!([C: BlockCipherEncrypt, T: ArraySize] LightMac<C, U8, T>);
impl_bounded_mac!([C: BlockCipherEncrypt, S: ArraySize + IsLess<U8, Output = True>, T: ArraySize] LightMac<C, S, T>);

impl<C: BlockCipherEncrypt, S: ArraySize, T: ArraySize> OutputSizeUser for LightMac<C, S, T> {
    type OutputSize = T;
}

impl<C, S: ArraySize, T: ArraySize> KeySizeUser for LightMac<C, S, T>
where
    C: BlockCipherEncrypt + KeySizeUser<KeySize: Add<Output: ArraySize>>,
{
    type KeySize = Sum<C::KeySize, C::KeySize>;
}

impl<C, S: ArraySize, T: ArraySize> KeyInit for LightMac<C, S, T>
where
    C: BlockCipherEncrypt + KeyInit<KeySize: Add<Output: ArraySize>>,
{
    fn new(key: &Key<Self>) -> Self {
        let halves = Key::<C>::slice_as_chunks(key).0;
        building(|| Self::from_ciphers(C::new(&halves[0]), C::new(&halves[1])))
    }
}

impl<C: BlockCipherEncrypt, S: ArraySize, T: ArraySize> LightMac<C, S, T> {
    /// Takes two ciphers that already have their keys, such as two slots of a chip's AES peripheral.
    /// The first is for the message, and the second for the tag. **The keys must be independent.**
    pub fn from_ciphers(first: C, second: C) -> Self {
        const {
            let block = C::BlockSize::USIZE;
            assert!(block <= 256, "a block has at most 256 bytes");
            assert!(1 <= S::USIZE && S::USIZE <= 8, "the counter has 1 to 8 bytes");
            assert!(2 * S::USIZE <= block, "the counter fills at most half a block");
            assert!(1 <= T::USIZE && T::USIZE <= block, "the tag has 1 byte up to a block");
        }
        building(|| {
            let keys = [Foreign(first, PhantomData), Foreign(second, PhantomData)];
            Self(Core { keys, state: State::default() }, PhantomData)
        })
    }
}

aeadkit_common::impl_keyed!(
    [C: BlockCipherEncrypt, S: ArraySize, T: ArraySize] LightMac<C, S, T>,
    over: C, name: ("LightMac<{}, U{}, U{}>", name_of::<C>(), S::USIZE, T::USIZE)
);
