use crate::Entry;
use aeadkit_deoxys::*;

pub fn entries() -> Vec<Entry> {
    vec![
        Entry::aead::<DeoxysI128>("DeoxysI128"),
        Entry::aead::<DeoxysI256>("DeoxysI256"),
        Entry::aead::<DeoxysII128>("DeoxysII128"),
        Entry::aead::<DeoxysII256>("DeoxysII256"),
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
