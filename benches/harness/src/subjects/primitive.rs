//! Block ciphers and permutations, on many blocks.

use crate::entry::Subject;
use crate::{Batch, Buffers, Case, Direction, Entry, Inputs, Kind, Work, filler};
use aead::{KeyInit, array::Array};
use aeadkit_common::Backend;
use cipher::{BlockCipherDecrypt, BlockCipherEncrypt};
use std::hint::black_box;

/// Transforms every whole block in place, under a tweak if the cipher has one.
type Apply<C> = fn(&C, &[u8], Direction, &mut [u8]);

struct Primitive<C> {
    /// Of the key, the tweak and a block.
    sizes: [usize; 3],
    new: fn(&[u8], Backend) -> C,
    apply: Apply<C>,
}

impl Entry {
    /// A function with an inverse. `sizes` are those of its key, its tweak and its block.
    pub fn primitive<C: 'static>(
        name: &'static str,
        sizes: [usize; 3],
        new: fn(&[u8], Backend) -> C,
        apply: Apply<C>,
    ) -> Self {
        let mut entry = Self::new(name, Kind::Primitive, Primitive { sizes, new, apply });
        [entry.key_len, entry.nonce_len, entry.block_len] = sizes;
        entry
    }

    /// Another crate's block cipher.
    pub fn peer_block_cipher<C: BlockCipherEncrypt + BlockCipherDecrypt + KeyInit + 'static>(
        name: &'static str,
        peer: &'static str,
    ) -> Self {
        let new = |key: &[u8], _| C::new_from_slice(key).expect("a key's size");
        let entry = Self::primitive(
            name,
            [C::key_size(), 0, C::block_size()],
            new,
            |cipher, _, direction, bytes| {
                let (blocks, _) = Array::slice_as_chunks_mut(bytes);
                match direction {
                    Direction::Encrypt => cipher.encrypt_blocks(blocks),
                    Direction::Decrypt => cipher.decrypt_blocks(blocks),
                }
            },
        );
        entry.from_crate(peer)
    }
}

impl<C: 'static> Subject for Primitive<C> {
    fn compute(&self, inputs: &Inputs, backend: Backend) -> Option<Vec<u8>> {
        let cipher = (self.new)(&inputs.key, backend);
        let mut output = inputs.message.clone();
        (self.apply)(&cipher, &inputs.nonce, Direction::Encrypt, &mut output);
        let mut restored = output.clone();
        (self.apply)(&cipher, &inputs.nonce, Direction::Decrypt, &mut restored);
        (restored == inputs.message).then_some(output)
    }

    fn prepare(&self, &case: &Case, backend: Backend) -> Option<Work> {
        let Self { sizes: [key_len, tweak_len, block_len], new, apply } = *self;
        if case.ad_len > 0 || case.batch != Batch::One || case.len < block_len {
            return None;
        }
        // MEM's position comes after the first 16 bytes.
        let (key, mut tweak) = (filler(key_len), vec![7; 16]);
        tweak.resize(tweak_len, 0);
        let kept = (!case.key_setup).then(|| new(&key, backend));
        let mut buffers = Buffers::new(&[], case.len, case.offset);
        Some(Box::new(move || {
            let (tweak, blocks) = (black_box(&tweak[..]), buffers.split().1);
            match &kept {
                Some(cipher) => apply(cipher, tweak, case.direction, blocks),
                None => apply(&new(black_box(&key), backend), tweak, case.direction, blocks),
            }
        }))
    }
}
