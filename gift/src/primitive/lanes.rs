//! `Gift128b` for a batch: a block and a key in each lane, in one set of planes or two.

use super::layout::Layout;
use super::planes::{OwnKeys, SharedKey, apply};
use super::schedule::GiftKey;
use super::variant::Block128;
use aeadkit_common::cpu::{Block, Simd, Vector};
use aeadkit_common::inlined;
use aeadkit_common::mode::MAX_WIDTH;
use core::iter;

/// Encrypts the given number of blocks, each under its lane's key. It may also change the later blocks.
///
/// A call takes about a thousand cycles, so an indirect one costs little, and all modes share its code.
pub type EncryptLanes<'a> = &'a dyn Fn(&mut [Block; MAX_WIDTH], usize);

/// How many lanes the cipher has. A second set of planes hides the latency of the first.
pub const fn most_lanes<S: Simd>() -> usize {
    if 16 * S::Wide::LANES <= MAX_WIDTH { 16 * S::Wide::LANES } else { 8 * S::Wide::LANES }
}

/// Work that needs the cipher. The keys' planes are on the stack only while it runs.
pub type WithCipher<'a> = &'a mut dyn FnMut(EncryptLanes<'_>);

/// Gives `body` the cipher with `key` in every lane.
#[inline(always)]
pub fn under_one_key<S: Simd>(key: &GiftKey, body: WithCipher<'_>) {
    S::call(inlined!(move || {
        let (mut keys, set) = (SharedKey::<S, Block128>::empty(), 8 * S::Wide::LANES);
        keys.expand(key);
        body(&|blocks, count| {
            if const { most_lanes::<S>() > 8 * S::Wide::LANES } && count > set {
                let bytes = blocks[..2 * set].as_flattened_mut();
                apply::<S, _, false, 2>(&keys, Layout::Slices, bytes.into());
            } else {
                let bytes = blocks[..set].as_flattened_mut();
                apply::<S, _, false, 1>(&keys, Layout::Slices, bytes.into());
            }
        });
    }));
}

/// Gives `body` the cipher with the first `count` of `keys`, one in each lane.
#[inline(always)]
pub fn under_own_keys<S: Simd>(keys: &[&GiftKey; MAX_WIDTH], count: usize, body: WithCipher<'_>) {
    S::call(inlined!(move || {
        let set = 8 * S::Wide::LANES;
        // An array of options would be built in one place and then copied.
        let (mut first, mut second) = (OwnKeys::<S>::empty(), None);
        let mut room;
        first.expand(keys);
        if const { most_lanes::<S>() > 8 * S::Wide::LANES } && count > set {
            room = OwnKeys::<S>::empty();
            room.expand(&keys[set..]);
            second = Some(&room);
        }
        body(&|blocks, count| {
            let sets = iter::once(&first).chain(second.filter(|_| count > set));
            for (keys, blocks) in sets.zip(blocks.chunks_mut(set)) {
                apply::<S, _, false, 1>(keys, Layout::Slices, blocks.as_flattened_mut().into());
            }
        });
    }));
}
