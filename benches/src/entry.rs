//! From a cipher's type to work that can be timed.

use crate::{Batch, Buffers, Case, Direction, Work, filler};
use aead::array::{Array, ArraySize, typenum::Unsigned};
use aead::inout::InOutBuf;
use aead::{Aead, AeadInOut, Key, KeyInit, Nonce, Payload};
use aeadkit_common::{AeadBatch, Backend, Message, WithBackend};
use std::hint::black_box;

type Prepare = Box<dyn Fn(&Case, Backend) -> Option<Work>>;

/// A cipher, hash or other function that can be timed.
pub struct Entry {
    /// The name of our type. A peer has the name of the type that it competes with.
    pub name: &'static str,
    /// For a peer, its crate. Peers ignore the back end.
    pub peer: Option<&'static str>,
    /// For one of our AEADs, the means to compare its bytes with another library's.
    pub bytes: Option<Bytes>,
    prepare: Prepare,
}

/// An AEAD's sizes and output.
pub struct Bytes {
    /// The size of a key.
    pub key_len: usize,
    /// The size of a nonce.
    pub nonce_len: usize,
    /// `Aead::encrypt` of a message with associated data, under the [`filler`] key and nonce.
    pub seal: fn(&[u8], &[u8]) -> Option<Vec<u8>>,
}

impl Entry {
    /// The work for `case`, if this entry can do it.
    pub fn prepare(&self, case: &Case, backend: Backend) -> Option<Work> {
        (self.prepare)(case, backend)
    }

    /// One of our AEADs.
    pub fn aead<A: AeadInOut + WithBackend + 'static>(name: &'static str) -> Self {
        let bytes = Bytes {
            key_len: A::KeySize::USIZE,
            nonce_len: A::NonceSize::USIZE,
            seal: |msg, aad| {
                A::with_backend(&filled(), Backend::best())
                    .encrypt(&filled(), Payload { msg, aad })
                    .ok()
            },
        };
        let prepare =
            |case: &Case, backend| one_message(case, move |key| A::with_backend(key, backend));
        Self { name, peer: None, bytes: Some(bytes), prepare: Box::new(prepare) }
    }

    /// One of our AEADs that also takes batches.
    pub fn batched<A: AeadBatch + WithBackend + 'static>(name: &'static str) -> Self {
        let Self { bytes, prepare: one, .. } = Self::aead::<A>(name);
        let prepare = move |case: &Case, backend| match case.batch {
            Batch::One => one(case, backend),
            _ => many_messages(case, A::with_backend(&filled(), backend)),
        };
        Self { name, peer: None, bytes, prepare: Box::new(prepare) }
    }

    /// Another crate's AEAD.
    pub fn peer_aead<A: AeadInOut + KeyInit + 'static>(
        name: &'static str,
        peer: &'static str,
    ) -> Self {
        Self {
            name,
            peer: Some(peer),
            bytes: None,
            prepare: Box::new(|case, _| one_message(case, A::new)),
        }
    }

    /// Any other function of one buffer: a hash, a MAC, or a block cipher on many blocks.
    ///
    /// `make` may decline a case. Those with associated data or a batch never reach it.
    pub fn function<F: FnMut(&mut [u8]) + 'static>(
        name: &'static str,
        make: impl Fn(&Case, Backend) -> Option<F> + 'static,
    ) -> Self {
        let prepare = move |case: &Case, backend| {
            if case.ad_len > 0 || case.batch != Batch::One {
                return None;
            }
            let (mut function, mut buffers) = (make(case, backend)?, Buffers::new(&[], case.len));
            Some(Box::new(move || function(buffers.split().1)) as Work)
        };
        Self { name, peer: None, bytes: None, prepare: Box::new(prepare) }
    }

    /// Marks the entry as another crate's.
    pub fn from_crate(self, peer: &'static str) -> Self {
        Self { peer: Some(peer), ..self }
    }
}

fn filled<N: ArraySize>() -> Array<u8, N> {
    filler(N::USIZE)[..].try_into().expect("N bytes")
}

/// Works from one buffer to another, as SUPERCOP's interface does. An output that the detached
/// methods cannot express is copied and then handled in place, and the copy is timed too.
fn one_message<A: AeadInOut + aead::KeySizeUser + 'static>(
    case: &Case,
    new: impl Fn(&Key<A>) -> A + 'static,
) -> Option<Work> {
    let (key, nonce, ad): (Key<A>, Nonce<A>, _) = (filled(), filled(), filler(case.ad_len));
    let (cipher, mut input, case) = (new(&key), filler(case.len), *case);
    let mut wire = cipher.encrypt(&nonce, Payload { msg: &input, aad: &ad }).ok()?;
    let mut body = input.clone();
    let tag = cipher.encrypt_inout_detached(&nonce, &ad, body.as_mut_slice().into()).ok();
    if case.direction == Direction::Decrypt {
        input = if tag.is_some() { body } else { wire.clone() };
    }
    let mut buffers = Buffers::new(&input, case.len);
    let mut call = move |cipher: &A| {
        let ((input, output), nonce) = (buffers.split(), black_box(&nonce));
        let outcome = if let Some(tag) = &tag {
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
        };
        outcome.expect("a benchmark's input is valid");
    };
    (case.batch == Batch::One).then(|| {
        Box::new(move || if case.key_setup { call(&new(black_box(&key))) } else { call(&cipher) })
            as Work
    })
}

/// Batches work in place, so the time of a decryption includes copying the ciphertexts back.
fn many_messages<A: AeadBatch + 'static>(case: &Case, cipher: A) -> Option<Work> {
    let (lengths, ad, direction) = (case.lengths(), filler(case.ad_len), case.direction);
    let (nonce, mut sealed): (Nonce<A>, _) = (filled(), filler(lengths.iter().sum()));
    let (mut rest, mut tags) = (&mut sealed[..], Vec::new());
    for &len in &lengths {
        tags.push(
            cipher.encrypt_inout_detached(&nonce, &ad, rest.split_off_mut(..len)?.into()).ok()?,
        );
    }
    let mut buffers = Buffers::new(&sealed, sealed.len());
    Some(Box::new(move || {
        let (sealed, mut rest) = buffers.split();
        if direction == Direction::Decrypt {
            rest.copy_from_slice(sealed);
        }
        let message = |(&len, tag): (&usize, &Array<u8, A::TagSize>)| {
            let buffer = rest.split_off_mut(..len).expect("the lengths add up");
            Message::<A>::with_tag(nonce.clone(), &ad, buffer, tag.clone())
        };
        let mut messages: Vec<_> = lengths.iter().zip(&tags).map(message).collect();
        let outcome = match direction {
            Direction::Encrypt => cipher.encrypt_batch(&mut messages),
            Direction::Decrypt => cipher.decrypt_batch(&mut messages),
        };
        outcome.expect("a benchmark's input is valid");
    }))
}
