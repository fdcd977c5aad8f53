//! LightMAC, and the AEADs built on it.
#![cfg(feature = "lightmac")]

#[path = "../gift/model.rs"]
mod gift;
mod model;

use aead::consts::{U1, U3, U4, U5, U8, U12};
use aeadkit_gift::{Gift64, Gift128b};
use aeadkit_lightmac::digest::{FixedOutputReset, Reset};
use aeadkit_lightmac::*;
use aeadkit_tests::digests::Subject;
use aeadkit_tests::keys::{check_key, check_wiped, keyed};
use aeadkit_tests::random::{Stream, for_all};
use aeadkit_tests::vectors::Inputs;
use aeadkit_tests::{conformance, digest_conformance};
use aes::{Aes128, Aes256};
use model::{Cipher, lightmac};

const AES: Cipher = model::block_cipher::<Aes128>;
const GIFT: Cipher = gift::gift_128b;

conformance!(ctr_aes: LightMacCtrAes128 [batch], |inputs| model::ctr_then_mac(AES, inputs), max_key_size = 576, encryption_only_key = 16, max_message = 1 << 36);
conformance!(ctr_gift: LightMacCtrGift128 [batch], |inputs| model::ctr_then_mac(GIFT, inputs), max_key_size = 980, encryption_only_key = 16, max_message = 1 << 36);
aeadkit_tests::huge!(huge_in_one_call: ctr_aes);

fn tag<M: Mac>(mac: M, pieces: &[&[u8]]) -> Vec<u8> {
    pieces.iter().fold(mac, M::chain_update).finalize().into_bytes().to_vec()
}

/// [`tag`] for the types that do not implement `Mac`.
macro_rules! bounded_tag {
    ($mac:expr, $pieces:expr) => {{
        let mut mac = $mac;
        for piece in $pieces {
            mac.update(piece).unwrap();
        }
        mac.finalize().into_bytes().to_vec()
    }};
}

digest_conformance!(aes_64: Subject {
    vectors: "LightMacAes128",
    key_len: 32,
    compute: |backend, inputs, pieces| tag(keyed::<LightMacAes128>(&inputs.key, backend), pieces),
    model: |inputs| lightmac(AES, 16, 8, &inputs.key, &inputs.message),
});

digest_conformance!(aes_32: Subject {
    vectors: "LightMacAes128S32",
    key_len: 32,
    compute: |backend, inputs, pieces| bounded_tag!(keyed::<LightMacAes128S32>(&inputs.key, backend), pieces),
    model: |inputs| lightmac(AES, 16, 4, &inputs.key, &inputs.message),
});

digest_conformance!(gift_64: Subject {
    vectors: "LightMacGift128",
    key_len: 32,
    compute: |backend, inputs, pieces| tag(keyed::<LightMacGift128>(&inputs.key, backend), pieces),
    model: |inputs| lightmac(GIFT, 16, 8, &inputs.key, &inputs.message),
});
aeadkit_tests::huge!(huge_in_pieces: aes_32);

fn new<M: KeyInit>(key: &[u8]) -> M {
    M::new_from_slice(key).unwrap()
}

#[test]
fn keys_and_states_are_small_and_wiped() {
    check_key::<LightMacAes128>("LightMacAes128", 672);
    check_key::<LightMacAes128S32>("LightMacAes128S32", 672);
    check_key::<LightMacGift128>("LightMacGift128", 940);
    check_wiped(|seed| new::<LightMacAes128>(&[7; 32]).chain_update(Stream::new(seed).bytes(400)));
    check_wiped(|seed| {
        new::<LightMac<Gift128b>>(&Stream::new(seed).bytes(32)).chain_update([1; 400])
    });
    assert_eq!(
        format!("{:?}", new::<LightMac<Gift64, U3, U5>>(&[7; 32])),
        "LightMac<Gift64, U3, U5> { .. }"
    );
}

#[test]
fn any_block_cipher_counter_and_tag() {
    for_all(48, (0..u64::MAX, 0..3000_usize), |(seed, len)| {
        let Inputs { key: long_key, message, .. } = Inputs::generate(seed, [64, 0, 0, len]);
        let (key, pieces) = (&long_key[..32], Stream::new(seed).pieces(&message));
        assert_eq!(
            tag(new::<LightMac<Gift128b>>(key), &pieces),
            lightmac(GIFT, 16, 8, key, &message)
        );
        assert_eq!(
            tag(new::<LightMac<Aes256, U8, U12>>(&long_key), &pieces),
            lightmac(model::block_cipher::<Aes256>, 16, 8, &long_key, &message)[..12]
        );
        assert_eq!(
            bounded_tag!(new::<LightMac<Aes128, U1>>(key), &pieces),
            lightmac(AES, 16, 1, key, &message)
        );
        assert_eq!(
            bounded_tag!(new::<LightMac<Aes128, U4>>(key), &pieces),
            lightmac(AES, 16, 4, key, &message)
        );
        assert_eq!(
            bounded_tag!(new::<LightMac<Gift64, U3, U5>>(key), &pieces),
            lightmac(gift::gift, 8, 3, key, &message)[..5]
        );
    });
}

#[test]
fn an_8_bit_counter_refuses_to_wrap() {
    const LONGEST: usize = 15 * 256 - 1;
    let Inputs { key, message, .. } = Inputs::generate(1, [32, 0, 0, LONGEST + 1]);
    let expected = lightmac(AES, 16, 1, &key, &message[..LONGEST]);
    for split in [0, 1, 15, 255, 3824, 3825, LONGEST] {
        let mut mac = new::<LightMac<Aes128, U1>>(&key);
        assert_eq!(mac.update(&message[..split]), Ok(()));
        assert!(matches!(mac.update(&message[split..]), Err(MessageTooLong { .. })));
        assert_eq!(mac.update(&message[split..LONGEST]), Ok(()));
        assert!(matches!(mac.update(&[0]), Err(MessageTooLong { .. })));
        assert_eq!(mac.update(&[]), Ok(()));
        assert_eq!(mac.verify_slice(&expected), Ok(()));
    }
}

#[test]
fn only_the_right_tag_verifies() {
    let Inputs { key, message, .. } = Inputs::generate(2, [32, 0, 0, 100]);
    let wide = new::<LightMacAes128>(&key).chain_update(&message);
    let mut narrow = new::<LightMacAes128S32>(&key);
    narrow.update(&message).unwrap();
    let check = |tag: Vec<u8>, accepts: &dyn Fn(&[u8]) -> bool| {
        assert!(accepts(&tag));
        assert!(!accepts(&tag[..15]) && !accepts(&[]) && !accepts(&[&tag[..], &[0]].concat()));
        for bit in 0..128 {
            let mut wrong = tag.clone();
            wrong[bit / 8] ^= 1 << (bit % 8);
            assert!(!accepts(&wrong), "bit {bit}");
        }
    };
    check(lightmac(AES, 16, 8, &key, &message), &|tag| wide.clone().verify_slice(tag).is_ok());
    check(lightmac(AES, 16, 4, &key, &message), &|tag| narrow.clone().verify_slice(tag).is_ok());
}

#[test]
fn a_reset_forgets_the_message_and_keeps_the_key() {
    let Inputs { key, message, .. } = Inputs::generate(3, [32, 0, 0, 700]);
    let mut mac = new::<LightMacGift128>(&key).chain_update([1; 300]);
    Reset::reset(&mut mac);
    for len in [700, 0, 9] {
        mac.update(&message[..len]);
        assert_eq!(mac.finalize_fixed_reset()[..], lightmac(GIFT, 16, 8, &key, &message[..len]));
    }
}
