//! Cuts a batch into groups that run together, and messages that run alone.

use super::plan::{Plan, WINDOW};
use super::{Lanes, MAX_LANES, Pool};
use crate::internal::mode::{Direction, HasBackend, Mode, Tag};
use crate::internal::target::{Aligned, UNOPTIMISED};
use crate::{Backend, Message, message::Status};
use aead::{AeadCore, Error, Result};
use arrayvec::ArrayVec;
use core::marker::PhantomData;

/// `AeadBatch::encrypt_batch` or `decrypt_batch`.
#[inline(always)]
pub fn under_one_key<M: Mode, A: AeadCore>(
    key: &M::Key,
    messages: &mut [Message<'_, A>],
    direction: Direction,
) -> Result<()> {
    Driver::<M, _, _>::run(messages, direction, |message| (key, message))
}

/// `AeadBatch::encrypt_batch_with_keys` or `decrypt_batch_with_keys`.
#[inline(always)]
pub fn under_own_keys<M: Mode, A: AeadCore>(
    batch: &mut [(&A, Message<'_, A>)],
    key_of: impl Fn(&A) -> &M::Key,
    direction: Direction,
) -> Result<()> {
    Driver::<M, _, _>::run(batch, direction, |(cipher, message)| (key_of(*cipher), message))
}

/// A batch of the mode `M`, in each of whose items `I` the function `parts` finds a key and a message.
struct Driver<M, I, F> {
    parts: F,
    direction: Direction,
    /// That of the first key. A key is stored in its own back end's form, so any other runs alone.
    backend: Backend,
    types: PhantomData<(M, I)>,
}

impl<'k, 'm, M: Mode, I, A: AeadCore, F> Driver<M, I, F>
where
    M::Key: 'k,
    F: Fn(&mut I) -> (&'k M::Key, &mut Message<'m, A>),
{
    /// Each step returns how many messages it has completed. A message that none of them reached thus
    /// fails the batch, as one that was refused does.
    #[cfg_attr(optimised, inline(always))]
    fn run(mut items: &mut [I], direction: Direction, parts: F) -> Result<()> {
        let (count, mut completed) = (items.len(), 0);
        let Some(first) = items.first_mut() else { return Ok(()) };
        let driver =
            Self { backend: parts(first).0.backend(), parts, direction, types: PhantomData };
        let lengths = |item: &mut I| {
            let (_, message) = (driver.parts)(item);
            (message.associated_data.len(), message.used_len())
        };
        if const { UNOPTIMISED } {
            completed = driver.in_turn(items);
        } else if let Some(pool) = M::pool(driver.backend).filter(|pool| count >= pool.fewest) {
            for group in items.chunks_mut(MAX_LANES) {
                completed += driver.in_pool(group, pool);
            }
        } else if let Some(lanes) = M::lanes(driver.backend)
            && lanes.may_pay(items.iter_mut().map(lengths))
        {
            while !items.is_empty() {
                let alike = lanes.alike(items.iter_mut().map(lengths));
                let front;
                (front, items) = items.split_at_mut(alike.unwrap_or(WINDOW.min(items.len())));
                completed += match alike {
                    Some(fewest) => driver
                        .in_pool(front, &Pool { fewest, longest: usize::MAX, crypt: lanes.crypt }),
                    None if lanes
                        .is_worth_planning(front, |item| (driver.parts)(item).1.size()) =>
                    {
                        driver.in_lanes(front, lanes)
                    }
                    None => driver.in_turn(front),
                };
            }
        } else {
            completed = driver.in_turn(items);
        }
        if completed == count { Ok(()) } else { Err(Error) }
    }

    #[cfg_attr(optimised, inline(always))]
    fn in_turn(&self, items: &mut [I]) -> usize {
        let mut completed = 0;
        for (key, message) in items.iter_mut().map(&self.parts) {
            completed += usize::from(message.run_alone::<M>(key, self.direction).is_ok());
        }
        completed
    }

    /// Out of line, like [`in_lanes`](Self::in_lanes), so that a plain loop needs little stack.
    #[inline(never)]
    fn in_pool(&self, group: &mut [I], pool: &Pool<M::Key>) -> usize {
        let (direction, backend, longest) = (self.direction, self.backend, pool.longest);
        // Only as many are zeroed as are used, which a short batch would notice.
        let Aligned(tags) = &mut Aligned(ArrayVec::<Tag, MAX_LANES>::new());
        tags.extend(group.iter().map(|_| Tag::default()));
        let mut jobs = ArrayVec::<_, MAX_LANES>::new();
        for ((key, message), tag) in group.iter_mut().map(&self.parts).zip(&mut *tags) {
            if message.size() > longest || key.backend() != backend {
                message.status = Status::NotDone;
            } else if let Ok(job) = message.begin::<M>(key, tag, direction) {
                jobs.push(job);
            }
        }
        let is_group = jobs.len() >= pool.fewest;
        if is_group {
            (pool.crypt)(&mut jobs, direction);
        } else {
            jobs.iter_mut().for_each(|job| M::crypt(job, direction));
        }
        drop(jobs);
        let mut completed = 0;
        for ((key, message), tag) in group.iter_mut().map(&self.parts).zip(tags) {
            let verdict = if message.status == Status::Begun {
                message.conclude(tag, direction, is_group)
            } else {
                message.run_apart::<M>(key, direction)
            };
            completed += usize::from(verdict.is_ok());
        }
        completed
    }

    #[inline(never)]
    fn in_lanes(&self, window: &mut [I], lanes: &Lanes<M::Key>) -> usize {
        let plan = Plan::new(lanes, window.iter_mut().map(|item| (self.parts)(item).1.size()));
        // `collect` would copy the whole array.
        let mut unsorted = ArrayVec::<_, WINDOW>::new();
        unsorted.extend(window.iter_mut().map(Some));
        let (mut completed, mut rank) = (0, 0);
        let mut tags = [Tag::default(); MAX_LANES];
        while rank < unsorted.len() {
            let count = plan.group_size(rank);
            let mut group = ArrayVec::<_, MAX_LANES>::new();
            group.extend((rank..rank + count).filter_map(|rank| unsorted[plan.index(rank)].take()));
            rank += count;
            if count > 1 && self.try_group(&mut group, &mut tags, lanes) {
                for ((_, message), tag) in group.into_iter().map(&self.parts).zip(&mut tags) {
                    completed += usize::from(message.conclude(tag, self.direction, true).is_ok());
                }
            } else {
                for (key, message) in group.into_iter().map(&self.parts) {
                    completed += usize::from(message.run_apart::<M>(key, self.direction).is_ok());
                }
            }
        }
        completed
    }

    /// Runs a group in the lanes, unless a closer look shows that it cannot or should not be.
    #[cfg_attr(optimised, inline(always))]
    fn try_group(
        &self,
        group: &mut [&mut I],
        tags: &mut [Tag; MAX_LANES],
        lanes: &Lanes<M::Key>,
    ) -> bool {
        let mut jobs = ArrayVec::<_, MAX_LANES>::new();
        let (mut longest_ad, mut longest_text, mut alone) = (0, 0, 0);
        for (item, tag) in group.iter_mut().zip(tags) {
            let (key, message) = (self.parts)(item);
            let Ok(job) = message.begin::<M>(key, tag, self.direction) else { return false };
            if key.backend() != self.backend {
                return false;
            }
            longest_ad = job.ad.len().max(longest_ad);
            longest_text = job.io.len().max(longest_text);
            alone += lanes.alone.of(job.ad.len().saturating_add(job.io.len()));
            jobs.push(job);
        }
        // The plan saw only sums, but the longest associated data and text may be different messages'.
        let pays = lanes.together(jobs.len(), longest_ad.saturating_add(longest_text)) < alone;
        if pays {
            (lanes.crypt)(&mut jobs, self.direction);
        }
        pays
    }
}
