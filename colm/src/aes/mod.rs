//! COLM's cipher, AES-128, on any CPU level.

mod buffered;
mod masks;
mod mix;
mod runs;

use crate::colm::{Cipher, State};
use aeadkit_common::aes::{Aes, Aes128Key, RoundKeys};
use aeadkit_common::cpu::{Block, HasBackend, Vector};
use aeadkit_common::mode::{Direction, Io};
use aeadkit_common::secret::{Secret, Zero};
use aeadkit_common::{Backend, kernel};
use core::marker::PhantomData;

/// The round keys, and L = E(0), from which all masks come.
#[derive(Clone)]
pub struct Key {
    aes: Aes128Key,
    l: Secret<Block>,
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
    /// Out of line, so that the kernel can write its result straight to the caller's variable.
    #[inline(never)]
    fn expand<A: Aes>(key: &Block, backend: Backend) -> Key {
        let mut aes = Aes128Key::default();
        aes.expand::<A>(key);
        let l = aes.for_encryption::<A::One>().apply_one(Zero::zeroed());
        Key { aes, l: Secret(l.to_block()), backend, _fill: [0; _] }
    }
}

/// A key on the CPU level that expanded it. For `Only`, see [`Sealing`](aeadkit_common::mode::Sealing).
pub struct Aes128<'a, A: Aes, Only = ()> {
    key: &'a Key,
    /// Software unpacks the round keys once. Instructions read them afresh, which frees registers.
    unpacked: Option<RoundKeys<A::One>>,
    only: PhantomData<Only>,
}

impl<'a, A: Aes, Only> Aes128<'a, A, Only> {
    #[inline(always)]
    pub fn new(key: &'a Key) -> Self {
        Self {
            key,
            unpacked: if const { A::HARDWARE } { None } else { Some(key.aes.for_encryption()) },
            only: PhantomData,
        }
    }
}

impl<A: Aes, Only> Cipher for Aes128<'_, A, Only> {
    type Block = A::V128;

    #[inline(always)]
    fn L(&self) -> A::V128 {
        Vector::load(&*self.key.l)
    }

    #[inline(always)]
    fn encrypt(&self, block: A::V128) -> A::V128 {
        match &self.unpacked {
            Some(keys) if const { !A::HARDWARE } => keys.apply_one(block),
            _ => self.key.aes.for_encryption::<A::One>().apply_one(block),
        }
    }

    #[inline(always)]
    fn decrypt(&self, block: A::V128) -> A::V128 {
        self.key.aes.unpack::<A::One, true>().apply_one(block)
    }

    #[inline(always)]
    fn hash_blocks(&self, mask: &mut A::V128, blocks: &[u8]) -> A::V128 {
        if const { A::IN_EIGHTS } {
            return buffered::hash::<A>(&self.key.aes, mask, blocks);
        }
        runs::hash::<A>(&self.key.aes, mask, blocks)
    }

    #[inline(always)]
    fn crypt_blocks(&self, state: &mut State<A::V128>, io: Io<'_>, direction: Direction) {
        match direction {
            Direction::Encrypt => crypt::<A, false>(&self.key.aes, state, io),
            Direction::Decrypt => crypt::<A, true>(&self.key.aes, state, io),
        }
    }
}

#[inline(always)]
fn crypt<A: Aes, const INVERSE: bool>(key: &Aes128Key, state: &mut State<A::V128>, io: Io<'_>) {
    if const { A::IN_EIGHTS } {
        buffered::crypt::<A, INVERSE>(key, state, io);
    } else {
        runs::crypt::<A, INVERSE>(key, state, io);
    }
}
