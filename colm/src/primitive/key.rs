//! The stored key.

use aeadkit_common::aes::Aes128Key;
use aeadkit_common::cpu::{Block, HasBackend, Vector};
use aeadkit_common::secret::{Secret, Zero};
use aeadkit_common::{Backend, kernel};

/// The round keys, and L = E(0), from which all masks come.
#[derive(Clone)]
pub struct Key {
    pub aes: Aes128Key,
    pub l: Secret<Block>,
    backend: Backend,
    /// Padding in its place could keep secrets from the stack, and would never be wiped.
    _fill: [u8; 16 - size_of::<Backend>()],
}

impl Key {
    #[inline]
    pub fn new(key: &[u8], backend: Backend) -> Self {
        expand(backend, &key.as_chunks().0[0], backend)
    }
}

impl HasBackend for Key {
    #[inline]
    fn backend(&self) -> Backend {
        self.backend
    }
}

kernel! {
    /// It is not inlined, so that the kernel can write its result straight to the caller's variable.
    #[inline(never)]
    fn expand<A: Aes>(key: &Block, backend: Backend) -> Key {
        let mut aes = Aes128Key::default();
        aes.expand::<A>(key);
        let l = aes.for_encryption::<A::One>().apply_one(Zero::zeroed());
        Key { aes, l: Secret(l.to_block()), backend, _fill: [0; _] }
    }
}
