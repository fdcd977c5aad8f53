use crate::Entry;
use aeadkit_proest::*;

pub fn entries() -> Vec<Entry> {
    vec![
        Entry::aead::<Proest128Copa>("Proest128Copa"),
        Entry::aead::<Proest256Copa>("Proest256Copa"),
        Entry::aead::<Proest128Otr>("Proest128Otr"),
        Entry::aead::<Proest256Otr>("Proest256Otr"),
        Entry::aead::<Proest128Ape>("Proest128Ape"),
        Entry::aead::<Proest256Ape>("Proest256Ape"),
    ]
}
