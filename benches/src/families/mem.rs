use crate::{Direction, Entry};
use aeadkit_mem::*;

pub fn entries() -> Vec<Entry> {
    vec![
        Entry::aead::<Opp4>("Opp4"),
        Entry::aead::<Opp6>("Opp6"),
        Entry::aead::<Mro4>("Mro4"),
        Entry::aead::<Mro6>("Mro6"),
        Entry::batched::<Mrs4>("Mrs4"),
        Entry::batched::<Mrs6>("Mrs6"),
        block_cipher!(Mem4),
        block_cipher!(Mem6),
    ]
}

macro_rules! block_cipher {
    ($type:ident) => {
        Entry::keyed_primitive(
            stringify!($type),
            128,
            $type::with_backend,
            |cipher, nonce, direction, bytes| {
                let first = Tweak::new(nonce, 0, 0, 0).expect("a small beta and gamma");
                match direction {
                    Direction::Encrypt => cipher.encrypt_blocks(&first, bytes.as_chunks_mut().0),
                    Direction::Decrypt => cipher.decrypt_blocks(&first, bytes.as_chunks_mut().0),
                }
            },
        )
    };
}
use block_cipher;
