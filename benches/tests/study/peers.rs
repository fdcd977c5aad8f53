//! `--peer`, with stand-in libraries that replay one message.

use crate::formats::{ALL_FORMATS, NAME, assert_shown_everywhere};
use crate::{Study, assert_plain, column};
use aeadkit_benches::{Inputs, entries, filler};
use aeadkit_common::Backend;
use std::fs;
use std::process::Command;

/// Builds a library whose functions write fixed bytes and return a fixed status.
fn build(study: &Study, file: &str, functions: &[(&str, &[u8], i32)]) {
    let function = |&(name, bytes, status): &(&str, &[u8], i32)| {
        format!(
            "#[no_mangle] unsafe extern \"C\" fn crypto_aead_{name}(out: *mut [u8; {len}], len: *mut u64) -> i32 {{
                *out = {bytes:?}; *len = {len}; {status}
            }}",
            len = bytes.len()
        )
    };
    fs::write(
        study.folder().join("stand_in.rs"),
        functions.iter().map(function).collect::<String>(),
    )
    .unwrap();
    let mut rustc = Command::new("rustc");
    rustc.current_dir(study.folder()).args(["--crate-type=cdylib", "stand_in.rs", "-o", file]);
    assert!(rustc.status().unwrap().success());
}

/// Builds a library that is right for a message of 16 bytes.
fn build_right(study: &Study, file: &str, cipher: &str) {
    let entry = entries().into_iter().find(|entry| entry.name == cipher).unwrap();
    let [key, nonce, ad, message] = [entry.key_len, entry.nonce_len, 0, 16].map(filler);
    let wire = entry.compute(&Inputs { key, nonce, ad, message }, Backend::best()).unwrap();
    build(study, file, &[("encrypt", &wire, 0), ("decrypt", &filler(16), 0)]);
}

#[test]
fn one_run_takes_many_peers() {
    let study = Study::new();
    build_right(&study, "DeoxysI128.so", "DeoxysI128");
    build_right(&study, "DeoxysII128Skinny-b.so", "DeoxysII128Skinny");
    fs::write(study.folder().join("Unknown.so"), "").unwrap();
    let peers = |options: &str| {
        let mut rows = study.rows(&format!("-s 16 -d decrypt {options}"));
        assert!(rows.iter().all(|row| row["key_setup"] == true));
        assert!(rows.iter().all(|row| row["speedup"].is_number() == (row["origin"] == "aeadkit")));
        rows.retain(|row| row["origin"] == "peer");
        column(&rows, "code")
    };
    let both = "peer DeoxysI128.so peer DeoxysII128Skinny-b.so";
    assert_eq!(peers("--peer ."), both);
    assert_eq!(peers("--peer deoxysi128=DeoxysI128.so --peer DeoxysII128Skinny-b.so"), both);
    assert_eq!(
        peers("--peer . --peer . -c DeoxysI128"),
        "peer DeoxysI128.so peer DeoxysI128.so #2"
    );
    assert_eq!(
        peers("--peer DeoxysI128.so -c DeoxysI256 --peer-differs"),
        "peer DeoxysI128.so (other bytes)"
    );
}

#[test]
fn a_wrong_peer_is_named() {
    let study = Study::new();
    fs::write(study.folder().join("text.so"), "not a library").unwrap();
    build(&study, "half.so", &[("decrypt", &[], 0)]);
    build(&study, "refusing.so", &[("encrypt", &[], -1)]);
    build(&study, "other.so", &[("encrypt", &[0; 32], 0), ("decrypt", &[0; 16], 0)]);
    for (peer, cause) in [
        ("missing.so", "no such file or folder"),
        ("DeoxysI128=missing.so", "missing.so: cannot find it"),
        ("DeoxysI128=text.so", "text.so: not a library"),
        ("DeoxysI128=half.so", "half.so: it has no crypto_aead_encrypt"),
        ("DeoxysI128=refusing.so", "refuses to encrypt 16 bytes"),
        ("DeoxysI128=other.so", "differs from that of DeoxysI128 at 16 bytes"),
        ("DeoxysBc256=other.so", "no AEAD \"DeoxysBc256\""),
        ("DeoxysI128=other.so -c DeoxysI256", "--cipher leaves out DeoxysI128"),
        ("other.so", "name its cipher"),
        (".", "it has no TYPE.so"),
    ] {
        study.fail(&format!("--size 16 --peer {peer}"), &[], cause);
    }
    let (out, log) =
        study.succeed("-s 16 --rounds 1 --peer DeoxysI128=other.so --peer-differs", &[]);
    assert!(log.contains("cannot decrypt 16 bytes: it does not decrypt its own output"), "{log}");
    assert_eq!(out.matches("peer other.so").count(), 1, "{out}");
}

#[test]
fn the_name_of_a_peer_stays_plain_text() {
    let study = Study::new();
    let path = study.folder().join(NAME);
    fs::write(&path, "not a library").unwrap();
    study.fail("-c DeoxysI128 --peer", &[NAME], "not a library");

    build(&study, "a.so", &[("encrypt", &[0; 32], 0)]);
    fs::rename(study.folder().join("a.so"), path).unwrap();
    let options = format!("-c DeoxysI128 -s 16,64 {ALL_FORMATS} --peer-differs --peer");
    let (out, log) = study.succeed(&options, &[NAME]);
    assert_shown_everywhere(&study, &out);
    assert!(log.contains("it has no crypto_aead_decrypt"), "{log}");
    assert_plain(&log);
}
