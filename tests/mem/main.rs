//! The MEM block cipher, OPP, MRO and MRS.

use aeadkit_mem::*;
use aeadkit_suite::conformance::{Cipher, check_answers};
use aeadkit_suite::keys::{Keyed, check_wiped, keyed};
use aeadkit_suite::vectors::{self, Expected, Inputs, rows};
use aeadkit_suite::{backends, models::mem as model, subjects};

aeadkit_suite::huge!(huge_in_one_call: Opp4 Mro4);

/// The permutation is not public, so its vectors check the model, and the model checks the rest.
#[test]
fn the_model_has_the_designers_permutation() {
    for rounds in [4, 6] {
        for row in rows(&format!("Blake2bPerm{rounds}.block")) {
            let [input, output, preimage] = [0, 1, 2].map(|field| model::state(&row.bytes(field)));
            assert_eq!(model::permute(rounds, input), output);
            assert_eq!(model::permute(rounds, preimage), input);
        }
    }
}

/// Across 2^32 a run agrees with a jump, and past 2^64 it does not start again.
#[test]
fn alpha_does_not_wrap() {
    macro_rules! check {
        ($($type:ident)*) => {$(
            for (backend, alpha) in backends().flat_map(|b| [(b, u32::MAX.into()), (b, u64::MAX)]) {
                let (cipher, mut blocks) = (keyed::<$type>(&[7; 32], backend), [[0; 128]; 2]);
                let tweak = |alpha| Tweak::new(&[1; 16], alpha, 0, 0).unwrap();
                cipher.encrypt_blocks(&tweak(alpha), &mut blocks);
                cipher.decrypt_block(&tweak(alpha.wrapping_add(1)), &mut blocks[1]);
                assert_eq!(blocks[1] == [0; 128], alpha != u64::MAX);
            }
        )*};
    }
    check!(Mem4 Mem6);
}

#[test]
fn many_blocks_in_one_call_agree_with_the_model() {
    for subject in [subjects::Mem4(), subjects::Mem6()] {
        subject.check_model(&subject.inputs(1, 150));
    }
}

#[test]
fn tweaks_outside_the_proven_space_are_refused() {
    for (beta, gamma) in [(4, 0), (0, 2), (255, 255)] {
        assert_eq!(Tweak::new(&[0; 16], 0, beta, gamma), Err(Error));
    }
}

/// Drops the last block of a ciphertext, and keeps its tag.
fn truncate(wire: &[u8]) -> Vec<u8> {
    [&wire[..wire.len() - 32 - 128], &wire[wire.len() - 32..]].concat()
}

fn check_truncation<A: AeadInOut + Keyed>(rounds: u64) {
    let short = Inputs::generate(1, [32, 16, 10, 128]);
    let long = Inputs { message: [&short.message[..], &[0; 128]].concat(), ..short.clone() };
    let old_forgery = truncate(&model::opp_of_2016(rounds, &long));
    assert_eq!(old_forgery, model::opp_of_2016(rounds, &short), "the forgery worked in 2016");

    for backend in backends() {
        let (cipher, Inputs { nonce, ad, .. }) = (keyed::<A>(&long.key, backend), &long);
        let forgery = truncate(&cipher.seal(nonce, ad, &long.message).unwrap());
        assert_eq!(forgery[..128], old_forgery[..128]);
        assert_eq!(cipher.open(nonce, ad, &forgery), Err(Error));
        assert_eq!(cipher.open(nonce, ad, &old_forgery), Err(Error));
    }
}

#[test]
fn the_truncation_forgery_of_2016_fails() {
    check_truncation::<Opp4>(4);
    check_truncation::<Opp6>(6);
}

#[test]
fn an_encryptor_is_wiped() {
    let cipher = Opp4::new(&[1; 32].into());
    check_wiped(|seed| {
        let Inputs { nonce, ad, message, .. } = Inputs::generate(seed, [0, 16, 20, 200]);
        let mut encryptor = cipher.encryptor(nonce[..].try_into().unwrap(), &ad).unwrap();
        encryptor.update(&message, &mut [0; 128]).unwrap();
        encryptor
    });
}

fn check_designers<A: AeadInOut + Keyed>(file: &str) {
    let text = vectors::public(file);
    let input = |factor: usize, len| (0..len).map(|j| (factor * j + 123) as u8).collect();
    check_answers::<A>(vectors::parse(&text).into_iter().enumerate().map(|(len, row)| {
        let [key, nonce, ad, message] =
            [input(191, 32), input(181, 16), input(193, len), input(197, len)];
        (Inputs { key, nonce, ad, message }, Expected::Bytes(row.bytes(0)))
    }));
}

#[test]
#[ignore = "needs the files of AEADKIT_PUBLIC_KATS: `.ci/run public-answers` runs it"]
fn gives_the_official_answers() {
    check_designers::<Opp4>("mem-aead-opp4.txt");
    check_designers::<Mro4>("mem-aead-mro4.txt");
    check_designers::<Mrs4>("mem-aead-mrs4.txt");
}
