//! From a message of a batch to a mode's job, and back to a tag or a verdict.

use crate::Message;
use crate::internal::mode::Direction::{self, Decrypt, Encrypt};
use crate::internal::mode::{Io, Job, Mode, Tag, check_lengths};
use crate::internal::secret::{Secret, Verdict, release};
use crate::message::{Framing, Status};
use aead::{AeadCore, Error, Result};

/// Whether the last batch ran `message` in lanes or in a pool. The bytes cannot tell a test that.
pub fn ran_in_group<A: AeadCore>(message: &Message<'_, A>) -> bool {
    message.ran_in_group
}

impl<A: AeadCore> Message<'_, A> {
    /// About how many bytes the mode will read.
    #[inline(always)]
    pub(super) fn size(&self) -> usize {
        // No slice is longer than `isize::MAX`.
        self.associated_data.len() + self.text_len()
    }

    /// The job for this message, unless its lengths or the direction are refused. It will compute
    /// its tag in `tag`. The buffer does not change until the job is run.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn begin<'a, M: Mode>(
        &'a mut self,
        key: &'a M::Key,
        tag: &'a mut Tag,
        direction: Direction,
    ) -> Result<Job<'a, M::Key>> {
        (self.status, self.ran_in_group) = (Status::NotDone, false);
        let io = match (self.framing, self.input, direction) {
            (Framing::Detached, None, _) => Io::from(&mut *self.buffer),
            (Framing::Detached, Some(input), _) => equally_long(input, self.buffer)?,
            (Framing::Sealing(len), input, Encrypt) => {
                let packet_len = len.saturating_add(Self::TAG_LEN);
                let packet = self.buffer.get_mut(..packet_len).ok_or(Error)?;
                match input {
                    None => Io::from(&mut packet[..len]),
                    Some(input) => equally_long(input, &mut packet[..len])?,
                }
            }
            (Framing::Opening, None, Decrypt) => {
                let (text, tag) = Self::text_and_tag(self.buffer.len())?;
                self.tag.copy_from_slice(&self.buffer[tag]);
                Io::from(&mut self.buffer[text])
            }
            (Framing::Opening, Some(packet), Decrypt) => {
                let (text, tag) = Self::text_and_tag(packet.len())?;
                self.tag.copy_from_slice(&packet[tag]);
                let output = self.buffer.get_mut(..text.len()).ok_or(Error)?;
                Io::apart(&packet[text], output)
            }
            (Framing::Sealing(_), _, Decrypt) | (Framing::Opening, _, Encrypt) => {
                return Err(Error);
            }
        };
        check_lengths::<M>(self.associated_data.len(), io.len())?;
        tag[..Self::TAG_LEN].copy_from_slice(&self.tag);
        self.status = Status::Begun;
        Ok(Job { key, nonce: &self.nonce, ad: self.associated_data, io, tag })
    }

    /// Takes the tag that the job computed, or compares it with the received one.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn conclude(&mut self, tag: &Tag, direction: Direction) -> Result<()> {
        let tag = &tag[..Self::TAG_LEN];
        self.status = Status::NotDone;
        self.status = match direction {
            Encrypt => {
                self.tag.copy_from_slice(tag);
                if let Framing::Sealing(len) = self.framing {
                    let (text, place) = Self::text_and_tag(len + Self::TAG_LEN)?;
                    if text.start > 0 {
                        self.buffer.copy_within(..len, text.start);
                    }
                    self.buffer[place].copy_from_slice(tag);
                }
                Status::Encrypted
            }
            Decrypt => {
                let written = self.written_by_decryption();
                release(Verdict::compare(tag, &self.tag), &mut self.buffer[..written])?;
                Status::Decrypted
            }
        };
        Ok(())
    }

    /// Runs this message by itself.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn run_alone<M: Mode>(&mut self, key: &M::Key, direction: Direction) -> Result<()> {
        let mut tag = Secret::<Tag>::default();
        M::crypt(&mut self.begin::<M>(key, &mut tag, direction)?, direction);
        self.conclude(&tag, direction)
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
