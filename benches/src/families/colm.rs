#![allow(deprecated)]

use crate::Entry;
use aeadkit_colm::*;

pub fn entries() -> Vec<Entry> {
    vec![
        Entry::aead::<Colm0>("Colm0"),
        Entry::aead::<Colm0Short>("Colm0Short"),
        Entry::aead::<Colm120>("Colm120"),
        Entry::aead::<Colm124>("Colm124"),
        Entry::aead::<Colm127>("Colm127"),
        #[cfg(feature = "peers")]
        Entry::function("Colm0", twice_over_aes).from_crate("aes (two calls a block)"),
    ]
}

/// COLM's AES calls alone. With `--cfg aes_backend="soft"` this is the portable code's yardstick.
#[cfg(feature = "peers")]
fn twice_over_aes(case: &crate::Case, _: Backend) -> Option<impl FnMut(&mut [u8]) + use<>> {
    use aes::cipher::{BlockCipherDecrypt, BlockCipherEncrypt};
    let (aes, direction) = (aes::Aes128::new(&Default::default()), case.direction);
    (!case.key_setup).then_some(move |buffer: &mut [u8]| {
        let (blocks, _) = aes::Block::slice_as_chunks_mut(buffer);
        for _ in 0..2 {
            match direction {
                crate::Direction::Encrypt => aes.encrypt_blocks(blocks),
                crate::Direction::Decrypt => aes.decrypt_blocks(blocks),
            }
        }
    })
}
