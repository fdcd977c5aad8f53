//! Deoxys-BC on a packet, with AES instructions.
//!
//! A packet's time goes on the instructions around the rounds, and on waiting for one call before the next.
//! So all of it runs within one kernel, each step has exactly as many vectors as it needs, and the hash's
//! last step takes the text's last vectors, its padded last block and the header together:
//!
//! ```text
//! 150 bytes and a header of 13, with two blocks to a vector
//!
//! vector    0        1        2        3        4
//! lanes     M0 M1    M2 M3    M4 M5    M6 M7    M8 pad(M9)      and pad(A0), by a call of its own
//!
//! 135 bytes                                     pad(M8) pad(A0)
//! ```

use super::alone::{Invertible, Tweakable};
use super::bc::Bc;
use super::passes::{Checksummed, Hash, Keystream};
use super::steps::{in_subroutine, numbered};
use super::{crypt_vector, take_packet};
use crate::mode::prefix::{ASSOCIATED_DATA, PADDED};
use crate::mode::{Call, hash_call, last_block};
use crate::primitive::bc::Schedule;
use crate::primitive::bc::tables::WINDOW;
use crate::primitive::bc::window_keys::encrypt_from_zero;
use aeadkit_common::aes::{Aes, Blocks, Rounds};
use aeadkit_common::cpu::{Vector, byte_at};
use aeadkit_common::mode::{Direction, Io, Job, tail};
use aeadkit_common::secret::Zero;
use aeadkit_common::{array, each, inlined};
use core::marker::PhantomData;

/// The longest text of a packet. All its block numbers are in the tables.
pub const LONGEST_TEXT: usize = 16 * WINDOW;
/// The longest associated data of a packet, which is hashed a block at a time.
pub const LONGEST_HEADER: usize = 64;

#[inline(always)]
pub fn is_packet(job: &Job<'_, Schedule>) -> bool {
    job.io.len() <= LONGEST_TEXT && job.ad.len() <= LONGEST_HEADER
}

/// A key, for a whole message, whose first block is therefore number 0. Deoxys-II's must be [a packet](is_packet).
pub struct Packet<'a, A, Only = ()>(&'a Schedule, PhantomData<(A, Only)>);

impl<'a, A: Aes, Only> Packet<'a, A, Only> {
    #[inline(always)]
    pub fn new(key: &'a Schedule) -> Self {
        Self(key, PhantomData)
    }

    /// The hash of associated data that cannot share a vector with the text.
    #[inline(always)]
    pub fn hash_header(&self, ad: &[u8]) -> A::V128 {
        let mut sum = A::V128::zeroed();
        for i in 0..ad.len().div_ceil(16) {
            if let Some(Call { tweak, block }) = hash_call(ASSOCIATED_DATA, ad, i) {
                sum = sum ^ crypt_vector::<A::One, false>(self.0, tweak, block);
            }
        }
        sum
    }

    /// Hashes the first `N` vectors of `text`, which are numbered from `number`.
    #[inline(always)]
    fn hash_vectors<const N: usize>(&self, number: usize, text: &[u8]) -> Blocks<A> {
        let inputs = array!(n => Vector::load(&text[n * Blocks::<A>::BYTES..]));
        let outputs = encrypt_from_zero::<A::Many, N>(self.0, number, None, inputs);
        let mut sum = outputs[0];
        each!(n in N => if n > 0 { sum = sum ^ outputs[n] });
        sum
    }

    /// Hashes the first `N - 1` vectors of `text`, and the `kept` lanes of `ends`.
    #[inline(always)]
    fn hash_with_ends<const N: usize>(
        &self,
        number: usize,
        text: &[u8],
        (ends, kept): (Call<Blocks<A>>, Blocks<A>),
    ) -> Blocks<A> {
        let bytes = Blocks::<A>::BYTES;
        let inputs =
            array!(n => if n + 1 < N { Vector::load(&text[n * bytes..]) } else { ends.block });
        let outputs = encrypt_from_zero::<A::Many, N>(self.0, number, Some(ends.tweak), inputs);
        let mut sum = outputs[N - 1] & kept;
        each!(n in N => if n + 1 < N { sum = sum ^ outputs[n] });
        sum
    }
}

/// One vector for the `rest` of a text, whose blocks are numbered from `number`, with any `header` of less
/// than a block in its last lane. Also returns a mask of the lanes that are in use.
#[inline(always)]
pub fn ends<V: Vector>(rest: &[u8], number: u64, header: &[u8]) -> (Call<V>, V) {
    // If the text's last block is whole, the padding and its prefix land in a lane that is not kept.
    let mut block = V::load_nth(rest, 0) ^ byte_at(rest.len(), 0x80);
    let mut tweak =
        numbered::<V>(Zero::zeroed(), number) ^ byte_at(rest.len() / 16 * 16, PADDED << 4);
    let mut kept = V::first_bytes(16 * rest.len().div_ceil(16));
    if header.len() < 16
        && let Some(call) = last_block(ASSOCIATED_DATA, 0, header)
    {
        let last_lane = V::from_lanes(inlined!(|lane| {
            Vector::splat_u128(if lane + 1 == V::LANES { u128::MAX } else { 0 })
        }));
        block = last_lane.select(V::splat(call.block), block);
        tweak = last_lane.select(V::splat(call.tweak), tweak);
        kept = kept | last_lane;
    }
    (Call { tweak, block }, kept)
}

impl<A: Aes, Only> Tweakable for Packet<'_, A, Only> {
    type Block = A::V128;

    #[inline(always)]
    fn encrypt_each<const N: usize>(&self, calls: [Option<Call<A::V128>>; N]) -> [A::V128; N] {
        Bc::<A, Only>::new(self.0).encrypt_each(calls)
    }

    #[inline(always)]
    fn hash_blocks(&self, base: A::V128, first: u64, blocks: &[u8]) -> A::V128 {
        in_subroutine::<A, Hash<_>, false>(self.0, base, first, blocks)
    }

    #[inline(always)]
    fn xor_keystream(&self, keystream: Call<A::V128>, _: u64, io: Io<'_>) {
        take_packet::<A, Keystream<_>, false>(self.0, keystream.tweak, (keystream.block, io));
    }

    #[inline(always)]
    fn hash_strings(&self, ad: &[u8], _: u64, mut text: &[u8]) -> A::V128 {
        let (bytes, lanes, len) = (Blocks::<A>::BYTES, Blocks::<A>::LANES, text.len());
        let (mut of_header, mut header) = (A::V128::zeroed(), ad);
        if !ad.is_empty() && (ad.len() >= 16 || len % bytes > bytes - 16) {
            (of_header, header) = (self.hash_header(ad), &[]);
        }
        let (mut sum, mut number) = (Blocks::<A>::zeroed(), 0);
        if len >= 5 * bytes {
            // AArch64 spends fewer instructions on each block's subtweakeys in steps of sixteen.
            while const { A::Many::KEY_FIRST && A::ROUND_REGISTERS >= 32 }
                && text.len() >= 16 * bytes
            {
                sum = sum ^ self.hash_vectors::<16>(number, text);
                (text, number) = (&text[16 * bytes..], number + 16 * lanes);
            }
            while text.len() >= 8 * bytes {
                sum = sum ^ self.hash_vectors::<8>(number, text);
                (text, number) = (&text[8 * bytes..], number + 8 * lanes);
            }
            if text.len() >= 5 * bytes {
                sum = sum ^ self.hash_vectors::<4>(number, text);
                (text, number) = (&text[4 * bytes..], number + 4 * lanes);
            }
        }
        let last = if text.len().is_multiple_of(bytes) && header.is_empty() {
            match text.len() {
                0 => Zero::zeroed(),
                len if len <= bytes => self.hash_vectors::<1>(number, text),
                len if len <= 2 * bytes => self.hash_vectors::<2>(number, text),
                len if len <= 3 * bytes => self.hash_vectors::<3>(number, text),
                _ => self.hash_vectors::<4>(number, text),
            }
        } else {
            let ends = ends(tail(text, bytes), (len / bytes * lanes) as u64, header);
            match text.len() {
                len if len < bytes => self.hash_with_ends::<1>(number, text, ends),
                len if len < 2 * bytes => self.hash_with_ends::<2>(number, text, ends),
                len if len < 3 * bytes => self.hash_with_ends::<3>(number, text, ends),
                len if len < 4 * bytes => self.hash_with_ends::<4>(number, text, ends),
                _ => self.hash_with_ends::<5>(number, text, ends),
            }
        };
        (sum ^ last).fold() ^ of_header
    }
}

impl<A: Aes, Only> Invertible for Packet<'_, A, Only> {
    #[inline(always)]
    fn crypt_blocks(&self, base: A::V128, _: u64, io: Io<'_>, direction: Direction) -> A::V128 {
        match direction {
            Direction::Encrypt => take_packet::<A, Checksummed<_, false>, false>(self.0, base, io),
            Direction::Decrypt => take_packet::<A, Checksummed<_, true>, true>(self.0, base, io),
        }
    }
}
