#![allow(deprecated)]

use crate::Entry;
use aeadkit_colm::*;

pub fn entries() -> Vec<Entry> {
    let entries = [
        Entry::aead::<Colm0>("Colm0"),
        Entry::aead::<Colm0Short>("Colm0Short"),
        Entry::aead::<Colm120>("Colm120"),
        Entry::aead::<Colm124>("Colm124"),
        Entry::aead::<Colm127>("Colm127"),
    ];
    entries.map(|entry| entry.with_aes_rounds(20, 10)).into()
}
