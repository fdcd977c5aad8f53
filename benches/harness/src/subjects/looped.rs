//! Authenticated ciphers that take a burst one message at a time, whatever their interface.

use crate::entry::Subject;
use crate::{Batch, Buffers, Case, Direction, Entry, Inputs, Kind, Work, filler};
use aead::array::typenum::Unsigned;
use aead::{AeadInOut, inout::InOutBuf};
use aeadkit_common::Backend;
use std::hint::black_box;

/// The quickest way to call an AEAD. On the `wire`, its tag follows its ciphertext.
pub trait Calls: 'static {
    /// The size of a nonce.
    const NONCE_LEN: usize;
    /// The size of a tag.
    const TAG_LEN: usize;

    /// Code that works only in place may take the message from `wire`, which once held a copy.
    fn seal(&self, nonce: &[u8], ad: &[u8], message: &[u8], wire: &mut [u8]) -> Option<()>;
    /// It must leave `wire` as it was.
    fn open(&self, nonce: &[u8], ad: &[u8], wire: &mut [u8], message: &mut [u8]) -> Option<()>;
}

impl<A: AeadInOut + 'static> Calls for A {
    const NONCE_LEN: usize = A::NonceSize::USIZE;
    const TAG_LEN: usize = A::TagSize::USIZE;

    fn seal(&self, nonce: &[u8], ad: &[u8], message: &[u8], wire: &mut [u8]) -> Option<()> {
        let (body, tag) = wire.split_at_mut(message.len());
        let buffer = InOutBuf::new(message, body).ok()?;
        tag.copy_from_slice(&self.encrypt_inout_detached(nonce.try_into().ok()?, ad, buffer).ok()?);
        Some(())
    }

    fn open(&self, nonce: &[u8], ad: &[u8], wire: &mut [u8], message: &mut [u8]) -> Option<()> {
        let (body, tag) = wire.split_at(message.len());
        let buffer = InOutBuf::new(body, message).ok()?;
        self.decrypt_inout_detached(nonce.try_into().ok()?, ad, buffer, tag.try_into().ok()?).ok()
    }
}

/// Takes the messages of `case` one after the other, under keys that `new` sets up.
pub fn in_a_loop<C: Calls>(case: Case, new: impl Fn() -> C + 'static) -> Option<Work> {
    let (lengths, ad, nonce) = (case.lengths(), filler(case.ad_len), filler(C::NONCE_LEN));
    // Equal keys take as long as different ones, and can all open the same packets.
    let keys: Vec<_> = (0..case.batch.keys()).map(|_| new()).collect();
    let (mut plain, mut sealed) = (Vec::new(), Vec::new());
    for &len in &lengths {
        let mut wire = filler(len + C::TAG_LEN);
        keys[0].seal(&nonce, &ad, &filler(len), &mut wire)?;
        plain.extend(filler(len));
        sealed.extend(wire);
    }
    let (mut buffers, mut turn) = (Buffers::new(&sealed, plain.len(), case.offset), 0);
    buffers.split_mut().1.copy_from_slice(&plain);
    Some(Box::new(move || {
        let (mut wires, mut messages) = buffers.split_mut();
        for &len in &lengths {
            let wire = wires.split_off_mut(..len + C::TAG_LEN).expect("the lengths add up");
            let message = messages.split_off_mut(..len).expect("the lengths add up");
            let fresh = case.key_setup.then(&new);
            turn = if turn + 1 < keys.len() { turn + 1 } else { 0 };
            let (key, nonce) = (fresh.as_ref().unwrap_or(&keys[turn]), black_box(&nonce));
            let outcome = match case.direction {
                Direction::Encrypt => key.seal(nonce, &ad, message, wire),
                Direction::Decrypt => key.open(nonce, &ad, wire, message),
            };
            outcome.expect("a benchmark's input is valid");
        }
    }))
}

/// A crate that lacks RustCrypto's traits: how it sets up a key, and that key's length.
struct Foreign<C>(fn(&[u8]) -> C, usize);

impl Entry {
    /// Such a crate's AEAD.
    pub fn foreign_aead<C: Calls>(name: &'static str, key_len: usize, new: fn(&[u8]) -> C) -> Self {
        let mut entry = Entry::new(name, Kind::Aead, Foreign(new, key_len));
        (entry.key_len, entry.nonce_len) = (key_len, C::NONCE_LEN);
        entry
    }
}

impl<C: Calls> Subject for Foreign<C> {
    fn compute(&self, Inputs { key, nonce, ad, message }: &Inputs, _: Backend) -> Option<Vec<u8>> {
        let (cipher, mut opened) = (self.0(key), vec![0; message.len()]);
        let mut wire = [message, &vec![0; C::TAG_LEN][..]].concat();
        cipher.seal(nonce, ad, message, &mut wire)?;
        cipher.open(nonce, ad, &mut wire, &mut opened)?;
        (opened == *message).then_some(wire)
    }

    fn prepare(&self, case: &Case, _: Backend) -> Option<Work> {
        let (new, key) = (self.0, filler(self.1));
        let is_looped = case.batch == Batch::One || case.batch.is_packets();
        is_looped.then(|| in_a_loop(*case, move || new(black_box(&key))))?
    }
}
