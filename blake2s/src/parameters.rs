//! The parameter block.

use crate::primitive::{Chain, IV};
use aeadkit_common::cpu::Words;
use aeadkit_common::{Backend, each};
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
    pub(crate) salt: [u8; 8],
    pub(crate) personalisation: [u8; 8],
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
        let sizes = u32::from_le_bytes([output_len as u8, key_len as u8, fanout, depth]);
        let words = |bytes: [u8; 8], i: usize| u32::read_le(&bytes[4 * i..]);
        let (s, p) = (self.salt, self.personalisation);
        let block = [[sizes, 0, 0, 0], [words(s, 0), words(s, 1), words(p, 0), words(p, 1)]];
        let mut chain = [0; 32];
        each!(i in 8 => (block[i / 4][i % 4] ^ IV[i / 4][i % 4]).write_le(&mut chain[4 * i..]));
        chain
    }
}

fn filled_up(bytes: &[u8]) -> Result<[u8; 8], InvalidLength> {
    let mut field = [0; 8];
    field.get_mut(..bytes.len()).ok_or(InvalidLength)?.copy_from_slice(bytes);
    Ok(field)
}
