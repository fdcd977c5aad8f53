//! BLAKE2s with a key.

use crate::mode::{Compress, Hasher};
use crate::parameters::{OutputSize, Parameters};
use crate::primitive::{BLOCK, Chain};
use aeadkit_common::secret::{SMALL_HELPERS, Secret, wiping_stack};
use aeadkit_common::{Backend, WithBackend, inlined};
use core::marker::PhantomData;
use core::slice;
use digest::common::KeySizeUser;
use digest::consts::U32;
use digest::{
    FixedOutput, FixedOutputReset, InvalidLength, Key, KeyInit, MacMarker, Output, OutputSizeUser,
    Reset, Update,
};

/// Keyed BLAKE2s with a tag of `N` bytes, from 1 to 32. It is not HMAC-BLAKE2s.
///
/// `new` takes a key of 32 bytes, and `new_from_slice` one of 1 to 32. The key is compressed once:
/// a clone or a reset costs less than a new MAC.
pub struct Blake2sMac<N: OutputSize> {
    hasher: Hasher<Backend>,
    after_key: Secret<Chain>,
    // With an empty message the key is the last block, so it must be compressed again.
    first_chain: Chain,
    key_block: Secret<[u8; BLOCK]>,
    size: PhantomData<N>,
}

/// Keyed BLAKE2s with a tag of 32 bytes.
pub type Blake2sMac256 = Blake2sMac<U32>;

impl<N: OutputSize> Blake2sMac<N> {
    /// Like `new_from_slice`, but with a salt or a personalisation.
    ///
    /// # Errors
    /// If the key is empty or has more than 32 bytes.
    pub fn with_parameters(key: &[u8], parameters: &Parameters) -> Result<Self, InvalidLength> {
        match key.len() {
            1..=32 => wiping_stack(SMALL_HELPERS, inlined!(|| Ok(Self::keyed(key, parameters)))),
            _ => Err(InvalidLength),
        }
    }

    #[cfg_attr(target_pointer_width = "64", inline(always))]
    fn keyed(key: &[u8], parameters: &Parameters) -> Self {
        let first_chain = parameters.first_chain(N::USIZE, key.len());
        let (mut after_key, mut key_block) = (Secret(first_chain), Secret([0; BLOCK]));
        key_block[..key.len()].copy_from_slice(key);
        parameters.backend.compress(
            &mut after_key,
            slice::from_ref(&key_block),
            BLOCK as u64,
            false,
        );
        let hasher = Hasher::new(&after_key, BLOCK as u64, parameters.backend);
        Self { hasher, after_key, first_chain, key_block, size: PhantomData }
    }

    fn finish(&mut self, out: &mut [u8]) {
        if self.hasher.is_fresh() {
            self.hasher.restart(&self.first_chain, 0);
            self.hasher.update(&*self.key_block);
        }
        self.hasher.finish(out);
    }
}

// A derived `Clone` can leave a copy of the key on the stack.
impl<N: OutputSize> Clone for Blake2sMac<N> {
    #[inline]
    fn clone(&self) -> Self {
        wiping_stack(
            size_of::<Self>() + SMALL_HELPERS,
            inlined!(|| Self {
                hasher: self.hasher.clone(),
                after_key: self.after_key.clone(),
                key_block: self.key_block.clone(),
                ..*self
            }),
        )
    }
}

aeadkit_common::impl_named!([N: OutputSize] Blake2sMac<N>, name: ("Blake2sMac{}", 8 * N::USIZE));

impl<N: OutputSize> KeySizeUser for Blake2sMac<N> {
    type KeySize = U32;
}

impl<N: OutputSize> KeyInit for Blake2sMac<N> {
    fn new(key: &Key<Self>) -> Self {
        Self::with_backend(key, Backend::best())
    }

    fn new_from_slice(key: &[u8]) -> Result<Self, InvalidLength> {
        Self::with_parameters(key, &Parameters::default())
    }
}

impl<N: OutputSize> WithBackend for Blake2sMac<N> {
    fn with_backend(key: &Key<Self>, backend: Backend) -> Self {
        wiping_stack(SMALL_HELPERS, inlined!(|| Self::keyed(key, &Parameters::on(backend))))
    }

    fn backend(&self) -> Backend {
        self.hasher.backend()
    }
}

impl<N: OutputSize> MacMarker for Blake2sMac<N> {}

impl<N: OutputSize> OutputSizeUser for Blake2sMac<N> {
    type OutputSize = N;
}

impl<N: OutputSize> Update for Blake2sMac<N> {
    #[inline]
    fn update(&mut self, data: &[u8]) {
        self.hasher.update(data);
    }
}

impl<N: OutputSize> FixedOutput for Blake2sMac<N> {
    #[inline]
    fn finalize_into(mut self, out: &mut Output<Self>) {
        self.finish(out);
    }
}

impl<N: OutputSize> Reset for Blake2sMac<N> {
    #[inline]
    fn reset(&mut self) {
        self.hasher.restart(&self.after_key, BLOCK as u64);
    }
}

impl<N: OutputSize> FixedOutputReset for Blake2sMac<N> {
    fn finalize_into_reset(&mut self, out: &mut Output<Self>) {
        self.finish(out);
        self.reset();
    }
}
