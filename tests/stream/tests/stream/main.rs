//! `aeadkit-stream`. What it leaves in memory is in `../memory.rs`.

mod answers;
mod chunks;
mod reader;
mod writer;
mod wycheproof;

use aeadkit_tests::random::{Stream, for_all};

/// Checks a property on `cases` strings of choices.
fn for_any_choices(cases: usize, property: impl Fn(&[u8])) {
    for_all(cases, 0..u64::MAX, |seed| property(&Stream::new(seed).bytes(400)));
}
