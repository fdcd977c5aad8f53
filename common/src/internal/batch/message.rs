//! From a message of a batch to a mode's job, and back to a tag or a verdict.

use crate::SizedMessage;
use crate::internal::mode::{Direction, Io, Job, Mode, Tag, check_lengths};
use crate::internal::secret::{Verdict, release};
use aead::array::ArraySize;
use aead::{Error, Result, TagPosition};
use core::ops::Range;

/// Where the text and the tag lie in a packet of `len` bytes.
#[inline(always)]
fn layout<M: Mode>(len: usize, tag_len: usize) -> Result<[Range<usize>; 2]> {
    let text_len = len.checked_sub(tag_len).ok_or(Error)?;
    Ok(match M::TAG_POSITION {
        TagPosition::Postfix => [0..text_len, text_len..len],
        TagPosition::Prefix => [tag_len..len, 0..tag_len],
    })
}

impl<N: ArraySize, T: ArraySize> SizedMessage<'_, N, T> {
    /// About how many bytes the mode will read.
    #[inline(always)]
    pub(super) fn size(&self) -> usize {
        // No slice is longer than `isize::MAX`.
        self.associated_data.len() + self.buffer.len()
    }

    /// The job for this message, unless its lengths are refused. It will compute its tag in `tag`.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn begin<'a, M: Mode>(
        &'a mut self,
        key: &'a M::Key,
        tag: &'a mut Tag,
        direction: Direction,
    ) -> Result<Job<'a, M::Key>> {
        (self.has_job, self.verdict) = (false, Err(Error));
        let io = match (self.input, self.tag_in_packet, direction) {
            (None, false, _) => Io::from(&mut *self.buffer),
            (None, true, _) => {
                let [text, tag] = layout::<M>(self.buffer.len(), T::USIZE)?;
                self.tag.copy_from_slice(&self.buffer[tag]);
                Io::from(&mut self.buffer[text])
            }
            (Some(input), false, _) => equally_long(input, self.buffer)?,
            (Some(input), true, Direction::Encrypt) => {
                let [text, _] = layout::<M>(self.buffer.len(), T::USIZE)?;
                equally_long(input, &mut self.buffer[text])?
            }
            (Some(packet), true, Direction::Decrypt) => {
                let [text, tag] = layout::<M>(packet.len(), T::USIZE)?;
                self.tag.copy_from_slice(&packet[tag]);
                equally_long(&packet[text], self.buffer)?
            }
        };
        check_lengths::<M>(self.associated_data.len(), io.len())?;
        tag[..T::USIZE].copy_from_slice(&self.tag);
        self.has_job = true;
        Ok(Job { key, nonce: &self.nonce, ad: self.associated_data, io, tag })
    }

    /// Takes the tag that the job computed, or compares it with the received one.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn conclude<M: Mode>(&mut self, tag: &Tag, direction: Direction) -> Result<()> {
        let tag = &tag[..T::USIZE];
        self.verdict = match direction {
            Direction::Encrypt => {
                self.tag.copy_from_slice(tag);
                if self.tag_in_packet {
                    let [_, place] = layout::<M>(self.buffer.len(), T::USIZE)?;
                    self.buffer[place].copy_from_slice(tag);
                }
                Ok(())
            }
            Direction::Decrypt => release(Verdict::compare(tag, &self.tag), self.buffer),
        };
        self.verdict
    }

    /// Runs this message by itself.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn run_alone<M: Mode>(&mut self, key: &M::Key, direction: Direction) -> Result<()> {
        let mut tag = Tag::default();
        M::crypt(&mut self.begin::<M>(key, &mut tag, direction)?, direction);
        self.conclude::<M>(&tag, direction)
    }

    /// The same out of line, which leaves the registers to the caller's loop.
    #[inline(never)]
    pub(super) fn run_apart<M: Mode>(&mut self, key: &M::Key, direction: Direction) -> Result<()> {
        self.run_alone::<M>(key, direction)
    }
}

#[inline(always)]
fn equally_long<'a>(input: &'a [u8], output: &'a mut [u8]) -> Result<Io<'a>> {
    if input.len() == output.len() { Ok(Io::apart(input, output)) } else { Err(Error) }
}
