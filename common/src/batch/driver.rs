//! Cuts a batch into groups that run together, and messages that run alone.

use super::message::{Message, Status};
use super::sort::{SORTED_AT_ONCE, longest_first};
use crate::cpu::forms::{Event, report};
use crate::cpu::{Backend, HasBackend};
use crate::mode::{Direction, Grouping, HAS_GROUPS, MAX_WIDTH, Mode, Outline};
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
    Driver::<M, _, _>::run(messages, true, direction, |message| (key, message))
}

/// `AeadBatch::encrypt_batch_with_keys` or `decrypt_batch_with_keys`.
#[inline(always)]
pub fn under_own_keys<M: Mode, A: AeadCore>(
    batch: &mut [(&A, Message<'_, A>)],
    key_of: impl Fn(&A) -> &M::Key,
    direction: Direction,
) -> Result<()> {
    Driver::<M, _, _>::run(batch, false, direction, |(cipher, message)| (key_of(*cipher), message))
}

/// A batch of the mode `M`. The function `parts` finds the key and the message of each item `I`.
struct Driver<M, I, F> {
    parts: F,
    direction: Direction,
    /// The back end of the first key. A key is stored in its own back end's layout, so a message whose
    /// key has another runs alone.
    backend: Backend,
    types: PhantomData<(M, I)>,
}

// Each step returns how many messages it has completed. So a message that no step reached fails the
// batch, as one that was refused does.
impl<'k, 'm, M: Mode, I, A: AeadCore, F> Driver<M, I, F>
where
    M::Key: 'k,
    F: Fn(&mut I) -> (&'k M::Key, &mut Message<'m, A>),
{
    #[cfg_attr(optimised, inline(always))]
    fn run(items: &mut [I], has_one_key: bool, direction: Direction, parts: F) -> Result<()> {
        let Some(first) = items.first_mut() else { return Ok(()) };
        let backend = parts(first).0.backend();
        let driver = Self { backend, parts, direction, types: PhantomData };
        report(Event::GroupingRequested);
        let completed: usize = if const { HAS_GROUPS }
            && let Some(grouping) =
                M::grouping(backend, Outline { count: items.len(), has_one_key })
            && driver.could_pay(items, grouping)
        {
            items.chunks_mut(SORTED_AT_ONCE).map(|items| driver.in_groups(items, grouping)).sum()
        } else {
            driver.in_turn(items)
        };
        if completed == items.len() { Ok(()) } else { Err(Error) }
    }

    /// Whether any group might pay. This spares a batch that will run as a loop the sorting.
    #[cfg_attr(optimised, inline(always))]
    fn could_pay(&self, items: &mut [I], grouping: &Grouping<M::Key>) -> bool {
        report(Event::GroupingOffered);
        let count = items.len().min(grouping.width);
        if grouping.pays(count, 0, 0) {
            return true;
        }
        let sizes = items.iter_mut().map(|item| (self.parts)(item).1.size());
        let (total, longest) = sizes.fold((0_usize, 0), |(total, longest), size| {
            (total.saturating_add(size), size.max(longest))
        });
        if !grouping.pays(count, count as u64 * longest as u64, longest as u64) {
            return false;
        }
        // If one group holds the batch, then either all of it pays, or at best the rest without the
        // longest message does, as if those were equally long.
        let (others, rest) = (count - 1, total - longest);
        items.len() > count
            || grouping.pays(count, total as u64, longest as u64)
            || grouping.pays(others, rest as u64, (rest / others.max(1)) as u64)
    }

    #[cfg_attr(optimised, inline(always))]
    fn in_turn(&self, items: &mut [I]) -> usize {
        let mut completed = 0;
        for (key, message) in items.iter_mut().map(&self.parts) {
            completed += usize::from(message.run_alone::<M>(key, self.direction).is_ok());
        }
        completed
    }

    /// This is out of line so that a plain loop needs little stack.
    #[inline(never)]
    fn in_groups(&self, items: &mut [I], grouping: &Grouping<M::Key>) -> usize {
        let (mut waiting, mut completed) = (ArrayVec::<_, SORTED_AT_ONCE>::new(), 0);
        let common_size = self.common_size(items, grouping);
        if common_size.is_some() {
            waiting.extend(items);
        } else {
            for item in items {
                if self.fits(item, grouping) {
                    waiting.push(item);
                } else {
                    completed += self.alone(item);
                }
            }
            if grouping.has_lanes() {
                longest_first(&mut waiting, |item| (self.parts)(item).1.size());
            }
        }
        let mut done = 0;
        while done < waiting.len() {
            let end = waiting.len().min(done + grouping.width);
            let group = &mut waiting[done..end];
            let pays = match common_size {
                Some(size) => grouping.pays(group.len(), group.len() as u64 * size, size),
                None => self.pays(group, grouping),
            };
            if pays {
                (completed, done) = (completed + self.together(group, grouping), end);
            } else {
                (completed, done) = (completed + self.alone(group[0]), done + 1);
            }
        }
        completed
    }

    /// Whether this message may join a group.
    #[cfg_attr(optimised, inline(always))]
    fn fits(&self, item: &mut I, grouping: &Grouping<M::Key>) -> bool {
        let (key, message) = (self.parts)(item);
        message.size() <= grouping.longest
            && message.associated_data.len() <= grouping.longest_ad
            && key.backend() == self.backend
    }

    /// The size of every message, if they may all join a group and have the same lengths, as the chunks of a
    /// stream do. They then need no sorting, and no adding up.
    #[cfg_attr(optimised, inline(always))]
    fn common_size(&self, items: &mut [I], grouping: &Grouping<M::Key>) -> Option<u64> {
        let shape = |item: &mut I| {
            let (key, message) = (self.parts)(item);
            (message.associated_data.len(), message.used_len(), key.backend())
        };
        let (first, others) = items.split_first_mut()?;
        let common = shape(first);
        (self.fits(first, grouping) && others.iter_mut().all(|item| shape(item) == common))
            .then_some((common.0 + common.1) as u64)
    }

    #[cfg_attr(optimised, inline(always))]
    fn pays(&self, group: &mut [&mut I], grouping: &Grouping<M::Key>) -> bool {
        // The lanes take all the associated data first, so its longest and the longest text add up.
        let (mut total, mut longest_ad, mut longest_text) = (0, 0, 0);
        if grouping.has_lanes() {
            for (_, message) in group.iter_mut().map(|item| (self.parts)(item)) {
                total += message.size() as u64;
                longest_ad = message.associated_data.len().max(longest_ad);
                longest_text = message.used_len().max(longest_text);
            }
        }
        grouping.pays(group.len(), total, (longest_ad + longest_text) as u64)
    }

    /// This is out of line so that the callers' loops keep their registers.
    #[inline(never)]
    fn alone(&self, item: &mut I) -> usize {
        self.in_turn(core::slice::from_mut(item))
    }

    #[cfg_attr(optimised, inline(always))]
    fn together(&self, group: &mut [&mut I], grouping: &Grouping<M::Key>) -> usize {
        let mut jobs = ArrayVec::<_, MAX_WIDTH>::new();
        for (key, message) in group.iter_mut().map(|item| (self.parts)(item)) {
            if let Ok(job) = message.begin::<M>(key, self.direction) {
                jobs.push(job);
            }
        }
        if !jobs.is_empty() {
            report(Event::GroupRuns);
            (grouping.crypt)(&mut jobs, self.direction);
        }
        drop(jobs);
        let mut completed = 0;
        for (_, message) in group.iter_mut().map(|item| (self.parts)(item)) {
            if message.status == Status::Begun {
                completed += usize::from(message.conclude(self.direction, true).is_ok());
            }
        }
        completed
    }
}
