//! The Prøst permutations, with COPA, OTR and APE.
#![cfg(feature = "proest")]

mod model;

use aead::array::typenum::Unsigned;
use aeadkit_proest::*;
use aeadkit_tests::conformance::{Cipher, Expansion};
use aeadkit_tests::keys::{Keyed, keyed};
use aeadkit_tests::vectors::{Inputs, rows};
use aeadkit_tests::{backends, conformance, random::Stream};

const fn padded(block: usize, tag: usize) -> Expansion {
    Expansion::Padded { block, tag }
}

conformance!(copa_128: Proest128Copa [], model::copa, expansion = padded(32, 16));
conformance!(copa_256: Proest256Copa [], model::copa, expansion = padded(64, 32));
conformance!(otr_128: Proest128Otr [], model::otr, expansion = padded(32, 16), widest_batch = 2048);
conformance!(otr_256: Proest256Otr [], model::otr, expansion = padded(64, 32), widest_batch = 2048);
conformance!(ape_128: Proest128Ape [], model::ape, expansion = padded(16, 16), widest_batch = 64);
conformance!(ape_256: Proest256Ape [], model::ape, expansion = padded(32, 32), widest_batch = 64);
aeadkit_tests::huge!(huge_in_one_call: copa_128 otr_256);

type Direction<const N: usize> = fn(Backend, &mut [u8; N]);

fn check_permutation<const N: usize>(name: &str, permute: Direction<N>, invert: Direction<N>) {
    let check = |input: [u8; N], output: [u8; N]| {
        assert_eq!(model::permute(&input), output);
        for backend in backends() {
            let mut state = input;
            permute(backend, &mut state);
            assert_eq!(state, output, "{backend}");
            invert(backend, &mut state);
            assert_eq!(state, input, "{backend}");
        }
    };
    for row in rows(&format!("{name}.block")) {
        check(row.array(0), row.array(1));
        check(row.array(2), row.array(0));
    }
    for input in (0..100).map(|seed| Stream::new(seed).array()) {
        check(input, model::permute(&input).try_into().unwrap());
    }
}

#[test]
fn permutations() {
    check_permutation(
        "Proest128",
        |backend, state| Proest128::with_backend(backend).permute(state),
        |backend, state| Proest128::with_backend(backend).invert(state),
    );
    check_permutation(
        "Proest256",
        |backend, state| Proest256::with_backend(backend).permute(state),
        |backend, state| Proest256::with_backend(backend).invert(state),
    );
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
        ape_128::subject().check_forgery(&inputs, &model::ape_of_blocks(&inputs, &padded, &[]));
    }
}

/// APE compares a state, which any change on the wire would scramble as a whole.
#[test]
fn every_byte_of_the_state_that_ape_reaches_counts() {
    for subject in [ape_128::subject(), ape_256::subject()] {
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
