//! COLM.

mod decryptor;
mod stream;

use aead::AeadInOut;
use aeadkit_colm::{hazmat::Colm0, *};
use aeadkit_suite::conformance::{Cipher, check_answers};
use aeadkit_suite::keys::{Keyed, keyed};
use aeadkit_suite::memory::{Place, Placed};
use aeadkit_suite::peripheral::check_over;
use aeadkit_suite::vectors::{Expected, Inputs};
use aeadkit_suite::{backends, models::colm as model, subjects, thinning};

aeadkit_suite::huge!(huge_in_one_call: Colm127);

fn check_tau<const TAU: usize>() {
    let lengths =
        (0..5).flat_map(|segments| [0, 1, 15, 16, 17].map(|rest| 16 * TAU * segments + rest));
    check_answers::<Colm<TAU>>(lengths.map(|len| {
        let inputs = Inputs::generate(len as u64, [16, 8, len % 40, len]);
        let wire = model::colm::<TAU>(&inputs);
        (inputs, Expected::Bytes(wire))
    }));
}

/// `encrypt_in_place` buffers up to 520 intermediate tags, or 16 on a small CPU, and recomputes any
/// others. On both sides of those limits it must encrypt, or restore the plaintext if the buffer is too
/// small.
#[test]
fn a_message_with_many_tags_is_encrypted_or_restored() {
    for len in [15, 16, 17, 18, 519, 520, 521, 522, 600].map(|segments| 32 * segments - 5) {
        let inputs = Inputs::generate(1, [16, 8, 3, len]);
        let (cipher, wire) =
            (keyed::<Colm<2>>(&inputs.key, Backend::best()), model::colm::<2>(&inputs));
        for (room, expected) in [(wire.len(), &wire), (wire.len() - 1, &inputs.message)] {
            let mut buffer = Placed::with_capacity(&inputs.message, Place::BeforeGuard, room);
            let outcome = cipher.seal_attached(false, &inputs.nonce, &inputs.ad, &mut buffer);
            assert!(
                outcome.is_ok() == (room == wire.len()) && buffer.as_ref() == expected,
                "{len}"
            );
        }
    }
}

#[test]
fn other_values_of_tau_agree_with_the_model() {
    check_tau::<1>();
    check_tau::<2>();
    check_tau::<7>();
    check_tau::<32>();
    check_tau::<33>();
}

fn check_many_segments<const TAU: usize>() {
    check_answers::<Colm<TAU>>([8, 9, 10, 19].into_iter().map(|segments| {
        let inputs = Inputs::generate(segments as u64, [16, 8, 5, 16 * TAU * segments - 3]);
        let wire = model::colm::<TAU>(&inputs);
        (inputs, Expected::Bytes(wire))
    }));
}

/// With VAES, segments of at least 24 or 48 blocks share one pipeline, whose stretches have a third as
/// many. With an odd tau, the tags fall at every place in a stretch.
#[test]
fn a_tag_may_fall_anywhere_in_the_pipeline() {
    check_many_segments::<23>();
    check_many_segments::<24>();
    check_many_segments::<25>();
    check_many_segments::<47>();
    check_many_segments::<48>();
    check_many_segments::<49>();
    check_many_segments::<127>();
}

/// Several segments are decrypted in one call, and the tag of each must count.
#[test]
fn every_intermediate_tag_is_checked() {
    let subject = subjects::Colm127();
    let inputs = subject.inputs(1, 0, 18 * 2032 + 1);
    let sealed = model::colm::<127>(&inputs);
    for segment in 0..18 {
        let mut wire = sealed.clone();
        wire[2048 * segment + 2032 + segment % 16] ^= 1;
        subject.check_forgery(&inputs, &wire);
    }
}

/// After a short last block the tag is short too, and the padding is the rest of the check.
#[test]
fn wrong_padding_is_refused_though_the_tag_is_right() {
    for len in (0..32).filter(|&len| len != 16) {
        let inputs = Inputs::generate(1, [16, 8, 0, len]);
        for bit in (0..8 * (16 - len % 16)).step_by(thinning()) {
            let wire = model::ending_in::<0>(&inputs, len / 16 * 16, 1 << bit);
            subjects::Colm0().check_forgery(&inputs, &wire);
        }
    }
}

#[test]
fn the_detached_methods_stop_at_one_segment() {
    for len in [2032, 2033] {
        let subject = subjects::Colm127();
        subject.check_model(&subject.inputs(1, 0, len), Place::BeforeGuard);
    }
}

/// Forges a ciphertext by swapping in five blocks of another. Their positions are the terms of the
/// field's polynomial, so their changes to the chaining value cancel.
fn splice<A: AeadInOut + Keyed>(tau: usize, mut check: impl FnMut(aead::Result<Vec<u8>>, &[u8])) {
    let Inputs { key, message, .. } = Inputs::generate(1, [16, 0, 0, 130 * 16]);
    for backend in backends() {
        let cipher = keyed::<A>(&key, backend);
        let [mut first, second] =
            [[1; 8], [2; 8]].map(|nonce| cipher.seal(&nonce, b"", &message).unwrap());
        for block in [0_usize, 1, 2, 7, 128] {
            let at = 16 * (block + block.checked_div(tau).unwrap_or(0));
            first[at..at + 16].copy_from_slice(&second[at..at + 16]);
        }
        check(cipher.open(&[1; 8], b"", &first), &message);
        assert!(keyed::<Colm0Short>(&key, backend).open(&[1; 8], b"", &first).is_err());
    }
}

#[test]
fn the_published_forgery_works_on_colm0_alone() {
    splice::<Colm0>(0, |opened, message| {
        assert_ne!(opened.expect("the forgery verifies"), message)
    });
    splice::<Colm120>(120, |opened, _| assert!(opened.is_err()));
    splice::<Colm124>(124, |opened, _| assert!(opened.is_err()));
    splice::<Colm127>(127, |opened, _| assert!(opened.is_err()));
}

#[test]
fn colm0_short_stops_at_2048_bytes_in_every_interface() {
    let (key, nonce) = ([7; 16].into(), [1; 8]);
    let (long, short) = (Colm0::new(&key), Colm0Short::new(&key));
    for (len, allowed) in [(2048, true), (2049, false)] {
        let message = vec![5; len];
        let wire = long.seal(&nonce, b"", &message).unwrap();
        let (body, tag) = wire.split_at(len);
        let check = |result: aead::Result<()>, after: &[u8], before: &[u8]| {
            assert_eq!((result.is_ok(), after != before), (allowed, allowed), "{len} bytes");
        };
        let mut buffer = message.clone();
        check(short.seal_attached(false, &nonce, b"", &mut buffer), &buffer, &message);
        let mut buffer = wire.clone();
        check(short.open_attached(false, &nonce, b"", &mut buffer), &buffer, &wire);
        let mut buffer = message.clone();
        check(short.seal_detached(&nonce, b"", None, &mut buffer, &mut [0; 16]), &buffer, &message);
        let mut buffer = body.to_vec();
        check(short.open_detached(&nonce, b"", None, &mut buffer, tag), &buffer, body);

        let (mut encryptor, mut output) =
            (short.encryptor(&nonce.into(), b"").unwrap(), vec![0; 2100]);
        encryptor.update(&message[..2000], &mut [0; 2000]).unwrap();
        check(encryptor.update(&message[2000..], &mut output).map(drop), &output, &[0; 2100]);

        let (mut buffer, mut neighbour) = (message.clone(), [9; 20]);
        let mut batch = [&mut buffer[..], &mut neighbour]
            .map(|buffer| Message::<Colm0Short>::new(nonce.into(), b"", buffer));
        check(short.encrypt_batch(&mut batch), batch[0].buffer, &message);
        assert_eq!(batch.each_ref().map(|message| message.verdict().is_ok()), [allowed, true]);
        batch[0].buffer.copy_from_slice(body);
        batch[0].tag.copy_from_slice(tag);
        check(short.decrypt_batch(&mut batch), batch[0].buffer, body);
        assert_eq!(batch[1].buffer, [9; 20]);
    }
}

#[test]
fn encrypt_reserves_room_for_every_tag() {
    let (cipher, nonce) = (Colm127::new(&[7; 16].into()), [1; 8].into());
    for len in [0, 2032, 2033, 4064, 4065, 100_000] {
        let message = vec![42; len];
        let sealed = cipher.encrypt(&nonce, &message[..]).unwrap();
        assert_eq!(sealed.capacity(), sealed.len());
        assert_eq!(sealed, aead::Aead::encrypt(&cipher, &nonce, &message[..]).unwrap());
    }
}

#[test]
fn over_a_keyed_aes_it_gives_the_named_types_answers() {
    check_over::<aes::Aes128, ColmOver<_>>(&subjects::Colm127().row, ColmOver::from_cipher);
    check_over::<aes::Aes128, ColmOver<_, 120>>(&subjects::Colm120().row, ColmOver::from_cipher);
}
