use crate::{Direction, Entry};
use ::cipher::tweak::{TweakBlockCipherDecrypt, TweakBlockCipherEncrypt};
use aead::{array::Array, consts::U16};
use aeadkit_deoxys::*;

pub fn entries() -> Vec<Entry> {
    vec![
        Entry::aead::<DeoxysI128>("DeoxysI128").with_aes_rounds(14, 14),
        Entry::aead::<DeoxysI256>("DeoxysI256").with_aes_rounds(16, 16),
        Entry::aead::<DeoxysII128>("DeoxysII128").with_aes_rounds(28, 14),
        Entry::aead::<DeoxysII256>("DeoxysII256").with_aes_rounds(32, 16),
        Entry::aead::<DeoxysII128Skinny>("DeoxysII128Skinny"),
        block_by_block::<DeoxysBc256>("DeoxysBc256").with_aes_rounds(14, 0),
        block_by_block::<DeoxysBc384>("DeoxysBc384").with_aes_rounds(16, 0),
        skinny!(Skinny128_256),
        skinny!(Skinny128_384),
        #[cfg(feature = "peers")]
        Entry::peer_aead::<deoxys::DeoxysI128>("DeoxysI128", "deoxys").with_aes_rounds(14, 14),
        #[cfg(feature = "peers")]
        Entry::peer_aead::<deoxys::DeoxysI256>("DeoxysI256", "deoxys").with_aes_rounds(16, 16),
        #[cfg(feature = "peers")]
        Entry::peer_aead::<deoxys::DeoxysII128>("DeoxysII128", "deoxys").with_aes_rounds(28, 14),
        #[cfg(feature = "peers")]
        Entry::peer_aead::<deoxys::DeoxysII256>("DeoxysII256", "deoxys").with_aes_rounds(32, 16),
    ]
}

/// `cipher`'s tweak traits take one block a call.
fn block_by_block<C>(name: &'static str) -> Entry
where
    C: TweakBlockCipherEncrypt<TweakSize = U16> + TweakBlockCipherDecrypt + WithBackend + 'static,
{
    Entry::keyed_primitive(name, 16, C::with_backend, |cipher, tweak, direction, bytes| {
        for block in Array::slice_as_chunks_mut(bytes).0 {
            match direction {
                Direction::Encrypt => cipher.encrypt_block(tweak.into(), block),
                Direction::Decrypt => cipher.decrypt_block(tweak.into(), block),
            }
        }
    })
}

macro_rules! skinny {
    ($type:ident) => {
        Entry::keyed_primitive(
            stringify!($type),
            16,
            $type::with_backend,
            |cipher, tweak, direction, bytes| {
                let (blocks, _) = Array::slice_as_chunks_mut(bytes);
                match direction {
                    Direction::Encrypt => cipher.encrypt_blocks(tweak.into(), blocks),
                    Direction::Decrypt => cipher.decrypt_blocks(tweak.into(), blocks),
                }
            },
        )
    };
}
use skinny;
