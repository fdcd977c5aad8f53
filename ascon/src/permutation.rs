//! The permutation by itself.

use crate::forms;
use aeadkit_common::Backend;

/// Ascon-p of NIST SP 800-232, section 3, with 1 to 12 rounds. It has no key, and protects nothing by
/// itself.
///
/// ```
/// // The first state of Ascon-Hash256.
/// let mut state = [0x0000_0801_00cc_0002, 0, 0, 0, 0];
/// aeadkit_ascon::AsconP::<12>::new().permute(&mut state);
/// assert_eq!(state[0], 0x9b1e_5494_e934_d681);
/// ```
///
/// No other number of rounds compiles:
///
/// ```compile_fail,E0080
/// aeadkit_ascon::AsconP::<0>::new();
/// ```
/// ```compile_fail,E0080
/// aeadkit_ascon::AsconP::<13>::new();
/// ```
#[derive(Clone, Copy, Debug)]
pub struct AsconP<const ROUNDS: usize>(Backend);

impl<const ROUNDS: usize> AsconP<ROUNDS> {
    /// The permutation on the best back end.
    pub fn new() -> Self {
        Self::with_backend(Backend::best())
    }

    /// Like `new`, but on the given back end.
    pub fn with_backend(backend: Backend) -> Self {
        const { assert!(1 <= ROUNDS && ROUNDS <= 12, "there are 1 to 12 rounds") };
        Self(backend)
    }

    /// The back end that it runs on.
    pub fn backend(&self) -> Backend {
        self.0
    }

    /// Permutes the words S0 to S4. The standard reads each from its bytes in little-endian order.
    pub fn permute(&self, state: &mut [u64; 5]) {
        forms::last_rounds(self.0, state, ROUNDS);
    }
}

impl<const ROUNDS: usize> Default for AsconP<ROUNDS> {
    fn default() -> Self {
        Self::new()
    }
}
