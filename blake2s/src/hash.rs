//! BLAKE2s without a key.

use crate::compress::Chain;
use crate::hasher::Hasher;
use crate::parameters::{OutputSize, Parameters};
use aeadkit_common::Backend;
use core::marker::PhantomData;
use digest::common::BlockSizeUser;
use digest::consts::{U32, U64};
use digest::{FixedOutput, FixedOutputReset, HashMarker, Output, OutputSizeUser, Reset, Update};

/// BLAKE2s with a digest of `N` bytes, from 1 to 32. A short one is not a prefix of a long one.
///
/// ```
/// use aeadkit_blake2s::{Blake2s, Digest, consts::U1};
/// Blake2s::<U1>::digest(b"abc");
/// ```
/// Other sizes do not compile:
/// ```compile_fail
/// use aeadkit_blake2s::{Blake2s, Digest, consts::U0};
/// Blake2s::<U0>::digest(b"abc");
/// ```
/// ```compile_fail
/// use aeadkit_blake2s::{Blake2s, Digest, consts::U33};
/// Blake2s::<U33>::digest(b"abc");
/// ```
#[derive(Clone)]
pub struct Blake2s<N: OutputSize> {
    hasher: Hasher,
    first_chain: Chain,
    size: PhantomData<N>,
}

/// BLAKE2s with a digest of 32 bytes.
pub type Blake2s256 = Blake2s<U32>;

impl<N: OutputSize> Blake2s<N> {
    /// Like `new`, but on the given back end.
    pub fn with_backend(backend: Backend) -> Self {
        Self::with_parameters(&Parameters::on(backend))
    }

    /// Like `new`, but with a salt or a personalisation.
    pub fn with_parameters(parameters: &Parameters) -> Self {
        let first_chain = parameters.first_chain(N::USIZE, 0);
        let hasher = Hasher::new(&first_chain, 0, parameters.backend);
        Self { hasher, first_chain, size: PhantomData }
    }
}

aeadkit_common::impl_named!([N: OutputSize] Blake2s<N>, "Blake2s{}", 8 * N::USIZE);

impl<N: OutputSize> Default for Blake2s<N> {
    fn default() -> Self {
        Self::with_backend(Backend::best())
    }
}

impl<N: OutputSize> HashMarker for Blake2s<N> {}

impl<N: OutputSize> BlockSizeUser for Blake2s<N> {
    type BlockSize = U64;
}

impl<N: OutputSize> OutputSizeUser for Blake2s<N> {
    type OutputSize = N;
}

impl<N: OutputSize> Update for Blake2s<N> {
    fn update(&mut self, data: &[u8]) {
        self.hasher.update(data);
    }
}

impl<N: OutputSize> FixedOutput for Blake2s<N> {
    fn finalize_into(mut self, out: &mut Output<Self>) {
        self.hasher.finish(out);
    }
}

impl<N: OutputSize> Reset for Blake2s<N> {
    fn reset(&mut self) {
        self.hasher = Hasher::new(&self.first_chain, 0, self.hasher.backend());
    }
}

impl<N: OutputSize> FixedOutputReset for Blake2s<N> {
    fn finalize_into_reset(&mut self, out: &mut Output<Self>) {
        self.hasher.finish(out);
        self.reset();
    }
}
