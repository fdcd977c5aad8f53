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

use crate::forms::{absorb_keyed_blocks, squeeze_keyed};
use crate::primitive::{Format, Standard, State, StateWord, read_output, state_of};
use aeadkit_common::cpu::{Bits, HasBackend};
use aeadkit_common::mode::copy_piece;
use aeadkit_common::secret::Secret;
use aeadkit_common::{Backend, array, each, impl_keyed, impl_named};
use digest::consts::U16;
use digest::{ExtendableOutput, FixedOutput, MacMarker, Output, OutputSizeUser, Update, XofReader};

const BLOCK: usize = 32;

#[derive(Clone)]
struct Sponge {
    state: Secret<State<u64>>,
    /// The input that waits for its block to fill, followed by zeros.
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
        absorb_keyed_blocks(backend, &mut state, &[[0; BLOCK]]);
        // This copies single words, because wider loads would defeat store forwarding.
        let state = Secret(array!(i => state[i].hide()));
        Self { state, buffer: Secret::default(), position: 0, backend }
    }

    #[inline]
    fn update(&mut self, mut piece: &[u8]) {
        if piece.len() >= BLOCK - self.position {
            piece = self.absorb_blocks(piece);
        }
        copy_piece(piece, &mut self.buffer[self.position..][..piece.len()]);
        self.position += piece.len();
    }

    /// Takes in the buffer and `piece`, which must fill it, as far as they make whole blocks. Returns the rest.
    fn absorb_blocks<'a>(&mut self, mut piece: &'a [u8]) -> &'a [u8] {
        if self.position > 0 {
            let filling;
            (filling, piece) = piece.split_at(BLOCK - self.position);
            copy_piece(filling, &mut self.buffer[core::mem::take(&mut self.position)..]);
            absorb_keyed_blocks(self.backend, &mut self.state, core::slice::from_ref(&self.buffer));
            *self.buffer = [0; BLOCK];
        }
        let (blocks, rest) = piece.as_chunks();
        if !blocks.is_empty() {
            absorb_keyed_blocks(self.backend, &mut self.state, blocks);
        }
        rest
    }

    /// Pads the input and takes it in. The first 16 bytes of the state are then the output.
    #[inline]
    fn finish(&mut self) {
        u64::add_byte(&mut self.state, self.position, Standard::PADDING);
        self.state[4].add_word(Standard::LAST_BIT);
        absorb_keyed_blocks(self.backend, &mut self.state, core::slice::from_ref(&self.buffer));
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
    #[inline]
    fn read(&mut self, output: &mut [u8]) {
        let Sponge { state, position, backend, .. } = &mut self.0;
        let rest = read_output::<16>(state, position, output);
        if !rest.is_empty() {
            squeeze_keyed(*backend, state, rest);
        }
    }
}
