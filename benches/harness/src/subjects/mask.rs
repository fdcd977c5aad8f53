//! Sequences of masks.

use super::filled;
use crate::entry::Subject;
use crate::{Batch, Case, Direction, Entry, Inputs, Kind, Work};
use aead::array::Array;
use aeadkit_common::{Backend, masks::Mask};
use std::hint::black_box;

struct Sequence<M: Mask>(fn(&Array<u8, M::Size>) -> M);

impl Entry {
    /// A sequence of masks. Its output is the mask 1000 steps after the message.
    pub fn mask<M: Mask + 'static>(name: &'static str, new: fn(&Array<u8, M::Size>) -> M) -> Self {
        Self::new(name, Kind::Mask, Sequence(new))
    }
}

impl<M: Mask + 'static> Subject for Sequence<M> {
    fn compute(&self, inputs: &Inputs, _: Backend) -> Option<Vec<u8>> {
        let mut mask = self.0(inputs.message[..].try_into().ok()?);
        step(&mut mask, 1000);
        Some(mask.to_bytes().to_vec())
    }

    fn prepare(&self, &case: &Case, _: Backend) -> Option<Work> {
        if case.ad_len > 0 || case.batch != Batch::One || case.direction == Direction::Decrypt {
            return None;
        }
        let (new, base) = (self.0, filled());
        let mut mask = new(&base);
        Some(Box::new(move || {
            if case.key_setup {
                mask = new(black_box(&base));
            }
            step(black_box(&mut mask), case.len);
        }))
    }
}

#[inline(never)]
fn step(mask: &mut impl Mask, count: usize) {
    (0..count).for_each(|_| mask.step());
}
