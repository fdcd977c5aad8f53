//! Block ciphers and permutations, on many blocks.

use crate::entry::Subject;
use crate::{Batch, Buffers, Case, Direction, Entry, Inputs, Kind, Work, filler};
use aead::{Key, KeySizeUser, array::Array};
use aeadkit_common::Backend;
use cipher::{BlockCipherDecrypt, BlockCipherEncrypt};
use std::hint::black_box;

/// Transforms every whole block in place, under a tweak if the cipher has one.
type Apply<C> = fn(&C, &[u8; 16], Direction, &mut [u8]);

struct Primitive<C, New> {
    key_len: usize,
    block_len: usize,
    new: New,
    apply: Apply<C>,
}

impl Entry {
    /// A keyed function with an inverse.
    pub fn keyed_primitive<C: KeySizeUser + 'static>(
        name: &'static str,
        block_len: usize,
        new: fn(&Key<C>, Backend) -> C,
        apply: Apply<C>,
    ) -> Self {
        let new = move |key: &[u8], backend| new(key.try_into().expect("a key's size"), backend);
        Primitive { key_len: C::key_size(), block_len, new, apply }.entry(name)
    }

    /// A block cipher behind `cipher`'s traits.
    pub fn block_cipher<C: BlockCipherEncrypt + BlockCipherDecrypt + KeySizeUser + 'static>(
        name: &'static str,
        new: fn(&Key<C>, Backend) -> C,
    ) -> Self {
        Self::keyed_primitive(name, C::block_size(), new, |cipher, _, direction, bytes| {
            let (blocks, _) = Array::slice_as_chunks_mut(bytes);
            match direction {
                Direction::Encrypt => cipher.encrypt_blocks(blocks),
                Direction::Decrypt => cipher.decrypt_blocks(blocks),
            }
        })
    }

    /// A permutation with no key.
    pub fn permutation<P: 'static>(
        name: &'static str,
        block_len: usize,
        new: fn(Backend) -> P,
        apply: Apply<P>,
    ) -> Self {
        let new = move |_: &[u8], backend| new(backend);
        Primitive { key_len: 0, block_len, new, apply }.entry(name)
    }
}

impl<C: 'static, New: Fn(&[u8], Backend) -> C + Copy + 'static> Primitive<C, New> {
    fn entry(self, name: &'static str) -> Entry {
        let sizes = (self.key_len, self.block_len);
        let mut entry = Entry::new(name, Kind::Primitive, self);
        (entry.key_len, entry.block_len) = sizes;
        entry
    }
}

impl<C: 'static, New: Fn(&[u8], Backend) -> C + Copy + 'static> Subject for Primitive<C, New> {
    fn compute(&self, inputs: &Inputs, backend: Backend) -> Option<Vec<u8>> {
        let cipher = (self.new)(&inputs.key, backend);
        let tweak = inputs.nonce[..].try_into().unwrap_or([0; 16]);
        let mut output = inputs.message.clone();
        (self.apply)(&cipher, &tweak, Direction::Encrypt, &mut output);
        let mut restored = output.clone();
        (self.apply)(&cipher, &tweak, Direction::Decrypt, &mut restored);
        (restored == inputs.message).then_some(output)
    }

    fn prepare(&self, &case: &Case, backend: Backend) -> Option<Work> {
        if case.ad_len > 0 || case.batch != Batch::One || case.len < self.block_len {
            return None;
        }
        let (key, new, apply) = (filler(self.key_len), self.new, self.apply);
        let kept = (!case.key_setup).then(|| new(&key, backend));
        let mut buffers = Buffers::new(&[], case.len, case.offset);
        Some(Box::new(move || {
            let (tweak, blocks) = (black_box(&[7; 16]), buffers.split().1);
            match &kept {
                Some(cipher) => apply(cipher, tweak, case.direction, blocks),
                None => apply(&new(black_box(&key), backend), tweak, case.direction, blocks),
            }
        }))
    }
}
