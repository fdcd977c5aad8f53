//! The GIFT block ciphers and GIFT-COFB.
#![cfg(feature = "gift")]

mod cofb_model;
mod model;

use aead::array::{Array, typenum::Unsigned};
use aeadkit_gift::cipher::{Block, BlockCipherDecrypt, BlockCipherEncrypt};
use aeadkit_gift::*;
use aeadkit_tests::conformance::{Cipher, check_answers};
use aeadkit_tests::keys::{Keyed, check_key, check_wiped, keyed};
use aeadkit_tests::memory::{Place, Placed};
use aeadkit_tests::random::{Stream, for_all};
use aeadkit_tests::vectors::{self, Expected, Inputs};
use aeadkit_tests::{backends, conformance, thinning};

const KEY_SIZE: usize = 328;

conformance!(gift_cofb: GiftCofb [batch pieces], cofb_model::cofb, widest_batch = 128, max_key_size = KEY_SIZE, max_message = 1 << 55);
aeadkit_tests::huge!(huge_in_pieces: gift_cofb);

fn blocks<C: BlockCipherEncrypt>(bytes: &[u8]) -> Vec<Block<C>> {
    Array::slice_as_chunks(bytes).0.to_vec()
}

fn check_block_cipher<C>(name: &str, model: fn(&[u8], &[u8]) -> Vec<u8>)
where
    C: Keyed + BlockCipherEncrypt + BlockCipherDecrypt,
{
    check_key::<C>(name, KEY_SIZE);
    for row in vectors::rows(&format!("{name}.block")) {
        let (key, plain, sealed) = (row.bytes(0), row.bytes(1), row.bytes(2));
        assert_eq!(model(&key, &plain), sealed);
        for backend in backends() {
            let (cipher, mut block) = (keyed::<C>(&key, backend), blocks::<C>(&plain).remove(0));
            cipher.encrypt_block(&mut block);
            assert_eq!(block[..], sealed, "{backend}");
            cipher.decrypt_block(&mut block);
            assert_eq!(block[..], plain, "{backend}");
        }
    }

    // Every count of blocks to beyond two calls of the parallel back end.
    let (mut stream, size) = (Stream::new(1), C::BlockSize::USIZE);
    let (key, plain) = (stream.bytes(16), stream.bytes(600 * size));
    let sealed: Vec<u8> = plain.chunks(size).flat_map(|block| model(&key, block)).collect();
    let (plain, sealed) = (blocks::<C>(&plain), blocks::<C>(&sealed));
    for backend in backends() {
        let cipher = keyed::<C>(&key, backend);
        for count in (0..=plain.len()).step_by(thinning()) {
            let mut memory = Placed::new(&stream.bytes(count * size), Place::guarded(count));
            let buffer = Array::slice_as_chunks_mut(memory.as_mut()).0;
            cipher.encrypt_blocks_b2b(&plain[..count], buffer).unwrap();
            assert!(*buffer == sealed[..count], "{backend} encrypts {count} blocks wrongly");
            cipher.decrypt_blocks(buffer);
            assert!(*buffer == plain[..count], "{backend} decrypts {count} blocks wrongly");
        }
    }
}

#[test]
fn gift_128() {
    check_block_cipher::<Gift128>("Gift128", model::gift);
}

#[test]
fn gift_128b() {
    check_block_cipher::<Gift128b>("Gift128b", model::gift_128b);
}

#[test]
fn gift_64() {
    check_block_cipher::<Gift64>("Gift64", model::gift);
}

#[test]
fn agrees_with_the_gift_cipher_crate() {
    for_all(64, (0..u64::MAX, 1..100_usize), |(seed, count)| {
        let mut stream = Stream::new(seed);
        let (key, plain) = (stream.bytes(16), blocks::<Gift128>(&stream.bytes(16 * count)));
        let mut from_them = plain.clone();
        gift_cipher::Gift128::new_from_slice(&key).unwrap().encrypt_blocks(&mut from_them);
        for backend in backends() {
            let (ours, mut buffer) = (keyed::<Gift128>(&key, backend), plain.clone());
            ours.encrypt_blocks(&mut buffer);
            assert_eq!(buffer, from_them, "{backend}");
            ours.decrypt_blocks(&mut buffer);
            assert_eq!(buffer, plain, "{backend}");
        }
    });
}

#[test]
fn cofb_agrees_with_the_designers() {
    let Some(text) = vectors::public("GIFT-COFB.txt") else { return };
    check_answers::<GiftCofb>(vectors::records(&text).iter().map(|record| {
        let [key, nonce, ad, message, wire] =
            ["Key", "Nonce", "AD", "PT", "CT"].map(|field| hex::decode(record[field]).unwrap());
        (Inputs { key, nonce, ad, message }, Expected::Bytes(wire))
    }));
}

#[test]
fn a_batch_of_several_windows() {
    let mut stream = Stream::new(3);
    let (key, nonce) = (stream.bytes(16), stream.array::<16>());
    let plain: Vec<_> = (0..300).map(|i| stream.bytes(i * 7 % 90)).collect();
    for backend in backends() {
        let (cipher, mut buffers) = (keyed::<GiftCofb>(&key, backend), plain.clone());
        let mut batch: Vec<_> = buffers
            .iter_mut()
            .map(|buffer| Message::<GiftCofb>::new(nonce.into(), b"", buffer))
            .collect();
        cipher.encrypt_batch(&mut batch).unwrap();
        for (sealed, message) in batch.iter().zip(&plain) {
            assert_eq!(
                Ok([&sealed.buffer[..], &sealed.tag[..]].concat()),
                cipher.seal(&nonce, b"", message)
            );
        }
        cipher.decrypt_batch(&mut batch).unwrap();
        assert_eq!(buffers, plain, "{backend}");
    }
}

#[test]
fn an_encryptor_is_wiped() {
    let cipher = GiftCofb::new(&[7; 16].into());
    check_wiped(|seed| {
        let mut stream = Stream::new(seed);
        let mut encryptor = cipher.encryptor(&stream.array().into(), b"").unwrap();
        encryptor.update(&stream.bytes(48), &mut [0; 48]).unwrap();
        encryptor
    });
}
