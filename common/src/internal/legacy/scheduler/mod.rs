//! The scheduler that keeps vector lanes busy with messages of unequal length.
//!
//! A batch runs the one-message algorithm a *phase* at a time, each phase for every message before
//! the next begins. Between phases a message's state lies in memory, where the code for one
//! message can pad a block or add a key. Lanes only ever do the uniform, expensive part:
//!
//! - [`run_blocks`] takes every state through all the whole blocks of its data. A lane whose
//!   message ends is refilled with the next, and the last few messages finish alone.
//! - [`run_once`] takes every state through one call of the primitive, with no data.
//!
//! A cipher with two passes, such as a CBC-MAC followed by OFB, would go like this:
//!
//! ```text
//! for window in windows::<_, 64>(messages) {
//!     let ranks = longest_first::<64>(window.iter().map(|message| message.buffer.len()));
//!     jobs[ranks[i]] = the state and the slices of window[i], for each i;
//!
//!     run_blocks(lanes, 16, each job's (&mut state, &buffer[..last block]), mac_lanes, mac_one);
//!     for each job: XOR the padded last block into its state;
//!     run_once(lanes, the states that had a last block, encrypt_lanes, encrypt_one);
//!     for each job: copy the tag from its state;
//!     run_blocks(lanes, 16, each job's (&mut state, &mut buffer), ofb_lanes, ofb_one);
//!     run_once(lanes, the states that have a short tail, encrypt_lanes, encrypt_one);
//!     for each job: XOR its state into the tail;
//! }
//! ```
//!
//! Every decision depends on lengths alone, which are public. Call both functions inside a kernel,
//! and mark their closures `#[inline(always)]`. Keep lanes and states in a `Secret`.

mod order;
mod streams;

pub use order::{longest_first, windows};
pub use streams::{Data, Streams};

/// The most lanes that a cipher can have.
pub const MAX_LANES: usize = 32;

/// The states of several messages, in memory, laid out so that they load as whole vectors.
///
/// Idle lanes are computed on like the others, with whatever they last held.
pub trait Lanes {
    /// The state of one message.
    type State;
    /// The number of lanes, at most [`MAX_LANES`].
    const WIDTH: usize;
    /// So many messages, or fewer, are faster one at a time. It is less than `WIDTH`.
    const FEW: usize;

    /// Copies `state` into a lane.
    fn enter(&mut self, lane: usize, state: &Self::State);
    /// Copies a lane into `state`.
    fn leave(&self, lane: usize, state: &mut Self::State);
}

/// Takes each state through the whole blocks of its data, and ignores any bytes after them.
///
/// - `together(lanes, streams, len)` does the next `len` bytes of every lane: a whole number of
///   blocks of `block` bytes, and at least one.
/// - `alone(state, data)` does the whole blocks of `data` for one state.
///
/// Jobs start in the order given, so the longest should come first.
#[inline(always)]
pub fn run_blocks<'s, L: Lanes<State: 's>, D: Data>(
    lanes: &mut L,
    block: usize,
    mut jobs: impl Iterator<Item = (&'s mut L::State, D)>,
    mut together: impl FnMut(&mut L, &mut Streams<D>, usize),
    mut alone: impl FnMut(&mut L::State, D),
) {
    const { assert!(L::FEW < L::WIDTH && L::WIDTH <= MAX_LANES) };
    let mut streams = Streams::new();
    let mut homes = [const { None }; MAX_LANES];
    let all = LaneSet::first(L::WIDTH);
    let mut busy = LaneSet::first(0);
    loop {
        for lane in all.without(busy) {
            let Some((state, data)) = jobs.find(|(_, data)| data.input().len() >= block) else {
                break;
            };
            lanes.enter(lane, state);
            homes[lane] = Some(state);
            streams.replace(lane, data);
            busy.insert_if(true, lane);
        }

        let mut leaving = busy;
        if busy.len() > L::FEW {
            let len = streams.shortest(L::WIDTH) / block * block;
            together(lanes, &mut streams, len);
            let mut unfinished = LaneSet::first(0);
            for lane in 0..L::WIDTH {
                unfinished.insert_if(streams.skip(lane, len) >= block, lane);
            }
            leaving = busy.without(unfinished);
        } else if busy.len() == 0 {
            return;
        }

        for lane in leaving {
            let rest = streams.replace(lane, D::empty());
            if let Some(state) = homes[lane].take() {
                lanes.leave(lane, state);
                if rest.input().len() >= block {
                    alone(state, rest);
                }
            }
        }
        busy = busy.without(leaving);
    }
}

/// Applies one function to each state: as `together(lanes)` to many, or as `alone(state)` to a few.
#[inline(always)]
pub fn run_once<'s, L: Lanes<State: 's>>(
    lanes: &mut L,
    mut states: impl Iterator<Item = &'s mut L::State>,
    mut together: impl FnMut(&mut L),
    mut alone: impl FnMut(&mut L::State),
) {
    const { assert!(L::FEW < L::WIDTH && L::WIDTH <= MAX_LANES) };
    loop {
        let mut group = [const { None }; MAX_LANES];
        let mut count = 0;
        for state in states.by_ref().take(L::WIDTH) {
            lanes.enter(count, state);
            group[count] = Some(state);
            count += 1;
        }
        if count <= L::FEW {
            for state in group[..count].iter_mut().flatten() {
                alone(state);
            }
            return;
        }
        together(lanes);
        for (lane, state) in group[..count].iter_mut().flatten().enumerate() {
            lanes.leave(lane, state);
        }
    }
}

/// Lanes as bits, so that finding those that need attention takes no branch for each.
#[derive(Clone, Copy)]
struct LaneSet(u32);

impl LaneSet {
    #[inline(always)]
    fn first(count: usize) -> Self {
        Self(((1_u64 << count) - 1) as u32)
    }

    #[inline(always)]
    fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    #[inline(always)]
    fn insert_if(&mut self, condition: bool, lane: usize) {
        self.0 |= u32::from(condition) << lane;
    }

    #[inline(always)]
    fn len(self) -> usize {
        self.0.count_ones() as usize
    }
}

impl Iterator for LaneSet {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let lowest = (self.0 != 0).then_some(self.0.trailing_zeros() as usize);
        self.0 &= self.0.wrapping_sub(1);
        lowest
    }
}

#[cfg(test)]
mod tests;
