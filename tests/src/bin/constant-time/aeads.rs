//! The cases of the AEADs. Ciphertexts and tags stay secret: only verdicts are looked at.

use crate::secrets::{CAPACITY, Secrets};
use aead::inout::InOutBuf;
use aead::{AeadInOut, Tag};
use aeadkit_common::{AeadBatch, Backend, Encryptor, Message, Piecewise, WithBackend};
use core::{array, hint::black_box};

/// Lengths that take the short paths, and whole and partial batches of the widest kernels.
pub const LENGTHS: [usize; 10] = [0, 1, 16, 32, 47, 96, 128, 200, 1007, 2999];

/// Key setup, and encryption and both verdicts with the tag attached and detached.
pub fn single<A: AeadInOut + WithBackend>(secrets: &Secrets, backend: Backend) {
    for (len, ad_len) in LENGTHS.into_iter().zip([0, 32, 0, 5, 1500, 16, 128, 300, 47, 1]) {
        let cipher: A = secrets.keyed(len, backend);
        let (nonce, ad) = (secrets.key(len + 7), secrets.bytes(ad_len));
        let mut wire = secrets.message(len);
        if cipher.encrypt_in_place(&nonce, ad, &mut wire).is_err() {
            assert!(len > 2048, "only `Colm0Short` has a limit within reach");
            continue;
        }
        let mut forged = secrets.message(wire.as_ref().len());
        forged.as_mut().copy_from_slice(wire.as_ref());
        secrets.damage(forged.as_mut());
        assert!(cipher.decrypt_in_place(&nonce, ad, &mut wire).is_ok());
        assert!(cipher.decrypt_in_place(&nonce, ad, &mut forged).is_err());

        // The kernels are the same, so short inputs are enough.
        if len <= 200 {
            let (ad, body) = (secrets.bytes(ad_len % 100), wire.as_mut());
            let apart = InOutBuf::new(secrets.bytes(len), body).expect("equal lengths");
            let mut tag = cipher.encrypt_inout_detached(&nonce, ad, apart).expect("legal");
            let apart = InOutBuf::new(body, &mut forged.as_mut()[..len]).expect("equal lengths");
            assert!(cipher.decrypt_inout_detached(&nonce, ad, apart, &tag).is_ok());
            secrets.damage(&mut tag);
            assert!(cipher.decrypt_inout_detached(&nonce, ad, body.into(), &tag).is_err());
        }
    }
}

/// Messages of many lengths, most of them short.
fn messages<'a, A: AeadInOut, const N: usize>(
    secrets: &'a Secrets,
    mut memory: &'a mut [u8],
) -> [Message<'a, A>; N] {
    array::from_fn(|i| {
        let len = if i % 16 == 3 { 400 + i } else { i * i % 113 };
        let buffer = memory.split_off_mut(..len).expect("room");
        Message::<A>::new(secrets.key(i), secrets.bytes(i % 4 * i % 70), buffer)
    })
}

/// Batches that fill every lane and only some, each with one forged message.
pub fn batch<A: AeadBatch + WithBackend>(secrets: &Secrets, backend: Backend) {
    for count in [2, 5, 40] {
        let (cipher, mut memory) = (secrets.keyed::<A>(count, backend), secrets.message(CAPACITY));
        let batch = &mut messages::<A, 40>(secrets, memory.as_mut())[..count];
        assert!(cipher.encrypt_batch(batch).is_ok());
        secrets.damage(&mut batch[1].tag);
        assert!(cipher.decrypt_batch(batch).is_err());
        assert!(batch[0].verdict().is_ok());
    }
}

pub fn pieces<A: Piecewise + WithBackend>(secrets: &Secrets, backend: Backend) {
    let cipher: A = secrets.keyed(0, backend);
    feed(secrets, cipher.encryptor(&secrets.key(7), secrets.bytes(21)).expect("legal"));
}

fn feed(secrets: &Secrets, mut encryptor: impl Encryptor) {
    let mut output = [0; 2048];
    for len in [1, 15, 100, 0, 1800, 121] {
        encryptor.update(secrets.bytes(len), &mut output).expect("room");
    }
    encryptor.finish(&mut output).expect("room");
    black_box(&output);
}

/// Associated data in pieces, and a batch with a key for each message.
#[cfg(feature = "ascon")]
macro_rules! ascon_extras {
    ($($name:ident: $type:ty;)*) => {$(
        pub fn $name(secrets: &Secrets, backend: Backend) {
            let keys: [$type; 9] = array::from_fn(|i| secrets.keyed(i, backend));
            let mut begun = keys[0].begin(&secrets.key(7));
            [3, 40, 5].into_iter().for_each(|len| begun.update(secrets.bytes(len)));
            feed(secrets, begun.finish());

            let (mut memory, mut keys) = (secrets.message(CAPACITY), keys.iter());
            let mut batch = messages::<$type, 9>(secrets, memory.as_mut())
                .map(|message| (keys.next().expect("one for each"), message));
            assert!(<$type>::encrypt_batch_with_keys(&mut batch).is_ok());
            secrets.damage(&mut batch[1].1.tag);
            assert!(<$type>::decrypt_batch_with_keys(&mut batch).is_err());
        }
    )*};
}
#[cfg(feature = "ascon")]
ascon_extras! {
    ascon_aead128_extras: aeadkit_ascon::AsconAead128;
    ascon_masked_extras: aeadkit_ascon::AsconAead128Masked;
    ascon_128_extras: aeadkit_ascon::Ascon128;
    ascon_128a_extras: aeadkit_ascon::Ascon128a;
    ascon_80pq_extras: aeadkit_ascon::Ascon80pq;
}

/// COLM's streaming decryptor, to a good end and to a bad one.
#[cfg(feature = "colm")]
pub fn colm_stream(secrets: &Secrets, backend: Backend) {
    let (cipher, nonce) = (secrets.keyed::<aeadkit_colm::Colm127>(0, backend), secrets.key(7));
    for (len, is_forged) in [(2100, false), (2032, false), (2100, true), (20, true)] {
        let mut wire = secrets.message(len);
        cipher.encrypt_in_place(&nonce, &[], &mut wire).expect("room");
        if is_forged {
            secrets.damage(wire.as_mut().chunks_mut(2048).next().expect("a segment"));
        }
        let mut decryptor = cipher.decryptor(&nonce, &[]).expect("legal");
        for mut piece in wire.as_ref().chunks(700) {
            while let Ok(Some(segment)) = decryptor.next_segment(&mut piece) {
                black_box(segment);
            }
        }
        assert_eq!(decryptor.finish().is_err(), is_forged);
    }
}

#[cfg(feature = "norx")]
pub fn norx_trailer<W: aeadkit_norx::Word, const P: usize>(secrets: &Secrets, backend: Backend) {
    let cipher: aeadkit_norx::Norx<W, 4, P> = secrets.keyed(0, backend);
    let (nonce, trailer, mut body) = (secrets.key(7), secrets.bytes(150), secrets.message(500));
    let tag = cipher.encrypt_with_trailer(&nonce, &[], body.as_mut().into(), trailer);
    let tag = tag.expect("legal");
    for is_authentic in [true, false] {
        let verdict = cipher.decrypt_with_trailer(&nonce, &[], body.as_mut().into(), trailer, &tag);
        assert_eq!(verdict.is_ok(), is_authentic);
    }
}

/// A mode over a block cipher of the user's choice, which picks its own back end.
pub fn generic<A: AeadInOut + aead::KeyInit>(secrets: &Secrets, _: Backend) {
    let (cipher, nonce) = (A::new(&secrets.key(0)), secrets.key(7));
    let (ad, mut body) = (secrets.bytes(21), secrets.message(100));
    let tag: Tag<A> =
        cipher.encrypt_inout_detached(&nonce, ad, body.as_mut().into()).expect("legal");
    for is_authentic in [true, false] {
        let verdict = cipher.decrypt_inout_detached(&nonce, ad, body.as_mut().into(), &tag);
        assert_eq!(verdict.is_ok(), is_authentic);
    }
}
