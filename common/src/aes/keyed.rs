//! An AES-128 key together with the back end that can read it.

use super::{Aes, Aes128Key};
use crate::cpu::{Backend, Block, HasBackend};

/// Round keys, and the back end in whose form they are stored.
#[derive(Clone)]
pub struct KeyedAes {
    /// For kernels that run on `backend`.
    pub key: Aes128Key,
    /// The back end that expanded the key.
    pub backend: Backend,
    /// This leaves the struct with no padding, which could pick up secrets from the stack and is never wiped.
    _fill: [u8; 16 - size_of::<Backend>()],
}

impl KeyedAes {
    /// Runs the key schedule.
    #[inline]
    pub fn expand(key: &Block, backend: Backend) -> Self {
        expand(backend, key, backend)
    }

    /// The same inside a kernel, where `A` is the level of `backend`.
    #[inline(always)]
    pub fn expand_on<A: Aes>(key: &Block, backend: Backend) -> Self {
        let mut keyed = Self { key: Aes128Key::default(), backend, _fill: [0; _] };
        keyed.key.expand::<A>(key);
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
    fn expand<A: Aes>(key: &Block, backend: Backend) -> KeyedAes {
        KeyedAes::expand_on::<A>(key, backend)
    }
}
