//! The mode on one message.

use crate::mode::{self, Chains, Key, end_string, flags};
use crate::primitive::Chained;
use aeadkit_common::cpu::{Block, Vector, byte_at, clip_nth};
use aeadkit_common::mode::{Direction, Job, pad, tail};
use aeadkit_common::secret::Zero;
use core::iter;

/// Computes a key's `starts`, for nonces of `nonce_len` bytes.
#[inline(always)]
pub fn precompute<C: Chained>(cipher: &C, nonce_len: usize, starts: &mut [Block; 2]) {
    let (without, with) = (flags(nonce_len, true, false), flags(nonce_len, true, true));
    let [without, sum] =
        cipher.step_both([cipher.enter(without), cipher.enter(with)], Zero::zeroed());
    cipher.leave(without).store(&mut starts[0]);
    (cipher.leave(without) ^ cipher.leave(sum)).store(&mut starts[1]);
}

/// Does what `Mode::crypt` does, with `cipher` standing for the job's key.
#[inline(always)]
pub fn crypt<C: Chained, E>(cipher: &C, job: &mut Job<'_, Key<E>>, direction: Direction) {
    mode::sundae(&mut OneMessage { cipher, mac: Zero::zeroed(), job: job.reborrow() }, direction);
}

struct OneMessage<'a, C: Chained, E> {
    cipher: &'a C,
    mac: C::Block,
    job: Job<'a, Key<E>>,
}

impl<C: Chained, E> Chains for OneMessage<'_, C, E> {
    type Cipher = E;
    type Block = C::Block;

    #[inline(always)]
    fn each(&mut self) -> impl Iterator<Item = (&mut C::Block, Job<'_, Key<E>>)> {
        iter::once((&mut self.mac, self.job.reborrow()))
    }

    #[inline(always)]
    fn write_tags(&mut self) {
        let cipher = self.cipher;
        cipher
            .leave(cipher.step(cipher.enter(self.mac), Zero::zeroed()))
            .store_nth(self.job.tag, 0);
    }

    #[inline(always)]
    fn absorb(&mut self, string: impl Fn(Job<'_, Key<E>>) -> &[u8]) {
        let (cipher, string) = (self.cipher, string(self.job.reborrow()));
        if string.is_empty() {
            return;
        }
        let mut state = cipher.enter(self.mac);
        for block in string.as_chunks::<16>().0 {
            state = cipher.step(state, Vector::load(block));
        }
        if !tail(string, 16).is_empty() {
            state = cipher.step(state, pad(tail(string, 16)));
        }
        self.mac = end_string(cipher.leave(state), string.len());
    }

    #[inline(always)]
    fn xor_keystream(&mut self) {
        let (cipher, mut io) = (self.cipher, self.job.io.reborrow());
        let mut state = cipher.enter(Vector::load_nth(self.job.tag, 0));
        while io.len() >= 16 {
            let mut block = io.take(16);
            state = cipher.step(state, Zero::zeroed());
            block.store(0, cipher.leave(state) ^ block.load(0));
        }
        if !io.is_empty() {
            io.store(0, cipher.leave(cipher.step(state, Zero::zeroed())) ^ io.load(0));
        }
    }

    #[inline(always)]
    fn decrypt_and_absorb(&mut self) {
        let (cipher, mut io) = (self.cipher, self.job.io.reborrow());
        if io.is_empty() {
            return;
        }
        let mut states = [cipher.enter(Vector::load_nth(self.job.tag, 0)), cipher.enter(self.mac)];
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
            // Past the end of the text, the MAC took in keystream. Replace that with the padding.
            correction = plaintext ^ clip_nth(plaintext, io.len(), 0) ^ byte_at(io.len(), 0x80);
        }
        self.mac = end_string(cipher.leave(states[1]) ^ correction, self.job.io.len());
    }
}
