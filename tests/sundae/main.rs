//! SUNDAE over AES, GIFT and a cipher of the user's choice.

use aead::array::typenum::Unsigned;
use aead::consts::{U0, U8, U16};
use aeadkit_suite::conformance::{Cipher, check_answers};
use aeadkit_suite::models::sundae as model;
use aeadkit_suite::peripheral::check_over;
use aeadkit_suite::random::for_all;
use aeadkit_suite::subjects;
use aeadkit_suite::vectors::{self, Expected, Inputs};
use aeadkit_sundae::*;
use aes::{Aes128, Aes256};

fn published(text: &str) -> Vec<(Inputs, Expected)> {
    let answers = vectors::records(text).into_iter().map(|record| {
        let [key, nonce, ad, message, wire] =
            ["Key", "Nonce", "AD", "PT", "CT"].map(|field| hex::decode(record[field]).unwrap());
        (Inputs { key, nonce, ad, message }, Expected::Bytes(wire))
    });
    answers.collect()
}

#[test]
#[ignore = "needs the files of AEADKIT_PUBLIC_KATS: `.ci/run public-answers` runs it"]
fn gives_the_official_answers() {
    check_answers::<SundaeGift0>(published(&vectors::public("SUNDAE-GIFT-0.txt")));
    check_answers::<SundaeGift96>(published(&vectors::public("SUNDAE-GIFT-96.txt")));
}

fn check_generic<A: AeadBatch + KeyInit + Cipher>(model: fn(&Inputs) -> Vec<u8>) {
    for_all(64, (0..u64::MAX, 0..50_usize, 0..100_usize), |(seed, ad_len, len)| {
        let inputs = Inputs::generate(seed, [A::key_size(), A::NonceSize::USIZE, ad_len, len]);
        let (cipher, mut wire) = (A::new_from_slice(&inputs.key).unwrap(), model(&inputs));
        let Inputs { nonce, ad, message, .. } = &inputs;
        assert_eq!(cipher.seal(nonce, ad, message).as_ref(), Ok(&wire));
        assert_eq!(cipher.open(nonce, ad, &wire).as_ref(), Ok(message));

        let nonce = Nonce::<A>::try_from(&nonce[..]).unwrap();
        let mut buffers = vec![message.clone(); 4];
        let mut batch: Vec<_> =
            buffers.iter_mut().map(|buffer| Message::<A>::new(nonce.clone(), ad, buffer)).collect();
        cipher.encrypt_batch(&mut batch).unwrap();
        assert!(batch.iter().all(|sealed| [&sealed.tag[..], sealed.buffer].concat() == wire));

        wire[seed as usize % (16 + len)] ^= 1;
        assert!(cipher.decrypt_in_place(&nonce, ad, &mut wire).is_err());
        assert_eq!(wire, vec![0; 16 + len]);
    });
}

#[test]
fn any_block_cipher() {
    check_generic::<Sundae<Aes128, U0>>(model::over::<Aes128>);
    check_generic::<Sundae<Aes256, U8>>(model::over::<Aes256>);
    check_generic::<Sundae<Aes256, U16>>(model::over::<Aes256>);
}

#[test]
fn over_a_keyed_aes_it_gives_the_named_types_answers() {
    check_over::<Aes128, Sundae<_>>(&subjects::SundaeAes96().row, Sundae::from_cipher);
}
