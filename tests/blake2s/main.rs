//! BLAKE2s.

mod saved;

use aeadkit_blake2s::consts::*;
use aeadkit_blake2s::digest::{FixedOutput, FixedOutputReset};
use aeadkit_blake2s::*;
use aeadkit_suite::models::blake2s as model;
use aeadkit_suite::random::{Bytes, for_all};
use aeadkit_suite::{backends, vectors};

fn output<H: FixedOutput>(hasher: H, pieces: &[&[u8]]) -> Vec<u8> {
    pieces.iter().fold(hasher, H::chain).finalize_fixed().to_vec()
}

aeadkit_suite::huge!(huge_in_pieces: Blake2sMac256);

/// Checks that a hasher gives `expected`, also after a reset and after it has been finalised.
fn check_reuse(mut hasher: impl FixedOutputReset, message: &[u8], expected: &[u8]) {
    hasher.update(&[0xee; 70]);
    hasher.reset();
    hasher.update(message);
    assert_eq!(hasher.finalize_fixed_reset()[..], *expected);
    assert_eq!(output(hasher, &[message]), expected);
}

fn check_size<N: OutputSize>(key: &[u8], parameters: &Parameters, message: &[u8], expected: &[u8]) {
    if key.is_empty() {
        check_reuse(Blake2s::<N>::with_parameters(parameters), message, expected);
    } else {
        check_reuse(Blake2sMac::<N>::with_parameters(key, parameters).unwrap(), message, expected);
    }
}

/// Checks every back end against the model, and returns the output.
fn check_parameters(len: usize, [key, salt, personal, message]: [Vec<u8>; 4]) -> Vec<u8> {
    macro_rules! checks {
        ($($size:ty)*) => { [$(check_size::<$size>),*] };
    }
    let checks = checks!(
        U1 U2 U3 U4 U5 U6 U7 U8 U9 U10 U11 U12 U13 U14 U15 U16
        U17 U18 U19 U20 U21 U22 U23 U24 U25 U26 U27 U28 U29 U30 U31 U32
    );
    let expected = model::blake2s(len, &key, &salt, &personal, &message);
    let parameters = Parameters::default().salt(&salt).unwrap().personalisation(&personal).unwrap();
    for backend in backends() {
        checks[len - 1](&key, &parameters.backend(backend), &message, &expected);
    }
    expected
}

#[test]
fn parameters_give_the_known_answers() {
    for row in vectors::rows("Blake2sParams.block") {
        assert_eq!(
            check_parameters(row.number(0), [1, 2, 3, 4].map(|i| row.bytes(i))),
            row.bytes(5)
        );
    }
}

#[test]
fn parameters_agree_with_the_model() {
    let lengths = [0..33_usize, 0..9, 0..9, 0..200];
    for_all(200, (0..u64::MAX, 1..=32_usize, lengths), |(seed, len, mut lengths)| {
        let mut random = Bytes::new(seed);
        lengths[3] >>= seed % 9;
        check_parameters(len, lengths.map(|len| random.vec(len)));
    });
}

#[test]
fn wrong_lengths_are_refused() {
    assert!(Parameters::default().salt(&[0; 9]).is_err());
    assert!(Parameters::default().personalisation(&[0; 9]).is_err());
    assert!(Blake2sMac256::new_from_slice(&[]).is_err());
    assert!(Blake2sMac256::new_from_slice(&[0; 33]).is_err());
}

#[test]
fn agrees_with_the_blake2_crate() {
    for len in 0..200 {
        let (key, message) = (Bytes::new(1).array().into(), Bytes::new(len as u64).vec(len));
        assert_eq!(Blake2s256::digest(&message), blake2::Blake2s256::digest(&message));
        assert_eq!(
            output(Blake2sMac256::new(&key), &[&message]),
            output(blake2::Blake2sMac256::new(&key), &[&message]),
        );
    }
}

#[test]
#[ignore = "needs the files of AEADKIT_PUBLIC_KATS: `.ci/run public-answers` runs it"]
fn gives_the_official_answers() {
    let text = vectors::public("Blake2sMac256.kat.txt");
    for record in vectors::records(&text.replace(':', "=")) {
        let [key, message, tag] =
            ["key", "in", "hash"].map(|name| hex::decode(record[name]).unwrap());
        assert_eq!(check_parameters(32, [key, vec![], vec![], message]), tag);
    }
}
