//! The cases of the AEADs. Ciphertexts and tags stay secret: only verdicts are looked at.

use super::secrets::{CAPACITY, Secrets};
use crate::traits::{AdInPieces, FromKey, Segments, Trailer};
use crate::{Expansion, Listed};
use aead::AeadInOut;
use aead::array::typenum::Unsigned;
use aead::inout::InOutBuf;
use aeadkit_common::cpu::target::WIDEST_VECTOR;
use aeadkit_common::{AeadBatch, Backend, Encryptor, Message, Piecewise, PiecewiseDecrypt};
use aeadkit_common::{Verifier, hazmat::Decryptor};
use core::{array, hint::black_box};

/// Lengths that take the short paths, and whole and partial batches of the widest kernels.
pub const LENGTHS: [usize; 10] = [0, 1, 16, 32, 47, 96, 128, 200, 1007, 2999];

/// Sets up a key, encrypts, and decrypts both an authentic and a forged message, with the tag attached
/// and detached.
pub fn aead<A: AeadInOut + FromKey + Listed + Clone>(secrets: &Secrets, backend: Backend) {
    super::primitives::key::<A>(secrets, backend);
    for (len, ad_len) in LENGTHS.into_iter().zip([0, 32, 0, 5, 1500, 16, 128, 300, 47, 1]) {
        let cipher: A = secrets.keyed(len, backend);
        let (nonce, ad) = (secrets.key(len + 7), secrets.bytes(ad_len));
        let mut wire = secrets.message(len);
        if secrets.call(|| cipher.encrypt_in_place(&nonce, ad, &mut wire)).is_err() {
            assert!(len as u64 > A::ROW.max_message);
            continue;
        }
        secrets.publish(wire.as_ref());
        let mut forged = secrets.message(wire.as_ref().len());
        forged.as_mut().copy_from_slice(wire.as_ref());
        secrets.damage(forged.as_mut());
        assert!(secrets.call(|| cipher.decrypt_in_place(&nonce, ad, &mut wire)).is_ok());
        let forged_ad = forge(secrets, ad, len);
        assert!(secrets.call(|| cipher.decrypt_in_place(&nonce, forged_ad, &mut forged)).is_err());

        // The detached methods run the same kernels as the calls above, so short inputs are enough.
        if len <= 200 {
            let (ad, body) = (secrets.bytes(ad_len % 100), wire.as_mut());
            let separate = InOutBuf::new(secrets.bytes(len), body).expect("equal lengths");
            let mut tag = secrets
                .call(|| cipher.encrypt_inout_detached(&nonce, ad, separate))
                .expect("legal");
            secrets.publish(&tag);
            let separate = InOutBuf::new(body, &mut forged.as_mut()[..len]).expect("equal lengths");
            assert!(
                secrets.call(|| cipher.decrypt_inout_detached(&nonce, ad, separate, &tag)).is_ok()
            );
            let ad = forge(secrets, ad, len);
            secrets.damage(&mut tag);
            assert!(
                secrets
                    .call(|| cipher.decrypt_inout_detached(&nonce, ad, body.into(), &tag))
                    .is_err()
            );
        }
    }
}

/// The associated data for a forgery of `len` bytes. If it is unchanged, the forgery differs from an authentic
/// message in one bit. Otherwise the tag that would be accepted has never been public, and must not be left behind.
fn forge<'a>(secrets: &'a Secrets, ad: &'a [u8], len: usize) -> &'a [u8] {
    if matches!(len, 1 | 32 | 200 | 2999) { secrets.bytes(ad.len() + 1) } else { ad }
}

/// The length of a batch's message `i`. Most are short.
fn length(i: usize) -> usize {
    if i % 16 == 3 { 600 + i } else { i * i % 113 }
}

/// Makes messages of many lengths. Every fourth keeps its tag in its own buffer.
fn messages<'a, A: AeadInOut, const N: usize>(
    secrets: &'a Secrets,
    mut memory: &'a mut [u8],
) -> [Message<'a, A>; N] {
    array::from_fn(|i| {
        let (nonce, ad, len) = (secrets.nth_nonce(i), secrets.bytes(i % 4 * i % 70), length(i));
        let mut take = |len| memory.split_off_mut(..len).expect("room");
        match i % 4 {
            2 => Message::sealing(nonce, ad, take(len + A::TagSize::USIZE), len),
            _ => Message::new(nonce, ad, take(len)),
        }
    })
}

/// Makes the encrypted message `i` ready to be decrypted, and forges messages 1 and 3.
fn receive<'a, A: AeadInOut>(secrets: &'a Secrets, i: usize, message: &mut Message<'a, A>) {
    secrets.publish(&message.tag);
    if i % 4 == 2 {
        let packet = core::mem::take(&mut message.buffer);
        *message = Message::opening(message.nonce.clone(), message.associated_data, packet);
    } else if i == 1 {
        secrets.damage(&mut message.tag);
    } else if i == 3 {
        message.associated_data = forge(secrets, message.associated_data, 1);
    }
}

/// Batches that fill every lane and only some, under one key and several, each with a forged message.
pub fn batch<A: AeadBatch + FromKey>(secrets: &Secrets, backend: Backend) {
    let keys: [A; 3] = array::from_fn(|i| secrets.keyed(i, backend));
    let mut memory = secrets.message(CAPACITY);
    for count in [2, 5, 40] {
        let batch = &mut messages::<A, 40>(secrets, memory.as_mut())[..count];
        assert!(secrets.call(|| keys[0].encrypt_batch(batch)).is_ok());
        batch.iter_mut().enumerate().for_each(|(i, message)| receive(secrets, i, message));
        assert!(secrets.call(|| keys[0].decrypt_batch(batch)).is_err());
        assert!(batch[0].verdict().is_ok());
    }

    let mut keys = keys.iter().cycle();
    let mut batch = messages::<A, 17>(secrets, memory.as_mut())
        .map(|message| (keys.next().expect("endless"), message));
    assert!(secrets.call(|| A::encrypt_batch_with_keys(&mut batch)).is_ok());
    batch.iter_mut().enumerate().for_each(|(i, (_, message))| receive(secrets, i, message));
    assert!(secrets.call(|| A::decrypt_batch_with_keys(&mut batch)).is_err());

    // Short messages of one length have forms of their own where vectors are wide.
    for len in [20, 32, 50, 64, 100, 128].into_iter().filter(|_| WIDEST_VECTOR > 16) {
        let mut buffers = memory.as_mut().chunks_mut(len);
        let mut batch: [_; 4] = array::from_fn(|i| {
            let (key, buffer) = (keys.next().expect("endless"), buffers.next().expect("room"));
            (key, Message::new(secrets.nth_nonce(i), secrets.bytes(13), buffer))
        });
        assert!(secrets.call(|| A::encrypt_batch_with_keys(&mut batch)).is_ok());
    }
}

pub fn pieces<A: Piecewise + FromKey>(secrets: &Secrets, backend: Backend) {
    let (cipher, nonce, ad) = (secrets.keyed::<A>(0, backend), &secrets.nonce(), secrets.bytes(21));
    assert!(secrets.call(|| cipher.encryptor(nonce, ad)).is_ok());
    feed(secrets, secrets.call(|| cipher.into_encryptor(nonce, ad)).expect("legal"));
}

fn feed(secrets: &Secrets, mut encryptor: impl Encryptor) {
    let mut output = secrets.message(2048);
    for len in [1, 15, 100, 0, 1600, 121] {
        secrets.call(|| encryptor.update(secrets.bytes(len), output.as_mut())).expect("room");
    }
    secrets.call(|| encryptor.update_in_place(output.as_mut(), 130)).expect("room");
    secrets.call(|| encryptor.finish(output.as_mut())).expect("room");
    black_box(output.as_ref());
}

/// Runs the verifier and the decryptor on an authentic message and on a forged one.
pub fn tag_first<A: PiecewiseDecrypt + AeadInOut + FromKey>(secrets: &Secrets, backend: Backend) {
    let (cipher, nonce, ad) = (secrets.keyed::<A>(0, backend), secrets.nonce(), secrets.bytes(21));
    for (len, short_pieces, is_forged) in [(1007, 20, false), (47, 1, true)] {
        let (mut body, mut buffer) = (secrets.message(len), secrets.message(1200));
        let mut tag = secrets
            .call(|| cipher.encrypt_inout_detached(&nonce, ad, body.as_mut().into()))
            .expect("legal");
        secrets.publish(&tag);
        if is_forged {
            secrets.damage(&mut tag);
        }
        let ad = if is_forged { secrets.bytes(22) } else { ad };
        let mut verifier =
            secrets.call(|| Verifier::with_tag(&cipher, &nonce, ad, &tag)).expect("legal");
        let mut decryptor =
            secrets.call(|| Decryptor::with_tag(&cipher, &nonce, ad, &tag)).expect("legal");
        let (first, rest) = body.as_ref().split_at(35 * short_pieces);
        secrets
            .call(|| verifier.update(first))
            .and(secrets.call(|| verifier.update(rest)))
            .expect("legal");
        // A run of short pieces has a form of its own in Deoxys-II.
        for piece in first.chunks(35) {
            secrets.call(|| decryptor.update(piece, buffer.as_mut())).expect("room");
        }
        buffer.as_mut()[..rest.len()].copy_from_slice(rest);
        secrets.call(|| decryptor.update_in_place(buffer.as_mut(), rest.len())).expect("room");
        assert_eq!(secrets.call(|| verifier.finish(&tag)).is_err(), is_forged);
        assert_eq!(secrets.call(|| decryptor.finish(&tag, buffer.as_mut())).is_err(), is_forged);
    }
}

// Giving the tag last runs the same code on secrets as giving it first, so one case serves both.
#[allow(unused_imports, reason = "a build of one family may not need it")]
pub use tag_first as verifier;

pub fn ad_pieces<A: AdInPieces + FromKey>(secrets: &Secrets, backend: Backend) {
    let (cipher, pieces) =
        (secrets.keyed::<A>(0, backend), [3, 40, 5].map(|len| secrets.bytes(len)));
    let nonce = &secrets.nonce();
    feed(secrets, secrets.call_moving(|| cipher.encryptor_after(nonce, &pieces)));
}

/// Decrypts authentic and forged messages a segment at a time.
pub fn segments<A: Segments + FromKey + Listed>(secrets: &Secrets, backend: Backend) {
    let Expansion::Segments(segment) = A::ROW.expansion else { panic!("no segments") };
    let (cipher, nonce) = (secrets.keyed::<A>(0, backend), secrets.nonce());
    for (len, is_forged) in
        [(segment + 68, false), (segment, false), (segment + 68, true), (20, true)]
    {
        let mut wire = secrets.message(len);
        secrets.call(|| cipher.encrypt_in_place(&nonce, &[], &mut wire)).expect("room");
        secrets.publish(wire.as_ref());
        if is_forged {
            secrets.damage(wire.as_mut().chunks_mut(segment + 16).next().expect("a segment"));
        }
        let end = secrets.call(|| {
            cipher.decrypt_segments(&nonce, &[], &mut wire.as_ref().chunks(700), &mut |part| {
                black_box(part);
            })
        });
        assert_eq!(end.is_err(), is_forged);
    }
}

pub fn trailer<A: Trailer + FromKey>(secrets: &Secrets, backend: Backend) {
    let cipher: A = secrets.keyed(0, backend);
    let (nonce, trailer, mut body) = (secrets.nonce(), secrets.bytes(150), secrets.message(500));
    let mut tag =
        secrets.call(|| cipher.seal_with_trailer(&nonce, body.as_mut(), trailer)).expect("legal");
    secrets.publish(&tag);
    assert!(
        secrets.call(|| cipher.open_with_trailer(&nonce, body.as_mut(), trailer, &tag)).is_ok()
    );
    secrets.damage(&mut tag);
    assert!(
        secrets.call(|| cipher.open_with_trailer(&nonce, body.as_mut(), trailer, &tag)).is_err()
    );
}
