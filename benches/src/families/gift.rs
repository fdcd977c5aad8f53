use crate::{Direction, Entry};
use aead::array::Array;
use aeadkit_gift::cipher::{BlockCipherDecrypt, BlockCipherEncrypt};
use aeadkit_gift::*;
use std::hint::black_box;

/// A block cipher on as many whole blocks as the buffer holds.
fn blocks<C>(name: &'static str, new: fn(&Key<C>, Backend) -> C) -> Entry
where
    C: BlockCipherEncrypt + BlockCipherDecrypt + KeySizeUser + 'static,
{
    Entry::function(name, move |case, backend| {
        let (case, key) = (*case, Key::<C>::default());
        let mut cipher = new(&key, backend);
        Some(move |buffer: &mut [u8]| {
            if case.key_setup {
                cipher = new(black_box(&key), backend);
            }
            let blocks = Array::slice_as_chunks_mut(buffer).0;
            match case.direction {
                Direction::Encrypt => cipher.encrypt_blocks(blocks),
                Direction::Decrypt => cipher.decrypt_blocks(blocks),
            }
        })
    })
}

pub fn entries() -> Vec<Entry> {
    vec![
        blocks("Gift128", Gift128::with_backend),
        blocks("Gift128b", Gift128b::with_backend),
        blocks("Gift64", Gift64::with_backend),
        Entry::batched::<GiftCofb>("GiftCofb"),
        #[cfg(feature = "peers")]
        blocks("Gift128", |key, _| gift_cipher::Gift128::new(key)).from_crate("gift-cipher"),
    ]
}
