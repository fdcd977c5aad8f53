//! MRS on one message.

use super::blocks::exchange;
use crate::forms::bulk::Bulk;
use crate::forms::{Task, sponge_blocks};
use crate::mode::mrs::{RATE, Sponge, Sponges, mrs};
use crate::primitive::block::{BLOCK, Key};
use crate::primitive::one::OneState;
use aeadkit_common::mode::{Direction, Job, Part};

/// A message of MRS.
pub struct MrsMessage<'a, 'j> {
    pub job: &'a mut Job<'j, Key>,
    pub direction: Direction,
}

impl Task for MrsMessage<'_, '_> {
    #[inline(always)]
    fn run<W: Bulk, B: OneState>(self) {
        let (job, direction) = (self.job.reborrow(), self.direction);
        let (states, overlaps) = ([B::zeroed(); 2], direction == Direction::Decrypt);
        mrs(&mut TwoSponges { states, job, overlaps, is_ahead: false, absorbed: 0 }, direction);
    }
}

/// While a message is decrypted its two sponges are independent chains, and the hash's next step is
/// always P. So where one state leaves the vector units idle, the hash's next P runs
/// early, together with the stream's.
struct TwoSponges<'j, B> {
    states: [B; 2],
    job: Job<'j, Key>,
    overlaps: bool,
    /// Whether the hash has already had its next P.
    is_ahead: bool,
    /// How much of the output it has already taken in.
    absorbed: usize,
}

impl<B: OneState> TwoSponges<'_, B> {
    #[inline(always)]
    fn step(&mut self, sponge: Sponge) {
        let rounds = self.job.key.rounds;
        match (B::PAIRS_WELL && self.overlaps, sponge, self.is_ahead) {
            (true, Sponge::Hash, true) => self.is_ahead = false,
            (true, Sponge::Stream, false) => {
                B::permute_both(&mut self.states, rounds);
                self.is_ahead = true;
            }
            _ => self.states[sponge as usize].permute::<false>(rounds),
        }
    }
}

impl<B: OneState> Sponges<B> for TwoSponges<'_, B> {
    #[inline(always)]
    fn each<'a>(&'a mut self, sponge: Sponge) -> impl Iterator<Item = (&'a mut B, Job<'a, Key>)>
    where
        B: 'a,
    {
        core::iter::once((&mut self.states[sponge as usize], self.job.reborrow()))
    }

    #[inline(always)]
    fn permute(&mut self, sponge: Sponge, chosen: impl Fn(Job<'_, Key>) -> bool) {
        if chosen(self.job.reborrow()) {
            self.step(sponge);
        }
    }

    #[inline(always)]
    fn absorb_blocks(&mut self, part: Part) {
        let (rounds, string) = (self.job.key.rounds, self.job.reborrow().string(part));
        let (hash, mut rest) = (&mut self.states[Sponge::Hash as usize], &string[self.absorbed..]);
        if B::PAIRS_WELL
            && self.is_ahead
            && let Some(block) = rest.split_off(..BLOCK)
        {
            (*hash, self.is_ahead) = (*hash ^ B::load(block), false);
        }
        sponge_blocks(hash, rest, rounds, Direction::Encrypt);
    }

    #[inline(always)]
    fn crypt_blocks(&mut self, direction: Direction) {
        if direction == Direction::Encrypt || !B::PAIRS_WELL {
            let Job { key, io, .. } = self.job.reborrow();
            return sponge_blocks(
                &mut self.states[Sponge::Stream as usize],
                io,
                key.rounds,
                direction,
            );
        }
        for start in (0..self.job.io.len() / RATE).map(|i| i * RATE) {
            self.step(Sponge::Stream);
            let ([hash, stream], io) = (&mut self.states, &mut self.job.io);
            exchange(stream, io.reborrow().after(start).front(RATE), direction);
            if start + RATE >= self.absorbed + BLOCK {
                *hash = *hash ^ B::load(&io.output()[self.absorbed..][..BLOCK]);
                (self.absorbed, self.is_ahead) = (self.absorbed + BLOCK, false);
            }
        }
    }
}
