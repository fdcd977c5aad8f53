//! From the messages of a batch to a mode's jobs, and back to tags and verdicts.

use super::plan::{Plan, WINDOW};
use super::{Lanes, MAX_LANES};
use crate::internal::mode::{Direction, HasBackend, Job, Mode, Tag, check_lengths};
use crate::internal::secret::{Secret, Verdict, release};
use crate::{Backend, SizedMessage};
use aead::array::ArraySize;
use aead::{Error, Result};
use arrayvec::ArrayVec;

/// `AeadBatch::encrypt_batch` or `decrypt_batch`.
#[inline]
pub fn under_one_key<M: Mode, N: ArraySize, T: ArraySize>(
    key: &M::Key,
    messages: &mut [SizedMessage<'_, N, T>],
    direction: Direction,
) -> Result<()> {
    run::<M, _, N, T>(messages, direction, |message| (key, message))
}

/// `AeadBatch::encrypt_batch_with_keys` or `decrypt_batch_with_keys`.
#[inline]
pub fn under_own_keys<M: Mode, A, N: ArraySize, T: ArraySize>(
    batch: &mut [(&A, SizedMessage<'_, N, T>)],
    key_of: impl Fn(&A) -> &M::Key + Copy,
    direction: Direction,
) -> Result<()> {
    run::<M, _, N, T>(batch, direction, move |(cipher, message)| (key_of(*cipher), message))
}

/// Runs a batch, in each of whose items `parts` finds a key and a message.
#[inline]
fn run<'k, 'm, M: Mode, I, N: ArraySize, T: ArraySize>(
    items: &mut [I],
    direction: Direction,
    parts: impl Fn(&mut I) -> (&'k M::Key, &mut SizedMessage<'m, N, T>) + Copy,
) -> Result<()> {
    let mut all = Ok(());
    if let [first, _, ..] = items
        && let backend = parts(first).0.backend()
        && let Some(lanes) = M::lanes(backend)
        && lanes.may_pay(items.len())
    {
        for window in items.chunks_mut(WINDOW) {
            all = all.and(run_window::<M, I, N, T>(window, direction, parts, lanes, backend));
        }
    } else {
        for item in items {
            all = all.and(run_alone::<M, N, T>(parts(item), direction));
        }
    }
    all
}

/// The job for a message, unless its lengths are refused.
#[inline(always)]
fn begin<'a, M: Mode, N: ArraySize, T: ArraySize>(
    (key, message): (&'a M::Key, &'a mut SizedMessage<'_, N, T>),
    tag: &'a mut Tag,
) -> Result<Job<'a, M::Key>> {
    message.verdict = Err(Error);
    check_lengths::<M>(message.associated_data.len(), message.buffer.len())?;
    tag[..T::USIZE].copy_from_slice(&message.tag);
    let (nonce, ad) = (&message.nonce, message.associated_data);
    Ok(Job { key, nonce, ad, io: (&mut *message.buffer).into(), tag })
}

/// Gives a message the tag that its job computed, or compares the two.
#[inline(always)]
fn conclude<N: ArraySize, T: ArraySize>(
    message: &mut SizedMessage<'_, N, T>,
    tag: &Tag,
    direction: Direction,
) -> Result<()> {
    message.verdict = match direction {
        Direction::Encrypt => {
            message.tag.copy_from_slice(&tag[..T::USIZE]);
            Ok(())
        }
        Direction::Decrypt => {
            release(Verdict::compare(&tag[..T::USIZE], &message.tag), message.buffer)
        }
    };
    message.verdict
}

#[inline(always)]
fn run_alone<M: Mode, N: ArraySize, T: ArraySize>(
    (key, message): (&M::Key, &mut SizedMessage<'_, N, T>),
    direction: Direction,
) -> Result<()> {
    let mut tag = Tag::default();
    M::crypt(&mut begin::<M, N, T>((key, message), &mut tag)?, direction);
    conclude(message, &tag, direction)
}

/// Out of line, so that a batch without lanes does not need this much stack.
#[inline(never)]
fn run_window<'k, 'm, M: Mode, I, N: ArraySize, T: ArraySize>(
    window: &mut [I],
    direction: Direction,
    parts: impl Fn(&mut I) -> (&'k M::Key, &mut SizedMessage<'m, N, T>) + Copy,
    lanes: &Lanes<M::Key>,
    backend: Backend,
) -> Result<()> {
    let lengths = window
        .iter_mut()
        .map(parts)
        .map(|(_, message)| message.associated_data.len().saturating_add(message.buffer.len()));
    let plan = Plan::new(lanes, lengths);
    let mut unsorted: ArrayVec<_, WINDOW> = window.iter_mut().map(Some).collect();
    let (mut all, mut rank) = (Ok(()), 0);
    let mut tags = Secret::<[Tag; MAX_LANES]>::default();
    while rank < unsorted.len() {
        let count = plan.group_size(rank);
        let mut group = ArrayVec::<_, MAX_LANES>::new();
        group.extend((rank..rank + count).filter_map(|rank| unsorted[plan.index(rank)].take()));
        rank += count;
        if count > 1
            && run_group::<M, _, N, T>(&mut group, &mut tags, direction, parts, lanes, backend)
        {
            for (item, tag) in group.iter_mut().zip(&*tags) {
                all = all.and(conclude(parts(item).1, tag, direction));
            }
        } else {
            for item in group {
                all = all.and(run_alone::<M, N, T>(parts(item), direction));
            }
        }
    }
    all
}

/// Runs a group in the lanes, unless a closer look shows that it cannot or should not be.
#[inline(always)]
fn run_group<'k, 'm, M: Mode, I, N: ArraySize, T: ArraySize>(
    group: &mut [&mut I],
    tags: &mut [Tag; MAX_LANES],
    direction: Direction,
    parts: impl Fn(&mut I) -> (&'k M::Key, &mut SizedMessage<'m, N, T>) + Copy,
    lanes: &Lanes<M::Key>,
    backend: Backend,
) -> bool {
    let mut jobs = ArrayVec::<_, MAX_LANES>::new();
    let (mut longest_ad, mut longest_text, mut alone) = (0, 0, 0);
    for (item, tag) in group.iter_mut().zip(tags) {
        let Ok(job) = begin::<M, N, T>(parts(item), tag) else { return false };
        // A key is stored in the form that its own back end wants.
        if job.key.backend() != backend {
            return false;
        }
        (longest_ad, longest_text) = (job.ad.len().max(longest_ad), job.io.len().max(longest_text));
        alone += lanes.alone.of(job.ad.len().saturating_add(job.io.len()));
        jobs.push(job);
    }
    // The plan saw only sums, but the longest associated data and text may be different messages'.
    let pays = lanes.together(jobs.len(), longest_ad.saturating_add(longest_text)) < alone;
    if pays {
        (lanes.crypt)(&mut jobs, direction);
    }
    pays
}
