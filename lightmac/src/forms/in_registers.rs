//! Counter mode and LightMAC on one message, with AES instructions and no buffer.
//!
//! The MAC reads whole chunks where they lie. A chunk that spans two pieces of its input is put together
//! in a general register.

use super::cipher::{AeadKey, Counted};
use super::instructions;
use super::passes::{Keystream, Sum};
use crate::mode::ctr::{Messages, authenticated, ctr_then_mac};
use crate::mode::lightmac::{Sums, lightmac};
use aeadkit_common::aes::{Aes, Aes128Key, KeyedAes};
use aeadkit_common::cpu::{Block, Vector, Words};
use aeadkit_common::inlined;
use aeadkit_common::mode::{Direction, Job, Part, pad, tail};
use aeadkit_common::secret::Scratch;
use core::iter;
use core::marker::PhantomData;

/// Does what `Mode::crypt` does.
#[inline(always)]
pub fn crypt<A: Aes>(job: &mut Job<'_, AeadKey<KeyedAes>>, direction: Direction) {
    let mut message = OneMessage::<A> { job, tag: Scratch::default(), level: PhantomData };
    ctr_then_mac(&mut message, direction);
}

struct OneMessage<'a, 'j, A> {
    job: &'a mut Job<'j, AeadKey<KeyedAes>>,
    tag: Scratch<Block>,
    level: PhantomData<A>,
}

impl<'j, A: Aes> Messages<'j, Counted<KeyedAes, 8>> for OneMessage<'_, 'j, A> {
    #[inline(always)]
    fn each<'a>(
        &'a mut self,
    ) -> impl Iterator<Item = (&'a Block, &'a mut Job<'j, AeadKey<KeyedAes>>)>
    where
        'j: 'a,
    {
        iter::once((&*self.tag, &mut *self.job))
    }

    #[inline(always)]
    fn xor_keystream(&mut self) {
        instructions::run::<A>(&self.job.key.K0.0.key, Keystream::of(self.job.reborrow()));
    }

    #[inline(always)]
    fn authenticate(&mut self, ciphertext: Part) {
        let [Counted(k1), Counted(k2)] = &self.job.key.mac;
        let mut mac = Mac::<A> {
            keys: [&k1.key, &k2.key],
            sum: [0; 16],
            chunks: 0,
            held: [0; 8],
            held_len: 0,
            level: PhantomData,
        };
        authenticated(self.job.reborrow(), ciphertext, inlined!(|piece| mac.update(piece)));
        lightmac(&mut mac);
        *self.tag = mac.sum;
    }
}

/// LightMAC on the pieces so far.
struct Mac<'a, A> {
    keys: [&'a Aes128Key; 2],
    sum: Block,
    /// How many chunks are in the sum.
    chunks: u64,
    /// The start of the next chunk, followed by zeros.
    held: [u8; 8],
    held_len: usize,
    level: PhantomData<A>,
}

impl<A: Aes> Mac<'_, A> {
    #[inline(always)]
    fn update(&mut self, mut piece: &[u8]) {
        if piece.is_empty() {
            return;
        }
        if self.held_len > 0 {
            let filling;
            (filling, piece) = piece.split_at(piece.len().min(8 - self.held_len));
            self.hold(filling);
            if self.held_len < 8 {
                return;
            }
            let chunk = self.held;
            self.add_whole_chunks(&chunk);
            (self.held, self.held_len) = ([0; 8], 0);
        }
        if piece.len() >= 8 {
            self.add_whole_chunks(piece);
        }
        self.hold(tail(piece, 8));
    }

    /// Appends to the held bytes, which must have room.
    #[inline(always)]
    fn hold(&mut self, bytes: &[u8]) {
        let word = u64::read_le(&A::V128::load_nth(bytes, 0).to_block());
        self.held = (u64::from_le_bytes(self.held) | word << (8 * self.held_len)).to_le_bytes();
        self.held_len += bytes.len();
    }

    #[inline(always)]
    fn add_whole_chunks(&mut self, bytes: &[u8]) {
        instructions::run::<A>(self.keys[0], Sum::<8>::new(self.chunks + 1, bytes, &mut self.sum));
        self.chunks += bytes.len() as u64 / 8;
    }
}

impl<A: Aes> Sums for Mac<'_, A> {
    const CHUNK: usize = 8;

    #[inline(always)]
    fn each(&mut self) -> impl Iterator<Item = (&mut [u8], &[u8])> {
        iter::once((&mut self.sum[..], &self.held[..self.held_len]))
    }

    /// [`update`](Self::update) has added every whole chunk.
    #[inline(always)]
    fn add_chunks(&mut self) {}

    #[inline(always)]
    fn encipher(&mut self) {
        let keys = self.keys[1].for_encryption::<A::One>();
        keys.apply_one(Vector::load(&self.sum)).store(&mut self.sum);
    }

    /// Stores of single bytes would defeat store forwarding to the load that follows.
    #[inline(always)]
    fn add_padded(sum: &mut [u8], last: &[u8]) {
        (A::V128::load(sum) ^ pad(last)).store(sum);
    }
}
