//! Saved states of the hash.

use aeadkit_blake2s::digest::common::hazmat::SerializableState;
use aeadkit_blake2s::{Backend, Blake2s, Digest, Parameters, consts::U20};
use aeadkit_suite::backends;
use aeadkit_suite::saved::{accepted_at, check_resuming};

/// The saved state after the bytes 0 to 69, computed by a Python transcription of RFC 7693 and of the
/// format in the README.
const SAVED: &str = "0114460000000000000073616c74000000006d79206170700000\
    6b06f4c65c1eda661dec73b915e7264eaf2201d60d0779caad3b521f0b2ecb7c404142434445";

fn salted(backend: Backend) -> Blake2s<U20> {
    let parameters =
        Parameters::default().salt(b"salt").unwrap().personalisation(b"my app").unwrap();
    Blake2s::with_parameters(&parameters.backend(backend))
}

#[test]
fn the_format_is_fixed_and_bad_bytes_are_refused() {
    let hash = salted(Backend::best()).chain_update(Vec::from_iter(0..70));
    assert_eq!(hex::encode(hash.serialize()), format!("{SAVED:0<244}"));
    assert_eq!(accepted_at(&hash, 0), [1]);
    assert_eq!(accepted_at(&hash, 1), [20]);
    // Six bytes are buffered, so a length that implies fewer buffered bytes is refused.
    let lengths = (1..=255).filter(|len| !(1..6).contains(&(len % 64)));
    assert_eq!(accepted_at(&hash, 2), Vec::from_iter(lengths));
    for unused in 64..122 {
        assert_eq!(accepted_at(&hash, unused), [0]);
    }
}

#[test]
fn a_restored_state_goes_on_as_the_original() {
    check_resuming(salted, |hash| hash.finalize().to_vec());
}

#[test]
fn a_restored_state_resets_to_its_parameters() {
    let fresh = salted(Backend::best());
    let mut hash =
        Blake2s::<U20>::deserialize(&fresh.clone().chain_update([1; 99]).serialize()).unwrap();
    hash.reset();
    assert_eq!(hash.finalize(), fresh.finalize());
}

#[test]
fn the_greatest_length_does_not_overflow() {
    let mut saved = salted(Backend::best()).serialize();
    saved[2..10].fill(0xff);
    let hash = Blake2s::<U20>::deserialize(&saved).unwrap();
    assert_eq!(hash.serialize(), saved);
    assert_ne!(hash.clone().chain_update([0; 200]).finalize(), hash.finalize());
}

#[test]
fn it_knows_its_back_end() {
    for backend in backends() {
        assert_eq!(salted(backend).backend(), backend);
    }
}
