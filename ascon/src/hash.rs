//! The hash and the extendable-output functions of SP 800-232, section 5.

use crate::primitive::{Format, Hashing, State, StateWord, add_padding, read_output, state_of};
use crate::{forms, saved};
use aeadkit_common::Backend;
use aeadkit_common::cpu::target::PREFERS_CALLS;
use aeadkit_common::secret::{Secret, building};
use digest::common::InvalidLength;
use digest::common::hazmat::{DeserializeStateError, SerializableState, SerializedState};
use digest::consts::{U16, U32, U43, U83};
use digest::{
    CollisionResistance, ExtendableOutput, ExtendableOutputReset, FixedOutput, FixedOutputReset,
    HashMarker, Output, OutputSizeUser, Reset, TryCustomizedInit, Update, XofReader,
};

// Each is the permutation of its function's IV and four zero words.
#[rustfmt::skip]
const HASH_START: State<u64> = state_of([
    0x9b1e5494e934d681, 0x4bc3a01e333751d2, 0xae65396c6b34b81a, 0x3c7fd4a4d56a4db3, 0x1a5c464906c5976d,
]);
#[rustfmt::skip]
const XOF_START: State<u64> = state_of([
    0xda82ce768d9447eb, 0xcc7ce6c75f1ef969, 0xe7508fd780085631, 0x0ee0ea53416b58cc, 0xe0547524db6f0bde,
]);
#[rustfmt::skip]
const CXOF_START: State<u64> = state_of([
    0x675527c2a0e8de03, 0x43d12d7dc0377bbc, 0xe9901dec426e81b5, 0x2ab14907720780b6, 0x8f3f1d02d432bc46,
]);

/// A sponge that is absorbing or squeezing.
#[derive(Clone)]
struct Hasher {
    state: Secret<State<u64>>,
    /// How many bytes of the current block have gone in or come out.
    position: usize,
    backend: Backend,
}

impl Hasher {
    fn new(start: State<u64>, backend: Backend) -> Self {
        Self { state: Secret(start), position: 0, backend }
    }

    /// Bytes that do not fill the block need no kernel, so that case is inlined.
    #[inline]
    fn absorb(&mut self, piece: &[u8]) {
        if self.position + piece.len() < Hashing::RATE {
            self.add_bytes(piece);
        } else {
            self.absorb_blocks(piece);
        }
    }

    /// Absorbs a piece that reaches the end of the current block.
    fn absorb_blocks(&mut self, mut piece: &[u8]) {
        if self.position > 0 {
            let filling;
            (filling, piece) = piece.split_at(Hashing::RATE - self.position);
            self.add_bytes(filling);
            self.position = 0;
            // The block is in the state already, so absorbing zeros only permutes.
            forms::absorb_hash_blocks(self.backend, &mut self.state, &[0; Hashing::RATE]);
        }
        let (blocks, rest) = piece.split_at(piece.len() / Hashing::RATE * Hashing::RATE);
        if !blocks.is_empty() {
            forms::absorb_hash_blocks(self.backend, &mut self.state, blocks);
        }
        if !rest.is_empty() {
            self.add_bytes(rest);
        }
    }

    /// XORs `bytes` into the current block, which must have room for them.
    #[inline]
    fn add_bytes(&mut self, bytes: &[u8]) {
        if const { PREFERS_CALLS } {
            for (i, &byte) in bytes.iter().enumerate() {
                u64::add_byte(&mut self.state, (self.position + i) % Hashing::RATE, byte);
            }
        } else {
            let word = bytes.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte));
            self.state[0] ^= word << (8 * self.position);
        }
        self.position += bytes.len();
    }

    #[inline]
    fn squeeze(&mut self, output: &mut [u8]) {
        let rest = read_output::<{ Hashing::RATE }>(&self.state, &mut self.position, output);
        if !rest.is_empty() {
            forms::squeeze_hash(self.backend, &mut self.state, rest);
        }
    }

    fn restore(function: u8, bytes: &[u8]) -> Result<Self, DeserializeStateError> {
        let (position, state) = saved::read(function, bytes)?;
        Ok(Self { state, position, backend: Backend::best() })
    }

    /// Pads the input. The permutation waits until output is asked for.
    fn end_input(&mut self) {
        add_padding::<_, Hashing>(&mut self.state, self.position);
        self.position = Hashing::RATE;
    }

    fn digest(&mut self, output: &mut [u8]) {
        self.end_input();
        forms::squeeze_hash(self.backend, &mut self.state, output);
    }

    /// The reader gets a copy, because dropping the original wipes it, where moving it would not.
    fn reader(&mut self) -> AsconXofReader {
        self.end_input();
        AsconXofReader { hasher: self.clone() }
    }
}

/// Ascon-Hash256 of NIST SP 800-232, which is not v1.2's Ascon-Hash.
///
/// To authenticate use [`AsconMac`](crate::AsconMac), and to derive keys [`AsconPrf`](crate::AsconPrf).
/// HMAC and HKDF would cut their key to this hash's rate of 8 bytes, so it has no `BlockSizeUser`
/// and they do not accept it:
///
/// ```compile_fail,E0277
/// fn hmac_over<D: digest::Digest + digest::common::BlockSizeUser>() {}
/// hmac_over::<aeadkit_ascon::AsconHash256>();
/// ```
#[derive(Clone)]
pub struct AsconHash256 {
    hasher: Hasher,
}

/// Ascon-XOF128 of NIST SP 800-232. A shorter output is a prefix of a longer one.
#[derive(Clone)]
pub struct AsconXof128 {
    hasher: Hasher,
}

/// Ascon-CXOF128 of NIST SP 800-232: a different XOF for each customization string.
///
/// The string has at most 256 bytes, and is empty by default. Even then the output differs from
/// that of [`AsconXof128`]. A clone or a reset does not absorb the string again.
#[derive(Clone)]
#[repr(C)]
pub struct AsconCxof128 {
    /// The state after the customization string. It comes first so that the hasher's padding, which a
    /// drop does not wipe, does not lie between two secrets.
    start: Secret<State<u64>>,
    hasher: Hasher,
}

/// The output of [`AsconXof128`] or [`AsconCxof128`].
#[derive(Clone)]
pub struct AsconXofReader {
    hasher: Hasher,
}

impl AsconHash256 {
    /// Like `new`, but on the given back end.
    pub fn with_backend(backend: Backend) -> Self {
        Self { hasher: Hasher::new(HASH_START, backend) }
    }
}

impl AsconXof128 {
    /// Like `default`, but on the given back end.
    pub fn with_backend(backend: Backend) -> Self {
        Self { hasher: Hasher::new(XOF_START, backend) }
    }
}

impl AsconCxof128 {
    /// Like `default`, but on the given back end.
    pub fn with_backend(backend: Backend) -> Self {
        Self::customized(&[], backend)
    }

    /// Like `try_new_customized`, but on the given back end.
    ///
    /// # Errors
    /// If `customization` has more than 256 bytes.
    pub fn customized_with_backend(
        customization: &[u8],
        backend: Backend,
    ) -> Result<Self, InvalidLength> {
        if customization.len() > 256 {
            return Err(InvalidLength);
        }
        building(|| Ok(Self::customized(customization, backend)))
    }

    fn customized(customization: &[u8], backend: Backend) -> Self {
        let mut hasher = Hasher::new(CXOF_START, backend);
        hasher.absorb(&(8 * customization.len() as u64).to_le_bytes());
        hasher.absorb(customization);
        hasher.absorb(&u64::from(Hashing::PADDING).to_le_bytes()[..8 - hasher.position]);
        let start = hasher.state.clone();
        Self { start, hasher }
    }
}

impl TryCustomizedInit for AsconCxof128 {
    type Error = InvalidLength;

    fn try_new_customized(customization: &[u8]) -> Result<Self, InvalidLength> {
        Self::customized_with_backend(customization, Backend::best())
    }
}

/// What the three functions have in common. `$start` is the state that a reset returns to.
macro_rules! impl_absorbing {
    ($($name:ident: |$this:pat_param| $start:expr;)*) => {$(
        aeadkit_common::impl_named!($name);

        impl $name {
            /// The back end that it runs on.
            pub fn backend(&self) -> Backend {
                self.hasher.backend
            }
        }

        impl Default for $name {
            fn default() -> Self {
                Self::with_backend(Backend::best())
            }
        }

        impl Update for $name {
            #[inline]
            fn update(&mut self, data: &[u8]) {
                self.hasher.absorb(data);
            }
        }

        impl Reset for $name {
            fn reset(&mut self) {
                let $this = &*self;
                self.hasher = Hasher::new($start, self.hasher.backend);
            }
        }

        impl CollisionResistance for $name {
            type CollisionResistance = U16;
        }
    )*};
}
impl_absorbing! {
    AsconHash256: |_| HASH_START;
    AsconXof128: |_| XOF_START;
    AsconCxof128: |xof| *xof.start;
}

impl HashMarker for AsconHash256 {}

impl OutputSizeUser for AsconHash256 {
    type OutputSize = U32;
}

impl FixedOutput for AsconHash256 {
    fn finalize_into(mut self, out: &mut Output<Self>) {
        self.hasher.digest(out);
    }
}

impl FixedOutputReset for AsconHash256 {
    fn finalize_into_reset(&mut self, out: &mut Output<Self>) {
        self.hasher.digest(out);
        self.reset();
    }
}

macro_rules! impl_extendable {
    ($($name:ident)*) => {$(
        impl ExtendableOutput for $name {
            type Reader = AsconXofReader;

            fn finalize_xof(mut self) -> AsconXofReader {
                self.hasher.reader()
            }
        }

        impl ExtendableOutputReset for $name {
            fn finalize_xof_reset(&mut self) -> AsconXofReader {
                let reader = self.hasher.reader();
                self.reset();
                reader
            }
        }
    )*};
}
impl_extendable!(AsconXof128 AsconCxof128);

aeadkit_common::impl_named!(AsconXofReader);

impl XofReader for AsconXofReader {
    #[inline]
    fn read(&mut self, buffer: &mut [u8]) {
        self.hasher.squeeze(buffer);
    }
}

macro_rules! impl_serializable {
    ($($name:ident: $function:expr;)*) => {$(
        /// The [crate's page](crate#saving-a-hash-in-progress) gives the format.
        impl SerializableState for $name {
            type SerializedStateSize = U43;

            fn serialize(&self) -> SerializedState<Self> {
                saved::write($function, self.hasher.position, &[&self.hasher.state])
            }

            fn deserialize(bytes: &SerializedState<Self>) -> Result<Self, DeserializeStateError> {
                Hasher::restore($function, bytes).map(|hasher| Self { hasher })
            }
        }
    )*};
}
impl_serializable! {
    AsconHash256: saved::HASH;
    AsconXof128: saved::XOF;
}

/// The [crate's page](crate#saving-a-hash-in-progress) gives the format.
impl SerializableState for AsconCxof128 {
    type SerializedStateSize = U83;

    fn serialize(&self) -> SerializedState<Self> {
        saved::write(saved::CXOF, self.hasher.position, &[&self.hasher.state, &self.start])
    }

    fn deserialize(bytes: &SerializedState<Self>) -> Result<Self, DeserializeStateError> {
        Ok(Self { hasher: Hasher::restore(saved::CXOF, bytes)?, start: saved::state(bytes, 1) })
    }
}
