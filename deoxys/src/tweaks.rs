//! What the two modes share: their tweaks, their hash, and what they need from the cipher.
#![forbid(unsafe_code)]

use aeadkit_common::cpu::{Vector, from_integer};
use aeadkit_common::mode::{Direction, Job, Part, pad, tail};

/// The top four bits of a tweak, which keep the uses of the cipher apart.
pub mod prefix {
    pub const MESSAGE: u8 = 0b0000;
    pub const TAG: u8 = 0b0001;
    pub const ASSOCIATED_DATA: u8 = 0b0010;
    /// Added to one of the others when the last block is short.
    pub const PADDED: u8 = 0b0100;
}

/// The tweak `prefix || rest`.
#[inline(always)]
pub fn tweak<B: Vector>(prefix: u8, rest: u128) -> B {
    from_integer::<B>((u128::from(prefix) << 124 | rest).swap_bytes())
}

/// `E(tweak, block)`, yet to be computed.
#[derive(Clone, Copy)]
pub struct Call<B> {
    pub tweak: B,
    pub block: B,
}

/// The call that hashes the short last block of `data`, if it has one, after `before` earlier blocks.
#[inline(always)]
pub fn last_block<B: Vector>(prefix: u8, before: u64, data: &[u8]) -> Option<Call<B>> {
    if data.len().is_multiple_of(16) {
        return None;
    }
    let number = before + data.len() as u64 / 16;
    Some(Call { tweak: tweak(prefix | prefix::PADDED, number.into()), block: pad(tail(data, 16)) })
}

/// The tweakable cipher E under the key of one message, or under those of several that take each
/// step together. Each message has a running `sum`, which starts as zeros.
pub trait Ciphers {
    type Key;
    /// A block or a tweak.
    type Block: Vector<Lane = Self::Block>;

    /// Adds `E(prefix || i, block i)` to the sum, for each whole block of a string.
    fn add_blocks(&mut self, prefix: u8, part: Part);

    /// Makes up to `N` independent calls for each message, and replaces its sum with what `then`
    /// makes of the results. An absent call gives zeros.
    fn encrypt<const N: usize>(
        &mut self,
        calls: impl Fn(Job<'_, Self::Key>, Self::Block) -> [Option<Call<Self::Block>>; N],
        then: impl Fn(Job<'_, Self::Key>, Self::Block, [Self::Block; N]) -> Self::Block,
    );

    /// XORs `E(tweak ^ i, block)` into block i of the text.
    fn xor_keystream(
        &mut self,
        first: impl Fn(Job<'_, Self::Key>, Self::Block) -> Call<Self::Block>,
    );

    /// [`xor_keystream`](Self::xor_keystream), then [`add_blocks`](Self::add_blocks) of its output.
    #[inline(always)]
    fn xor_keystream_and_add(
        &mut self,
        first: impl Fn(Job<'_, Self::Key>, Self::Block) -> Call<Self::Block>,
        prefix: u8,
    ) {
        self.xor_keystream(first);
        self.add_blocks(prefix, Part::Output);
    }

    /// Makes each message's sum its tag.
    fn write_tags(&mut self);
}

/// [`Ciphers`] that have an inverse.
pub trait Invertible: Ciphers {
    /// Encrypts or decrypts each whole block i of the text under `tweak ^ i`, and adds its
    /// plaintext to the sum.
    fn crypt_blocks(
        &mut self,
        tweak: impl Fn(Job<'_, Self::Key>) -> Self::Block,
        direction: Direction,
    );
}
