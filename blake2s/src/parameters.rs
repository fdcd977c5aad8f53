//! The parameter block.

use crate::compress::{Chain, IV};
use aeadkit_common::Backend;
use digest::InvalidLength;
use digest::array::ArraySize;
use digest::consts::U32;
use digest::typenum::{IsLessOrEqual, NonZero, True};

/// The sizes that an output may have: [`U1`](digest::consts::U1) to [`U32`].
pub trait OutputSize: ArraySize + NonZero + IsLessOrEqual<U32, Output = True> {}

impl<N: ArraySize + NonZero + IsLessOrEqual<U32, Output = True>> OutputSize for N {}

/// A salt, a personalisation and a back end, for a hash or a MAC.
///
/// The default is no salt, no personalisation and the best back end.
#[derive(Clone, Copy, Debug)]
pub struct Parameters {
    salt: [u8; 8],
    personalisation: [u8; 8],
    pub(crate) backend: Backend,
}

impl Default for Parameters {
    #[inline]
    fn default() -> Self {
        Self::on(Backend::best())
    }
}

impl Parameters {
    #[inline]
    pub(crate) fn on(backend: Backend) -> Self {
        Self { salt: [0; 8], personalisation: [0; 8], backend }
    }

    /// Sets the salt, which is filled up with zeros.
    ///
    /// # Errors
    /// If it has more than 8 bytes.
    pub fn salt(self, salt: &[u8]) -> Result<Self, InvalidLength> {
        Ok(Self { salt: filled_up(salt)?, ..self })
    }

    /// Sets the personalisation, which is filled up with zeros.
    ///
    /// # Errors
    /// If it has more than 8 bytes.
    pub fn personalisation(self, personalisation: &[u8]) -> Result<Self, InvalidLength> {
        Ok(Self { personalisation: filled_up(personalisation)?, ..self })
    }

    /// Sets the back end.
    #[must_use]
    pub fn backend(self, backend: Backend) -> Self {
        Self { backend, ..self }
    }

    /// The chain before the first block. Both lengths are at most 32.
    #[inline]
    pub(crate) fn first_chain(&self, output_len: usize, key_len: usize) -> Chain {
        let (fanout, depth) = (1, 1);
        let mut chain = [0; 32];
        chain[..4].copy_from_slice(&[output_len as u8, key_len as u8, fanout, depth]);
        chain[16..24].copy_from_slice(&self.salt);
        chain[24..].copy_from_slice(&self.personalisation);
        for (word, iv) in chain.as_chunks_mut().0.iter_mut().zip(IV.as_flattened()) {
            *word = (u32::from_le_bytes(*word) ^ iv).to_le_bytes();
        }
        chain
    }
}

fn filled_up(bytes: &[u8]) -> Result<[u8; 8], InvalidLength> {
    let mut field = [0; 8];
    field.get_mut(..bytes.len()).ok_or(InvalidLength)?.copy_from_slice(bytes);
    Ok(field)
}
