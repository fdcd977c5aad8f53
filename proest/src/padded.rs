//! Modes that always pad, behind `aead`'s methods.
//!
//! On the wire a message is its padded blocks and then a tag of half a permutation. The detached
//! methods cut that after the length of the message, and fill up the second part with zeros.

use crate::mode::blocks::Blocks;
use crate::primitive::block::{Block, PAD_MARKER};
use crate::primitive::size::Size;
use aead::array::{Array, ArraySize};
use aead::{Buffer, Error, Result};
use aeadkit_common::Backend;
use aeadkit_common::cpu::Bits;
use aeadkit_common::mode::{Io, Wire, append};
use aeadkit_common::secret::{Secret, Verdict, release, wiping_stack};
use core::marker::PhantomData;

/// The core of a mode. It sees whole blocks, and nonces and tags of the right size.
pub trait PaddedMode {
    /// The permutation.
    type Size: Size;
    /// The size of a block.
    const BLOCK: usize;
    /// The size of the tag on the wire.
    const TAG: usize = Self::Size::HALF;
    /// More than the stack that the mode uses outside its kernels, which it calls a block at a time.
    const STACK: usize;

    /// Sets up a key.
    fn new(key: &[u8], backend: Backend) -> Self;

    /// Encrypts, and writes the tag.
    fn seal(&self, nonce: &[u8], ad: &[u8], blocks: Blocks<'_>, tag: &mut [u8]);

    /// Decrypts, and compares the tag. The caller checks the padding and releases the output.
    fn open(&self, nonce: &[u8], ad: &[u8], blocks: Blocks<'_>, tag: &[u8]) -> Verdict;
}

/// The mode `M`, with its padding and its tag. A detached tag has `BLOCK + TAG` bytes.
pub struct Padded<M>(PhantomData<M>);

impl<M: PaddedMode> Wire for Padded<M> {
    type Key = M;

    fn seal_detached<T: ArraySize>(
        mode: &M,
        nonce: &[u8],
        ad: &[u8],
        io: Io<'_>,
    ) -> Result<Array<u8, T>> {
        let mut tag = Array::default();
        wiping_stack(M::STACK, || seal_detached(mode, nonce, ad, io, &mut tag));
        Ok(tag)
    }

    fn open_detached(mode: &M, nonce: &[u8], ad: &[u8], io: Io<'_>, tag: &[u8]) -> Result<()> {
        wiping_stack(M::STACK, || open_detached(mode, nonce, ad, io, tag))
    }

    fn seal_in_place<T: ArraySize>(
        mode: &M,
        nonce: &[u8],
        ad: &[u8],
        buffer: &mut dyn Buffer,
    ) -> Result<()> {
        wiping_stack(M::STACK, || {
            seal_in_place(mode, nonce, ad, buffer, &mut Array::<u8, T>::default())
        })
    }

    fn open_in_place<T: ArraySize>(
        mode: &M,
        nonce: &[u8],
        ad: &[u8],
        buffer: &mut dyn Buffer,
    ) -> Result<()> {
        wiping_stack(M::STACK, || open_in_place(mode, nonce, ad, buffer))
    }
}

/// Cuts what goes on the wire into its blocks and its tag.
fn split_wire<M: PaddedMode>(wire: &mut [u8]) -> (&mut [u8], &mut [u8], &mut [u8]) {
    let (blocks, tag) = wire.split_at_mut(wire.len() - M::TAG);
    let (whole, last) = blocks.split_at_mut(blocks.len() - M::BLOCK);
    (whole, last, tag)
}

/// The length of the padding that ends `block`, and whether there is any, in constant time.
fn find_padding(block: &[u8]) -> (usize, Verdict) {
    let (mut len, mut marker, mut all_zeros) = (0, 0, u32::MAX);
    for &byte in block.iter().rev() {
        len += all_zeros & 1;
        marker |= all_zeros & u32::from(byte);
        all_zeros &= (u32::from(byte).wrapping_sub(1) >> 8).hide();
    }
    (len as usize, Verdict::if_zero((marker ^ u32::from(PAD_MARKER)).into()))
}

/// `AeadInOut::encrypt_in_place`, given a `tag` of `BLOCK + TAG` zeros to work in. A buffer that has no
/// room for the padding and the tag gets its message back.
fn seal_in_place<M: PaddedMode>(
    mode: &M,
    nonce: &[u8],
    ad: &[u8],
    buffer: &mut dyn Buffer,
    tag: &mut [u8],
) -> Result<()> {
    seal_detached(mode, nonce, ad, buffer.as_mut().into(), tag);
    let on_wire = &tag[..tag.len() - buffer.len() % M::BLOCK];
    append(buffer, [on_wire])
        .inspect_err(|_| _ = open_detached(mode, nonce, ad, buffer.as_mut().into(), tag))
}

/// `AeadInOut::decrypt_in_place`. Bad padding and a bad tag are one and the same error.
fn open_in_place<M: PaddedMode>(
    mode: &M,
    nonce: &[u8],
    ad: &[u8],
    buffer: &mut dyn Buffer,
) -> Result<()> {
    let wire = buffer.as_mut();
    let padded_len = wire.len().saturating_sub(M::TAG);
    if padded_len == 0 || !padded_len.is_multiple_of(M::BLOCK) {
        return Err(Error);
    }
    let (whole, last, tag) = split_wire::<M>(wire);
    let authentic = mode.open(nonce, ad, Blocks { whole: whole.into(), last }, tag);
    let (padding_len, well_padded) = find_padding(last);
    release(authentic & well_padded, wire)?;
    buffer.truncate(padded_len - padding_len);
    Ok(())
}

/// `AeadInOut::encrypt_inout_detached`, into a `tag` of `BLOCK + TAG` zeros.
fn seal_detached<M: PaddedMode>(mode: &M, nonce: &[u8], ad: &[u8], mut io: Io<'_>, tag: &mut [u8]) {
    let (whole_len, tail_len) = (io.len() / M::BLOCK * M::BLOCK, io.len() % M::BLOCK);
    let last = &mut Block::<M::Size>::padded(&io.input()[whole_len..])[..M::BLOCK];
    let (overhang, wire_tag) = tag.split_at_mut(M::BLOCK - tail_len);
    mode.seal(nonce, ad, Blocks { whole: io.take(whole_len), last }, &mut wire_tag[..M::TAG]);
    io.output().copy_from_slice(&last[..tail_len]);
    overhang.copy_from_slice(&last[tail_len..]);
}

/// `AeadInOut::decrypt_inout_detached`. The padding must start where the buffer ends.
fn open_detached<M: PaddedMode>(
    mode: &M,
    nonce: &[u8],
    ad: &[u8],
    mut io: Io<'_>,
    tag: &[u8],
) -> Result<()> {
    let (whole_len, tail_len) = (io.len() / M::BLOCK * M::BLOCK, io.len() % M::BLOCK);
    let (overhang, rest) = tag.split_at(M::BLOCK - tail_len);
    let (wire_tag, fill) = rest.split_at(M::TAG);
    let last = &mut Secret(Block::<M::Size>::new(&io.input()[whole_len..]))[..M::BLOCK];
    last[tail_len..].copy_from_slice(overhang);

    let mut body = io.reborrow();
    let authentic = mode.open(nonce, ad, Blocks { whole: body.take(whole_len), last }, wire_tag);
    let (tail, padding) = last.split_at(tail_len);
    body.output().copy_from_slice(tail);
    let well_padded = Verdict::compare(padding, &Block::<M::Size>::padded(&[])[..padding.len()]);
    let well_filled = Verdict::compare(fill, &[0; 64][..fill.len()]);
    release(authentic & well_padded & well_filled, io.output())
}
