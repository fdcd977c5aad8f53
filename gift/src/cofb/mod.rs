//! GIFT-COFB: one call of the cipher for each block, chained through a feedback function.
//!
//! ```text
//! Y = E(nonce);  L = the first 8 bytes of Y
//! for each block X of the associated data, then of the message:
//!     ciphertext = X ^ Y                      for the message only
//!     L = 2L                                  or 3L, 9L, .. to mark a last block
//!     Y = E(pad(X) ^ G(Y) ^ (L || 0))
//! tag = Y
//! ```

mod batch;
mod pieces;

pub use pieces::Sealer;

use crate::rounds::{Block128, Layout, Schedule, Serial, SerialJob};
use aead::{array::Array, consts::U16};
use aeadkit_common::internal::{Bits, Block, Io, Kernel, Mode, Simd, Vector, Verdict, Words, pad};
use aeadkit_common::internal::{open_each, seal_each};
use aeadkit_common::{Backend, SizedMessage};

/// The security proof covers 2^51 blocks.
const MAX_LEN: u64 = 16 << 51;

/// Multiplies by x, modulo x^64 + x^4 + x^3 + x + 1.
#[inline(always)]
fn double(mask: u64) -> u64 {
    mask << 1 ^ (mask >> 63).wrapping_neg().hide() & 0x1b
}

/// Multiplies by x + 1, `times` times.
#[inline(always)]
fn triple(mask: u64, times: usize) -> u64 {
    (0..times).fold(mask, |mask, _| mask ^ double(mask))
}

/// How often the mask is tripled for a last block of `len` bytes.
#[inline(always)]
fn triplings(len: usize) -> usize {
    1 + usize::from(len < 16)
}

/// The length of all blocks but the last, which has 1 to 16 bytes unless there are none at all.
#[inline(always)]
fn body_len(len: usize) -> usize {
    len.saturating_sub(1) / 16 * 16
}

/// The values Y and L.
struct Chain<'a, C: Serial> {
    cipher: &'a C,
    y: C::State,
    mask: u64,
}

impl<'a, C: Serial> Chain<'a, C> {
    /// Takes in the nonce and all associated data, except for the step that depends on whether a
    /// message follows. Returns that step's block.
    #[inline(always)]
    fn start(cipher: &'a C, nonce: &Block, ad: &[u8]) -> (Self, C::Block) {
        let y = cipher.encrypt(C::enter(Layout::Slices, C::Block::load(nonce)));
        let mut chain = Self { cipher, y, mask: 0 };
        chain.mask = u64::read_le(&chain.output().to_block()).swap_bytes();
        let (body, last) = ad.split_at(body_len(ad.len()));
        chain.associated_data(body);
        chain.mask = triple(chain.mask, triplings(last.len()));
        (chain, pad(last))
    }

    /// Takes in whole blocks, none of which is the last.
    #[inline(always)]
    fn associated_data(&mut self, blocks: &[u8]) {
        for block in blocks.chunks_exact(16) {
            self.mask = double(self.mask);
            self.absorb(C::Block::load(block));
        }
    }

    #[inline(always)]
    fn end_associated_data(&mut self, last: C::Block, message_follows: bool) {
        self.mask = triple(self.mask, if message_follows { 0 } else { 2 });
        self.absorb(last);
    }

    #[inline(always)]
    fn output(&self) -> C::Block {
        C::leave(Layout::Slices, self.y)
    }

    #[inline(always)]
    fn step(&mut self, block: C::Block, feedback: C::State) {
        let masked = block ^ C::Block::splat_u128(self.mask.swap_bytes().into());
        self.y = self.cipher.encrypt(C::enter(Layout::Slices, masked) ^ feedback);
    }

    #[inline(always)]
    fn absorb(&mut self, block: C::Block) {
        self.step(block, C::feedback(self.y));
    }

    /// Encrypts or decrypts whole blocks, none of which is the last.
    #[inline(always)]
    fn body(&mut self, mut io: Io<'_>, open: bool) {
        while !io.is_empty() {
            let mut block = io.take(16);
            let (input, feedback) = (block.load::<C::Block>(0), C::feedback(self.y));
            block.store(0, input ^ self.output());
            self.mask = double(self.mask);
            // The plaintext is `input ^ Y`, and adding Y as a state keeps it off the chain.
            self.step(input, if open { feedback ^ self.y } else { feedback });
        }
    }

    /// Encrypts or decrypts the last 1 to 16 bytes.
    #[inline(always)]
    fn last(&mut self, mut io: Io<'_>, open: bool) {
        let (input, len) = (io.load::<C::Block>(0), io.len());
        let output = input ^ self.output();
        io.store(0, output);
        self.mask = triple(self.mask, triplings(len));
        self.absorb(
            if open { output.clip_nth(len, 0) } else { input } ^ Vector::byte_at(len, 0x80),
        );
    }
}

/// Runs a [`SerialJob`] on a key's back end.
#[inline(always)]
fn run<J: SerialJob>(key: &Schedule<Block128>, job: J) -> J::Output {
    struct Keyed<'a, J>(&'a Schedule<Block128>, J);

    impl<J: SerialJob> Kernel for Keyed<'_, J> {
        type Output = J::Output;

        #[inline(always)]
        fn run<S: Simd>(self) -> J::Output {
            self.0.run_serial::<S, J>(self.1)
        }
    }
    key.backend().run(Keyed(key, job))
}

/// Encrypts or decrypts a whole message, and returns its tag.
struct Whole<'a> {
    open: bool,
    nonce: &'a Block,
    ad: &'a [u8],
    io: Io<'a>,
}

impl SerialJob for Whole<'_> {
    type Output = Block;

    #[inline(always)]
    fn run<C: Serial>(self, cipher: &C) -> Block {
        let Self { open, nonce, ad, mut io } = self;
        let (mut chain, last) = Chain::start(cipher, nonce, ad);
        chain.end_associated_data(last, !io.is_empty());
        if !io.is_empty() {
            chain.body(io.take(body_len(io.len())), open);
            chain.last(io, open);
        }
        chain.output().to_block()
    }
}

/// A key of GIFT-COFB.
#[derive(Clone)]
pub struct Cofb(Schedule<Block128>);

impl Mode for Cofb {
    type KeySize = U16;
    type NonceSize = U16;
    type TagSize = U16;
    const MAX_MESSAGE: u64 = MAX_LEN;
    const MAX_ASSOCIATED_DATA: u64 = MAX_LEN;

    #[inline]
    fn new(key: &Array<u8, U16>, backend: Backend) -> Self {
        Self(Schedule::new(key, backend))
    }

    fn backend(&self) -> Backend {
        self.0.backend()
    }

    fn seal(&self, nonce: &Array<u8, U16>, ad: &[u8], io: Io<'_>) -> Array<u8, U16> {
        run(&self.0, Whole { open: false, nonce: &nonce.0, ad, io }).into()
    }

    fn open(&self, nonce: &Array<u8, U16>, ad: &[u8], io: Io<'_>, tag: &Array<u8, U16>) -> Verdict {
        Verdict::compare(&run(&self.0, Whole { open: true, nonce: &nonce.0, ad, io }), tag)
    }

    fn seal_many(&self, messages: &mut [SizedMessage<'_, U16, U16>]) {
        if !batch::run(&self.0, messages, false) {
            seal_each(self, messages);
        }
    }

    fn open_many(&self, messages: &mut [SizedMessage<'_, U16, U16>]) {
        if !batch::run(&self.0, messages, true) {
            open_each(self, messages);
        }
    }
}
