//! Ascon-Mac and Ascon-Prf: "Ascon PRF, MAC, and Short-Input MAC" (Dobraunig, Eichlseder, Mendel and
//! Schläffer), in the little-endian form of the designers' code, version 1.3.0. The plain model is
//! `tests/suite/src/models/ascon.rs`.
//!
//! ```text
//! S = p(IV || K || 0*)                                 p has twelve rounds
//! S = p(S ^ block), for each whole block of 32 bytes
//! S ^= the rest || 0x01, and the state's last bit is flipped
//! S = p(S), before each 16 bytes of output
//! ```

use crate::format::{Format, Standard};
use crate::permutation::{State, StateWord, add_shifted_byte, permute, state_of};
use crate::sponge::{in_words, permute_fully};
use crate::word::{helps_one_state, in_best_words};
use aeadkit_common::cpu::target::PREFERS_CALLS;
use aeadkit_common::cpu::{Bits, HasBackend, Simd};
use aeadkit_common::secret::Secret;
use aeadkit_common::{Backend, array, each, impl_keyed, impl_named, inlined, kernel};
use digest::consts::U16;
use digest::{ExtendableOutput, FixedOutput, MacMarker, Output, OutputSizeUser, Update, XofReader};

const BLOCK: usize = 32;

#[derive(Clone)]
struct Sponge {
    state: Secret<State<u64>>,
    /// The input that waits for a whole block and then zeros.
    buffer: Secret<[u8; BLOCK]>,
    /// How many bytes wait, or how many of the latest output have been read.
    position: usize,
    backend: Backend,
}

impl Sponge {
    #[inline]
    fn new(iv: u64, key: &[u8], backend: Backend) -> Self {
        let [k0, k1] = array!(i => Standard::read(key, i));
        let mut state = Secret(state_of([iv, k0, k1, 0, 0]));
        absorb(backend, &mut state, &[[0; BLOCK]]);
        // Word by word, since a wider copy would stall behind the permutation's stores.
        let state = Secret(array!(i => state[i].hide()));
        Self { state, buffer: Secret::default(), position: 0, backend }
    }

    fn update(&mut self, mut piece: &[u8]) {
        if self.position > 0
            && let Some(filling) = piece.split_off(..BLOCK - self.position)
        {
            self.buffer[core::mem::take(&mut self.position)..].copy_from_slice(filling);
            absorb(self.backend, &mut self.state, core::slice::from_ref(&self.buffer));
            *self.buffer = [0; BLOCK];
        }
        let (blocks, rest) = piece.as_chunks();
        if !blocks.is_empty() {
            absorb(self.backend, &mut self.state, blocks);
        }
        if !rest.is_empty() {
            self.buffer[self.position..][..rest.len()].copy_from_slice(rest);
            self.position += rest.len();
        }
    }

    /// Pads the input and takes it in. The output then starts the state.
    #[inline]
    fn finish(&mut self) {
        add_shifted_byte(&mut self.state, self.position, Standard::PADDING);
        self.state[4].add_word(Standard::LAST_BIT);
        absorb(self.backend, &mut self.state, core::slice::from_ref(&self.buffer));
    }

    #[inline]
    fn output(&self) -> [u8; 16] {
        let mut bytes = [0; 16];
        each!(i in 2 => Standard::write(self.state[i].hide(), &mut bytes, i));
        bytes
    }
}

impl HasBackend for Sponge {
    fn backend(&self) -> Backend {
        self.backend
    }
}

kernel! {
    #[compile_if(helps_one_state::<S>())]
    fn absorb<S: Simd>(state: &mut State<u64>, blocks: &[[u8; BLOCK]]) {
        in_best_words!(absorb_in::<S>(state, blocks))
    }
}

#[inline(always)]
fn absorb_in<S: Simd, T: StateWord>(state: &mut State<u64>, blocks: &[[u8; BLOCK]]) {
    in_words::<T>(
        state,
        inlined!(|x| {
            for block in blocks {
                each!(i in 4 => x[i] = x[i] ^ T::new(Standard::read(block, i)));
                if const { PREFERS_CALLS } { permute_fully::<S, T>(x) } else { permute(x, 12) }
            }
        }),
    );
}

/// Ascon-Mac, with a key and a tag of 16 bytes. It is its designers', but not in NIST SP 800-232.
///
/// ```
/// use aeadkit_ascon::{AsconMac, Key, KeyInit, Mac, aead::Generate};
///
/// let mac = AsconMac::new(&Key::<AsconMac>::generate());
/// let tag = mac.clone().chain_update(b"attack at dawn").finalize().into_bytes();
/// assert!(mac.chain_update(b"attack at dusk").verify(&tag).is_err());
/// ```
pub struct AsconMac(Sponge);

/// Ascon-Prf: any amount of output from a key of 16 bytes and a message. It is its designers', but not
/// in NIST SP 800-232. A shorter output is a prefix of a longer one.
pub struct AsconPrf(Sponge);

/// The output of [`AsconPrf`].
#[derive(Clone)]
pub struct AsconPrfReader(Sponge);

impl_named!(AsconPrfReader);
impl_keyed!(AsconMac, key: U16, new: |key, backend| Self(Sponge::new(0x0010_2000_80cc_0005, key, backend)));
impl_keyed!(AsconPrf, key: U16, new: |key, backend| Self(Sponge::new(0x0010_2000_00cc_0006, key, backend)));

impl MacMarker for AsconMac {}

impl OutputSizeUser for AsconMac {
    type OutputSize = U16;
}

impl Update for AsconMac {
    #[inline]
    fn update(&mut self, data: &[u8]) {
        self.0.update(data);
    }
}

impl FixedOutput for AsconMac {
    #[inline]
    fn finalize_into(mut self, tag: &mut Output<Self>) {
        self.0.finish();
        tag.0 = self.0.output();
    }
}

impl Update for AsconPrf {
    #[inline]
    fn update(&mut self, data: &[u8]) {
        self.0.update(data);
    }
}

impl ExtendableOutput for AsconPrf {
    type Reader = AsconPrfReader;

    fn finalize_xof(mut self) -> AsconPrfReader {
        self.0.finish();
        self.0.position = 0;
        // Dropping the original wipes it, where moving it would not.
        AsconPrfReader(self.0.clone())
    }
}

impl XofReader for AsconPrfReader {
    fn read(&mut self, mut output: &mut [u8]) {
        let sponge = &mut self.0;
        while !output.is_empty() {
            if sponge.position == 16 {
                absorb(sponge.backend, &mut sponge.state, &[[0; BLOCK]]);
                sponge.position = 0;
            }
            let part;
            (part, output) = output.split_at_mut(output.len().min(16 - sponge.position));
            part.copy_from_slice(&Secret(sponge.output())[sponge.position..][..part.len()]);
            sponge.position += part.len();
        }
    }
}
