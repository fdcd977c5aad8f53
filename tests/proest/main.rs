//! The Prøst permutations, with COPA, OTR and APE.

use aead::array::typenum::Unsigned;
use aeadkit_proest::*;
use aeadkit_suite::conformance::Cipher;
use aeadkit_suite::keys::{Keyed, keyed};
use aeadkit_suite::vectors::{Inputs, rows};
use aeadkit_suite::{backends, models::proest as model, subjects};

aeadkit_suite::huge!(huge_in_one_call: Proest128Copa Proest256Otr);

/// The conformance suite reads the first two columns of these files. This test reads the third, the
/// inverse.
#[test]
fn the_permutations_have_the_known_inverses() {
    for subject in [subjects::Proest128(), subjects::Proest256()] {
        for row in rows(&format!("{}.block", subject.row.name)) {
            assert_eq!(model::permute(&row.bytes(2)), row.bytes(0));
            subject.check_model(&Inputs { message: row.bytes(2), ..subject.inputs(1, 0) });
        }
    }
}

/// The lengths of message for which a detached decryption accepts `wire`.
fn detached_lengths<A: AeadInOut>(cipher: &A, nonce: &[u8], ad: &[u8], wire: &[u8]) -> Vec<usize> {
    let accepts = |&len: &usize| {
        let (mut body, mut tag) = (wire[..len].to_vec(), Tag::<A>::default());
        tag[..wire.len() - len].copy_from_slice(&wire[len..]);
        let nonce = nonce.try_into().unwrap();
        let verdict = cipher.decrypt_inout_detached(nonce, ad, body.as_mut_slice().into(), &tag);
        assert!(verdict.is_ok() || body.iter().all(|&byte| byte == 0));
        verdict.is_ok()
    };
    (wire.len().saturating_sub(A::TagSize::USIZE)..=wire.len()).filter(accepts).collect()
}

/// Returns how many rows of `Proest.reject` it tried.
fn check_strictness<A: AeadInOut + Keyed>(name: &str) -> usize {
    let cases: Vec<_> = rows("Proest.reject").into_iter().filter(|row| row.0[0] == name).collect();
    for backend in backends() {
        for row in &cases {
            let [key, nonce, ad, wire] = [2, 3, 4, 5].map(|field| row.bytes(field));
            let (cipher, mut buffer, why) = (keyed::<A>(&key, backend), wire.clone(), &row.0[1]);
            assert!(cipher.open_attached(false, &nonce, &ad, &mut buffer).is_err(), "{name} {why}");
            assert!(buffer == wire || buffer.iter().all(|&byte| byte == 0), "{name} {why}");
            assert_eq!(detached_lengths(&cipher, &nonce, &ad, &wire), [], "{name} {why}");
        }

        // A message that ends like padding must not open as a shorter one.
        let Inputs { key, nonce, .. } =
            Inputs::generate(1, [A::key_size(), A::NonceSize::USIZE, 0, 0]);
        let (cipher, message) = (keyed::<A>(&key, backend), b"ends in\x80\0\x80\0\0");
        let wire = cipher.seal(&nonce, &[], message).unwrap();
        assert_eq!(cipher.open(&nonce, &[], &wire).unwrap(), message);
        assert_eq!(detached_lengths(&cipher, &nonce, &[], &wire), [message.len()]);
    }
    cases.len()
}

#[test]
fn malformed_lengths_and_padding_are_refused() {
    let tried = check_strictness::<Proest128Copa>("Proest128Copa")
        + check_strictness::<Proest256Copa>("Proest256Copa")
        + check_strictness::<Proest128Otr>("Proest128Otr")
        + check_strictness::<Proest256Otr>("Proest256Otr")
        + check_strictness::<Proest128Ape>("Proest128Ape")
        + check_strictness::<Proest256Ape>("Proest256Ape");
    assert_eq!(tried, rows("Proest.reject").len());
}

/// All the modes share the code that finds the padding.
#[test]
fn only_one_byte_marks_the_padding() {
    let inputs = Inputs::generate(1, [16, 32, 0, 5]);
    for marker in (1..=255).filter(|&marker| marker != 0x80) {
        let padded = [&inputs.message[..], &[marker], &[0; 10]].concat();
        subjects::Proest128Ape()
            .check_forgery(&inputs, &model::ape_of_blocks(&inputs, &padded, &[]));
    }
}

/// APE authenticates by comparing a state. Any change to the ciphertext scrambles all of that state, so
/// this uses the model to make forgeries that are wrong in only one byte of it.
#[test]
fn every_byte_of_the_state_that_ape_reaches_counts() {
    for subject in [subjects::Proest128Ape(), subjects::Proest256Ape()] {
        let inputs = subject.inputs(1, 0, 0);
        let half = inputs.key.len();
        let padded = [&[0x80], &vec![0; half - 1][..]].concat();
        assert_eq!(model::ape_of_blocks(&inputs, &padded, &[]), model::ape(&inputs));
        for at in half..2 * half {
            let fault = [&vec![0; at][..], &[1]].concat();
            subject.check_forgery(&inputs, &model::ape_of_blocks(&inputs, &padded, &fault));
        }
    }
}
