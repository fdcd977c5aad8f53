//! SUNDAE on one message: a CBC-MAC gives the tag, and the tag starts an OFB keystream.
//!
//! ```text
//! V = E(flags)
//! for each of (nonce || associated data) and the message, unless it is empty:
//!     V = E(V ^ block)                for each block but the last
//!     V = E(2 * (V ^ pad(last)))      with 4 in place of 2 if the last block is whole
//! tag = V
//! ciphertext = message ^ (E(tag) || E(E(tag)) || ..)
//! ```
//!
//! The state here is always the cipher's next *input*, so that every step is `E(state) ^ block`.
//! AES adds that block with its last round key, which takes the XOR off the chain.

use aeadkit_common::internal::{Block, Io, Vector, Zero, pad};

/// A keyed block cipher on one CPU level, for calls that each wait for the last.
pub trait Chain {
    /// A block as it is in memory.
    type Block: Vector<Lane = Self::Block>;
    /// A block as the cipher wants it.
    type State: Copy;

    fn enter(&self, block: Self::Block) -> Self::State;
    fn leave(&self, state: Self::State) -> Self::Block;

    /// `E(state) ^ next`.
    fn step(&self, state: Self::State, next: Self::Block) -> Self::State;

    /// Steps the keystream, and then the MAC with the plaintext that this uncovers.
    ///
    /// The two calls of the cipher are independent. Override this if the CPU cannot overlap them
    /// by itself.
    #[inline(always)]
    fn step_both(
        &self,
        [keystream, mac]: [Self::State; 2],
        ciphertext: Self::Block,
    ) -> [Self::State; 2] {
        let keystream = self.step(keystream, Zero::zeroed());
        [keystream, self.step(mac, self.leave(keystream) ^ ciphertext)]
    }

    #[inline(always)]
    fn encrypt(&self, block: Self::Block) -> Self::Block {
        self.leave(self.step(self.enter(block), Zero::zeroed()))
    }
}

/// Work that is compiled for each [`Chain`].
pub trait Task {
    type Output;

    /// Does the work. Mark it, and all that it calls, `#[inline(always)]`.
    fn run<C: Chain>(self, cipher: &C) -> Self::Output;
}

/// The block of flags that starts the MAC.
#[inline(always)]
fn flags<B: Vector>(nonce_len: usize, has_header: bool, has_message: bool) -> B {
    let nonce_code = (nonce_len as u8 / 4).saturating_sub(1);
    B::splat_u128((u8::from(has_header) << 7 | u8::from(has_message) << 6 | nonce_code << 4).into())
}

/// Multiplies by x, modulo x^16 + x^5 + x^3 + x + 1. The coefficients are whole bytes.
#[inline(always)]
fn times_2<B: Vector>(block: B) -> B {
    const NONE: u8 = 0x80;
    const CARRY: Block =
        [NONE, NONE, NONE, NONE, NONE, NONE, NONE, NONE, NONE, NONE, 0, NONE, 0, NONE, 0, NONE];
    block.align_bytes::<1>(block) ^ block.shuffle_bytes(B::splat_block(&CARRY))
}

/// Marks the end of a string of `len` bytes, whose last block has just been added.
#[inline(always)]
pub fn end_string<B: Vector>(state: B, len: usize) -> B {
    let doubled = times_2(state);
    if len.is_multiple_of(16) { times_2(doubled) } else { doubled }
}

/// The 0 to 15 bytes that follow the whole blocks.
#[inline(always)]
pub fn tail(data: &[u8]) -> &[u8] {
    data.as_chunks::<16>().1
}

/// Adds whole blocks to the MAC, and ignores any tail.
#[inline(always)]
pub fn absorb_blocks<C: Chain>(cipher: &C, mut state: C::State, data: &[u8]) -> C::State {
    for block in data.as_chunks::<16>().0 {
        state = cipher.step(state, C::Block::load(block));
    }
    state
}

/// Adds the rest of a string of `len` bytes to the MAC, and ends it.
#[inline(always)]
fn absorb<C: Chain>(cipher: &C, state: C::Block, rest: &[u8], len: usize) -> C::Block {
    if rest.is_empty() {
        return end_string(state, len);
    }
    let mut state = absorb_blocks(cipher, cipher.enter(state), rest);
    if !tail(rest).is_empty() {
        state = cipher.step(state, pad(tail(rest)));
    }
    end_string(cipher.leave(state), len)
}

/// XORs the keystream into whole blocks, and leaves any tail in `io`.
#[inline(always)]
pub fn xor_blocks<C: Chain>(cipher: &C, mut state: C::State, io: &mut Io<'_>) -> C::State {
    let mut blocks = io.take(io.len() / 16 * 16);
    while !blocks.is_empty() {
        let mut block = blocks.take(16);
        state = cipher.step(state, Zero::zeroed());
        block.store(0, cipher.leave(state) ^ block.load(0));
    }
    state
}

/// The encrypted flags for a header without and with a message. They are as secret as the key.
pub type Starts = [Block; 2];

/// Computes the [`Starts`] for a nonce of this many bytes.
pub struct Precompute<'a>(pub usize, pub &'a mut Starts);

impl Task for Precompute<'_> {
    type Output = ();

    #[inline(always)]
    fn run<C: Chain>(self, cipher: &C) {
        let Self(nonce_len, starts) = self;
        let (without, with) = (flags(nonce_len, true, false), flags(nonce_len, true, true));
        let [without, sum] =
            cipher.step_both([cipher.enter(without), cipher.enter(with)], Zero::zeroed());
        cipher.leave(without).store(&mut starts[0]);
        (cipher.leave(without) ^ cipher.leave(sum)).store(&mut starts[1]);
    }
}

/// The nonce and the associated data, which the MAC takes as one string.
#[derive(Clone, Copy, Default)]
pub struct Header<'a> {
    pub nonce: &'a [u8],
    pub ad: &'a [u8],
}

impl<'a> Header<'a> {
    #[inline(always)]
    pub fn len(self) -> usize {
        self.nonce.len() + self.ad.len()
    }

    /// What follows the first block.
    #[inline(always)]
    pub fn rest(self) -> &'a [u8] {
        self.ad.get(16 - self.nonce.len()..).unwrap_or_default()
    }

    /// The state once the first block, if there is one, has been added.
    #[inline(always)]
    pub fn start<B: Vector>(self, starts: &Starts, has_message: bool) -> B {
        if self.len() == 0 {
            return flags(0, false, has_message);
        }
        let ad = B::load_nth(&self.ad[..self.ad.len() - self.rest().len()], 0);
        let block = B::load_nth(self.nonce, 0) ^ ad.shift_bytes_up(self.nonce.len() % 16);
        B::load(&starts[usize::from(has_message)]) ^ block ^ B::byte_at(self.len().min(16), 0x80)
    }

    /// The state that the message meets.
    #[inline(always)]
    fn absorb<C: Chain>(self, cipher: &C, starts: &Starts, has_message: bool) -> C::Block {
        let state = self.start(starts, has_message);
        if self.len() == 0 { state } else { absorb(cipher, state, self.rest(), self.len()) }
    }
}

/// Encrypts, and returns the tag.
pub struct Seal<'a>(pub &'a Starts, pub Header<'a>, pub Io<'a>);

impl Task for Seal<'_> {
    type Output = Block;

    #[inline(always)]
    fn run<C: Chain>(self, cipher: &C) -> Block {
        let Self(starts, header, mut io) = self;
        let mut state = header.absorb(cipher, starts, !io.is_empty());
        if !io.is_empty() {
            state = absorb(cipher, state, io.input(), io.len());
        }
        let tag = cipher.step(cipher.enter(state), Zero::zeroed());
        let keystream = xor_blocks(cipher, tag, &mut io);
        if !io.is_empty() {
            io.store(0, cipher.leave(cipher.step(keystream, Zero::zeroed())) ^ io.load(0));
        }
        cipher.leave(tag).to_block()
    }
}

/// Decrypts under the received tag, and returns the tag that the result should have.
///
/// The keystream does not depend on the MAC, so the two chains advance together.
pub struct Open<'a>(pub &'a Starts, pub Header<'a>, pub Io<'a>, pub &'a Block);

impl Task for Open<'_> {
    type Output = Block;

    #[inline(always)]
    fn run<C: Chain>(self, cipher: &C) -> Block {
        let Self(starts, header, mut io, received) = self;
        let (mut mac, len) = (header.absorb(cipher, starts, !io.is_empty()), io.len());
        if len > 0 {
            let mut states = [cipher.enter(C::Block::load(received)), cipher.enter(mac)];
            while io.len() >= 16 {
                let mut block = io.take(16);
                let ciphertext = block.load(0);
                states = cipher.step_both(states, ciphertext);
                block.store(0, cipher.leave(states[0]) ^ ciphertext);
            }
            let mut correction = C::Block::zeroed();
            if !io.is_empty() {
                let ciphertext = io.load(0);
                states = cipher.step_both(states, ciphertext);
                let plaintext = cipher.leave(states[0]) ^ ciphertext;
                io.store(0, plaintext);
                // The MAC took in the unused keystream, where it should have had the padding.
                correction =
                    plaintext ^ plaintext.clip_nth(io.len(), 0) ^ Vector::byte_at(io.len(), 0x80);
            }
            mac = end_string(cipher.leave(states[1]) ^ correction, len);
        }
        cipher.encrypt(mac).to_block()
    }
}
