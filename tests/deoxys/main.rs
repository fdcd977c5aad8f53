//! Deoxys-I, Deoxys-II and Deoxys-BC.

mod migration;

use aead::consts::U16;
use aead::{AeadInOut, KeyInit, array::typenum::Unsigned};
use aeadkit_deoxys::cipher::tweak::{TweakBlockCipherDecrypt, TweakBlockCipherEncrypt};
use aeadkit_deoxys::*;
use aeadkit_suite::conformance::{Cipher, check_answers};
use aeadkit_suite::keys::{Keyed, keyed};
use aeadkit_suite::peripheral::check_over;
use aeadkit_suite::random::{Bytes, for_all};
use aeadkit_suite::vectors::{self, Inputs};
use aeadkit_suite::{backends, subjects};

aeadkit_suite::huge!(huge_in_one_call: DeoxysI128 DeoxysII128 DeoxysII128Skinny);

fn check_apart<C>()
where
    C: Keyed + TweakBlockCipherEncrypt<BlockSize = U16, TweakSize = U16> + TweakBlockCipherDecrypt,
{
    let mut random = Bytes::new(1);
    for backend in backends() {
        let cipher = keyed::<C>(&random.vec(C::key_size()), backend);
        let [tweak, plain, mut output] = [(); 3].map(|()| random.array().into());
        let mut sealed = plain;
        cipher.encrypt_block(&tweak, &mut sealed);
        cipher.encrypt_block_b2b(&tweak, &plain, &mut output);
        assert_eq!(output, sealed, "{backend}");
        cipher.decrypt_block_b2b(&tweak, &sealed, &mut output);
        assert_eq!(output, plain, "{backend}");
    }
}

#[test]
fn the_block_ciphers_work_from_one_buffer_to_another() {
    check_apart::<DeoxysBc256>();
    check_apart::<DeoxysBc384>();
    check_apart::<Skinny128_256>();
    check_apart::<Skinny128_384>();
}

fn check_against<Ours: AeadInOut + Keyed, Theirs: Cipher + KeyInit>() {
    for_all(32, (0..u64::MAX, 0..300_usize, 0..5000_usize), |(seed, ad_len, len)| {
        let Inputs { key, nonce, ad, message } =
            Inputs::generate(seed, [Ours::key_size(), Ours::NonceSize::USIZE, ad_len, len]);
        let theirs = Theirs::new_from_slice(&key).unwrap();
        let from_them = theirs.seal(&nonce, &ad, &message).unwrap();
        for backend in backends() {
            let ours = keyed::<Ours>(&key, backend);
            let from_us = ours.seal(&nonce, &ad, &message).unwrap();
            assert_eq!(theirs.open(&nonce, &ad, &from_us).as_ref(), Ok(&message), "{backend}");
            assert_eq!(ours.open(&nonce, &ad, &from_them).as_ref(), Ok(&message), "{backend}");
        }
    });
}

fn check_designers<A: AeadInOut + Keyed>(name: &str) {
    let text = vectors::public(&format!("{name}.official.txt"));
    check_answers::<A>(vectors::known_answers(vectors::parse(&text)));
}

#[test]
#[ignore = "needs the files of AEADKIT_PUBLIC_KATS: `.ci/run public-answers` runs it"]
fn gives_the_official_answers() {
    check_designers::<DeoxysI128>("DeoxysI128");
    check_designers::<DeoxysI256>("DeoxysI256");
    check_designers::<DeoxysII128>("DeoxysII128");
    check_designers::<DeoxysII256>("DeoxysII256");
}

#[test]
fn agrees_with_the_deoxys_crate() {
    check_against::<DeoxysI128, deoxys::DeoxysI128>();
    check_against::<DeoxysI256, deoxys::DeoxysI256>();
    check_against::<DeoxysII128, deoxys::DeoxysII128>();
    check_against::<DeoxysII256, deoxys::DeoxysII256>();
}

#[test]
fn over_a_keyed_cipher_it_gives_the_named_types_answers() {
    check_over::<DeoxysBc384, _>(&subjects::DeoxysII256().row, DeoxysIIOver::from_cipher);
    check_over::<Skinny128_256, _>(&subjects::DeoxysII128Skinny().row, DeoxysIIOver::from_cipher);
}
