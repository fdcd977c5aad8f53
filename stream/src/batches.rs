//! How a suite says that its cipher has batches, which generic code cannot find out for itself.

use aead::AeadCore;
use aeadkit_common::{AeadBatch, Message};
use core::fmt;

type Call<A> = fn(&A, &mut [Message<'_, A>]) -> aead::Result<()>;

/// Lets a stream run several chunks of the cipher `A` side by side.
///
/// See [`Suite::BATCHES`](crate::Suite::BATCHES).
pub struct Batches<A: AeadCore> {
    pub(crate) encrypt: Call<A>,
    pub(crate) decrypt: Call<A>,
}

impl<A: AeadBatch> Batches<A> {
    /// The batches of `A`.
    #[expect(clippy::new_without_default, reason = "it is of use only in a constant")]
    pub const fn new() -> Self {
        Self { encrypt: A::encrypt_batch, decrypt: A::decrypt_batch }
    }
}

impl<A: AeadCore> fmt::Debug for Batches<A> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Batches").finish_non_exhaustive()
    }
}
