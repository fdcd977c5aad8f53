//! The stored form of a hash in progress, which the README describes. It must never change.

use crate::primitive::{Format, Hashing, State, state_of};
use aeadkit_common::secret::Secret;
use digest::array::{Array, ArraySize};
use digest::common::hazmat::DeserializeStateError;

const VERSION: u8 = 1;
const HEADER_LEN: usize = 3;

// The functions' numbers in their IVs.
pub const HASH: u8 = 2;
pub const XOF: u8 = 3;
pub const CXOF: u8 = 4;

pub fn write<N: ArraySize>(function: u8, position: usize, states: &[&State<u64>]) -> Array<u8, N> {
    let mut bytes = Array::<u8, N>::default();
    bytes[..HEADER_LEN].copy_from_slice(&[VERSION, function, position as u8]);
    // `state_of` is its own inverse, so these are the specification's words.
    let words = states.iter().flat_map(|state| state_of(**state));
    for (to, word) in bytes[HEADER_LEN..].as_chunks_mut().0.iter_mut().zip(words) {
        *to = word.to_le_bytes();
    }
    bytes
}

/// The position in the block, and the first state.
pub fn read(
    function: u8,
    bytes: &[u8],
) -> Result<(usize, Secret<State<u64>>), DeserializeStateError> {
    match *bytes {
        [VERSION, saved, position, ..]
            if saved == function && usize::from(position) < Hashing::RATE =>
        {
            Ok((position.into(), state(bytes, 0)))
        }
        _ => Err(DeserializeStateError),
    }
}

pub fn state(bytes: &[u8], index: usize) -> Secret<State<u64>> {
    let words = &bytes[HEADER_LEN..].as_chunks().0[5 * index..];
    Secret(state_of(core::array::from_fn(|i| u64::from_le_bytes(words[i]))))
}
