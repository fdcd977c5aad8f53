//! A stream with any damage, and the one right verdict on each of its chunks.
//!
//! The verdicts come from a comparison with the intact stream, so they are independent of the code
//! under test.

use super::lengths::Offset;
use super::suites::{message, model};
use aeadkit_stream::{CHUNK_LEN, Error, HEADER_LEN, Suite};
use arbitrary::Arbitrary;

const TAG_LEN: usize = 16;
pub const SEALED_CHUNK_LEN: usize = CHUNK_LEN + TAG_LEN;

#[derive(Arbitrary, Clone, Copy, Debug)]
pub enum Damage {
    Flip(Spot, u8),
    Cut(Spot),
    Extend(Offset),
    Swap(u8, u8),
    Drop(u8),
    Repeat(u8, u8),
}

#[derive(Arbitrary, Clone, Copy, Debug)]
pub enum Spot {
    InHeader(u8),
    InChunk(Offset),
    InFirstChunks(Offset),
    NearEnd(u8),
}

impl Damage {
    fn apply(self, sealed: &mut Vec<u8>) {
        let (len, chunks) =
            (sealed.len(), sealed.len().saturating_sub(HEADER_LEN) / SEALED_CHUNK_LEN);
        let spot = |spot| match spot {
            Spot::InHeader(at) => usize::from(at) % HEADER_LEN,
            Spot::InChunk(at) => HEADER_LEN + at.among(chunks + 1, SEALED_CHUNK_LEN),
            Spot::InFirstChunks(at) => HEADER_LEN + at.among(3, SEALED_CHUNK_LEN),
            Spot::NearEnd(back) => len.saturating_sub(usize::from(back % 40)),
        };
        let chunk = |index: u8| HEADER_LEN + usize::from(index) % chunks * SEALED_CHUNK_LEN;
        match self {
            Self::Flip(at, bit) if spot(at) < len => sealed[spot(at)] ^= 1 << (bit % 8),
            Self::Cut(at) => sealed.truncate(spot(at)),
            Self::Extend(by) => sealed.resize(len + by.among(2, SEALED_CHUNK_LEN), 0),
            Self::Swap(a, b) if chunks > 0 && chunk(a) < chunk(b) => {
                let (before, after) = sealed.split_at_mut(chunk(b));
                before[chunk(a)..][..SEALED_CHUNK_LEN]
                    .swap_with_slice(&mut after[..SEALED_CHUNK_LEN]);
            }
            Self::Drop(a) if chunks > 0 => {
                drop(sealed.drain(chunk(a)..chunk(a) + SEALED_CHUNK_LEN))
            }
            Self::Repeat(a, b) if chunks > 0 => {
                let (before, after) = sealed.split_at(chunk(a));
                *sealed = [before, &sealed[chunk(b)..][..SEALED_CHUNK_LEN], after].concat();
            }
            _ => {}
        }
    }
}

pub struct Damaged {
    pub plain: &'static [u8],
    pub sealed: Vec<u8>,
    pub header_verdict: Result<(), Error>,
    /// The expected result of opening each chunk, up to and including the first that is not full.
    pub verdicts: Vec<Result<(), Error>>,
}

impl Damaged {
    pub fn new<S: Suite>(len: usize, damages: [Option<Damage>; 2]) -> Self {
        fn chunk(stream: &[u8], index: usize) -> Option<&[u8]> {
            stream
                .get(HEADER_LEN + index * SEALED_CHUNK_LEN..)
                .map(|rest| &rest[..rest.len().min(SEALED_CHUNK_LEN)])
        }
        let (plain, intact) = (message(len), model::<S>().seal(message(len)));
        let mut sealed = intact.clone();
        damages.into_iter().flatten().for_each(|damage| damage.apply(&mut sealed));

        let header_verdict = match sealed.get(..HEADER_LEN) {
            Some(header) if *header == intact[..HEADER_LEN] => Ok(()),
            Some(_) => Err(Error::WrongKey),
            None => Err(Error::CutOff),
        };
        let chunks = (0..).map_while(|index| Some((index, chunk(&sealed, index)?)));
        let verdicts = chunks.map(|(index, bytes)| match bytes.len() {
            ..TAG_LEN => Err(Error::CutOff),
            _ if chunk(&intact, index) == Some(bytes) => Ok(()),
            len => Err(Error::Damaged { chunk: index as u64, is_last: len < SEALED_CHUNK_LEN }),
        });
        Self { plain, verdicts: verdicts.collect(), sealed, header_verdict }
    }

    /// The verdict on the header, and then on these chunks in turn. Those beyond the last are ignored.
    pub fn verdict(&self, chunks: std::ops::Range<usize>) -> Result<(), Error> {
        self.header_verdict?;
        self.verdicts.iter().take(chunks.end).skip(chunks.start).copied().collect()
    }

    /// The verdict on the header, and then on the chunk that has `position`, or on the last.
    pub fn verdict_at(&self, position: u64) -> Result<(), Error> {
        self.header_verdict?;
        self.verdicts[(position / CHUNK_LEN as u64).min(self.verdicts.len() as u64 - 1) as usize]
    }

    /// The plaintext in a range, as far as there is any.
    pub fn plain_in(&self, start: usize, end: usize) -> &'static [u8] {
        &self.plain[start.min(self.plain.len())..end.min(self.plain.len())]
    }
}
