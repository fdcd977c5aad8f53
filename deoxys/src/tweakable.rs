//! What the modes need from a tweakable block cipher, and the hash that they share.

use aeadkit_common::internal::{Io, Vector, pad};

/// Both modes' limit on message and associated data, set by Deoxys-I's 60-bit block number.
pub const MAX_LEN: u64 = u64::MAX - 15;

/// The top four bits of a tweak, which keep the uses of the cipher apart.
pub mod domain {
    pub const MESSAGE: u8 = 0;
    pub const TAG: u8 = 1;
    pub const ASSOCIATED_DATA: u8 = 2;
    /// Added to one of the others when the last block is short.
    pub const PADDED: u8 = 4;
}

/// One use of the cipher E.
#[derive(Clone, Copy)]
pub struct Call<B> {
    pub tweak: B,
    pub block: B,
}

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

/// The tweak `domain << 124 | rest`.
#[inline(always)]
pub fn tweak<B: Vector>(domain: u8, rest: u128) -> B {
    // Hidden, or it may be stored in two halves and then stall a load of the whole.
    B::splat_u128((u128::from(domain) << 124 | rest).swap_bytes()).hide()
}

/// Splits a string into whole blocks and a tail of 0 to 15 bytes.
#[inline(always)]
pub fn split_tail(data: &[u8]) -> (&[u8], &[u8]) {
    data.split_at(data.len() / 16 * 16)
}

/// The call that hashes the tail of `data`, if it has one.
#[inline(always)]
pub fn tail_call<B: Vector>(domain: u8, data: &[u8]) -> Option<Call<B>> {
    let (_, tail) = split_tail(data);
    if tail.is_empty() {
        return None;
    }
    Some(Call { tweak: tweak(domain | domain::PADDED, data.len() as u128 / 16), block: pad(tail) })
}
