//! A whole message in one buffer, with its intermediate tags inline.

use crate::layout::Layout;
use crate::message::{Colm, MAX_LEN, Progress, STEP_FRAMES, Steps};
use aead::{Buffer, Error, Result, array::Array, consts::U16};
use aeadkit_common::inlined;
use aeadkit_common::internal::mode::{self, Io, Next, append};
use aeadkit_common::internal::secret::{Verdict, release, wiping_stack};
use aeadkit_common::internal::{Block, target::WIDE_WORDS};
use arrayvec::ArrayVec;
use core::iter;

pub type Whole<const TAU: usize, K> = Colm<TAU, MAX_LEN, K>;

#[inline]
pub fn seal_detached<const TAU: usize, K: Steps>(
    key: &K,
    nonce: &[u8],
    ad: &[u8],
    io: Io<'_>,
) -> Result<Array<u8, U16>> {
    check_one_segment(TAU, io.len())?;
    mode::seal_detached::<Whole<TAU, K>, _>(key, nonce, ad, io)
}

#[inline]
pub fn open_detached<const TAU: usize, K: Steps>(
    key: &K,
    nonce: &[u8],
    ad: &[u8],
    io: Io<'_>,
    tag: &[u8],
) -> Result<()> {
    check_one_segment(TAU, io.len())?;
    mode::open_detached::<Whole<TAU, K>>(key, nonce, ad, io, tag)
}

#[inline]
fn check_one_segment(tau: usize, len: usize) -> Result<()> {
    if len <= 16 * tau { Ok(()) } else { Err(Error) }
}

#[inline]
pub fn seal_in_place<const TAU: usize, K: Steps>(
    key: &K,
    nonce: &[u8],
    ad: &[u8],
    buffer: &mut dyn Buffer,
) -> Result<()> {
    if buffer.len() <= 16 * TAU {
        return mode::seal_in_place::<Whole<TAU, K>, U16>(key, nonce, ad, buffer);
    }
    with_room_for_tags(inlined!(|kept| seal_segments::<TAU, K>(key, nonce, ad, buffer, kept)))
}

/// How many intermediate tags can wait on the stack. For COLM127 on a 64-bit CPU, those of a megabyte.
const KEPT_TAGS: usize = if WIDE_WORDS { 520 } else { 16 };

/// Tags are public, so their room lies above the frame that is wiped. Short messages never get here.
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
    let (mut progress, mut after_kept) = (first.clone(), None);
    let (text, mut last_tag) = (buffer.as_mut(), [0; 16]);
    for (start, _, len, next) in layout.segments() {
        if kept.is_full() && after_kept.is_none() {
            after_kept = Some(progress.clone());
        }
        last_tag = progress.seal(key, text[start..][..len].as_mut().into(), next);
        _ = kept.try_push(last_tag);
    }

    let others = iter::repeat_n(&[0; 16][..], layout.inner_tags + 1 - kept.len());
    if append(buffer, iter::once(kept.as_flattened()).chain(others)).is_err() {
        let (text, mut progress) = (buffer.as_mut(), first);
        for (start, _, len, next) in layout.segments() {
            _ = progress.open(key, text[start..][..len].as_mut().into(), next, &last_tag);
        }
        return Err(Error);
    }

    let wire = buffer.as_mut();
    for (start, on_wire, len, _) in layout.segments().rev().take(layout.inner_tags) {
        wire.copy_within(start..start + len, on_wire);
    }
    for (index, (_, on_wire, len, next)) in layout.segments().enumerate() {
        let (segment, rest) = wire[on_wire..].split_at_mut(len);
        rest[..16].copy_from_slice(&match (kept.get(index), &mut after_kept) {
            (Some(tag), _) => *tag,
            (None, Some(progress)) if next == Next::Tag => progress.tag_after(key, segment),
            (None, _) => last_tag,
        });
    }
    Ok(())
}

#[inline]
pub fn open_in_place<const TAU: usize, K: Steps>(
    key: &K,
    nonce: &[u8],
    ad: &[u8],
    buffer: &mut dyn Buffer,
) -> Result<()> {
    if buffer.len() <= 16 * TAU + 16 {
        return mode::open_in_place::<Whole<TAU, K>, U16>(key, nonce, ad, buffer);
    }
    wiping_stack(STEP_FRAMES, inlined!(|| open_segments::<TAU, K>(key, nonce, ad, buffer)))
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
    let (wire, mut verdict) = (buffer.as_mut(), Verdict::if_zero(0));
    for (start, on_wire, len, next) in layout.segments() {
        let tag = wire[on_wire + len..].as_chunks().0[0];
        let io = Io::within(wire, on_wire..on_wire + len, start);
        verdict = verdict & progress.open(key, io, next, &tag);
    }
    release(verdict, wire)?;
    buffer.truncate(layout.len);
    Ok(())
}

/// `AeadInOut` and `encrypt`, for a type that has a parameter `TAU` and whose first field is its key.
macro_rules! impl_wire {
    ([$($generics:tt)*] $type:ty) => {
        const _: () = {
            use aead::consts::{U8, U16};
            use aead::{AeadCore, AeadInOut, Buffer, Nonce, Result, Tag, TagPosition, inout::InOutBuf};
            use $crate::wire;

            impl<$($generics)*> $type {
                /// `Aead::encrypt` with one allocation of the right size. The trait's own method knows of
                /// one tag only, so for a message of several segments its vector grows to twice the size.
                ///
                /// # Errors
                /// If the message or the associated data is longer than 2^61 - 1 bytes.
                #[cfg(feature = "alloc")]
                pub fn encrypt<'msg, 'aad>(
                    &self,
                    nonce: &Nonce<Self>,
                    plaintext: impl Into<aead::Payload<'msg, 'aad>>,
                ) -> Result<alloc::vec::Vec<u8>> {
                    let aead::Payload { msg, aad } = plaintext.into();
                    let tags = $crate::layout::Layout::of_message(TAU, aad, msg.len())?.inner_tags + 1;
                    let mut wire = alloc::vec::Vec::with_capacity(msg.len() + 16 * tags);
                    wire.extend_from_slice(msg);
                    self.encrypt_in_place(nonce, aad, &mut wire).map(|()| wire)
                }
            }

            impl<$($generics)*> AeadCore for $type {
                type NonceSize = U8;
                type TagSize = U16;
                const TAG_POSITION: TagPosition = TagPosition::Postfix;
            }

            impl<$($generics)*> AeadInOut for $type {
                fn encrypt_inout_detached(
                    &self,
                    nonce: &Nonce<Self>,
                    associated_data: &[u8],
                    buffer: InOutBuf<'_, '_, u8>,
                ) -> Result<Tag<Self>> {
                    wire::seal_detached::<TAU, _>(&self.0, nonce, associated_data, buffer.into())
                }

                fn decrypt_inout_detached(
                    &self,
                    nonce: &Nonce<Self>,
                    associated_data: &[u8],
                    buffer: InOutBuf<'_, '_, u8>,
                    tag: &Tag<Self>,
                ) -> Result<()> {
                    wire::open_detached::<TAU, _>(&self.0, nonce, associated_data, buffer.into(), tag)
                }

                fn encrypt_in_place(
                    &self,
                    nonce: &Nonce<Self>,
                    associated_data: &[u8],
                    buffer: &mut dyn Buffer,
                ) -> Result<()> {
                    wire::seal_in_place::<TAU, _>(&self.0, nonce, associated_data, buffer)
                }

                fn decrypt_in_place(
                    &self,
                    nonce: &Nonce<Self>,
                    associated_data: &[u8],
                    buffer: &mut dyn Buffer,
                ) -> Result<()> {
                    wire::open_in_place::<TAU, _>(&self.0, nonce, associated_data, buffer)
                }
            }
        };
    };
}
pub(crate) use impl_wire;
