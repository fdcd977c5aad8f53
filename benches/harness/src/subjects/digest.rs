//! Hashes, XOFs and MACs.

use crate::entry::Subject;
use crate::{Batch, Buffers, Case, Direction, Entry, Inputs, Kind, Work, filler};
use aeadkit_common::Backend;
use std::hint::black_box;

struct Digest<H, Output> {
    key_len: usize,
    new: fn(&Inputs, Backend) -> H,
    finish: fn(H, &[u8]) -> Output,
}

impl Entry {
    /// A hash or a MAC. `new` reads the key or the customization string, and `finish` the message.
    pub fn digest<H: Clone + 'static, Output: AsRef<[u8]> + 'static>(
        name: &'static str,
        key_len: usize,
        new: fn(&Inputs, Backend) -> H,
        finish: fn(H, &[u8]) -> Output,
    ) -> Self {
        let mut entry = Self::new(name, Kind::Digest, Digest { key_len, new, finish });
        entry.key_len = key_len;
        entry
    }
}

impl<H: Clone + 'static, Output: AsRef<[u8]> + 'static> Subject for Digest<H, Output> {
    fn compute(&self, inputs: &Inputs, backend: Backend) -> Option<Vec<u8>> {
        Some((self.finish)((self.new)(inputs, backend), &inputs.message).as_ref().to_vec())
    }

    fn prepare(&self, case: &Case, backend: Backend) -> Option<Work> {
        if case.ad_len > 0 || case.batch != Batch::One || case.direction == Direction::Decrypt {
            return None;
        }
        let Self { key_len, new, finish } = *self;
        let inputs = Inputs { key: filler(key_len), nonce: vec![], ad: vec![], message: vec![] };
        let kept = (!case.key_setup).then(|| new(&inputs, backend));
        let mut buffers = Buffers::new(&filler(case.len), 0, case.offset);
        Some(Box::new(move || {
            let state = match &kept {
                Some(state) => state.clone(),
                None => new(black_box(&inputs), backend),
            };
            black_box(finish(state, buffers.split().0));
        }))
    }
}
