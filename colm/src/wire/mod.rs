//! A whole message in one buffer, with its intermediate tags inline.

pub mod layout;

use crate::forms::OneMessage;
use crate::forms::steps::{MAX_LEN, Progress, STEP_FRAMES, Steps};
use aead::array::{Array, ArraySize};
use aead::{Buffer, Error, Result};
use aeadkit_common::cpu::Block;
use aeadkit_common::cpu::target::WIDE_WORDS;
use aeadkit_common::inlined;
use aeadkit_common::mode::{Io, Next, Wire, append};
use aeadkit_common::secret::{release, wiping_stack};
use arrayvec::ArrayVec;
use core::iter;
use core::marker::PhantomData;
use layout::Layout;

/// A message that has no intermediate tag, or that is encrypted in pieces.
pub type Whole<const TAU: usize, K> = OneMessage<TAU, MAX_LEN, K>;

/// COLM with a tag after every `TAU` blocks. The detached methods take one segment at most.
pub struct Segmented<const TAU: usize, K>(PhantomData<K>);

impl<const TAU: usize, K: Steps> Wire for Segmented<TAU, K> {
    type Key = K;

    #[inline]
    fn seal_detached<T: ArraySize>(
        key: &K,
        nonce: &[u8],
        ad: &[u8],
        io: Io<'_>,
    ) -> Result<Array<u8, T>> {
        check_one_segment(TAU, io.len())?;
        Whole::<TAU, K>::seal_detached(key, nonce, ad, io)
    }

    #[inline]
    fn open_detached(key: &K, nonce: &[u8], ad: &[u8], io: Io<'_>, tag: &[u8]) -> Result<()> {
        check_one_segment(TAU, io.len())?;
        Whole::<TAU, K>::open_detached(key, nonce, ad, io, tag)
    }

    #[inline]
    fn seal_in_place<T: ArraySize>(
        key: &K,
        nonce: &[u8],
        ad: &[u8],
        buffer: &mut dyn Buffer,
    ) -> Result<()> {
        if buffer.len() <= 16 * TAU {
            return Whole::<TAU, K>::seal_in_place::<T>(key, nonce, ad, buffer);
        }
        with_room_for_tags(inlined!(|kept| seal_segments::<TAU, K>(key, nonce, ad, buffer, kept)))
    }

    #[inline]
    fn open_in_place<T: ArraySize>(
        key: &K,
        nonce: &[u8],
        ad: &[u8],
        buffer: &mut dyn Buffer,
    ) -> Result<()> {
        if buffer.len() <= 16 * TAU + 16 {
            return Whole::<TAU, K>::open_in_place::<T>(key, nonce, ad, buffer);
        }
        wiping_stack(STEP_FRAMES, inlined!(|| open_segments::<TAU, K>(key, nonce, ad, buffer)))
    }
}

#[inline]
fn check_one_segment(tau: usize, len: usize) -> Result<()> {
    if len <= 16 * tau { Ok(()) } else { Err(Error) }
}

/// How many intermediate tags can wait on the stack. For COLM127 on a 64-bit CPU, those of a megabyte.
const KEPT_TAGS: usize = if WIDE_WORDS { 520 } else { 16 };

/// Tags are public, so their array lies outside the frame that is wiped. This is not inlined, so that a
/// message of one segment needs no stack for it.
#[inline(never)]
fn with_room_for_tags(
    seal: impl FnOnce(&mut ArrayVec<Block, KEPT_TAGS>) -> Result<()>,
) -> Result<()> {
    let kept = &mut ArrayVec::new();
    wiping_stack(STEP_FRAMES, inlined!(|| seal(kept)))
}

/// The buffer may grow only once it holds no plaintext. So this encrypts in place with the tags kept
/// aside, grows the buffer, and spreads the segments out. Any tags beyond [`KEPT_TAGS`] are found again
/// by decrypting their segments, which is the price of needing no allocator.
#[inline(always)]
fn seal_segments<const TAU: usize, K: Steps>(
    key: &K,
    nonce: &[u8],
    ad: &[u8],
    buffer: &mut dyn Buffer,
    kept: &mut ArrayVec<Block, KEPT_TAGS>,
) -> Result<()> {
    let layout = Layout::of_message(TAU, ad, buffer.len())?;
    let first = Progress::<TAU, K>::start(key, nonce, ad);
    let (mut progress, text) = (first.clone(), buffer.as_mut());
    kept.extend(iter::repeat_n([0; 16], layout.inner_tags.min(KEPT_TAGS)));
    K::seal_segments(&mut progress.segments(key), &mut text[..kept.len() * 16 * TAU], kept);
    let (mut after_kept, mut last_tag) = (progress.clone(), [0; 16]);
    for (start, _, len, next) in layout.segments(kept.len()) {
        last_tag = progress.seal(key, text[start..][..len].as_mut().into(), next);
    }

    let others = iter::repeat_n(&[0; 16][..], layout.inner_tags + 1 - kept.len());
    if append(buffer, iter::once(kept.as_flattened()).chain(others)).is_err() {
        let (text, mut progress) = (buffer.as_mut(), first);
        for (start, _, len, next) in layout.segments(0) {
            _ = progress.open(key, text[start..][..len].as_mut().into(), next, &last_tag);
        }
        return Err(Error);
    }

    let wire = buffer.as_mut();
    layout.spread(wire, kept);
    for (_, on_wire, len, next) in layout.segments(kept.len()) {
        let (segment, rest) = wire[on_wire..].split_at_mut(len);
        let tag = if next == Next::Tag { after_kept.tag_after(key, segment) } else { last_tag };
        rest[..16].copy_from_slice(&tag);
    }
    Ok(())
}

#[inline(always)]
fn open_segments<const TAU: usize, K: Steps>(
    key: &K,
    nonce: &[u8],
    ad: &[u8],
    buffer: &mut dyn Buffer,
) -> Result<()> {
    let layout = Layout::of_wire(TAU, ad, buffer.len())?;
    let mut progress = Progress::<TAU, K>::start(key, nonce, ad);
    let (wire, start) = (buffer.as_mut(), layout.inner_tags * 16 * TAU);
    let (on_wire, end) = (start + 16 * layout.inner_tags, wire.len() - 16);
    let inner = K::open_segments(&mut progress.segments(key), &mut wire[..on_wire]);
    let last_tag = wire[end..].as_chunks().0[0];
    let verdict =
        inner & progress.open(key, Io::within(wire, on_wire..end, start), Next::End, &last_tag);
    release(verdict, wire)?;
    buffer.truncate(layout.len);
    Ok(())
}

/// The inherent `encrypt`, for a type that has a parameter `TAU`.
macro_rules! impl_encrypt {
    ([$($generics:tt)*] $type:ty) => {
        impl<$($generics)*> $type {
            /// `Aead::encrypt` with one allocation of the right size. The trait's own method knows of
            /// one tag only, so for a message of several segments its vector grows to twice the size.
            ///
            /// # Errors
            /// If the message or the associated data is longer than 2^61 - 1 bytes.
            #[cfg(feature = "alloc")]
            pub fn encrypt<'msg, 'aad>(
                &self,
                nonce: &aead::Nonce<Self>,
                plaintext: impl Into<aead::Payload<'msg, 'aad>>,
            ) -> aead::Result<alloc::vec::Vec<u8>> {
                let aead::Payload { msg, aad } = plaintext.into();
                let tags = $crate::wire::layout::Layout::of_message(TAU, aad, msg.len())?.inner_tags + 1;
                let mut wire = alloc::vec::Vec::with_capacity(msg.len() + 16 * tags);
                wire.extend_from_slice(msg);
                aead::AeadInOut::encrypt_in_place(self, nonce, aad, &mut wire).map(|()| wire)
            }
        }
    };
}
pub(crate) use impl_encrypt;
