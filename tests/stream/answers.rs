//! The known answers of the ready suites.

use crate::support::{model::Model, sealing::seal_by_chunks};
use aeadkit_stream::{AsconAead128, DeoxysII128, DeoxysII256, Reader, Suite, hazmat};
use aeadkit_stream::{aead::KeySizeUser, opened_len, sealed_len};
use aeadkit_suite::vectors::{Expected, Inputs, rows};
use std::io::{Read, Write};

fn check<S: Suite>(file: &str) {
    for row in rows(file) {
        let lengths = [S::Aead::key_size(), 24, row.number(1), row.number(2)];
        let Inputs { key, nonce: salt, ad: context, message } =
            Inputs::generate(row.number(0) as u64, lengths);
        let sealed = Model::<S>::new(&key, &salt, &context).seal(&message);
        assert!(Expected::Digest(row.bytes(3)).matches(&sealed), "the model fails on {row:?}");

        let (key, salt) = (key[..].try_into().unwrap(), salt[..].try_into().unwrap());
        let mut writer = hazmat::writer_with_salt::<S, _>(key, &context, salt, Vec::new());
        writer.write_all(&message).unwrap();
        assert!(writer.finish().unwrap() == sealed, "{row:?}");
        let sealer = hazmat::sealer_with_salt::<S>(key, &context, salt);
        assert!(seal_by_chunks(sealer, &message) == sealed, "{row:?}");

        let mut opened = Vec::new();
        Reader::<S, _>::new(key, &context, &sealed[..]).unwrap().read_to_end(&mut opened).unwrap();
        assert!(opened == message, "{row:?}");
        assert_eq!(sealed_len::<S>(message.len() as u64), Ok(sealed.len() as u64));
        assert_eq!(opened_len::<S>(sealed.len() as u64), Ok(message.len() as u64));
    }
}

#[test]
fn each_ready_suite_gives_its_answers() {
    check::<AsconAead128>("StreamAsconAead128.sweep");
    check::<DeoxysII128>("StreamDeoxysII128.sweep");
    check::<DeoxysII256>("StreamDeoxysII256.sweep");
}
