//! An AES-128 key together with the back end that can read it.

use super::Aes128Key;
use crate::Backend;
use crate::internal::{Block, mode::HasBackend};

/// Round keys, and the back end in whose form they are stored.
#[derive(Clone)]
pub struct KeyedAes {
    /// For kernels that run on `backend`.
    pub key: Aes128Key,
    /// The back end that expanded the key.
    pub backend: Backend,
    /// Padding in its place could keep secrets from the stack, and would never be wiped.
    _fill: [u8; 16 - size_of::<Backend>()],
}

impl KeyedAes {
    /// Runs the key schedule.
    #[inline]
    pub fn expand(key: &Block, backend: Backend) -> Self {
        let mut keyed = Self { key: Aes128Key::default(), backend, _fill: [0; _] };
        expand(backend, &mut keyed.key, key);
        keyed
    }
}

impl HasBackend for KeyedAes {
    #[inline]
    fn backend(&self) -> Backend {
        self.backend
    }
}

crate::kernel! {
    fn expand<A: Aes>(keys: &mut Aes128Key, key: &Block) {
        keys.expand::<A>(key);
    }
}
