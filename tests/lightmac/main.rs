//! LightMAC, and the AEADs built on it.

use aead::consts::{U1, U3, U4, U5, U8, U12};
use aeadkit_gift::Gift64;
use aeadkit_lightmac::digest::{FixedOutputReset, Reset};
use aeadkit_lightmac::*;
use aeadkit_suite::models::gift::{self, gift_128b};
use aeadkit_suite::models::lightmac::{self as model, AES, lightmac};
use aeadkit_suite::random::{Split, for_all};
use aeadkit_suite::vectors::{Inputs, cases};
use aeadkit_suite::{peripheral::Peripheral, subjects};
use aes::{Aes128, Aes256};

aeadkit_suite::huge!(huge_in_one_call: LightMacCtrAes128);
aeadkit_suite::huge!(huge_in_pieces: LightMacAes128S32);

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

fn new<M: KeyInit>(key: &[u8]) -> M {
    M::new_from_slice(key).unwrap()
}

#[test]
fn the_name_has_the_parameters() {
    assert_eq!(
        format!("{:?}", new::<LightMac<Gift64, U3, U5>>(&[7; 32])),
        "LightMac<Gift64, U3, U5> { .. }"
    );
}

#[test]
fn any_block_cipher_counter_and_tag() {
    for_all(48, (0..u64::MAX, 0..3000_usize, Split::any()), |(seed, len, split)| {
        let Inputs { key: long_key, message, .. } = Inputs::generate(seed, [64, 0, 0, len]);
        let (key, pieces) = (&long_key[..32], split.pieces(&message));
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
fn a_reset_forgets_the_message_and_keeps_the_key() {
    let Inputs { key, message, .. } = Inputs::generate(3, [32, 0, 0, 700]);
    let mut mac = new::<LightMacGift128>(&key).chain_update([1; 300]);
    Reset::reset(&mut mac);
    for len in [700, 0, 9] {
        mac.update(&message[..len]);
        assert_eq!(
            mac.finalize_fixed_reset()[..],
            lightmac(gift_128b, 16, 8, &key, &message[..len])
        );
    }
}

#[test]
fn over_two_keyed_ciphers_it_gives_the_named_types_answers() {
    for (inputs, expected) in cases(&subjects::LightMacAes128().row).take(100) {
        let [first, second] = [0, 16].map(|at| Peripheral::<Aes128>::load(&inputs.key[at..][..16]));
        let mac = LightMac::<_>::from_ciphers(first, second);
        assert!(expected.matches(&tag(mac, &[&inputs.message])), "{inputs}");
    }
}
