//! The Ascon ciphers. The hash and the XOFs are in `hashes`.

mod hashes;
mod migration;
mod saved;

use aead::consts::*;
use aeadkit_ascon::*;
use aeadkit_suite::backends;
use aeadkit_suite::conformance::{Cipher, check_answers};
use aeadkit_suite::keys::{Keyed, check_wiped, keyed};
use aeadkit_suite::models::ascon as model;
use aeadkit_suite::random::{Bytes, for_all};
use aeadkit_suite::vectors::{self, Expected, Inputs};

aeadkit_suite::huge!(huge_in_pieces: AsconAead128);

fn check_permutation<const ROUNDS: usize>(input: [u64; 5], expected: [u64; 5]) {
    assert_eq!(model::permutation(input, ROUNDS), expected);
    for backend in backends() {
        let (permutation, mut state) = (AsconP::<ROUNDS>::with_backend(backend), input);
        permutation.permute(&mut state);
        assert_eq!((state, permutation.backend()), (expected, backend), "{ROUNDS} rounds");
    }
}

#[test]
fn the_permutation_gives_the_known_answers_and_the_models() {
    macro_rules! checks {
        ($($rounds:literal)*) => { [$(check_permutation::<$rounds>),*] };
    }
    let checks = checks!(1 2 3 4 5 6 7 8 9 10 11 12);
    for row in vectors::rows("AsconP.block") {
        let words =
            |first: usize| std::array::from_fn(|i| u64::from_be_bytes(row.array(first + i)));
        checks[row.number(0) - 1](words(1), words(6));
        for (check, rounds) in checks.iter().zip(1..) {
            check(words(6), model::permutation(words(6), rounds));
        }
    }
}

fn check_option<T: TagSize>(inputs: Inputs, output: Vec<u8>) {
    assert_eq!(model::aead128::<16>(&inputs)[..inputs.message.len() + T::USIZE], output);
    match inputs.key.len() {
        16 => check_answers::<AsconAead128Truncated<T>>([(inputs, Expected::Bytes(output))]),
        _ => check_answers::<AsconAead128Masked<T>>([(inputs, Expected::Bytes(output))]),
    }
}

#[test]
fn truncation_and_masking_give_the_known_answers() {
    macro_rules! checks {
        ($($size:ty)*) => { [$(check_option::<$size>),*] };
    }
    let checks = checks!(U4 U5 U6 U7 U8 U9 U10 U11 U12 U13 U14 U15 U16);
    for row in vectors::rows("AsconAead128Options.block") {
        let [key, nonce, ad, message, output] = [1, 2, 3, 4, 5].map(|field| row.bytes(field));
        checks[row.number(0) - 4](Inputs { key, nonce, ad, message }, output);
    }
}

#[test]
fn an_unfinished_message_is_wiped() {
    let cipher = AsconAead128::new(&[7; 16].into());
    check_wiped(|seed| cipher.begin(&Bytes::new(seed).array().into()));
}

/// Seals or opens with another crate, given a key, a nonce, associated data and the data.
type Theirs = fn(&Inputs, bool) -> Option<Vec<u8>>;

macro_rules! theirs {
    ($crate_name:ident::$type:ident) => {
        |inputs, decrypt| {
            use $crate_name::aead::{Aead, KeyInit, Payload};
            let cipher = $crate_name::$type::new_from_slice(&inputs.key).unwrap();
            let nonce = <[u8; 16]>::try_from(&inputs.nonce[..]).unwrap().into();
            let payload = Payload { msg: &inputs.message, aad: &inputs.ad };
            if decrypt { cipher.decrypt(&nonce, payload) } else { cipher.encrypt(&nonce, payload) }
                .ok()
        }
    };
}

fn check_against<A: AeadInOut + Keyed>(theirs: Theirs) {
    for_all(32, (0..u64::MAX, 0..300_usize, 0..3000_usize), |(seed, ad_len, len)| {
        let inputs = Inputs::generate(seed, [A::key_size(), 16, ad_len, len]);
        let Inputs { key, nonce, ad, message } = &inputs;
        let from_them = theirs(&inputs, false).unwrap();
        for backend in backends() {
            let ours = keyed::<A>(key, backend);
            let from_us =
                Inputs { message: ours.seal(nonce, ad, message).unwrap(), ..inputs.clone() };
            assert_eq!(theirs(&from_us, true).as_ref(), Some(message), "{backend}");
            assert_eq!(ours.open(nonce, ad, &from_them).as_ref(), Ok(message), "{backend}");
        }
    });
}

fn check_designers<A: AeadInOut + Keyed>(name: &str) {
    let text = vectors::public(&format!("{name}.lwc.txt"));
    check_answers::<A>(vectors::records(&text).iter().map(|record| {
        let [key, nonce, ad, message, output] =
            ["Key", "Nonce", "AD", "PT", "CT"].map(|field| hex::decode(record[field]).unwrap());
        (Inputs { key, nonce, ad, message }, Expected::Bytes(output))
    }));
}

#[test]
#[ignore = "needs the files of AEADKIT_PUBLIC_KATS: `.ci/run public-answers` runs it"]
fn gives_the_official_answers() {
    check_designers::<AsconAead128>("AsconAead128");
    check_designers::<Ascon128>("Ascon128");
    check_designers::<Ascon128a>("Ascon128a");
    check_designers::<Ascon80pq>("Ascon80pq");
}

#[test]
fn agrees_with_the_ascon_aead_crate() {
    check_against::<AsconAead128>(theirs!(ascon_aead::AsconAead128));
    check_against::<Ascon128>(theirs!(ascon_aead_v12::Ascon128));
    check_against::<Ascon128a>(theirs!(ascon_aead_v12::Ascon128a));
    check_against::<Ascon80pq>(theirs!(ascon_aead_v12::Ascon80pq));
}

#[test]
#[ignore = "needs the files of AEADKIT_PUBLIC_KATS: `.ci/run public-answers` runs it"]
fn gives_the_official_answers_of_nist() {
    let text = vectors::public("AsconAead128.acvp.txt");
    for record in vectors::records(&text) {
        let [key, nonce, ad, message, body, tag] = ["Key", "Nonce", "AD", "PT", "CT", "Tag"]
            .map(|field| hex::decode(record[field]).unwrap());
        for backend in backends() {
            let cipher: Box<dyn Cipher> = match tag.len() {
                4 => Box::new(keyed::<AsconAead128Truncated<U4>>(&key, backend)),
                _ => Box::new(keyed::<AsconAead128>(&key, backend)),
            };
            let opened = cipher.open(&nonce, &ad, &[&body[..], &tag].concat()).ok();
            assert_eq!(opened.as_ref(), (record["TestPassed"] == "True").then_some(&message));
        }
    }
}
