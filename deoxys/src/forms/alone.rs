//! The modes on one message, over any tweakable block cipher.

use crate::mode::deoxys_ii::{keystream_call, tag_call};
use crate::mode::prefix::{ASSOCIATED_DATA, MESSAGE};
use crate::mode::{Call, deoxys_i, deoxys_ii, last_block, tweak};
use aeadkit_common::cpu::Vector;
use aeadkit_common::mode::{Direction, Io, Job, Part};
use aeadkit_common::secret::Zero;

/// A keyed tweakable block cipher on one CPU level.
///
/// Block number i of a string has the tweak `base ^ i`, with i big-endian. `first` is the number of the
/// first block that is given.
pub trait Tweakable {
    /// A block or a tweak.
    type Block: Vector<Lane = Self::Block>;

    /// Makes up to three independent calls. An absent one gives zeros.
    fn encrypt_each<const N: usize>(
        &self,
        calls: [Option<Call<Self::Block>>; N],
    ) -> [Self::Block; N];

    /// The XOR of the encryptions of one or more whole `blocks`.
    fn hash_blocks(&self, base: Self::Block, first: u64, blocks: &[u8]) -> Self::Block;

    /// XORs in the encryptions of one block under consecutive tweaks. The text is not empty.
    fn xor_keystream(&self, keystream: Call<Self::Block>, first: u64, io: Io<'_>);

    /// Deoxys-II's Auth of these two strings, with any short last blocks.
    #[inline(always)]
    fn hash_strings(&self, ad: &[u8], first: u64, text: &[u8]) -> Self::Block {
        let [of_ad, of_text] = self
            .encrypt_each([last_block(ASSOCIATED_DATA, 0, ad), last_block(MESSAGE, first, text)]);
        of_ad
            ^ of_text
            ^ hash_whole_blocks(self, ASSOCIATED_DATA, 0, ad)
            ^ hash_whole_blocks(self, MESSAGE, first, text)
    }

    /// Decrypts and hashes as much of the front of `io` as is faster done that way, and takes it off.
    #[inline(always)]
    fn decrypt_front(&self, _: Call<Self::Block>, _first: &mut u64, _: &mut Io<'_>) -> Self::Block {
        Zero::zeroed()
    }
}

/// The hash of the whole blocks of `string`, if it has any.
#[inline(always)]
fn hash_whole_blocks<E: Tweakable + ?Sized>(
    cipher: &E,
    prefix: u8,
    first: u64,
    string: &[u8],
) -> E::Block {
    match string.as_chunks::<16>().0.as_flattened() {
        [] => Zero::zeroed(),
        blocks => cipher.hash_blocks(tweak(prefix, 0), first, blocks),
    }
}

/// A cipher that also has an inverse.
pub trait Invertible: Tweakable {
    /// Encrypts or decrypts one or more whole blocks, and returns the XOR of their plaintexts.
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
    /// Deoxys-I's running sum, or Deoxys-II's Auth of the earlier pieces.
    pub sum: E::Block,
}

impl<'a, 'j, K, E: Tweakable> Alone<'a, 'j, K, E> {
    #[inline(always)]
    pub fn new(cipher: E, job: &'a mut Job<'j, K>) -> Self {
        Self { cipher, job, first: 0, sum: Zero::zeroed() }
    }
}

impl<K, E: Tweakable> deoxys_ii::Messages for Alone<'_, '_, K, E> {
    type Auth = E::Block;

    #[inline(always)]
    fn hash(&mut self, text: Part) -> E::Block {
        let (ad, text) = (self.job.ad, self.job.reborrow().string(text));
        self.sum ^ self.cipher.hash_strings(ad, self.first, text)
    }

    #[inline(always)]
    fn write_tags(&mut self, auth: E::Block) {
        self.cipher.encrypt_each([Some(tag_call(self.job.nonce, auth))])[0].store(self.job.tag);
    }

    #[inline(always)]
    fn xor_keystream(&mut self) {
        let keystream = keystream_call(self.job);
        if !self.job.io.is_empty() {
            self.cipher.xor_keystream(keystream, self.first, self.job.io.reborrow());
        }
    }

    #[inline(always)]
    fn decrypt_and_hash(&mut self) -> E::Block {
        let (keystream, mut first) = (keystream_call(self.job), self.first);
        let mut io = self.job.io.reborrow();
        let auth = self.sum ^ self.cipher.decrypt_front(keystream, &mut first, &mut io);
        if !io.is_empty() {
            self.cipher.xor_keystream(keystream, first, io.reborrow());
        }
        auth ^ self.cipher.hash_strings(self.job.ad, first, io.into_output())
    }
}

impl<K, E: Invertible> deoxys_i::Messages for Alone<'_, '_, K, E> {
    type Key = K;
    type Block = E::Block;

    #[inline(always)]
    fn crypt_blocks(&mut self, direction: Direction) {
        if self.job.io.len() >= 16 {
            let (base, blocks) =
                (deoxys_i::first_tweak(self.job.nonce), self.job.io.reborrow().blocks(16));
            self.sum = self.sum ^ self.cipher.crypt_blocks(base, self.first, blocks, direction);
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
    fn hash_whole_ad(&mut self) {
        self.sum = self.sum ^ hash_whole_blocks(&self.cipher, ASSOCIATED_DATA, 0, self.job.ad);
    }

    #[inline(always)]
    fn write_tags(&mut self) {
        self.sum.store(self.job.tag);
    }
}
