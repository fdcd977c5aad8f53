use crate::Entry;
use aeadkit_gift::*;

pub fn entries() -> Vec<Entry> {
    vec![
        Entry::block_cipher("Gift128", Gift128::with_backend),
        Entry::block_cipher("Gift128b", Gift128b::with_backend),
        Entry::block_cipher("Gift64", Gift64::with_backend),
        Entry::batched::<GiftCofb>("GiftCofb"),
        #[cfg(feature = "peers")]
        Entry::block_cipher("Gift128", |key, _| gift_cipher::Gift128::new(key))
            .from_crate("gift-cipher"),
    ]
}
