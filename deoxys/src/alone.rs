//! The modes on one message, over any tweakable block cipher.

use crate::tweaks::{Call, Ciphers, Invertible, tweak};
use aeadkit_common::cpu::Vector;
use aeadkit_common::mode::{Direction, Io, Job, Part};
use aeadkit_common::secret::Zero;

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

    /// The same for associated data, which has whole blocks less often and so deserves less code.
    #[inline(always)]
    fn hash_ad(&self, base: Self::Block, blocks: &[u8]) -> Self::Block {
        self.hash_blocks(base, 0, blocks)
    }

    /// XORs in the encryptions of one block under the tweaks numbered from `first`.
    fn xor_keystream(&self, keystream: Call<Self::Block>, first: u64, io: Io<'_>);

    /// Does that, and returns the hash of the output's whole blocks.
    #[inline(always)]
    fn xor_keystream_and_hash(
        &self,
        keystream: Call<Self::Block>,
        base: Self::Block,
        first: u64,
        io: Io<'_>,
    ) -> Self::Block {
        in_two_passes(self, keystream, base, first, io)
    }
}

/// [`Tweakable::xor_keystream_and_hash`], the plain way.
#[inline(always)]
pub fn in_two_passes<E: Tweakable + ?Sized>(
    cipher: &E,
    keystream: Call<E::Block>,
    base: E::Block,
    first: u64,
    mut io: Io<'_>,
) -> E::Block {
    cipher.xor_keystream(keystream, first, io.reborrow());
    match io.blocks(16).into_output() {
        [] => Zero::zeroed(),
        blocks => cipher.hash_blocks(base, first, blocks),
    }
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
        let base = tweak(prefix, 0);
        let blocks = self.job.reborrow().string(part).as_chunks::<16>().0.as_flattened();
        if blocks.is_empty() {
            return;
        }
        let hash = match part {
            Part::Ad => self.cipher.hash_ad(base, blocks),
            _ => self.cipher.hash_blocks(base, self.first, blocks),
        };
        self.sum = self.sum ^ hash;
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
        let call = first(self.job.reborrow(), self.sum);
        if !self.job.io.is_empty() {
            self.cipher.xor_keystream(call, self.first, self.job.io.reborrow());
        }
    }

    #[inline(always)]
    fn xor_keystream_and_add(
        &mut self,
        first: impl Fn(Job<'_, K>, E::Block) -> Call<E::Block>,
        prefix: u8,
    ) {
        let call = first(self.job.reborrow(), self.sum);
        if !self.job.io.is_empty() {
            let (base, io) = (tweak(prefix, 0), self.job.io.reborrow());
            self.sum = self.sum ^ self.cipher.xor_keystream_and_hash(call, base, self.first, io);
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
