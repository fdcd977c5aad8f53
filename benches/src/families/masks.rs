//! Each entry takes one step for each byte of the case, so cycles per byte are cycles per update.

use crate::{Direction, Entry, filler};
use aead::array::{Array, ArraySize};
use aeadkit_common::masks::*;
use std::hint::black_box;

fn base<N: ArraySize>() -> Array<u8, N> {
    filler(N::USIZE)[..].try_into().expect("N bytes")
}

fn updates<M: Mask + 'static>(name: &'static str, new: fn(&Array<u8, M::Size>) -> M) -> Entry {
    Entry::function(name, move |case, _| {
        let mut mask = new(&base());
        let update = move |buffer: &mut [u8]| {
            let mask = black_box(&mut mask);
            step(mask, buffer.len());
        };
        (case.direction == Direction::Encrypt && !case.key_setup).then_some(update)
    })
}

#[inline(never)]
fn step(mask: &mut impl Mask, count: usize) {
    (0..count).for_each(|_| mask.step());
}

pub fn entries() -> Vec<Entry> {
    vec![
        updates("MaskDouble128", Double128::new),
        updates("MaskTower128w32", Tower128w32::new),
        updates("MaskGray128", |base| Gray::new(Double128::new(base), base)),
        updates("MaskLfsr128w32", Lfsr128w32::new),
        updates("MaskDouble1024", Double1024::new),
        updates("MaskGray1024", |base| Gray::new(Double1024::new(base), base)),
        updates("MaskLfsr1024w64", Lfsr1024w64::new),
    ]
}
