//! Every way into an AEAD, on slices, so that the suite is compiled once for all types.
#![allow(deprecated, reason = "`AeadInPlace` is deprecated, but its users must get the same bytes")]

use crate::keys::keyed;
use crate::memory::{Placed, without_allocating};
use crate::vectors::Inputs;
use aead::array::{Array, ArraySize};
use aead::inout::InOutBuf;
use aead::{Aead, AeadInOut, AeadInPlace, Buffer, Payload, Result};
use aeadkit_common::{AeadBatch, Backend, Encryptor, Message, Piecewise, WithBackend};

/// An AEAD with a key. Nonces and tags must have the right size.
pub trait Cipher: Send + Sync {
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

fn apart<'a>(input: &'a [u8], output: &'a mut [u8]) -> InOutBuf<'a, 'a, u8> {
    InOutBuf::new(input, output).expect("equal lengths")
}

impl<A: AeadInOut + Send + Sync> Cipher for A {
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
    pub buffer: Placed,
    pub tag: Vec<u8>,
    pub is_accepted: bool,
}

pub(super) type RunBatch = fn(&[u8], Backend, &mut [Packet], bool) -> Result<()>;

/// `encrypt_batch` or `decrypt_batch`, which must not allocate.
pub(super) fn run_batch<A: AeadBatch + WithBackend>(
    key: &[u8],
    backend: Backend,
    packets: &mut [Packet],
    decrypt: bool,
) -> Result<()> {
    let (mut messages, mut results) = (Vec::new(), Vec::new());
    for Packet { nonce, ad, buffer, tag, is_accepted } in packets {
        let (ad, buffer) = (Placed::as_ref(ad), buffer.as_mut());
        messages.push(Message::<A>::with_tag(sized(nonce), ad, buffer, sized(tag)));
        results.push((tag, is_accepted));
    }
    let cipher = keyed::<A>(key, backend);
    let method = if decrypt { A::decrypt_batch } else { A::encrypt_batch };
    let outcome = without_allocating(|| method(&cipher, &mut messages));
    for (message, (tag, is_accepted)) in messages.iter().zip(results) {
        tag.copy_from_slice(&message.tag);
        *is_accepted = message.verdict().is_ok();
    }
    outcome
}

/// An `Encryptor` of any cipher. It is gone after `finish`.
pub(super) trait AnyEncryptor {
    fn update_len(&self, piece_len: usize) -> usize;
    fn finish_len(&self) -> usize;
    fn update(&mut self, piece: &[u8], output: &mut [u8]) -> Result<usize>;
    fn finish(&mut self, output: &mut [u8]) -> Result<usize>;
}

impl<E: Encryptor> AnyEncryptor for Option<E> {
    fn update_len(&self, piece_len: usize) -> usize {
        self.as_ref().expect("unfinished").update_len(piece_len)
    }

    fn finish_len(&self) -> usize {
        self.as_ref().expect("unfinished").finish_len()
    }

    fn update(&mut self, piece: &[u8], output: &mut [u8]) -> Result<usize> {
        self.as_mut().expect("unfinished").update(piece, output)
    }

    fn finish(&mut self, output: &mut [u8]) -> Result<usize> {
        self.take().expect("unfinished").finish(output)
    }
}

pub(super) type WithEncryptor = fn(&Inputs, Backend, &mut dyn FnMut(&mut dyn AnyEncryptor));

/// Lends `work` an encryptor that has taken in all of `inputs` but the message.
pub(super) fn with_encryptor<A: Piecewise + WithBackend>(
    inputs: &Inputs,
    backend: Backend,
    work: &mut dyn FnMut(&mut dyn AnyEncryptor),
) {
    let (cipher, nonce) = (keyed::<A>(&inputs.key, backend), sized(&inputs.nonce));
    work(&mut Some(without_allocating(|| cipher.encryptor(&nonce, &inputs.ad)).expect("legal")));
}
