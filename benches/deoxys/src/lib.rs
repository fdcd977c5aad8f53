//! Deoxys leaves its batches and rarer kernels to be compiled by the crate that calls them. In one crate
//! with the other families, they would need more memory than a board with 1 GB can spare.

use aeadkit_bench_harness::{Entry, entries_of};

/// The family's types.
pub fn entries() -> Vec<Entry> {
    entries_of!(deoxys)
}
