//! Decryption of a stream, one verified segment at a time.

use crate::forms::steps::{Progress, STEP_FRAMES, check_len};
use crate::primitive::key::Key;
use aeadkit_common::cpu::Block;
use aeadkit_common::mode::{Io, Next};
use aeadkit_common::secret::{Secret, release, wiping_stack};
use core::fmt;

/// Why a stream was refused. Segments are counted from 0; all before this one were authentic.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum StreamError {
    /// The tag after this segment is wrong.
    BadSegment(u64),
    /// The stream stops in this segment, but the message does not end there. Either the stream
    /// was cut off or its last segment was changed; the cipher cannot tell which.
    BadEnd(u64),
    /// This segment would take the message beyond 2^61 - 1 bytes.
    TooLong(u64),
}

impl StreamError {
    /// The first segment that was not handed over.
    pub fn segment(self) -> u64 {
        let (Self::BadSegment(index) | Self::BadEnd(index) | Self::TooLong(index)) = self;
        index
    }
}

impl fmt::Display for StreamError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::BadSegment(index) => write!(f, "segment {index} is not authentic"),
            Self::BadEnd(index) => write!(f, "the stream is cut off or damaged in segment {index}"),
            Self::TooLong(index) => write!(f, "segment {index} is beyond COLM's length limit"),
        }
    }
}

impl core::error::Error for StreamError {}

/// Decrypts a stream in constant memory, and hands over each segment once its tag verifies.
///
/// A tag vouches for the message up to there. **Only [`finish`](Self::finish) shows that the
/// message is complete.** After an error, every call returns that error again, unless you ask to
/// [`retry`](Self::retry).
#[must_use = "a stream is complete only once `finish` accepts it"]
pub struct SegmentDecryptor<'key, const TAU: usize> {
    key: &'key Key,
    progress: Progress<TAU, Key>,
    /// The input since the last good tag: a segment, and then 16 bytes.
    wire: ([Block; TAU], Block),
    wire_len: usize,
    plaintext: Secret<[Block; TAU]>,
    segment: u64,
    failure: Option<StreamError>,
}

impl<'key, const TAU: usize> SegmentDecryptor<'key, TAU> {
    const SEGMENT_LEN: usize = 16 * TAU;

    #[inline(always)]
    pub(crate) fn new(key: &'key Key, progress: Progress<TAU, Key>) -> Self {
        let wire = ([[0; 16]; TAU], [0; 16]);
        Self {
            key,
            progress,
            wire,
            wire_len: 0,
            plaintext: Secret::default(),
            segment: 0,
            failure: None,
        }
    }

    /// Takes bytes from the front of `input` until a segment verifies, and returns its plaintext.
    ///
    /// Returns `None` once `input` is used up, so call it in a loop.
    ///
    /// # Errors
    /// If a segment's tag is wrong. The last segment looks like one whose tag is wrong until the
    /// stream ends, so the error comes with the first byte after that tag.
    pub fn next_segment(&mut self, input: &mut &[u8]) -> Result<Option<&[u8]>, StreamError> {
        self.failure.map_or(Ok(()), Err)?;
        if self.fill(input) && wiping_stack(STEP_FRAMES, || self.try_segment()) {
            self.failure = self.check_limit(Self::SEGMENT_LEN).err();
            self.failure.map_or(Ok(()), Err)?;
            (self.segment, self.wire_len) = (self.segment + 1, 0);
            return Ok(Some(self.plaintext.as_flattened()));
        }
        if !input.is_empty() {
            self.failure = Some(StreamError::BadSegment(self.segment));
        }
        self.failure.map_or(Ok(None), Err)
    }

    /// Checks that the message ends here, and returns the plaintext of its last segment.
    ///
    /// # Errors
    /// If the stream was cut off, or its last segment is not authentic. You can then still
    /// [`retry`](Self::retry).
    pub fn finish(&mut self) -> Result<&[u8], StreamError> {
        self.failure.map_or(Ok(()), Err)?;
        let len = wiping_stack(STEP_FRAMES, || self.last_segment())
            .inspect_err(|&error| self.failure = Some(error))?;
        Ok(&self.plaintext.as_flattened()[..len])
    }

    /// Forgets the bytes since the last good tag, and any refusal of them. Returns their offset in the
    /// stream, from which the input must start again.
    ///
    /// **Each retry is another guess for a forger**, so allow only a few.
    ///
    /// It needs no error first, so it also serves when part of a segment is lost.
    ///
    /// # Errors
    /// [`StreamError::TooLong`], which no retry can mend.
    pub fn retry(&mut self) -> Result<u64, StreamError> {
        if let Some(error @ StreamError::TooLong(_)) = self.failure {
            return Err(error);
        }
        (self.failure, self.wire_len) = (None, 0);
        Ok(self.segment * (Self::SEGMENT_LEN as u64 + 16))
    }

    /// Decrypts the buffer as the message's end, and returns the plaintext's length. The state stays as it was.
    fn last_segment(&mut self) -> Result<usize, StreamError> {
        let bad_end = StreamError::BadEnd(self.segment);
        // Only the empty message ends in an empty segment.
        let len = self
            .wire_len
            .checked_sub(16)
            .filter(|&len| len > 0 || self.segment == 0)
            .ok_or(bad_end)?;
        self.check_limit(len)?;

        let (body, rest) = self.wire.0.as_flattened().split_at(len);
        let mut end = [0; 16];
        end.iter_mut().zip(rest.iter().chain(&self.wire.1)).for_each(|(to, from)| *to = *from);
        let output = self.plaintext.as_flattened_mut();
        let verdict =
            self.progress.clone().open(self.key, Io::apart(body, output), Next::End, &end);
        release(verdict, output).or(Err(bad_end))?;
        Ok(len)
    }

    /// Moves input to the buffer, and says whether that has just filled it.
    fn fill(&mut self, input: &mut &[u8]) -> bool {
        let (before, mut skip) = (self.wire_len, self.wire_len);
        for part in [self.wire.0.as_flattened_mut(), &mut self.wire.1] {
            let filled = skip.min(part.len());
            let room = &mut part[filled..];
            let (taken, rest) = input.split_at(input.len().min(room.len()));
            room[..taken.len()].copy_from_slice(taken);
            (*input, skip) = (rest, skip - filled);
            self.wire_len += taken.len();
        }
        self.wire_len > before && self.wire_len == Self::SEGMENT_LEN + 16
    }

    /// Decrypts the full buffer as a segment and its tag. If that fails it may be the message's
    /// end instead, so the state moves on only after a success.
    fn try_segment(&mut self) -> bool {
        let (mut trial, output) = (self.progress.clone(), self.plaintext.as_flattened_mut());
        let verdict = trial.open(
            self.key,
            Io::apart(self.wire.0.as_flattened(), output),
            Next::Tag,
            &self.wire.1,
        );
        release(verdict, output).map(|()| self.progress = trial).is_ok()
    }

    fn check_limit(&self, segment_len: usize) -> Result<(), StreamError> {
        check_len(self.segment * Self::SEGMENT_LEN as u64 + segment_len as u64)
            .or(Err(StreamError::TooLong(self.segment)))
    }
}

impl<const TAU: usize> fmt::Debug for SegmentDecryptor<'_, TAU> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SegmentDecryptor").field("segment", &self.segment).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::StreamError;
    use crate::forms::steps::MAX_LEN;
    use crate::{Colm, Encryptor, KeyInit, Piecewise};

    #[test]
    fn a_stream_stops_at_the_length_limit() {
        const LAST: u64 = MAX_LEN / 16;
        let (cipher, nonce) = (Colm::<1>::new(&[7; 16].into()), [1; 8].into());
        // A segment's number is not authenticated, so a short message can stand in for the end of a long one.
        let open = |len: usize, first_segment| {
            let (mut wire, mut encryptor) = ([0; 64], cipher.encryptor(&nonce, &[]).unwrap());
            let written = encryptor.update(&[0; 32][..len], &mut wire).unwrap();
            let written = written + encryptor.finish(&mut wire[written..]).unwrap();
            let (mut decryptor, mut input) =
                (cipher.decryptor(&nonce, &[]).unwrap(), &wire[..written]);
            decryptor.segment = first_segment;
            while let Ok(Some(segment)) = decryptor.next_segment(&mut input) {
                assert!(first_segment < LAST, "handed over {segment:?}");
            }
            // An error is repeated, and no retry clears it.
            let end = decryptor.finish().map(drop);
            assert_eq!(decryptor.next_segment(&mut input).map(drop), end);
            assert_eq!(decryptor.retry().map(drop), end);
            end
        };
        assert_eq!(open(31, LAST - 1), Ok(()));
        assert_eq!(open(32, LAST - 1), Err(StreamError::TooLong(LAST)));
        assert_eq!(open(17, LAST), Err(StreamError::TooLong(LAST)));
    }

    #[test]
    fn a_refused_segment_is_not_kept() {
        let cipher = Colm::<1>::new(&[7; 16].into());
        let mut decryptor = cipher.decryptor(&[1; 8].into(), &[]).unwrap();
        assert_eq!(decryptor.next_segment(&mut &[5; 33][..]), Err(StreamError::BadSegment(0)));
        assert_eq!(*decryptor.plaintext, [[0; 16]]);
    }
}
