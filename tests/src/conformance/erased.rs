//! Every way into an AEAD, on slices, so that the suite is compiled once for all types.
#![allow(deprecated, reason = "`AeadInPlace` is deprecated, but its users must get the same bytes")]

use aead::array::{Array, ArraySize};
use aead::inout::InOutBuf;
use aead::{Aead, AeadInOut, AeadInPlace, Buffer, Payload, Result};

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

pub(super) fn sized<N: ArraySize>(bytes: &[u8]) -> Array<u8, N> {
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
