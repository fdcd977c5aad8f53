//! The checks of a hash whose state can be saved.

use crate::backends;
use crate::random::Bytes;
use aeadkit_common::Backend;
use digest::Update;
use digest::common::hazmat::{SerializableState, SerializedState};

/// After any part of a message, every back end saves the same bytes, and they go on as the original.
pub fn check_resuming<H: SerializableState + Update>(
    new: fn(Backend) -> H,
    finish: fn(H) -> Vec<u8>,
) {
    let message = Bytes::new(1).vec(200);
    let expected = finish(new(Backend::best()).chain(&message));
    for (front, back) in (0..=message.len()).map(|at| message.split_at(at)) {
        let saved = new(Backend::best()).chain(front).serialize();
        for backend in backends() {
            assert_eq!(
                front.chunks(7).fold(new(backend), H::chain).serialize(),
                saved,
                "{backend}"
            );
        }
        let restored = H::deserialize(&saved).expect("our own bytes");
        assert_eq!(restored.serialize(), saved);
        assert_eq!(finish(restored.chain(back)), expected, "after {} bytes", front.len());
    }
}

/// The values that are accepted for one byte of a saved state.
pub fn accepted_at<H: SerializableState>(hash: &H, at: usize) -> Vec<u8> {
    let mut saved: SerializedState<H> = hash.serialize();
    let is_accepted = |&value: &u8| {
        saved[at] = value;
        H::deserialize(&saved).is_ok()
    };
    (0..=255).filter(is_accepted).collect()
}
