//! Wipes the stack after work with keys or plaintext.

use aeadkit_common::internal::secret::wiping_stack;

/// How far below a call's own frame `hkdf`, `sha2` and the suite's cipher may have left secrets.
///
/// `tests/stream/tests/stack.rs` checks it. A small device has no such room, so there the wipe stays
/// within what deriving the keys uses anyway.
const DEPTH: usize = if cfg!(all(target_pointer_width = "64", not(target_os = "none"))) {
    16 << 10
} else {
    2 << 10
};

/// Runs `work`, and then zeroes the stack that it and its callees used.
#[inline(always)]
pub fn wiping<T>(work: impl FnOnce() -> T) -> T {
    wiping_stack(DEPTH, work)
}
