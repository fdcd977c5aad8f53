//! The MEM block cipher, OPP, MRO and MRS.
#![cfg(feature = "mem")]

mod model;

use aeadkit_mem::*;
use aeadkit_tests::conformance::{Cipher, check_answers};
use aeadkit_tests::keys::{Keyed, check_key, check_wiped, keyed};
use aeadkit_tests::memory::{Place, Placed};
use aeadkit_tests::vectors::{self, Expected, Inputs, rows};
use aeadkit_tests::{backends, conformance, random::Stream};

conformance!(opp_4: Opp4 [batch pieces], model::opp::<4>, max_key_size = 40);
conformance!(opp_6: Opp6 [batch pieces], model::opp::<6>, max_key_size = 40);
conformance!(mro_4: Mro4 [batch], model::mro::<4>, max_key_size = 40);
conformance!(mro_6: Mro6 [batch], model::mro::<6>, max_key_size = 40);
conformance!(mrs_4: Mrs4 [batch], model::mrs::<4>, max_key_size = 40, widest_batch = 384);
conformance!(mrs_6: Mrs6 [batch], model::mrs::<6>, max_key_size = 40, widest_batch = 384);
aeadkit_tests::huge!(huge_in_one_call: opp_4 mro_4);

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

macro_rules! block_cipher_test {
    ($test:ident: $type:ident, $rounds:literal) => {
        #[test]
        fn $test() {
            check_key::<$type>(stringify!($type), 40);
            for backend in backends() {
                for row in rows(concat!(stringify!($type), ".block")) {
                    let cipher = keyed::<$type>(&row.bytes(0), backend);
                    let alpha = u32::from_be_bytes(row.array(2)).into();
                    let ([beta], [gamma]) = (row.array(3), row.array(4));
                    let tweak = Tweak::new(&row.array(1), alpha, beta, gamma).unwrap();
                    let mut block = row.array(5);
                    cipher.encrypt_block(&tweak, &mut block);
                    assert_eq!(block, row.array(6), "{backend}");
                    cipher.decrypt_block(&tweak, &mut block);
                    assert_eq!(block, row.array(5), "{backend}");
                }

                let mut stream = Stream::new(1);
                let (key, nonce) = (stream.bytes(32), stream.array());
                let cipher = keyed::<$type>(&key, backend);
                let model = model::Mem::new($rounds, &key, &nonce);
                for count in (0..20).chain([150]) {
                    let plain: Vec<[u8; 128]> = (0..count).map(|_| stream.array()).collect();
                    let mut memory = Placed::new(plain.as_flattened(), Place::guarded(count));
                    let (tweak, blocks) =
                        (Tweak::new(&nonce, 5, 3, 1).unwrap(), memory.as_mut().as_chunks_mut().0);
                    cipher.encrypt_blocks(&tweak, blocks);
                    for i in 0..count {
                        let expected = model.encrypt([5 + i, 3, 1], model::state(&plain[i]));
                        assert_eq!(model::state(&blocks[i]), expected, "{backend}");
                    }
                    cipher.decrypt_blocks(&tweak, blocks);
                    assert_eq!(blocks, plain, "{backend}");
                }

                // Across 2^32 a run agrees with a jump, and past 2^64 it does not start again.
                let tweak = |alpha| Tweak::new(&nonce, alpha, 0, 0).unwrap();
                for alpha in [u32::MAX.into(), u64::MAX] {
                    let mut blocks = [[0; 128]; 2];
                    cipher.encrypt_blocks(&tweak(alpha), &mut blocks);
                    cipher.decrypt_block(&tweak(alpha.wrapping_add(1)), &mut blocks[1]);
                    assert_eq!(blocks[1] == [0; 128], alpha != u64::MAX);
                }
            }
        }
    };
}
block_cipher_test!(block_cipher_4: Mem4, 4);
block_cipher_test!(block_cipher_6: Mem6, 6);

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
    let Some(text) = vectors::public(file) else { return };
    let input = |factor: usize, len| (0..len).map(|j| (factor * j + 123) as u8).collect();
    check_answers::<A>(vectors::parse(&text).into_iter().enumerate().map(|(len, row)| {
        let [key, nonce, ad, message] =
            [input(191, 32), input(181, 16), input(193, len), input(197, len)];
        (Inputs { key, nonce, ad, message }, Expected::Bytes(row.bytes(0)))
    }));
}

#[test]
fn agrees_with_the_designers() {
    check_designers::<Opp4>("mem-aead-opp4.txt");
    check_designers::<Mro4>("mem-aead-mro4.txt");
    check_designers::<Mrs4>("mem-aead-mrs4.txt");
}
