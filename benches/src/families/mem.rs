use crate::Entry;
use aeadkit_mem::*;

pub fn entries() -> Vec<Entry> {
    vec![
        Entry::aead::<Opp4>("Opp4"),
        Entry::aead::<Opp6>("Opp6"),
        Entry::aead::<Mro4>("Mro4"),
        Entry::aead::<Mro6>("Mro6"),
        Entry::batched::<Mrs4>("Mrs4"),
        Entry::batched::<Mrs6>("Mrs6"),
    ]
}
