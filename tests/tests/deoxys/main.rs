//! Deoxys-I, Deoxys-II and Deoxys-BC.
#![cfg(feature = "deoxys")]

mod model;
pub(crate) mod skinny;

use aead::consts::U16;
use aead::{AeadInOut, KeyInit, array::typenum::Unsigned};
use aeadkit_deoxys::cipher::tweak::{TweakBlockCipherDecrypt, TweakBlockCipherEncrypt};
use aeadkit_deoxys::*;
use aeadkit_tests::conformance::{Cipher, check_answers};
use aeadkit_tests::keys::{Keyed, check_key, keyed};
use aeadkit_tests::random::{Stream, for_all};
use aeadkit_tests::vectors::{self, Inputs};
use aeadkit_tests::{backends, conformance};

conformance!(deoxys_i_128: DeoxysI128 [batch pieces], model::deoxys_i);
conformance!(deoxys_i_256: DeoxysI256 [batch pieces], model::deoxys_i);
conformance!(deoxys_ii_128: DeoxysII128 [batch], model::deoxys_ii);
conformance!(deoxys_ii_256: DeoxysII256 [batch], model::deoxys_ii);
aeadkit_tests::huge!(huge_in_one_call: deoxys_i_128 deoxys_ii_128);

fn check_block_cipher<C>(name: &str, max_size: usize, model: model::Cipher)
where
    C: Keyed + TweakBlockCipherEncrypt<BlockSize = U16, TweakSize = U16> + TweakBlockCipherDecrypt,
{
    check_key::<C>(name, max_size);
    let check = |key: &[u8], tweak: [u8; 16], plain: [u8; 16]| {
        let sealed =
            model(key, u128::from_be_bytes(tweak), u128::from_be_bytes(plain)).to_be_bytes();
        for backend in backends() {
            let (cipher, mut block) = (keyed::<C>(key, backend), plain.into());
            cipher.encrypt_block(&tweak.into(), &mut block);
            assert_eq!(block, sealed, "{backend}");
            cipher.decrypt_block_b2b(&tweak.into(), &sealed.into(), &mut block);
            assert_eq!(block, plain, "{backend}");
        }
        sealed
    };
    for row in vectors::rows(&format!("{name}.block")) {
        assert_eq!(check(&row.bytes(0), row.array(1), row.array(2)), row.array(3));
    }
    let mut stream = Stream::new(1);
    for _ in 0..100 {
        check(&stream.bytes(C::key_size()), stream.array(), stream.array());
    }
}

#[test]
fn block_ciphers() {
    check_block_cipher::<DeoxysBc256>("DeoxysBc256", 320, model::deoxys_bc);
    check_block_cipher::<DeoxysBc384>("DeoxysBc384", 320, model::deoxys_bc);
}

fn check_against<Ours: AeadInOut + Keyed, Theirs: Cipher + KeyInit>(name: &str) {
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
    if let Some(text) = vectors::public(&format!("{name}.official.txt")) {
        check_answers::<Ours>(vectors::known_answers(vectors::parse(&text)));
    }
}

#[test]
fn agrees_with_the_deoxys_crate_and_the_designers() {
    check_against::<DeoxysI128, deoxys::DeoxysI128>("DeoxysI128");
    check_against::<DeoxysI256, deoxys::DeoxysI256>("DeoxysI256");
    check_against::<DeoxysII128, deoxys::DeoxysII128>("DeoxysII128");
    check_against::<DeoxysII256, deoxys::DeoxysII256>("DeoxysII256");
}
