//! Drives the `SegmentDecryptor`, for the tests and the fuzzer.

use aeadkit_colm::{Colm, StreamError};
use aeadkit_suite::memory::without_allocating;
use aeadkit_suite::{backends, keys::keyed, vectors::Inputs};

/// Returns the plaintext that the decryptor releases and its final result, which must be the same on
/// every back end.
pub fn decrypt<const TAU: usize>(
    inputs: &Inputs,
    pieces: &[&[u8]],
) -> (Vec<u8>, Result<(), StreamError>) {
    let mut outcomes = backends().map(|backend| {
        let (cipher, mut released) =
            (keyed::<Colm<TAU>>(&inputs.key, backend), Vec::with_capacity(inputs.message.len()));
        let end = without_allocating(|| {
            let mut decryptor =
                cipher.decryptor(inputs.nonce[..].try_into().unwrap(), &inputs.ad).unwrap();
            let mut first_error = None;
            // It carries on after an error, as a careless caller would.
            for mut piece in pieces.iter().copied() {
                loop {
                    let outcome = decryptor.next_segment(&mut piece);
                    assert!(first_error.is_none() || outcome.err() == first_error);
                    first_error = outcome.err();
                    let Ok(Some(segment)) = outcome else { break };
                    released.extend(segment);
                }
            }
            let end = decryptor.finish().map(|last| released.extend(last));
            assert!(first_error.is_none() || end.err() == first_error);
            end
        });
        (released, end)
    });
    let first = outcomes.next().unwrap();
    assert!(outcomes.all(|other| other == first));
    first
}
