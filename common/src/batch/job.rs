//! From a message of a batch to a mode's job, and back to a tag or a verdict.

use super::message::{Framing, Message, Status};
use crate::mode::Direction::{Decrypt, Encrypt};
use crate::mode::{Direction, Io, Job, Mode, check_lengths, wipe_unless_public};
use crate::secret::{Verdict, release};
use aead::{AeadCore, Error, Result, TagPosition};

/// Whether the last batch ran `message` in a group. The bytes cannot tell a test that.
pub fn ran_in_group<A: AeadCore>(message: &Message<'_, A>) -> bool {
    matches!(message.status, Status::EncryptedInGroup | Status::DecryptedInGroup)
}

impl<A: AeadCore> Message<'_, A> {
    /// About how many bytes the mode will read.
    #[inline(always)]
    pub(super) fn size(&self) -> usize {
        // No slice is longer than `isize::MAX`.
        self.associated_data.len() + self.used_len()
    }

    /// The job for this message, unless its lengths or the direction are refused. The buffer does not change until the job is run.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn begin<'a, M: Mode>(
        &'a mut self,
        key: &'a M::Key,
        direction: Direction,
    ) -> Result<Job<'a, M::Key>> {
        self.status = Status::NotDone;
        let io = match (self.framing, self.input, direction) {
            (Framing::Detached, None, _) => Io::from(&mut *self.buffer),
            (Framing::Detached, Some(input), _) => equally_long(input, self.buffer)?,
            (Framing::Sealing, input, Encrypt) => {
                let packet_len = self.stated_len.checked_add(Self::TAG_LEN).ok_or(Error)?;
                let text = &mut self.buffer.get_mut(..packet_len).ok_or(Error)?[..self.stated_len];
                match input {
                    None => Io::from(text),
                    Some(input) => equally_long(input, text)?,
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
            (Framing::Sealing, _, Decrypt) | (Framing::Opening, _, Encrypt) => return Err(Error),
        };
        check_lengths::<M>(self.associated_data.len(), io.len())?;
        let tag = &mut self.mode_tag;
        tag[..Self::TAG_LEN].copy_from_slice(&self.tag);
        self.status = Status::Begun;
        Ok(Job { key, nonce: &self.nonce, ad: self.associated_data, io, tag })
    }

    /// Takes the tag that the job computed, or compares it with the received one.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn conclude(&mut self, direction: Direction, in_group: bool) -> Result<()> {
        let tag = &self.mode_tag[..Self::TAG_LEN];
        let (outcome, success) = match direction {
            Encrypt => {
                self.tag.copy_from_slice(tag);
                if self.framing == Framing::Sealing {
                    self.attach_tag();
                }
                (Ok(()), if in_group { Status::EncryptedInGroup } else { Status::Encrypted })
            }
            Decrypt => {
                let used = self.used_len();
                let outcome = release(Verdict::compare(tag, &self.tag), &mut self.buffer[..used]);
                (outcome, if in_group { Status::DecryptedInGroup } else { Status::Decrypted })
            }
        };
        self.status = if outcome.is_ok() { success } else { Status::NotDone };
        wipe_unless_public(&mut self.mode_tag, Self::TAG_LEN, outcome)
    }

    /// Makes a packet of the ciphertext that starts the buffer. `begin` has checked the room.
    #[cfg_attr(optimised, inline(always))]
    fn attach_tag(&mut self) {
        let (len, tag_len) = (self.stated_len, Self::TAG_LEN);
        match A::TAG_POSITION {
            TagPosition::Postfix => self.buffer[len..][..tag_len].copy_from_slice(&self.tag),
            TagPosition::Prefix => {
                self.buffer.copy_within(..len, tag_len);
                self.buffer[..tag_len].copy_from_slice(&self.tag);
            }
        }
    }

    /// Runs this message by itself.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn run_alone<M: Mode>(&mut self, key: &M::Key, direction: Direction) -> Result<()> {
        M::crypt(&mut self.begin::<M>(key, direction)?, direction);
        self.conclude(direction, false)
    }
}

#[inline(always)]
fn equally_long<'a>(input: &'a [u8], output: &'a mut [u8]) -> Result<Io<'a>> {
    if input.len() == output.len() { Ok(Io::apart(input, output)) } else { Err(Error) }
}

#[cfg(all(test, feature = "zeroize"))]
mod tests {
    use super::*;
    use aead::consts::U16;

    struct Sizes;

    impl AeadCore for Sizes {
        type NonceSize = U16;
        type TagSize = U16;
        const TAG_POSITION: TagPosition = TagPosition::Postfix;
    }

    #[test]
    fn a_forged_message_does_not_keep_the_tag_that_would_be_accepted() {
        let mut message = Message::<Sizes>::new([0; 16].into(), &[], &mut []);
        message.mode_tag = [7; _];
        assert_eq!(message.conclude(Decrypt, false), Err(Error));
        assert_eq!(message.mode_tag, [0; _]);
    }
}
