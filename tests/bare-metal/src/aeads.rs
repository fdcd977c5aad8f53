//! The checks of an AEAD. They go through function pointers, and so are compiled only once.

use crate::{Footprint, Meter, Workspace, board, check_output};
use aead::inout::InOutBuf;
use aead::{AeadInOut, Buffer, KeyInit, Result, TagPosition, array::typenum::Unsigned};
use aeadkit_calls::answers::Case;
use aeadkit_calls::traits::Direction::{self, Decrypt, Encrypt};
use aeadkit_calls::traits::sized;
use aeadkit_calls::{Listed, Wire};
use aeadkit_common::{AeadBatch, Encryptor, Message, Piecewise};

/// The longest message, and the longest tag, of the checks that need several buffers.
const SHORT: usize = 130;
const MAX_TAG: usize = 96;
/// More messages than the widest group holds: on a small chip one more, and elsewhere over twice as many.
const BATCH: usize = if cfg!(any(target_arch = "arm", target_arch = "avr")) { 9 } else { 71 };
/// So many of them are shorter than the rest, which fill whole groups.
const SHORTER: usize = 4;

type Tags = [[u8; MAX_TAG]; BATCH];
type Batch = fn(Direction, &[Case; BATCH], [&mut [u8]; BATCH], &mut Tags) -> [Result<()>; BATCH];

/// One AEAD. Each call sets up its own key.
pub struct Subject {
    object: usize,
    tag_len: usize,
    tag_first: bool,
    max_message: u64,
    /// The call whose flash is reported.
    pub measured: fn(Direction, &Case, InOutBuf<'_, '_, u8>, &mut [u8]) -> Result<()>,
    attached: fn(Direction, &Case, &mut dyn Buffer) -> Result<()>,
    batch: Option<Batch>,
    pieces: Option<fn(&Case, &mut [u8]) -> usize>,
}

fn detached<A: AeadInOut + KeyInit>(
    direction: Direction,
    case: &Case,
    buffer: InOutBuf<'_, '_, u8>,
    tag: &mut [u8],
) -> Result<()> {
    let (cipher, nonce) = (&A::new(sized(case.key)), sized(case.nonce));
    match direction {
        Encrypt => {
            cipher.encrypt_inout_detached(nonce, case.ad, buffer).map(|t| tag.copy_from_slice(&t))
        }
        Decrypt => cipher.decrypt_inout_detached(nonce, case.ad, buffer, sized(tag)),
    }
}

fn attached<A: AeadInOut + KeyInit>(
    direction: Direction,
    case: &Case,
    buffer: &mut dyn Buffer,
) -> Result<()> {
    let (cipher, nonce) = (&A::new(sized(case.key)), sized(case.nonce));
    match direction {
        Encrypt => cipher.encrypt_in_place(nonce, case.ad, buffer),
        Decrypt => cipher.decrypt_in_place(nonce, case.ad, buffer),
    }
}

fn batch<A: AeadBatch + KeyInit>(
    direction: Direction,
    cases: &[Case; BATCH],
    buffers: [&mut [u8]; BATCH],
    tags: &mut Tags,
) -> [Result<()>; BATCH] {
    let (cipher, tag_len) = (&A::new(sized(cases[0].key)), A::TagSize::USIZE);
    let mut rest = cases.iter().zip(&*tags);
    let mut messages = buffers.map(|buffer| {
        let (case, tag) = rest.next().expect("as many cases as buffers");
        let (nonce, tag) =
            (sized::<aead::Nonce<A>>(case.nonce), sized::<aead::Tag<A>>(&tag[..tag_len]));
        Message::<A>::with_tag(nonce.clone(), case.ad, buffer, tag.clone())
    });
    let all = match direction {
        Encrypt => cipher.encrypt_batch(&mut messages),
        Decrypt => cipher.decrypt_batch(&mut messages),
    };
    assert!(all == messages.iter().try_for_each(|message| message.verdict()));
    for (tag, message) in tags.iter_mut().zip(&messages) {
        tag[..tag_len].copy_from_slice(&message.tag);
    }
    messages.each_ref().map(|message| message.verdict())
}

/// Encrypts in pieces of 100 bytes, and returns the length of the output.
fn in_pieces<A: Piecewise + KeyInit>(case: &Case, output: &mut [u8]) -> usize {
    let cipher = &A::new(sized(case.key));
    let (mut encryptor, mut len) =
        (cipher.encryptor(sized(case.nonce), case.ad).expect("legal"), 0);
    for piece in case.message.chunks(100) {
        len += encryptor.update(piece, &mut output[len..]).expect("room");
    }
    len + encryptor.finish(&mut output[len..]).expect("room")
}

impl Subject {
    pub const fn of<A: AeadInOut + KeyInit + Listed>() -> Self {
        Self {
            object: size_of::<A>(),
            tag_len: A::TagSize::USIZE,
            tag_first: matches!(A::TAG_POSITION, TagPosition::Prefix),
            max_message: A::ROW.max_message,
            measured: detached::<A>,
            attached: attached::<A>,
            batch: None,
            pieces: None,
        }
    }

    pub const fn with_batches<A: AeadBatch + KeyInit>(self) -> Self {
        Self { batch: Some(batch::<A>), ..self }
    }

    pub const fn with_pieces<A: Piecewise + KeyInit>(self) -> Self {
        Self { pieces: Some(in_pieces::<A>), ..self }
    }

    /// Panics if anything is wrong.
    pub fn check(&self, records: &[u8]) -> Footprint {
        let (mut footprint, mut batches) = (Footprint { object: self.object, ..<_>::default() }, 0);
        board::for_each_case(records, &mut |number, case| {
            if case.message.len() as u64 > self.max_message {
                return;
            }
            self.check_attached(case, number, &mut footprint.meter);
            if case.message.len() <= SHORT {
                self.check_detached(case, number, &mut footprint.meter);
            }
            if let (Some(batch), 64..=SHORT, 0) = (self.batch, case.message.len(), batches) {
                self.check_batch(batch, case);
                batches += 1;
            }
            if number == 0 {
                footprint.instructions_per_kib = self.cost(case);
            }
        });
        assert!(self.batch.is_none() || batches > 0, "no case suits a batch");
        footprint
    }

    #[inline(never)]
    fn check_attached(&self, case: &Case, offset: usize, meter: &mut Meter) {
        let mut workspace = Workspace::new();
        for forge in [false, true] {
            workspace.copy(offset, case.message);
            let mut wire = Wire { memory: &mut workspace.0[offset % 4..], len: case.message.len() };
            meter.run(|| (self.attached)(Encrypt, case, &mut wire)).expect("room for the tag");
            check_output(case, wire.as_ref());
            wire.memory[7 * offset % wire.len] ^= u8::from(forge);
            let verdict = meter.run(|| (self.attached)(Decrypt, case, &mut wire));
            assert_opened(case, forge, verdict, wire.as_ref());
        }
        if let Some(in_pieces) = self.pieces {
            let len = in_pieces(case, &mut workspace.0);
            check_output(case, &workspace.0[..len]);
        }
    }

    /// From one buffer to another and on to a third, each at another alignment.
    #[inline(never)]
    fn check_detached(&self, case: &Case, offset: usize, meter: &mut Meter) {
        let (len, [sealed, opened]) = (case.message.len(), &mut [[0xa5; SHORT + 6]; 2]);
        let (sealed, opened) = (&mut sealed[offset % 4..][..len], &mut opened[offset % 3..][..len]);
        let tag = &mut [0; MAX_TAG + 1][offset % 2..][..self.tag_len];
        let buffer = InOutBuf::new(case.message, sealed).expect("equal lengths");
        meter.run(|| (self.measured)(Encrypt, case, buffer, tag)).expect("a short message");

        let mut wire = Wire { memory: &mut [0; SHORT + MAX_TAG][..], len: 0 };
        wire.extend_from_slice(case.message).expect("a short message");
        (self.attached)(Encrypt, case, &mut wire).expect("room for the tag");
        let (first, second) = if self.tag_first { (&*tag, &*sealed) } else { (&*sealed, &*tag) };
        // Prøst fills its detached tag up with zeros, as the room after the wire is.
        assert!(wire.memory.starts_with(first) && wire.memory[first.len()..].starts_with(second));

        for forge in [false, true] {
            tag[offset % self.tag_len] ^= u8::from(forge);
            let buffer = InOutBuf::new(sealed, opened).expect("equal lengths");
            let verdict = meter.run(|| (self.measured)(Decrypt, case, buffer, tag));
            assert_opened(case, forge, verdict, opened);
        }
    }

    /// A batch has one key, so it is held to the single calls that have met the known answers.
    #[inline(never)]
    fn check_batch(&self, batch: Batch, whole: &Case) {
        const FORGED: [usize; 2] = [2, BATCH - 1];
        let cases: [_; BATCH] = core::array::from_fn(|i| {
            let ad = if i < SHORTER {
                &whole.message[..i * 9]
            } else {
                &whole.message[i / 2..][..13 + i % 2]
            };
            let message = &whole.message[..whole.message.len() * i.min(SHORTER) / SHORTER];
            Case { ad, message, ..*whole }
        });
        let (mut room, mut tags) = ([[0; SHORT + 1]; BATCH], [[0; MAX_TAG]; BATCH]);
        for (room, case) in room.iter_mut().zip(&cases) {
            room[..case.message.len()].copy_from_slice(case.message);
        }

        assert!(batch(Encrypt, &cases, cut(&mut room, &cases), &mut tags) == [Ok(()); BATCH]);
        for (i, case) in cases.iter().enumerate() {
            let (body, tag) =
                (&mut [0; SHORT][..case.message.len()], &mut [0; MAX_TAG][..self.tag_len]);
            let buffer = InOutBuf::new(case.message, body).expect("equal lengths");
            (self.measured)(Encrypt, case, buffer, tag).expect("a short message");
            assert!(
                room[i].starts_with(body) && tags[i].starts_with(tag),
                "message {i} of a batch"
            );
        }

        FORGED.into_iter().for_each(|i| tags[i][0] ^= 1);
        let verdicts = batch(Decrypt, &cases, cut(&mut room, &cases), &mut tags);
        for (i, case) in cases.iter().enumerate() {
            assert_opened(case, FORGED.contains(&i), verdicts[i], &room[i][..case.message.len()]);
        }
    }

    #[inline(never)]
    fn cost(&self, case: &Case) -> u32 {
        let tag = &mut [0; MAX_TAG];
        Workspace::new().instructions_per_kib(|message| {
            (self.measured)(Encrypt, case, message.into(), &mut tag[..self.tag_len])
                .expect("short");
        })
    }
}

fn cut<'a>(room: &'a mut [[u8; SHORT + 1]; BATCH], cases: &[Case; BATCH]) -> [&'a mut [u8]; BATCH] {
    let mut lengths = cases.iter().map(|case| case.message.len());
    room.each_mut().map(|room| &mut room[..lengths.next().expect("a length for each")])
}

#[track_caller]
fn assert_opened(case: &Case, forged: bool, verdict: Result<()>, output: &[u8]) {
    if forged {
        assert!(verdict.is_err(), "a forgery was accepted");
        assert!(output.iter().all(|&byte| byte == 0), "a forgery's output was not zeroed");
    } else {
        assert!(verdict.is_ok() && output == case.message, "a message did not come back");
    }
}
