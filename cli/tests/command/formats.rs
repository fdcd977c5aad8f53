//! The three versions of the file format, whole and damaged.

use crate::{CHUNK_LEN, Folder, HEADERS_LEN, Stored, TAG_LEN};
use crate::{assert_refused, chunk_start, contents};

#[test]
fn files_come_back_and_never_share_a_salt() {
    let folder = Folder::new();
    for (cipher, number) in [("deoxys", 1), ("ascon", 2)] {
        let seal = format!("seal -k key --cipher {cipher}");
        for len in [0, 1, CHUNK_LEN - 1, CHUNK_LEN, CHUNK_LEN + 1, 2 * CHUNK_LEN, 1 << 20] {
            let [sealed, again] = [(); 2].map(|()| folder.convert(&seal, &contents(len)).unwrap());
            assert_eq!(sealed[..10], [&b"aeadkit"[..], &[3, number, 0]].concat());
            assert_ne!(sealed[..HEADERS_LEN], again[..HEADERS_LEN]);
            assert!(folder.open(&sealed).unwrap() == contents(len));
        }
    }
}

#[test]
fn any_number_of_threads_opens_what_any_other_sealed() {
    let (folder, plain) = (Folder::new(), contents(600 * CHUNK_LEN + 7));
    for (sealing, opening) in [(1, 2), (2, 1), (1_000_000, 1_000_000)] {
        let sealed = folder.convert(&format!("seal -k key --threads {sealing}"), &plain).unwrap();
        let opened = folder.convert(&format!("open -k key --threads {opening}"), &sealed);
        assert!(opened.unwrap() == plain);
    }
}

#[test]
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
fn the_default_cipher_follows_the_cpu() {
    #[cfg(target_arch = "x86_64")]
    let has_aes = std::arch::is_x86_feature_detected!("aes");
    #[cfg(target_arch = "aarch64")]
    let has_aes = std::arch::is_aarch64_feature_detected!("aes");
    let uses_aes = has_aes && cfg!(not(any(aeadkit_backend = "portable", aeadkit_compact)));
    assert_eq!(Folder::new().seal(b"")[8], if uses_aes { 1 } else { 2 });
}

/// A unit test of the header seals the same answers, as only it can choose the salts.
#[test]
fn the_known_answers_of_version_3_open() {
    let answers = include_str!("../../../tests/vectors/SealedFile3.block");
    let lines: Vec<_> = answers.lines().filter(|line| !line.starts_with('#')).collect();
    assert_eq!(lines.len(), 6);
    let (folder, bytes) = (Folder::new(), |hex| base16ct::lower::decode_vec(hex).unwrap());
    for line in lines {
        let [source, secret, plain, file] = line.split(' ').collect::<Vec<_>>()[..] else {
            panic!("{line}")
        };
        let (option, secret) = if source == "key" {
            ("-k", secret.into())
        } else {
            ("--passphrase-file", bytes(secret))
        };
        folder.write("secret", secret);
        assert_eq!(folder.run(&format!("open {option} secret"), &bytes(file)), Ok(bytes(plain)));
    }
}

#[test]
fn stored_files_open_with_their_old_keys_raw_or_in_hex() {
    for Stored { key, sealed, plain } in [Stored::version_1(), Stored::version_2()] {
        for key in [&key, base16ct::lower::encode_string(&key).as_bytes()] {
            assert!(Folder::with_key(key).open(sealed).unwrap() == plain);
        }
        assert_refused(Folder::new().open(sealed), "key is wrong");
        assert_refused(Folder::new().run("open -p", sealed), "sealed with a key file");
    }
}

fn flipped(sealed: &[u8], at: usize, bits: u8) -> Vec<u8> {
    let mut damaged = sealed.to_vec();
    damaged[at] ^= bits;
    damaged
}

#[test]
fn a_damaged_file_of_an_old_version_is_refused() {
    for (Stored { key, sealed, .. }, header_len, chunk_len) in
        [(Stored::version_1(), 18, 65536), (Stored::version_2(), 64, CHUNK_LEN)]
    {
        let (folder, last) = (Folder::with_key(&key), sealed.len() - 1);
        assert_refused(
            folder.open(&flipped(sealed, 8, 1)),
            "the key is wrong, or the file is damaged",
        );
        assert_refused(folder.open(&flipped(sealed, last, 1)), "damaged in chunk 1");
        for len in [8, header_len, header_len + chunk_len + TAG_LEN, last] {
            assert_refused(folder.open(&sealed[..len]), "cut off");
        }
    }
}

#[test]
fn damage_gives_a_clear_error_and_no_output() {
    let folder = Folder::new();
    let sealed = folder.seal(&contents(2 * CHUNK_LEN + 5));
    let last = sealed.len() - 1;
    for (at, bits, cause) in [
        (0, 1, "not a sealed file"),
        (7, 4, "format version 7"),
        (7, 1, "damaged in its header"),
        (8, 4, "unknown cipher"),
        (8, 3, "damaged in its header"),
        (9, 2, "unknown key source 2"),
        (10, 1, "damaged in its header"),
        (chunk_start(0), 1, "damaged in chunk 0"),
        (chunk_start(1), 1, "damaged in chunk 1"),
        (last, 1, "damaged in chunk 2"),
    ] {
        assert_refused(folder.open(&flipped(&sealed, at, bits)), cause);
    }
    let [second, third] = [1, 2].map(chunk_start);
    for len in [3, 7, 9, 10, HEADERS_LEN, second - 1, second, third, third + TAG_LEN, last] {
        assert_refused(folder.open(&sealed[..len]), "cut off");
    }
    assert_refused(folder.open(b""), "it is empty");
    assert_refused(folder.open(&[&sealed[..], &[0]].concat()), "extended or damaged in chunk 2");
    assert_refused(folder.open(&[&sealed[..second], &sealed[third..]].concat()), "chunk 1");
}

#[test]
fn an_excessive_or_impossible_cost_is_refused_before_the_prompt() {
    let folder = Folder::new();
    let header = |memory: u32, passes: u32, lanes: u8| {
        let costs = [&memory.to_be_bytes()[..], &passes.to_be_bytes(), &[lanes]].concat();
        [&b"aeadkit\x03\x01\x01"[..], &costs, &[0; 16]].concat()
    };
    for (header, cause) in [
        (header((1 << 20) + 1, 1, 1), "1048577 KiB of memory for Argon2id, and the limit is 1 GiB"),
        (header(u32::MAX, u32::MAX, 255), "the limit is 1 GiB"),
        (header(64, 17, 1), "17 passes of Argon2id, and the limit is 16"),
        (header(64, 0, 1), "damaged in its header"),
        (header(64, 1, 0), "damaged in its header"),
        (header(64, 1, 9), "damaged in its header"),
        (header(64, 1, 1)[..34].into(), "cut off in its header"),
    ] {
        assert_refused(folder.convert("open", &header), cause);
    }
    // The limits themselves pass, and it is the kind of secret that is refused.
    assert_refused(folder.open(&header(1 << 20, 16, 255)), "sealed with a passphrase");
}
