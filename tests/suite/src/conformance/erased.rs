//! Every way into an AEAD, on slices, so that the suite is compiled once for all types.
#![allow(deprecated, reason = "`AeadInPlace` is deprecated, but its users must get the same bytes")]

use crate::memory::{Placed, without_allocating};
use crate::random::{Split, sample};
use crate::vectors::Inputs;
use aead::array::{Array, ArraySize};
use aead::inout::InOutBuf;
use aead::{Aead, AeadInOut, AeadInPlace, Buffer, Payload, Result, Tag};
use aeadkit_calls::traits::{AdInPieces, Direction, Segments, Trailer};
use aeadkit_common::batch::ran_in_group;
use aeadkit_common::hazmat::Decryptor;
use aeadkit_common::{AeadBatch, Encryptor, Message, Piecewise, PiecewiseDecrypt, Verifier};
use std::any::Any;

/// An AEAD with a key. Nonces and tags must have the right size.
pub trait Cipher: Any + Send + Sync {
    /// `Aead::encrypt`
    fn seal(&self, nonce: &[u8], ad: &[u8], message: &[u8]) -> Result<Vec<u8>>;
    /// `Aead::decrypt`
    fn open(&self, nonce: &[u8], ad: &[u8], wire: &[u8]) -> Result<Vec<u8>>;
    /// `AeadInOut::encrypt_in_place`, or with `old` that of `AeadInPlace`
    fn seal_attached(
        &self,
        old: bool,
        nonce: &[u8],
        ad: &[u8],
        buffer: &mut dyn Buffer,
    ) -> Result<()>;
    /// `AeadInOut::decrypt_in_place`, or with `old` that of `AeadInPlace`
    fn open_attached(
        &self,
        old: bool,
        nonce: &[u8],
        ad: &[u8],
        buffer: &mut dyn Buffer,
    ) -> Result<()>;
    /// `encrypt_inout_detached`, or without an `input` `encrypt_in_place_detached`
    fn seal_detached(
        &self,
        nonce: &[u8],
        ad: &[u8],
        input: Option<&[u8]>,
        output: &mut [u8],
        tag: &mut [u8],
    ) -> Result<()>;
    /// `decrypt_inout_detached`, or without an `input` `decrypt_in_place_detached`
    fn open_detached(
        &self,
        nonce: &[u8],
        ad: &[u8],
        input: Option<&[u8]>,
        output: &mut [u8],
        tag: &[u8],
    ) -> Result<()>;
}

fn sized<N: ArraySize>(bytes: &[u8]) -> Array<u8, N> {
    bytes.try_into().expect("the right size")
}

fn typed<A: 'static>(cipher: &dyn Cipher) -> &A {
    (cipher as &dyn Any).downcast_ref().expect("a key of the subject's type")
}

fn apart<'a>(input: &'a [u8], output: &'a mut [u8]) -> InOutBuf<'a, 'a, u8> {
    InOutBuf::new(input, output).expect("equal lengths")
}

impl<A: AeadInOut + Send + Sync + 'static> Cipher for A {
    fn seal(&self, nonce: &[u8], aad: &[u8], msg: &[u8]) -> Result<Vec<u8>> {
        self.encrypt(&sized(nonce), Payload { msg, aad })
    }

    fn open(&self, nonce: &[u8], aad: &[u8], msg: &[u8]) -> Result<Vec<u8>> {
        self.decrypt(&sized(nonce), Payload { msg, aad })
    }

    fn seal_attached(
        &self,
        old: bool,
        nonce: &[u8],
        ad: &[u8],
        buffer: &mut dyn Buffer,
    ) -> Result<()> {
        let method = if old {
            <A as AeadInPlace>::encrypt_in_place
        } else {
            <A as AeadInOut>::encrypt_in_place
        };
        method(self, &sized(nonce), ad, buffer)
    }

    fn open_attached(
        &self,
        old: bool,
        nonce: &[u8],
        ad: &[u8],
        buffer: &mut dyn Buffer,
    ) -> Result<()> {
        let method = if old {
            <A as AeadInPlace>::decrypt_in_place
        } else {
            <A as AeadInOut>::decrypt_in_place
        };
        method(self, &sized(nonce), ad, buffer)
    }

    fn seal_detached(
        &self,
        nonce: &[u8],
        ad: &[u8],
        input: Option<&[u8]>,
        output: &mut [u8],
        tag: &mut [u8],
    ) -> Result<()> {
        tag.copy_from_slice(&match input {
            Some(input) => self.encrypt_inout_detached(&sized(nonce), ad, apart(input, output))?,
            None => self.encrypt_in_place_detached(&sized(nonce), ad, output)?,
        });
        Ok(())
    }

    fn open_detached(
        &self,
        nonce: &[u8],
        ad: &[u8],
        input: Option<&[u8]>,
        output: &mut [u8],
        tag: &[u8],
    ) -> Result<()> {
        match input {
            Some(input) => {
                self.decrypt_inout_detached(&sized(nonce), ad, apart(input, output), &sized(tag))
            }
            None => self.decrypt_in_place_detached(&sized(nonce), ad, output, &sized(tag)),
        }
    }
}

/// A `Message` of any cipher.
pub(super) struct Packet {
    pub nonce: Vec<u8>,
    pub ad: Placed,
    pub input: Option<Placed>,
    pub buffer: Placed,
    pub tag: Vec<u8>,
    pub has_tag_inside: bool,
    /// The length of the text.
    pub len: usize,
    pub outcome: Outcome,
}

/// What a `Message` says after its batch.
#[derive(Default)]
pub(super) struct Outcome {
    pub is_accepted: bool,
    pub ran_in_group: bool,
    pub packet: Option<Vec<u8>>,
    pub plaintext: Option<Vec<u8>>,
}

/// Takes one key, or one for each packet. It checks that the call does not allocate.
pub(super) type RunBatch = fn(Direction, &[&dyn Cipher], &mut [Packet]) -> Result<()>;

pub(super) fn run_batch<A: AeadBatch + 'static>(
    direction: Direction,
    keys: &[&dyn Cipher],
    packets: &mut [Packet],
) -> Result<()> {
    let (mut messages, mut results) = (Vec::new(), Vec::new());
    for packet in packets {
        let (nonce, ad) = (sized(&packet.nonce), Placed::as_ref(&packet.ad));
        let buffer = packet.buffer.as_mut();
        let mut message = match (packet.has_tag_inside, direction) {
            (false, _) => Message::with_tag(nonce, ad, buffer, sized(&packet.tag)),
            (true, Direction::Encrypt) => Message::sealing(nonce, ad, buffer, packet.len),
            (true, Direction::Decrypt) => Message::opening(nonce, ad, buffer),
        };
        if let Some(input) = &packet.input {
            message = message.reading_from(Placed::as_ref(input));
        }
        messages.push(message);
        results.push((&mut packet.tag, &mut packet.outcome));
    }
    let outcome = if let &[key] = keys {
        without_allocating(|| match direction {
            Direction::Encrypt => typed::<A>(key).encrypt_batch(&mut messages),
            Direction::Decrypt => typed::<A>(key).decrypt_batch(&mut messages),
        })
    } else {
        // Plain loops, since every adaptor would be compiled again for every type.
        let mut pairs = Vec::new();
        for (i, message) in messages.drain(..).enumerate() {
            pairs.push((typed::<A>(keys[i]), message));
        }
        let outcome = without_allocating(|| match direction {
            Direction::Encrypt => A::encrypt_batch_with_keys(&mut pairs),
            Direction::Decrypt => A::decrypt_batch_with_keys(&mut pairs),
        });
        for (_, message) in pairs {
            messages.push(message);
        }
        outcome
    };
    for (message, (tag, outcome)) in messages.iter().zip(results) {
        tag.copy_from_slice(&message.tag);
        outcome.is_accepted = message.verdict().is_ok();
        outcome.ran_in_group = ran_in_group(message);
        outcome.packet = message.packet().ok().map(Vec::from);
        outcome.plaintext = message.plaintext().ok().map(Vec::from);
    }
    outcome
}

/// An encryptor or a decryptor of any cipher. It is gone after `finish`.
pub(super) trait InPieces {
    fn update_len(&self, piece_len: usize) -> usize;
    fn finish_len(&self) -> usize;
    fn update(&mut self, piece: &[u8], output: &mut [u8]) -> Result<usize>;
    fn update_in_place(&mut self, buffer: &mut [u8], piece_len: usize) -> Result<usize>;
    fn finish(&mut self, output: &mut [u8]) -> Result<usize>;
}

impl<E: Encryptor> InPieces for Option<E> {
    fn update_len(&self, piece_len: usize) -> usize {
        self.as_ref().expect("unfinished").update_len(piece_len)
    }

    fn finish_len(&self) -> usize {
        self.as_ref().expect("unfinished").finish_len()
    }

    fn update(&mut self, piece: &[u8], output: &mut [u8]) -> Result<usize> {
        self.as_mut().expect("unfinished").update(piece, output)
    }

    fn update_in_place(&mut self, buffer: &mut [u8], piece_len: usize) -> Result<usize> {
        self.as_mut().expect("unfinished").update_in_place(buffer, piece_len)
    }

    fn finish(&mut self, output: &mut [u8]) -> Result<usize> {
        self.take().expect("unfinished").finish(output)
    }
}

/// Lends its last argument an encryptor that has taken in the nonce and the associated data.
pub(super) type WithEncryptor = fn(&dyn Cipher, &Inputs, &mut dyn FnMut(&mut dyn InPieces));

pub(super) fn with_encryptor<A: Piecewise + 'static>(
    cipher: &dyn Cipher,
    inputs: &Inputs,
    work: &mut dyn FnMut(&mut dyn InPieces),
) {
    let (cipher, nonce) = (typed::<A>(cipher), sized(&inputs.nonce));
    work(&mut Some(without_allocating(|| cipher.encryptor(&nonce, &inputs.ad)).expect("legal")));
}

/// The associated data is cut at places that depend on the nonce.
pub(super) fn with_encryptor_after_pieces<A: AdInPieces + 'static>(
    cipher: &dyn Cipher,
    inputs: &Inputs,
    work: &mut dyn FnMut(&mut dyn InPieces),
) {
    let (cipher, nonce) = (typed::<A>(cipher), sized(&inputs.nonce));
    let pieces = sample(inputs.nonce[0].into(), Split::short()).pieces(&inputs.ad);
    work(&mut Some(without_allocating(|| cipher.encryptor_after(&nonce, &pieces))));
}

/// A decryptor, a verifier that gets the same pieces and must agree with it, and the tag for their end.
struct Opening<'key, A: PiecewiseDecrypt>(Decryptor<'key, A>, Verifier<'key, A>, Tag<A>);

impl<A: PiecewiseDecrypt> InPieces for Option<Opening<'_, A>> {
    fn update_len(&self, piece_len: usize) -> usize {
        self.as_ref().expect("unfinished").0.update_len(piece_len)
    }

    fn finish_len(&self) -> usize {
        self.as_ref().expect("unfinished").0.finish_len()
    }

    fn update(&mut self, piece: &[u8], output: &mut [u8]) -> Result<usize> {
        let Opening(decryptor, verifier, _) = self.as_mut().expect("unfinished");
        decryptor.update(piece, output).inspect(|_| verifier.update(piece).expect("legal"))
    }

    fn update_in_place(&mut self, buffer: &mut [u8], piece_len: usize) -> Result<usize> {
        let Opening(decryptor, verifier, _) = self.as_mut().expect("unfinished");
        if buffer.len() >= piece_len.max(decryptor.update_len(piece_len)) {
            verifier.update(&buffer[..piece_len]).expect("legal");
        }
        decryptor.update_in_place(buffer, piece_len)
    }

    fn finish(&mut self, output: &mut [u8]) -> Result<usize> {
        let Opening(decryptor, verifier, tag) = self.take().expect("unfinished");
        let has_room = output.len() >= decryptor.finish_len();
        let end = decryptor.finish(&tag, output);
        assert_eq!(end.is_ok(), verifier.finish(&tag).is_ok() && has_room);
        end
    }
}

/// The tag for the start of a decryption, unless the cipher is to do without, and that for its end.
pub(super) type Tags<'a> = (Option<&'a [u8]>, &'a [u8]);

/// Lends its last argument a decryptor and a verifier, as one.
pub(super) type WithDecryptor =
    fn(&dyn Cipher, &Inputs, Tags<'_>, &mut dyn FnMut(&mut dyn InPieces));

pub(super) fn with_tag_first<A: PiecewiseDecrypt + 'static>(
    cipher: &dyn Cipher,
    Inputs { nonce, ad, .. }: &Inputs,
    (first, last): Tags<'_>,
    work: &mut dyn FnMut(&mut dyn InPieces),
) {
    let (cipher, nonce, first) = (typed::<A>(cipher), &sized(nonce), &sized(first.unwrap_or(last)));
    let decryptor = Decryptor::with_tag(cipher, nonce, ad, first).expect("legal");
    let verifier = Verifier::with_tag(cipher, nonce, ad, first).expect("legal");
    work(&mut Some(Opening(decryptor, verifier, sized(last))));
}

pub(super) fn with_tag_first_or_last<A: PiecewiseDecrypt + Piecewise + 'static>(
    cipher: &dyn Cipher,
    inputs @ Inputs { nonce, ad, .. }: &Inputs,
    tags: Tags<'_>,
    work: &mut dyn FnMut(&mut dyn InPieces),
) {
    let (None, last) = tags else { return with_tag_first::<A>(cipher, inputs, tags, work) };
    let (cipher, nonce) = (typed::<A>(cipher), &sized(nonce));
    let decryptor = Decryptor::new(cipher, nonce, ad).expect("legal");
    let verifier = Verifier::new(cipher, nonce, ad).expect("legal");
    work(&mut Some(Opening(decryptor, verifier, sized(last))));
}

/// What is handed over for the pieces of a ciphertext, and how it ends.
pub(super) type DecryptSegments = fn(&dyn Cipher, &Inputs, &[&[u8]]) -> (Vec<u8>, Result<()>);

pub(super) fn decrypt_segments<A: Segments + 'static>(
    cipher: &dyn Cipher,
    Inputs { nonce, ad, .. }: &Inputs,
    pieces: &[&[u8]],
) -> (Vec<u8>, Result<()>) {
    let (mut pieces, mut released) = (pieces.iter().copied(), Vec::new());
    let mut take = |segment: &[u8]| released.extend(segment);
    let end = typed::<A>(cipher).decrypt_segments(&sized(nonce), ad, &mut pieces, &mut take);
    (released, end)
}

/// Takes a nonce and a trailer, and then the body and the tag, which it works on in place.
pub(super) type WithTrailer = fn(Direction, &dyn Cipher, [&[u8]; 2], [&mut [u8]; 2]) -> Result<()>;

pub(super) fn with_trailer<A: Trailer + 'static>(
    direction: Direction,
    cipher: &dyn Cipher,
    [nonce, trailer]: [&[u8]; 2],
    [body, tag]: [&mut [u8]; 2],
) -> Result<()> {
    let (cipher, nonce) = (typed::<A>(cipher), &sized(nonce));
    match direction {
        Direction::Encrypt => cipher
            .seal_with_trailer(nonce, body, trailer)
            .map(|sealed| tag.copy_from_slice(&sealed)),
        Direction::Decrypt => cipher.open_with_trailer(nonce, body, trailer, &sized(tag)),
    }
}
