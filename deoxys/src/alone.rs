//! The modes on one message, over any tweakable block cipher.

use crate::tweaks::{Call, Ciphers, Invertible, tweak};
use aeadkit_common::internal::mode::{Direction, Io, Job, Part};
use aeadkit_common::internal::secret::Zero;
use aeadkit_common::internal::simd::Vector;

/// Decryption hashes each stretch of this many bytes while it is still in the nearest cache.
const STRETCH: usize = 8192;

/// A keyed tweakable block cipher on one CPU level.
///
/// Block number i of a run has the tweak `base ^ i`, with i big-endian.
pub trait Tweakable {
    /// A block or a tweak.
    type Block: Vector<Lane = Self::Block>;

    /// Makes up to three independent calls. An absent one gives zeros.
    fn encrypt_each<const N: usize>(
        &self,
        calls: [Option<Call<Self::Block>>; N],
    ) -> [Self::Block; N];

    /// The XOR of the encryptions of whole `blocks`, numbered from `first`.
    fn hash_blocks(&self, base: Self::Block, first: u64, blocks: &[u8]) -> Self::Block;

    /// XORs in the encryptions of one `block` under the tweaks numbered from `first`.
    fn xor_keystream(&self, base: Self::Block, first: u64, block: Self::Block, io: Io<'_>);
}

/// One that also has an inverse.
pub trait BothWays: Tweakable {
    /// Encrypts or decrypts whole blocks numbered from `first`, and returns their plaintexts' XOR.
    fn crypt_blocks(
        &self,
        base: Self::Block,
        first: u64,
        io: Io<'_>,
        direction: Direction,
    ) -> Self::Block;
}

/// One message, or the latest piece of it.
pub struct Alone<'a, 'j, K, E: Tweakable> {
    cipher: E,
    job: &'a mut Job<'j, K>,
    /// The number of the text's first block.
    pub first: u64,
    pub sum: E::Block,
}

impl<'a, 'j, K, E: Tweakable> Alone<'a, 'j, K, E> {
    #[inline(always)]
    pub fn new(cipher: E, job: &'a mut Job<'j, K>) -> Self {
        Self { cipher, job, first: 0, sum: Zero::zeroed() }
    }
}

impl<K, E: Tweakable> Ciphers for Alone<'_, '_, K, E> {
    type Key = K;
    type Block = E::Block;

    #[inline(always)]
    fn add_blocks(&mut self, prefix: u8, part: Part) {
        let (string, first) =
            (self.job.reborrow().string(part), if part == Part::Ad { 0 } else { self.first });
        if string.len() >= 16 {
            let blocks = string.as_chunks::<16>().0.as_flattened();
            self.sum = self.sum ^ self.cipher.hash_blocks(tweak(prefix, 0), first, blocks);
        }
    }

    #[inline(always)]
    fn encrypt<const N: usize>(
        &mut self,
        calls: impl Fn(Job<'_, K>, E::Block) -> [Option<Call<E::Block>>; N],
        then: impl Fn(Job<'_, K>, E::Block, [E::Block; N]) -> E::Block,
    ) {
        let outputs = self.cipher.encrypt_each(calls(self.job.reborrow(), self.sum));
        self.sum = then(self.job.reborrow(), self.sum, outputs);
    }

    #[inline(always)]
    fn xor_keystream(&mut self, first: impl Fn(Job<'_, K>, E::Block) -> Call<E::Block>) {
        let Call { tweak, block } = first(self.job.reborrow(), self.sum);
        if !self.job.io.is_empty() {
            self.cipher.xor_keystream(tweak, self.first, block, self.job.io.reborrow());
        }
    }

    #[inline(always)]
    fn xor_keystream_and_add(
        &mut self,
        first: impl Fn(Job<'_, K>, E::Block) -> Call<E::Block>,
        prefix: u8,
    ) {
        let call = first(self.job.reborrow(), self.sum);
        let (mut rest, mut number) = (self.job.io.reborrow(), self.first);
        while rest.len() > STRETCH {
            self.sum = self.sum ^ stretch(&self.cipher, call, prefix, number, rest.take(STRETCH));
            number += STRETCH as u64 / 16;
        }
        if !rest.is_empty() {
            self.sum = self.sum ^ stretch(&self.cipher, call, prefix, number, rest);
        }
    }

    #[inline(always)]
    fn write_tags(&mut self) {
        self.sum.store(self.job.tag);
    }
}

impl<K, E: BothWays> Invertible for Alone<'_, '_, K, E> {
    #[inline(always)]
    fn crypt_blocks(&mut self, tweak: impl Fn(Job<'_, K>) -> E::Block, direction: Direction) {
        if self.job.io.len() >= 16 {
            let (base, blocks) = (tweak(self.job.reborrow()), self.job.io.reborrow().blocks(16));
            self.sum = self.sum ^ self.cipher.crypt_blocks(base, self.first, blocks, direction);
        }
    }
}

/// XORs in the keystream from block `first` on, and returns the hash of the whole blocks.
#[inline(always)]
fn stretch<E: Tweakable>(
    cipher: &E,
    keystream: Call<E::Block>,
    prefix: u8,
    first: u64,
    mut io: Io<'_>,
) -> E::Block {
    cipher.xor_keystream(keystream.tweak, first, keystream.block, io.reborrow());
    match io.blocks(16).into_output() {
        [] => Zero::zeroed(),
        blocks => cipher.hash_blocks(tweak(prefix, 0), first, blocks),
    }
}
