//! BLAKE2s without a key.

use crate::mode::Hasher;
use crate::parameters::{OutputSize, Parameters};
use aeadkit_common::Backend;
use core::marker::PhantomData;
use digest::common::BlockSizeUser;
use digest::common::hazmat::{DeserializeStateError, SerializableState, SerializedState};
use digest::consts::{U32, U64, U122};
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
    hasher: Hasher<Backend>,
    // A reset needs these. The first chain would take the struct past 128 bytes, where every move of it
    // becomes a call of `memcpy`.
    salt: [u8; 8],
    personalisation: [u8; 8],
    size: PhantomData<N>,
}

/// BLAKE2s with a digest of 32 bytes.
pub type Blake2s256 = Blake2s<U32>;

impl<N: OutputSize> Blake2s<N> {
    /// Like `new`, but on the given back end.
    #[inline]
    pub fn with_backend(backend: Backend) -> Self {
        Self::with_parameters(&Parameters::on(backend))
    }

    /// Like `new`, but with a salt or a personalisation.
    #[inline]
    pub fn with_parameters(parameters: &Parameters) -> Self {
        let Parameters { salt, personalisation, backend } = *parameters;
        let hasher = Hasher::new(&parameters.first_chain(N::USIZE, 0), 0, backend);
        Self { hasher, salt, personalisation, size: PhantomData }
    }

    /// The back end that it runs on.
    pub fn backend(&self) -> Backend {
        self.hasher.backend()
    }
}

aeadkit_common::impl_named!([N: OutputSize] Blake2s<N>, name: ("Blake2s{}", 8 * N::USIZE));

impl<N: OutputSize> Default for Blake2s<N> {
    #[inline]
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
    #[inline]
    fn update(&mut self, data: &[u8]) {
        self.hasher.update(data);
    }
}

impl<N: OutputSize> FixedOutput for Blake2s<N> {
    #[inline]
    fn finalize_into(mut self, out: &mut Output<Self>) {
        self.hasher.finish(out);
    }
}

impl<N: OutputSize> Reset for Blake2s<N> {
    #[inline]
    fn reset(&mut self) {
        let (salt, personalisation) = (self.salt, self.personalisation);
        let parameters = Parameters { salt, personalisation, backend: self.backend() };
        self.hasher.restart(&parameters.first_chain(N::USIZE, 0), 0);
    }
}

impl<N: OutputSize> FixedOutputReset for Blake2s<N> {
    #[inline]
    fn finalize_into_reset(&mut self, out: &mut Output<Self>) {
        self.hasher.finish(out);
        self.reset();
    }
}

/// The first byte of a saved state.
const VERSION: u8 = 1;

/// The [crate's page](crate#saving-a-hash-in-progress) gives the format.
impl<N: OutputSize> SerializableState for Blake2s<N> {
    type SerializedStateSize = U122;

    fn serialize(&self) -> SerializedState<Self> {
        let (len, chain, block) = self.hasher.parts();
        let mut bytes = SerializedState::<Self>::default();
        bytes[..2].copy_from_slice(&[VERSION, N::U8]);
        bytes[2..10].copy_from_slice(&len.to_le_bytes());
        bytes[10..18].copy_from_slice(&self.salt);
        bytes[18..26].copy_from_slice(&self.personalisation);
        bytes[26..58].copy_from_slice(chain);
        bytes[58..].copy_from_slice(block);
        bytes
    }

    fn deserialize(bytes: &SerializedState<Self>) -> Result<Self, DeserializeStateError> {
        let restore = || {
            let (len, rest) = bytes.strip_prefix(&[VERSION, N::U8])?.split_first_chunk()?;
            let salted = Parameters::default().salt(&rest[..8]).ok()?;
            let parameters = salted.personalisation(&rest[8..16]).ok()?;
            let (chain, block) = rest[16..].split_first_chunk()?;
            let hasher =
                Hasher::from_parts(u64::from_le_bytes(*len), chain, block, parameters.backend)?;
            Some(Self { hasher, ..Self::with_parameters(&parameters) })
        };
        restore().ok_or(DeserializeStateError)
    }
}
