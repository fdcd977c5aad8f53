//! Saved states of the hash and the XOFs.

use super::model;
use aeadkit_ascon::digest::TryCustomizedInit;
use aeadkit_ascon::digest::common::hazmat::SerializableState;
use aeadkit_ascon::*;
use aeadkit_suite::backends;
use aeadkit_suite::saved::{accepted_at, check_resuming};

// These are the saved states after the input "eleven byte". They were computed by a Python
// transcription of SP 800-232 and of the format in the README.
const HASH: &str =
    "01020385878e9baf1f4fd25333b7c89029be5e6cc33ea79e273beeffd8f634db8cbc8f8eced9b48315c48a";
const XOF: &str =
    "0103039c8403441a94eee18f7112004301e39f0eb1ff1c07faa5a09433b20ae8037d03141b16f19dc07abc";
const CXOF: &str = "010403db62a8f42a9dc0d00c161993353c88c0197eac3cf18916a273bffc6a6ebe9f3a33b4f4492e30363e\
    256e726ba9fb926aff589edce7b0aa4354910bd5e3afa3776f0cee51ec1cad6691e673a0fb427c7c";

fn labelled(backend: Backend) -> AsconCxof128 {
    AsconCxof128::customized_with_backend(b"label", backend).unwrap()
}

fn squeezed(xof: impl ExtendableOutput) -> Vec<u8> {
    let mut output = vec![0; 20];
    xof.finalize_xof_into(&mut output);
    output
}

fn check_format<H: SerializableState + Update>(hash: H, expected: &str, function: u8) {
    let hash = hash.chain(b"eleven byte");
    assert_eq!(hex::encode(hash.serialize()), expected);
    assert_eq!(accepted_at(&hash, 0), [1]);
    assert_eq!(accepted_at(&hash, 1), [function]);
    assert_eq!(accepted_at(&hash, 2), [0, 1, 2, 3, 4, 5, 6, 7]);
}

#[test]
fn the_format_is_fixed_and_a_wrong_header_is_refused() {
    check_format(AsconHash256::new(), HASH, 2);
    check_format(AsconXof128::default(), XOF, 3);
    check_format(AsconCxof128::try_new_customized(b"label").unwrap(), CXOF, 4);
}

#[test]
fn a_restored_state_goes_on_as_the_original() {
    check_resuming(AsconHash256::with_backend, |hash| hash.finalize().to_vec());
    check_resuming(AsconXof128::with_backend, squeezed);
    check_resuming(labelled, squeezed);
}

#[test]
fn a_restored_cxof_resets_to_its_customization() {
    let mut xof =
        AsconCxof128::deserialize(&labelled(Backend::best()).chain(b"x").serialize()).unwrap();
    xof.reset();
    assert_eq!(squeezed(xof), model::cxof128(b"label", b"", 20));
}

#[test]
fn each_knows_its_back_end() {
    for backend in backends() {
        assert_eq!(AsconHash256::with_backend(backend).backend(), backend);
        assert_eq!(AsconXof128::with_backend(backend).backend(), backend);
        assert_eq!(labelled(backend).backend(), backend);
    }
}
