//! Answers from other projects, in the folder `outside` of `AEADKIT_PUBLIC_KATS`.
//!
//! A line is `TYPE key nonce ad message sealed`, with `refuse` for the message of a forgery.
#![cfg(feature = "default")]

use aeadkit_ascon::{AsconAead128Masked, consts::U4};
use aeadkit_suite::conformance::Subject;
use aeadkit_suite::subjects;
use aeadkit_suite::vectors::{Expected, Inputs, Row, parse, public_folder};

/// The line is `HkdfBlake2s salt secret output`.
fn check_hkdf(row: &Row) {
    let hkdf =
        hkdf::SimpleHkdf::<aeadkit_blake2s::Blake2s256>::new(Some(&row.bytes(1)), &row.bytes(2));
    let mut output = vec![0; row.bytes(3).len()];
    hkdf.expand(&[], &mut output).unwrap();
    assert_eq!(output, row.bytes(3));
}

/// Some of NIST's answers for this type have tags of four bytes.
fn short_masked() -> Subject {
    Subject::unlisted::<AsconAead128Masked<U4>>(aeadkit_suite::models::ascon::aead128::<4>)
}

fn check_aead(subject: &Subject, row: &Row) {
    let [key, nonce, ad, sealed] = [1, 2, 3, 5].map(|field| row.bytes(field));
    let short = (subject.row.name == "AsconAead128Masked").then(short_masked);
    if row.0[4] == "refuse" {
        let inputs = Inputs { key, nonce, ad, message: Vec::new() };
        short.iter().chain([subject]).for_each(|subject| subject.check_forgery(&inputs, &sealed));
    } else {
        let inputs = Inputs { key, nonce, ad, message: row.bytes(4) };
        let short = short.filter(|_| sealed.len() == inputs.message.len() + 4);
        short.as_ref().unwrap_or(subject).check_back_ends(&inputs, &Expected::Bytes(sealed));
    }
}

#[test]
#[ignore = "needs the files of AEADKIT_PUBLIC_KATS: `.ci/run public-answers` runs it"]
fn gives_the_official_answers_of_other_projects() {
    let (aeads, mut count) = (subjects::all().aead, 0);
    for file in std::fs::read_dir(public_folder().join("outside")).unwrap() {
        for row in parse(&std::fs::read_to_string(file.unwrap().path()).unwrap()) {
            match aeads.iter().find(|subject| subject.row.name == row.0[0]) {
                Some(subject) => check_aead(subject, &row),
                None if row.0[0] == "HkdfBlake2s" => check_hkdf(&row),
                None => panic!("no type {}", row.0[0]),
            }
            count += 1;
        }
    }
    assert!(count > 0, "the folder has no answers");
}
