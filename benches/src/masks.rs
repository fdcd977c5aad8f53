//! The sequences of masks.

use crate::Entry;
use aeadkit_common::masks::*;

pub fn entries() -> Vec<Entry> {
    vec![
        Entry::mask("MaskDouble128", Double128::new),
        Entry::mask("MaskTower128w32", Tower128w32::new),
        Entry::mask("MaskGray128", |base| Gray::new(Double128::new(base), &Default::default())),
        Entry::mask("MaskLfsr128w32", Lfsr128w32::new),
        Entry::mask("MaskDouble1024", Double1024::new),
        Entry::mask("MaskGray1024", |base| Gray::new(Double1024::new(base), &Default::default())),
        Entry::mask("MaskLfsr1024w64", Lfsr1024w64::new),
    ]
}
