//! The sponges of several messages in vector lanes.

use super::RATE;
use crate::permutation::{BLOCK, Bytes, Many};
use aeadkit_common::internal::scheduler::{self, Data, Streams};
use aeadkit_common::internal::{Secret, Simd};
use core::marker::PhantomData;

/// The states by words, each word with room for the widest vector.
#[cfg_attr(not(target_arch = "avr"), repr(align(64)))]
pub struct Lanes<T>(Secret<[[u8; 64]; 16]>, PhantomData<T>);

impl<T: Many> Lanes<T> {
    #[inline(always)]
    pub fn new() -> Self {
        Self(Secret::default(), PhantomData)
    }

    #[inline(always)]
    fn load(&self) -> [T; 16] {
        let mut words = [T::zeroed(); 16];
        for j in 0..16 {
            words[j] = T::read_le(&self.0[j]);
        }
        words
    }

    #[inline(always)]
    fn store(&mut self, words: [T; 16]) {
        for j in 0..16 {
            words[j].write_le(&mut self.0[j]);
        }
    }

    /// Hashes `len` bytes of each lane.
    #[inline(always)]
    pub fn absorb<S: Simd>(&mut self, streams: &Streams<&[u8]>, len: usize, rounds: u8) {
        S::call(
            #[inline(always)]
            move || {
                let mut words = self.load();
                for offset in (0..len).step_by(BLOCK) {
                    words = T::xor(T::permute::<S>(words, rounds), gather(streams, offset, BLOCK));
                }
                self.store(words);
            },
        );
    }

    /// Encrypts or decrypts `len` bytes of each lane.
    #[inline(always)]
    pub fn xor_pieces<S: Simd>(
        &mut self,
        streams: &mut Streams<&mut [u8]>,
        len: usize,
        rounds: u8,
        sealing: bool,
    ) {
        S::call(
            #[inline(always)]
            move || {
                let mut words = self.load();
                for offset in (0..len).step_by(RATE) {
                    words = T::permute::<S>(words, rounds);
                    let (input, mut output) = (gather(streams, offset, RATE), words);
                    for j in 0..RATE / 8 {
                        output[j] = words[j] ^ input[j];
                    }
                    scatter(output, streams, offset);
                    for j in 0..RATE / 8 {
                        words[j] = if sealing { output[j] } else { input[j] };
                    }
                }
                self.store(words);
            },
        );
    }
}

/// `len` bytes from each lane, filled up with zeros, by words.
#[inline(always)]
fn gather<T: Many>(streams: &Streams<impl Data>, offset: usize, len: usize) -> [T; 16] {
    let mut blocks = [T::zeroed(); 16];
    for lane in 0..T::COUNT {
        let mut block = [0; BLOCK];
        block[..len].copy_from_slice(streams.input(lane, offset, len));
        for part in 0..T::PER_BLOCK {
            blocks[lane * T::PER_BLOCK + part] = T::read_le(&block[part * T::BYTES..]);
        }
    }
    T::by_words(blocks)
}

/// Writes the front of each state to its lane.
#[inline(always)]
fn scatter<T: Many>(words: [T; 16], streams: &mut Streams<&mut [u8]>, offset: usize) {
    let blocks = T::by_blocks(words);
    for lane in 0..T::COUNT {
        let mut block = [0; BLOCK];
        for part in 0..T::PER_BLOCK {
            blocks[lane * T::PER_BLOCK + part].write_le(&mut block[part * T::BYTES..]);
        }
        streams.output(lane, offset, RATE).copy_from_slice(&block[..RATE]);
    }
}

impl<T: Many> scheduler::Lanes for Lanes<T> {
    type State = Bytes;
    const WIDTH: usize = T::COUNT;
    const FEW: usize = if T::COUNT > 4 { 2 } else { T::COUNT / 2 };

    #[inline(always)]
    fn enter(&mut self, lane: usize, state: &Bytes) {
        for (words, word) in self.0.iter_mut().zip(state.as_chunks::<8>().0) {
            words.as_chunks_mut().0[lane % T::COUNT] = *word;
        }
    }

    #[inline(always)]
    fn leave(&self, lane: usize, state: &mut Bytes) {
        for (words, word) in self.0.iter().zip(state.as_chunks_mut::<8>().0) {
            *word = words.as_chunks().0[lane % T::COUNT];
        }
    }
}
