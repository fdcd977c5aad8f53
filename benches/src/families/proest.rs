use crate::{Direction, Entry};
use aeadkit_proest::*;

pub fn entries() -> Vec<Entry> {
    vec![
        Entry::aead::<Proest128Copa>("Proest128Copa"),
        Entry::aead::<Proest256Copa>("Proest256Copa"),
        Entry::aead::<Proest128Otr>("Proest128Otr"),
        Entry::aead::<Proest256Otr>("Proest256Otr"),
        Entry::aead::<Proest128Ape>("Proest128Ape"),
        Entry::aead::<Proest256Ape>("Proest256Ape"),
        permutation!(Proest128, 32),
        permutation!(Proest256, 64),
    ]
}

macro_rules! permutation {
    ($type:ident, $len:literal) => {
        Entry::permutation(
            stringify!($type),
            $len,
            $type::with_backend,
            |permutation, _, direction, bytes| {
                for state in bytes.as_chunks_mut().0 {
                    match direction {
                        Direction::Encrypt => permutation.permute(state),
                        Direction::Decrypt => permutation.invert(state),
                    }
                }
            },
        )
    };
}
use permutation;
