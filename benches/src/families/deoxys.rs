use crate::{Direction, Entry};
use aead::{array::Array, consts::U16};
use aeadkit_deoxys::*;
use std::hint::black_box;

type Bulk<C> = fn(&C, &Array<u8, U16>, &mut [Array<u8, U16>]);

/// A tweakable block cipher on as many whole blocks as the buffer holds.
fn blocks<C: WithBackend + 'static>(
    name: &'static str,
    encrypt: Bulk<C>,
    decrypt: Bulk<C>,
) -> Entry {
    Entry::function(name, move |case, backend| {
        let (key_setup, key) = (case.key_setup, Key::<C>::default());
        let apply = if case.direction == Direction::Encrypt { encrypt } else { decrypt };
        let mut cipher = C::with_backend(&key, backend);
        Some(move |buffer: &mut [u8]| {
            if key_setup {
                cipher = C::with_backend(black_box(&key), backend);
            }
            apply(&cipher, black_box(&Array::default()), Array::slice_as_chunks_mut(buffer).0);
        })
    })
}

pub fn entries() -> Vec<Entry> {
    vec![
        Entry::aead::<DeoxysI128>("DeoxysI128"),
        Entry::aead::<DeoxysI256>("DeoxysI256"),
        Entry::aead::<DeoxysII128>("DeoxysII128"),
        Entry::aead::<DeoxysII256>("DeoxysII256"),
        Entry::aead::<DeoxysII128Skinny>("DeoxysII128Skinny"),
        blocks("Skinny128_256", Skinny128_256::encrypt_blocks, Skinny128_256::decrypt_blocks),
        blocks("Skinny128_384", Skinny128_384::encrypt_blocks, Skinny128_384::decrypt_blocks),
        #[cfg(feature = "peers")]
        Entry::peer_aead::<deoxys::DeoxysI128>("DeoxysI128", "deoxys"),
        #[cfg(feature = "peers")]
        Entry::peer_aead::<deoxys::DeoxysI256>("DeoxysI256", "deoxys"),
        #[cfg(feature = "peers")]
        Entry::peer_aead::<deoxys::DeoxysII128>("DeoxysII128", "deoxys"),
        #[cfg(feature = "peers")]
        Entry::peer_aead::<deoxys::DeoxysII256>("DeoxysII256", "deoxys"),
    ]
}
