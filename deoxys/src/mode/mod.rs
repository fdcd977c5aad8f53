//! The two modes, and the tweaks and the padding that they share.
#![forbid(unsafe_code)]

pub mod deoxys_i;
pub mod deoxys_ii;

use aeadkit_common::cpu::{Vector, from_integer};
use aeadkit_common::mode::{pad, tail};

/// Both modes' limit on a message and on associated data, set by Deoxys-I's 60-bit block number.
pub const MAX_LEN: u64 = u64::MAX - 15;

/// The top four bits of a tweak, which separate the uses of the cipher.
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

/// The call that hashes block `i` of a string, which may be its short last one.
#[inline(always)]
pub fn hash_call<B: Vector>(prefix: u8, string: &[u8], i: usize) -> Option<Call<B>> {
    match string[16 * i..].first_chunk::<16>() {
        Some(block) => Some(Call { tweak: tweak(prefix, i as u128), block: B::load(block) }),
        None => last_block(prefix, 0, string),
    }
}
