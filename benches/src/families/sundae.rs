use crate::Entry;
use aeadkit_sundae::*;

pub fn entries() -> Vec<Entry> {
    vec![
        Entry::batched::<SundaeAes0>("SundaeAes0").with_aes_rounds(20, 10),
        Entry::batched::<SundaeAes64>("SundaeAes64").with_aes_rounds(20, 10),
        Entry::batched::<SundaeAes96>("SundaeAes96").with_aes_rounds(20, 10),
        Entry::batched::<SundaeAes128>("SundaeAes128").with_aes_rounds(20, 10),
        Entry::batched::<SundaeGift0>("SundaeGift0"),
        Entry::batched::<SundaeGift64>("SundaeGift64"),
        Entry::batched::<SundaeGift96>("SundaeGift96"),
        Entry::batched::<SundaeGift128>("SundaeGift128"),
    ]
}
