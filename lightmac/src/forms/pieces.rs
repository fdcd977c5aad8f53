//! LightMAC on a message that arrives in pieces.

use super::cipher::MacCipher;
use crate::mode::lightmac::{Sums, lightmac};
use aead::array::Array;
use aead::array::typenum::Unsigned;
use aeadkit_common::cpu::target::PREFERS_CALLS;
use aeadkit_common::mode::copy_piece;
use aeadkit_common::secret::{Secret, wipe};
use core::iter;

/// What has been taken in so far. The keys K1 and K2 are passed to each method.
pub struct State<E: MacCipher> {
    sum: Secret<Array<u8, E::BlockSize>>,
    chunks: u64,
    held: Secret<E::Gathered>,
    held_len: usize,
}

impl<E: MacCipher> Default for State<E> {
    #[inline]
    fn default() -> Self {
        Self { sum: Secret::default(), chunks: 0, held: Secret::default(), held_len: 0 }
    }
}

impl<E: MacCipher> Clone for State<E> {
    #[inline]
    fn clone(&self) -> Self {
        Self { sum: self.sum.clone(), held: self.held.clone(), ..*self }
    }
}

impl<E: MacCipher> State<E> {
    const CHUNK: usize = E::BlockSize::USIZE - E::COUNTER_LEN;
    const CAPACITY: usize = size_of::<E::Gathered>() / Self::CHUNK * Self::CHUNK;

    /// Whether the counter can number the chunks of `len` more bytes.
    #[inline]
    pub fn has_room_for(&self, len: usize) -> bool {
        let more = (self.held_len as u64 + len as u64) / Self::CHUNK as u64;
        more <= (u64::MAX >> (64 - 8 * E::COUNTER_LEN)) - self.chunks
    }

    /// Takes in bytes that it [has room for](Self::has_room_for).
    #[inline]
    pub fn update(&mut self, [k1, _]: &[E; 2], data: &[u8]) {
        if !PREFERS_CALLS && data.len() < Self::CAPACITY - self.held_len {
            self.hold(data);
        } else {
            self.take_chunks(k1, data);
        }
    }

    #[inline]
    fn hold(&mut self, bytes: &[u8]) {
        copy_piece(bytes, &mut self.held.as_mut()[self.held_len..][..bytes.len()]);
        self.held_len += bytes.len();
    }

    #[inline(never)]
    fn take_chunks(&mut self, k1: &E, mut data: &[u8]) {
        if self.held_len > 0 {
            let filling;
            (filling, data) = data.split_at(data.len().min(Self::CAPACITY - self.held_len));
            self.hold(filling);
            if self.held_len < Self::CAPACITY {
                return;
            }
            k1.add_chunks(self.chunks + 1, &self.held.as_ref()[..Self::CAPACITY], &mut self.sum);
            (self.chunks, self.held_len) = (self.chunks + (Self::CAPACITY / Self::CHUNK) as u64, 0);
        }
        let (bulk, rest) = data.split_at(data.len() - data.len() % Self::CAPACITY);
        if !bulk.is_empty() {
            k1.add_chunks(self.chunks + 1, bulk, &mut self.sum);
            self.chunks += (bulk.len() / Self::CHUNK) as u64;
        }
        self.hold(rest);
    }

    /// The whole tag of what has been taken in.
    pub fn tag(&self, keys: &[E; 2]) -> Secret<Array<u8, E::BlockSize>> {
        let mut sum = self.sum.clone();
        lightmac(&mut Ending { keys, state: self, sum: &mut sum });
        sum
    }

    /// Starts a new message.
    pub fn reset(&mut self) {
        wipe(&mut *self.held);
        (*self.sum, self.chunks, self.held_len) = (Array::default(), 0, 0);
    }
}

/// A message whose last bytes are those that its state holds.
struct Ending<'a, E: MacCipher> {
    keys: &'a [E; 2],
    state: &'a State<E>,
    sum: &'a mut Array<u8, E::BlockSize>,
}

impl<E: MacCipher> Sums for Ending<'_, E> {
    const CHUNK: usize = State::<E>::CHUNK;

    fn each(&mut self) -> impl Iterator<Item = (&mut [u8], &[u8])> {
        iter::once((&mut self.sum[..], &self.state.held.as_ref()[..self.state.held_len]))
    }

    fn add_chunks(&mut self) {
        let State { chunks, held, held_len, .. } = self.state;
        if *held_len >= Self::CHUNK {
            self.keys[0].add_chunks(
                chunks + 1,
                &held.as_ref()[..held_len - held_len % Self::CHUNK],
                self.sum,
            );
        }
    }

    fn encipher(&mut self) {
        self.keys[1].encrypt_block(self.sum);
    }
}

/// The keys and the state.
pub struct Core<E: MacCipher> {
    pub keys: [E; 2],
    pub state: State<E>,
}

/// A derived `Clone` builds the array of keys in a temporary, and then copies it several times.
impl<E: MacCipher + Clone> Clone for Core<E> {
    #[inline]
    fn clone(&self) -> Self {
        Self { keys: [self.keys[0].clone(), self.keys[1].clone()], state: self.state.clone() }
    }
}

#[cfg(test)]
mod tests;
