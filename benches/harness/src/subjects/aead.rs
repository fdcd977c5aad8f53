//! Authenticated ciphers, one message at a time and in batches.

use super::{filled, looped::in_a_loop};
use crate::entry::Subject;
use crate::{Batch, Buffers, Case, Direction, Entry, Inputs, Kind, Work, filler};
use aead::array::typenum::Unsigned;
use aead::inout::InOutBuf;
use aead::{Aead, AeadInOut, Key, KeyInit, KeySizeUser, Nonce, Payload, Tag};
use aeadkit_calls::traits::FromKey;
use aeadkit_common::{AeadBatch, Backend, Message};
use std::hint::black_box;

type New<A> = fn(&Key<A>, Backend) -> A;
type ManyMessages = fn(&Case, Backend, Calling) -> Option<Work>;

struct Cipher<A: KeySizeUser> {
    new: New<A>,
    batches: Option<ManyMessages>,
}

/// How a cipher that has batches is given many messages.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Calling {
    Batch,
    Loop,
}

impl Entry {
    /// One of our AEADs.
    pub fn aead<A: AeadInOut + FromKey + 'static>(name: &'static str) -> Self {
        Cipher { new: A::from_key, batches: None }.entry(name)
    }

    /// One of our AEADs that also takes batches.
    pub fn batched<A: AeadBatch + FromKey + 'static>(name: &'static str) -> Self {
        Cipher { new: A::from_key, batches: Some(many_messages::<A>) }.entry(name)
    }

    /// Another crate's AEAD.
    pub fn peer_aead<A: AeadInOut + KeyInit + 'static>(
        name: &'static str,
        peer: &'static str,
    ) -> Self {
        Cipher { new: |key, _| A::new(key), batches: None }.entry(name).from_crate(peer)
    }
}

impl<A: AeadInOut + KeySizeUser + 'static> Cipher<A> {
    fn entry(self, name: &'static str) -> Entry {
        let mut entry = Entry::new(name, Kind::Aead, self);
        (entry.key_len, entry.nonce_len) = (A::KeySize::USIZE, A::NonceSize::USIZE);
        entry
    }
}

impl<A: AeadInOut + KeySizeUser + 'static> Subject for Cipher<A> {
    fn compute(&self, inputs: &Inputs, backend: Backend) -> Option<Vec<u8>> {
        let cipher = (self.new)(inputs.key[..].try_into().ok()?, backend);
        let (nonce, aad) = (inputs.nonce[..].try_into().ok()?, &inputs.ad[..]);
        let wire = cipher.encrypt(nonce, Payload { msg: &inputs.message, aad }).ok()?;
        let opened = cipher.decrypt(nonce, Payload { msg: &wire, aad }).ok()?;
        (opened == inputs.message).then_some(wire)
    }

    fn prepare(&self, case: &Case, backend: Backend) -> Option<Work> {
        let new = self.new;
        match (case.batch, self.batches) {
            (Batch::One, _) => one_message(*case, new, backend),
            (_, Some(batches)) => batches(case, backend, Calling::Batch),
            (batch, None) if batch.is_packets() => {
                in_a_loop(*case, move || new(&filled(), backend))
            }
            (_, None) => None,
        }
    }

    fn prepare_loop(&self, case: &Case, backend: Backend) -> Option<Work> {
        self.batches.filter(|_| case.batch != Batch::One)?(case, backend, Calling::Loop)
    }
}

/// Repeats `call`, under one key or setting it up each time.
fn keyed<A: KeySizeUser + 'static>(
    case: &Case,
    new: New<A>,
    backend: Backend,
    mut call: impl FnMut(&A) -> aead::Result<()> + 'static,
) -> Work {
    let key = filled();
    let kept = (!case.key_setup).then(|| new(&key, backend));
    Box::new(move || {
        let outcome = match &kept {
            Some(cipher) => call(cipher),
            None => call(&new(black_box(&key), backend)),
        };
        outcome.expect("a benchmark's input is valid");
    })
}

/// Works from one buffer to another, as SUPERCOP's interface does. An output that the detached
/// methods cannot express is copied and then handled in place, and the copy is timed too.
fn one_message<A: AeadInOut + KeySizeUser + 'static>(
    case: Case,
    new: New<A>,
    backend: Backend,
) -> Option<Work> {
    let (cipher, nonce): (A, Nonce<A>) = (new(&filled(), backend), filled());
    let (mut input, ad) = (filler(case.len), filler(case.ad_len));
    let mut wire = cipher.encrypt(&nonce, Payload { msg: &input, aad: &ad }).ok()?;
    let mut body = input.clone();
    let tag = cipher.encrypt_inout_detached(&nonce, &ad, body.as_mut_slice().into()).ok();
    if case.direction == Direction::Decrypt {
        input = if tag.is_some() { body } else { wire.clone() };
    }
    let mut buffers = Buffers::new(&input, case.len, case.offset);
    Some(keyed(&case, new, backend, move |cipher| {
        let ((input, output), nonce) = (buffers.split(), black_box(&nonce));
        if let Some(tag) = &tag {
            let buffer = InOutBuf::new(input, output).expect("equal lengths");
            match case.direction {
                Direction::Encrypt => {
                    black_box(cipher.encrypt_inout_detached(nonce, &ad, buffer)).map(drop)
                }
                Direction::Decrypt => cipher.decrypt_inout_detached(nonce, &ad, buffer, tag),
            }
        } else {
            wire.clear();
            wire.extend_from_slice(input);
            match case.direction {
                Direction::Encrypt => cipher.encrypt_in_place(nonce, &ad, &mut wire),
                Direction::Decrypt => cipher.decrypt_in_place(nonce, &ad, &mut wire),
            }
        }
    }))
}

/// Works from one buffer to another. A batch's time includes making the list of messages.
fn many_messages<A: AeadBatch + FromKey + 'static>(
    case: &Case,
    backend: Backend,
    calling: Calling,
) -> Option<Work> {
    let (lengths, ad, direction) = (case.lengths(), filler(case.ad_len), case.direction);
    // Equal keys take as long as different ones, and can all open the same packets.
    let keys: Vec<_> = (0..case.batch.keys()).map(|_| A::from_key(&filled(), backend)).collect();
    let (nonce, mut sealed): (Nonce<A>, _) = (filled(), filler(lengths.iter().sum()));
    let (mut rest, mut tags) = (&mut sealed[..], Vec::new());
    for &len in &lengths {
        let buffer = rest.split_off_mut(..len)?;
        tags.push(keys[0].encrypt_inout_detached(&nonce, &ad, buffer.into()).ok()?);
    }
    let (mut buffers, mut turn) = (Buffers::new(&sealed, sealed.len(), case.offset), 0);
    Some(keyed(case, A::from_key, backend, move |cipher| {
        let (mut inputs, mut outputs) = buffers.split();
        let parts = lengths.iter().zip(&tags).map(|(&len, tag): (&usize, &Tag<A>)| {
            let parts = inputs.split_off(..len).zip(outputs.split_off_mut(..len));
            let (input, output) = parts.expect("the lengths add up");
            (input, output, tag)
        });
        if keys.len() > 1 {
            turn = (turn + lengths.len()) % keys.len();
        }
        if calling == Calling::Loop {
            return parts.enumerate().try_for_each(|(index, (input, output, tag))| {
                let key = if keys.len() == 1 { cipher } else { &keys[turn + index] };
                let (nonce, buffer) =
                    (black_box(&nonce), InOutBuf::new(input, output).expect("equal lengths"));
                match direction {
                    Direction::Encrypt => {
                        black_box(key.encrypt_inout_detached(nonce, &ad, buffer)).map(drop)
                    }
                    Direction::Decrypt => key.decrypt_inout_detached(nonce, &ad, buffer, tag),
                }
            });
        }
        let messages = parts.map(|(input, output, tag)| {
            Message::<A>::with_tag(nonce.clone(), &ad, output, tag.clone()).reading_from(input)
        });
        if keys.len() == 1 {
            let mut batch: Vec<_> = messages.collect();
            return match direction {
                Direction::Encrypt => cipher.encrypt_batch(&mut batch),
                Direction::Decrypt => cipher.decrypt_batch(&mut batch),
            };
        }
        let mut batch: Vec<_> = keys[turn..].iter().zip(messages).collect();
        match direction {
            Direction::Encrypt => A::encrypt_batch_with_keys(&mut batch),
            Direction::Decrypt => A::decrypt_batch_with_keys(&mut batch),
        }
    }))
}
