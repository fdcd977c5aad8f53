//! `Gift128b` for a batch: a block and a key in each lane, in one group of planes or two.

use super::layout::Layout;
use super::planes::{OwnKeys, SharedKey, apply};
use super::schedule::GiftKey;
use super::variant::Block128;
use aeadkit_common::cpu::{Block, HasBackend, Simd, Vector};
use aeadkit_common::mode::{Job, MAX_WIDTH};
use aeadkit_common::{inlined, kernel};
use core::{iter, ptr};

/// Encrypts so many blocks, each under its lane's key. It may change those after them, too.
///
/// A call takes a thousand cycles, so it can be indirect, and all modes share its code.
pub type EncryptLanes<'a> = &'a dyn Fn(&mut [Block; MAX_WIDTH], usize);

/// How many keys [`with_lanes`] takes. The second group fills the time that the first one waits.
pub const fn most_lanes<S: Simd>() -> usize {
    if 16 * S::Wide::LANES <= MAX_WIDTH { 16 * S::Wide::LANES } else { 8 * S::Wide::LANES }
}

/// Prepares the jobs' keys, whose back end has vectors, and gives `body` the cipher.
#[inline]
pub fn with_lanes<K>(
    jobs: &mut [Job<'_, K>],
    key_of: impl Fn(&K) -> &GiftKey,
    mut body: impl FnMut(&mut [Job<'_, K>], EncryptLanes<'_>),
) {
    let mut keys = [key_of(jobs[0].key); MAX_WIDTH];
    keys.iter_mut().zip(&*jobs).for_each(|(key, job)| *key = key_of(job.key));
    prepare(keys[0].backend(), &keys, jobs.len(), &mut |cipher| body(jobs, cipher));
}

type Body<'a> = &'a mut dyn FnMut(EncryptLanes<'_>);

kernel! {
    fn prepare<S: Simd>(keys: &[&GiftKey; MAX_WIDTH], count: usize, body: Body<'_>) {
        if const { !S::HAS_VECTORS } {
            unreachable!("no mode has lanes here");
        } else if keys.iter().all(|&key| ptr::eq(key, keys[0])) {
            S::call(inlined!(|| under_one_key::<S>(keys[0], body)));
        } else {
            S::call(inlined!(|| under_own_keys::<S>(keys, count, body)));
        }
    }
}

#[inline(always)]
fn under_one_key<S: Simd>(key: &GiftKey, body: Body<'_>) {
    let (mut keys, group) = (SharedKey::<S, Block128>::empty(), 8 * S::Wide::LANES);
    keys.expand(key);
    body(&|blocks, count| {
        if const { most_lanes::<S>() > 8 * S::Wide::LANES } && count > group {
            let bytes = blocks[..2 * group].as_flattened_mut();
            apply::<S, _, false, 2>(&keys, Layout::Slices, bytes.into());
        } else {
            let bytes = blocks[..group].as_flattened_mut();
            apply::<S, _, false, 1>(&keys, Layout::Slices, bytes.into());
        }
    });
}

#[inline(always)]
fn under_own_keys<S: Simd>(keys: &[&GiftKey; MAX_WIDTH], count: usize, body: Body<'_>) {
    let group = 8 * S::Wide::LANES;
    // Not an array of options, which would be built in one place and then copied.
    let (mut first, mut second) = (OwnKeys::<S>::empty(), None);
    let mut room;
    first.expand(keys, count);
    if const { most_lanes::<S>() > 8 * S::Wide::LANES } && count > group {
        room = OwnKeys::<S>::empty();
        room.expand(&keys[group..], count - group);
        second = Some(&room);
    }
    body(&|blocks, count| {
        let groups = iter::once(&first).chain(second.filter(|_| count > group));
        for (keys, blocks) in groups.zip(blocks.chunks_mut(group)) {
            apply::<S, _, false, 1>(keys, Layout::Slices, blocks.as_flattened_mut().into());
        }
    });
}
