//! What the forms need from a keyed block cipher.

use super::passes::{Pass, Sum};
use crate::mode::ctr;
use aead::array::{Array, ArraySize};
use aead::consts::U16;
use aeadkit_common::Backend;
use aeadkit_common::cpu::{Block, HasBackend, Simd};
use aeadkit_common::secret::Zero;

/// An array of bytes. `Array` would do, but zeroing one takes an extra copy on 32-bit ARM.
pub trait Bytes: Zero + Clone + AsRef<[u8]> + AsMut<[u8]> {}

impl<const N: usize> Bytes for [u8; N] {}

/// What LightMAC needs from a keyed block cipher, with a counter of a fixed size.
pub trait MacCipher {
    type BlockSize: ArraySize;
    const COUNTER_LEN: usize;
    /// Short pieces are gathered in this, so that the cipher gets many chunks at once.
    type Gathered: Bytes;

    fn encrypt_block(&self, block: &mut Array<u8, Self::BlockSize>);

    /// Adds `E(counter || chunk)` to `sum` for each of the whole `chunks`, counting from `first`.
    fn add_chunks(&self, first: u64, chunks: &[u8], sum: &mut Array<u8, Self::BlockSize>);
}

/// One of our own ciphers, which picks the code that suits its back end.
pub trait Cipher: HasBackend {
    /// See [`MacCipher::Gathered`].
    type Gathered: Bytes;

    fn new(key: &Array<u8, U16>, backend: Backend) -> Self;
    fn encrypt_block(&self, block: &mut Block);
    /// Encrypts all the inputs of `pass`, and gives it the outputs.
    fn run(&self, pass: impl Pass);
}

/// One of our own ciphers on one CPU level, for a pool.
pub trait OnLevel {
    type Cipher: Cipher + 'static;
    type Cpu: Simd;

    /// Runs short passes that do not depend on each other, each under its key.
    fn run_each<'k>(passes: impl Iterator<Item = (&'k Self::Cipher, impl Pass)>);
    /// Encrypts block i under `key(i)`.
    fn encrypt_each<'k>(key: impl Fn(usize) -> &'k Self::Cipher, blocks: &mut [Block]);
}

/// The three keys of the AEAD over one of our own ciphers.
pub type AeadKey<E> = ctr::Key<Counted<E, 8>>;

/// One of our own ciphers, with a counter of `COUNTER` bytes.
#[derive(Clone)]
pub struct Counted<E, const COUNTER: usize>(pub E);

impl<E: Cipher, const COUNTER: usize> MacCipher for Counted<E, COUNTER> {
    type BlockSize = U16;
    const COUNTER_LEN: usize = COUNTER;
    type Gathered = E::Gathered;

    fn encrypt_block(&self, block: &mut Array<u8, U16>) {
        self.0.encrypt_block(&mut block.0);
    }

    fn add_chunks(&self, first: u64, chunks: &[u8], sum: &mut Array<u8, U16>) {
        self.0.run(Sum::<COUNTER>::new(first, chunks, &mut sum.0));
    }
}

impl<E: Cipher, const COUNTER: usize> HasBackend for Counted<E, COUNTER> {
    #[inline]
    fn backend(&self) -> Backend {
        self.0.backend()
    }
}
