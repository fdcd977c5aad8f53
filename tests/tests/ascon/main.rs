//! The Ascon ciphers. The hash and the XOFs are in `hashes`.
#![cfg(feature = "ascon")]

pub(crate) mod hashes;
mod model;

use aead::consts::*;
use aeadkit_ascon::*;
use aeadkit_tests::conformance::{Cipher, Subject, check_answers};
use aeadkit_tests::keys::{Keyed, check_wiped, keyed};
use aeadkit_tests::memory::without_allocating;
use aeadkit_tests::random::{Stream, for_all};
use aeadkit_tests::vectors::{self, Expected, Inputs};
use aeadkit_tests::{backends, conformance};

conformance!(ascon_aead128: AsconAead128 [batch pieces], |inputs| model::aead128(inputs, 16), widest_batch = 64);
conformance!(ascon_128: Ascon128 [batch pieces], model::ascon128, widest_batch = 64);
conformance!(ascon_128a: Ascon128a [batch pieces], model::ascon128a, widest_batch = 64);
conformance!(ascon_80pq: Ascon80pq [batch pieces], model::ascon80pq, widest_batch = 64);
aeadkit_tests::huge!(huge_in_pieces: ascon_aead128);

#[test]
fn the_model_has_the_right_permutation() {
    for row in vectors::rows("AsconP.block") {
        let words =
            |first: usize| std::array::from_fn(|i| u64::from_be_bytes(row.array(first + i)));
        assert_eq!(model::permutation(words(1), row.number(0)), words(6));
    }
}

fn check_option<T: TagSize>(inputs: Inputs, output: Vec<u8>) {
    assert_eq!(model::aead128(&inputs, T::USIZE), output);
    match inputs.key.len() {
        16 => check_answers::<AsconAead128Truncated<T>>([(inputs, Expected::Bytes(output))]),
        _ => check_answers::<AsconAead128Masked<T>>([(inputs, Expected::Bytes(output))]),
    }
}

#[test]
fn truncation_and_masking_give_the_known_answers() {
    macro_rules! checks {
        ($($size:ty)*) => { [$(check_option::<$size>),*] };
    }
    let checks = checks!(U4 U5 U6 U7 U8 U9 U10 U11 U12 U13 U14 U15 U16);
    for row in vectors::rows("AsconAead128Options.block") {
        let [key, nonce, ad, message, output] = [1, 2, 3, 4, 5].map(|field| row.bytes(field));
        checks[row.number(0) - 4](Inputs { key, nonce, ad, message }, output);
    }
}

/// The suite, but for the files of vectors, which these types do not have.
fn conforms<A: AeadBatch + Piecewise + Keyed>(name: &'static str, model: fn(&Inputs) -> Vec<u8>) {
    let mut subject = Subject::of::<A>(name, model).with_batches::<A>().with_pieces::<A>();
    subject.widest_batch = 64;
    subject.model();
    subject.every_offset();
    subject.key();
    subject.tampering();
    subject.wrong_lengths();
    subject.full_buffers();
    subject.guard_pages();
    subject.batches();
    subject.pieces();
}

#[test]
fn truncation_and_masking_conform() {
    conforms::<AsconAead128Truncated<U5>>("AsconAead128Truncated<U5>", |i| model::aead128(i, 5));
    conforms::<AsconAead128Masked>("AsconAead128Masked<U16>", |i| model::aead128(i, 16));
}

/// Tests of the methods that no trait has.
macro_rules! extras {
    ($($module:ident: $type:ty, $model:expr;)*) => {$(
        mod $module {
            use super::*;

            #[test]
            fn associated_data_in_any_pieces_equals_one_call() {
                for_all(60, (0..u64::MAX, 0..200_usize), |(seed, ad_len)| {
                    let lengths = [<$type>::key_size(), 16, ad_len >> (seed % 8), 21];
                    let inputs = Inputs::generate(seed, lengths);
                    let expected = $model(&inputs);
                    for backend in backends() {
                        let cipher = keyed::<$type>(&inputs.key, backend);
                        let mut begun = cipher.begin(inputs.nonce[..].try_into().unwrap());
                        let mut stream = Stream::new(seed);
                        for piece in inputs.ad.chunks(1 + stream.below(40)) {
                            stream.pieces(piece).into_iter().for_each(|piece| begun.update(piece));
                        }
                        begun.update(&[]);
                        let (mut encryptor, mut output) = (begun.finish(), vec![0; expected.len()]);
                        let written = encryptor.update(&inputs.message, &mut output).unwrap();
                        encryptor.finish(&mut output[written..]).unwrap();
                        assert_eq!(output, expected, "{backend}");
                    }
                });
            }

            #[test]
            fn a_batch_may_have_a_key_for_each_message() {
                for_all(12, (0..u64::MAX, 0..140_usize), |(seed, count)| {
                    let mut stream = Stream::new(seed);
                    let mut generate = |_| {
                        let lengths = [<$type>::key_size(), 16, stream.below(40), stream.below(200)];
                        Inputs::generate(stream.word(), lengths)
                    };
                    let all: Vec<_> = (0..count >> (seed % 3 * 2)).map(&mut generate).collect();
                    let expected: Vec<_> = all.iter().map($model).collect();
                    for backend in backends() {
                        let keys: Vec<_> = all.iter().map(|i| keyed::<$type>(&i.key, backend)).collect();
                        let mut buffers: Vec<_> = all.iter().map(|i| i.message.clone()).collect();
                        let messages = all.iter().zip(&mut buffers).map(|(inputs, buffer)| {
                            Message::<$type>::new(inputs.nonce[..].try_into().unwrap(), &inputs.ad, buffer)
                        });
                        let mut batch: Vec<_> = keys.iter().zip(messages).collect();
                        without_allocating(|| <$type>::encrypt_batch_with_keys(&mut batch)).unwrap();
                        for ((_, message), expected) in batch.iter().zip(&expected) {
                            assert_eq!(&[&*message.buffer, &message.tag].concat(), expected, "{backend}");
                        }

                        // Every fifth message is opened with its neighbour's key.
                        (1..all.len()).step_by(5).for_each(|i| batch[i].0 = &keys[i - 1]);
                        let outcome = without_allocating(|| <$type>::decrypt_batch_with_keys(&mut batch));
                        assert_eq!(outcome.is_err(), all.len() > 1);
                        for (i, (_, message)) in batch.iter().enumerate() {
                            let zeros = vec![0; all[i].message.len()];
                            assert_eq!(message.verdict().is_err(), i % 5 == 1, "{backend}");
                            assert_eq!(message.buffer, if i % 5 == 1 { &zeros } else { &all[i].message });
                        }
                    }
                });
            }
        }
    )*};
}
extras! {
    extras_aead128: AsconAead128, |inputs| model::aead128(inputs, 16);
    extras_masked: AsconAead128Masked<U12>, |inputs| model::aead128(inputs, 12);
    extras_128a: Ascon128a, model::ascon128a;
    extras_80pq: Ascon80pq, model::ascon80pq;
}

#[test]
fn an_unfinished_message_is_wiped() {
    let cipher = AsconAead128::new(&[7; 16].into());
    check_wiped(|seed| cipher.begin(&Stream::new(seed).array().into()));
}

/// Seals or opens with another crate, given a key, a nonce, associated data and the data.
type Theirs = fn(&Inputs, bool) -> Option<Vec<u8>>;

macro_rules! theirs {
    ($crate_name:ident::$type:ident) => {
        |inputs, decrypt| {
            use $crate_name::aead::{Aead, KeyInit, Payload};
            let cipher = $crate_name::$type::new_from_slice(&inputs.key).unwrap();
            let nonce = <[u8; 16]>::try_from(&inputs.nonce[..]).unwrap().into();
            let payload = Payload { msg: &inputs.message, aad: &inputs.ad };
            if decrypt { cipher.decrypt(&nonce, payload) } else { cipher.encrypt(&nonce, payload) }
                .ok()
        }
    };
}

fn check_against<A: AeadInOut + Keyed>(name: &str, theirs: Theirs) {
    for_all(32, (0..u64::MAX, 0..300_usize, 0..3000_usize), |(seed, ad_len, len)| {
        let inputs = Inputs::generate(seed, [A::key_size(), 16, ad_len, len]);
        let Inputs { key, nonce, ad, message } = &inputs;
        let from_them = theirs(&inputs, false).unwrap();
        for backend in backends() {
            let ours = keyed::<A>(key, backend);
            let from_us =
                Inputs { message: ours.seal(nonce, ad, message).unwrap(), ..inputs.clone() };
            assert_eq!(theirs(&from_us, true).as_ref(), Some(message), "{backend}");
            assert_eq!(ours.open(nonce, ad, &from_them).as_ref(), Ok(message), "{backend}");
        }
    });
    if let Some(text) = vectors::public(&format!("{name}.lwc.txt")) {
        check_answers::<A>(vectors::records(&text).iter().map(|record| {
            let [key, nonce, ad, message, output] =
                ["Key", "Nonce", "AD", "PT", "CT"].map(|field| hex::decode(record[field]).unwrap());
            (Inputs { key, nonce, ad, message }, Expected::Bytes(output))
        }));
    }
}

#[test]
fn agrees_with_the_ascon_aead_crate_and_the_designers() {
    check_against::<AsconAead128>("AsconAead128", theirs!(ascon_aead::AsconAead128));
    check_against::<Ascon128>("Ascon128", theirs!(ascon_aead_v12::Ascon128));
    check_against::<Ascon128a>("Ascon128a", theirs!(ascon_aead_v12::Ascon128a));
    check_against::<Ascon80pq>("Ascon80pq", theirs!(ascon_aead_v12::Ascon80pq));
}

#[test]
fn agrees_with_nist() {
    let Some(text) = vectors::public("AsconAead128.acvp.txt") else { return };
    for record in vectors::records(&text) {
        let [key, nonce, ad, message, body, tag] = ["Key", "Nonce", "AD", "PT", "CT", "Tag"]
            .map(|field| hex::decode(record[field]).unwrap());
        for backend in backends() {
            let cipher: Box<dyn Cipher> = match tag.len() {
                4 => Box::new(keyed::<AsconAead128Truncated<U4>>(&key, backend)),
                _ => Box::new(keyed::<AsconAead128>(&key, backend)),
            };
            let opened = cipher.open(&nonce, &ad, &[&body[..], &tag].concat()).ok();
            assert_eq!(opened.as_ref(), (record["TestPassed"] == "True").then_some(&message));
        }
    }
}
