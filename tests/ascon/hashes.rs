//! Ascon-Hash256, Ascon-XOF128 and Ascon-CXOF128.

use super::model;
use aeadkit_ascon::digest::{
    ExtendableOutput, ExtendableOutputReset, TryCustomizedInit, Update, XofReader,
};
use aeadkit_ascon::{AsconCxof128, AsconHash256, AsconXof128, Backend, Digest};
use aeadkit_suite::keys::check_wiped;
use aeadkit_suite::random::{Bytes, Split, for_all};
use aeadkit_suite::{backends, vectors};
use aeadkit_suite::{models, subjects, vectors::Inputs};

fn squeezed(xof: impl ExtendableOutput, len: usize) -> Vec<u8> {
    let mut output = vec![0xee; len];
    xof.finalize_xof_into(&mut output);
    output
}

fn cxof(customization: &[u8], backend: Backend) -> AsconCxof128 {
    AsconCxof128::customized_with_backend(customization, backend).unwrap()
}

#[test]
fn output_may_be_read_in_any_pieces() {
    let cases = (0..u64::MAX, 0..=256_usize, 0..400_usize, Split::short());
    for_all(40, cases, |(seed, custom_len, len, split)| {
        let mut random = Bytes::new(seed);
        let (customization, message) = (random.vec(custom_len), random.vec(len % 20));
        let expected = model::cxof128(&customization, &message, len);
        for backend in backends() {
            let mut reader = cxof(&customization, backend).chain(&message).finalize_xof();
            for piece in split.pieces(&expected) {
                let mut output = vec![0xee; piece.len()];
                reader.read(&mut output);
                assert_eq!(output, piece, "{backend}");
            }
        }
    });
}

#[test]
fn a_customization_has_at_most_256_bytes() {
    assert!(AsconCxof128::try_new_customized(&[0; 256]).is_ok());
    assert!(AsconCxof128::try_new_customized(&[0; 257]).is_err());
    assert_eq!(squeezed(AsconCxof128::default(), 9), model::cxof128(&[], &[], 9));
}

#[test]
fn a_reset_forgets_the_message_and_keeps_the_customization() {
    fn check(mut xof: impl ExtendableOutputReset, expected: Vec<u8>) {
        for _ in 0..2 {
            let mut output = [0; 20];
            xof.update(b"eleven byte");
            xof.finalize_xof_reset_into(&mut output);
            assert_eq!(output[..], expected);
        }
    }
    check(AsconXof128::default(), model::xof128(b"eleven byte", 20));
    check(cxof(b"label", Backend::best()), model::cxof128(b"label", b"eleven byte", 20));
    let mut hash = AsconHash256::new_with_prefix(b"abc");
    assert_eq!(hash.finalize_reset()[..], model::hash256(b"abc"));
    assert_eq!(hash.finalize()[..], model::hash256(b""));
}

#[test]
fn states_are_wiped() {
    let secret = |seed| Bytes::new(seed).vec(20);
    check_wiped(|seed| cxof(&secret(seed), Backend::best()));
    check_wiped(|seed| AsconXof128::default().chain(secret(seed)).finalize_xof());
}

#[test]
fn agrees_with_the_ascon_hash_crate() {
    for len in 0..100 {
        let message = Bytes::new(len as u64).vec(len);
        assert_eq!(AsconHash256::digest(&message), ascon_hash::AsconHash256::digest(&message));
        assert_eq!(
            squeezed(AsconXof128::default().chain(&message), len),
            squeezed(ascon_hash::AsconXof128::default().chain(&message), len),
        );
    }
}

#[test]
#[ignore = "needs the files of AEADKIT_PUBLIC_KATS: `.ci/run public-answers` runs it"]
fn the_hashes_give_the_official_answers() {
    for name in ["AsconHash256", "AsconXof128", "AsconCxof128"] {
        for text in ["lwc", "acvp"].map(|s| vectors::public(&format!("{name}.{s}.txt"))) {
            for record in vectors::records(&text) {
                let field = |name| hex::decode(record[name]).unwrap();
                let (message, expected) = (field("Msg"), field("MD"));
                for backend in backends() {
                    let len = expected.len();
                    let output = match name {
                        "AsconHash256" => {
                            AsconHash256::with_backend(backend).chain(&message).finalize().to_vec()
                        }
                        "AsconXof128" => {
                            squeezed(AsconXof128::with_backend(backend).chain(&message), len)
                        }
                        _ => squeezed(cxof(&field("Z"), backend).chain(&message), len),
                    };
                    assert_eq!(output, expected, "{name}, {backend}, {}", record["Count"]);
                }
            }
        }
    }
}

#[test]
#[ignore = "needs the files of AEADKIT_PUBLIC_KATS: `.ci/run public-answers` runs it"]
fn the_keyed_functions_give_the_official_answers() {
    for subject in [subjects::AsconMac(), subjects::AsconPrf()] {
        let text = vectors::public(&format!("{}.lwc.txt", subject.row.name));
        for record in vectors::records(&text) {
            let [key, message, tag] =
                ["Key", "Msg", "Tag"].map(|field| hex::decode(record[field]).unwrap());
            let inputs = Inputs { key, nonce: vec![], ad: vec![], message };
            subject.check_pieces(&inputs, &[&inputs.message]);
            let model = if tag.len() == 16 { models::ascon::mac } else { models::ascon::prf };
            assert_eq!(model(&inputs), tag, "{}", subject.row.name);
        }
    }
}
