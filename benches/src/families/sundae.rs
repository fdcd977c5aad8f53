use crate::Entry;
use aeadkit_sundae::*;

pub fn entries() -> Vec<Entry> {
    vec![
        Entry::batched::<SundaeAes0>("SundaeAes0"),
        Entry::batched::<SundaeAes64>("SundaeAes64"),
        Entry::batched::<SundaeAes96>("SundaeAes96"),
        Entry::batched::<SundaeAes128>("SundaeAes128"),
        Entry::batched::<SundaeGift0>("SundaeGift0"),
        Entry::batched::<SundaeGift64>("SundaeGift64"),
        Entry::batched::<SundaeGift96>("SundaeGift96"),
        Entry::batched::<SundaeGift128>("SundaeGift128"),
    ]
}
