//! Key files and passphrase files, as people save them and as they get them wrong.

use crate::{Folder, Stored, assert_refused, contents};

/// One line as editors and shells save it: Notepad, PowerShell 5's `>`, `printf` and others.
fn as_people_save(line: &str) -> Vec<Vec<u8>> {
    let marked = format!("\u{feff}{line}\r\n");
    let utf16 = |bytes: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(bytes).collect();
    let mut files = vec![utf16(u16::to_le_bytes), utf16(u16::to_be_bytes), marked.into_bytes()];
    files.extend(["", "\n", "\r\n", "\r", "\n\n"].map(|end| format!("{line}{end}").into_bytes()));
    files
}

fn utf16_without_mark(text: &str) -> Vec<u8> {
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[test]
fn a_new_key_is_a_line_of_64_hex_digits() {
    let folder = Folder::new();
    let [first, second] = [folder.read("key"), folder.run("keygen", b"").unwrap()];
    for key in [&first, &second] {
        assert_eq!(
            base16ct::lower::decode_vec(key.strip_suffix(b"\n").unwrap()).unwrap().len(),
            32
        );
    }
    assert_ne!(first, second);
}

#[test]
fn a_key_file_works_however_it_was_saved() {
    let folder = Folder::new();
    let (sealed, key) = (folder.seal(b"text"), String::from_utf8(folder.read("key")).unwrap());
    let spaced = format!("\n \t{} \u{a0}", key.trim().to_uppercase());
    for file in [key.trim(), &spaced].into_iter().flat_map(as_people_save) {
        folder.write("saved", &file);
        assert_eq!(folder.run("open -k saved", &sealed).unwrap(), b"text", "{file:?}");
        assert_eq!(folder.open(&folder.run("seal -k saved", b"text").unwrap()).unwrap(), b"text");
    }
}

#[test]
fn what_is_not_a_key_file_is_refused_with_the_reason() {
    let folder = Folder::new();
    let (sealed, key) = (folder.seal(b"text"), String::from_utf8(folder.read("key")).unwrap());
    for (file, reason) in [
        (Vec::new(), "it has 0 characters"),
        (key[1..].into(), "it has 63 characters"),
        (key.repeat(2).into(), "it has 129 characters"),
        (format!("g{}", &key[1..]).into(), "it has a character that is not a hex digit"),
        (utf16_without_mark(&key), "it is not text in UTF-8"),
        (contents(31), "it is not text"),
        (contents(33), "it is not text"),
        (sealed.clone(), "it is a sealed file"),
        (vec![b' '; 65537], "it is over 64 KiB"),
    ] {
        folder.write("bad", file);
        for arguments in ["seal -k bad", "open -k bad"] {
            assert_refused(folder.run(arguments, &sealed), &format!("not a key file: {reason}"));
        }
    }
    #[cfg(unix)]
    assert_refused(folder.run("seal -k /dev/zero", b""), "over 64 KiB");
}

#[test]
fn a_key_that_is_not_random_opens_but_does_not_seal() {
    use aeadkit_stream::{DeoxysII256, Writer};
    use std::io::Write;
    for (key, reason) in [
        (&b"abcdefghijklmnopqrstuvwxyzabcde\n"[..], "it is 32 bytes of text"),
        (b"0123456789abcdef0123456789abcdef", "it is 32 bytes of text"),
        (b"gr\xfcne \xc4pfel und sieben Birnen!\r\n", "it is 32 bytes of text"),
        ("春眠不覺曉處處聞啼鳥\r\n".as_bytes(), "it is 32 bytes of text"),
        (&utf16_without_mark("\u{feff}correct horse\r\n"), "one byte comes 15 times"),
        (&[0; 32], "one byte comes 32 times"),
    ] {
        let folder = Folder::with_key(key);
        assert_refused(folder.convert("seal -k key", b""), &format!("not a random key: {reason}"));

        let (header, key) = (b"aeadkit\x02", key.try_into().unwrap());
        let mut version_2 = Writer::<DeoxysII256, _>::new(key, header, header.to_vec()).unwrap();
        version_2.write_all(b"text").unwrap();
        assert_eq!(folder.open(&version_2.finish().unwrap()).unwrap(), b"text");
    }
    assert_refused(Folder::with_key(&[b'0'; 64]).run("seal -k key", b""), "not a random key");
}

#[test]
fn a_random_key_of_an_earlier_release_still_seals() {
    let folder = Folder::with_key(&Stored::version_2().key);
    assert_eq!(folder.open(&folder.seal(b"text")).unwrap(), b"text");
}

#[test]
fn a_passphrase_file_works_however_it_was_saved() {
    let (folder, passphrase) = (Folder::new(), " grüne Äpfel 🍏 ");
    folder.write("words", format!("{passphrase}\nOnly the first line counts.\n"));
    let [sealed, again] =
        [(); 2].map(|()| folder.run("seal --passphrase-file words", b"text").unwrap());
    assert_eq!(sealed[9..19], [1, 0, 1, 0, 0, 0, 0, 0, 3, 4], "64 MiB, 3 passes and 4 lanes");
    assert_ne!(sealed[19..35], again[19..35], "Argon2id's salt");
    for file in as_people_save(passphrase) {
        folder.write("words", &file);
        assert_eq!(
            folder.run("open --passphrase-file words", &sealed).unwrap(),
            b"text",
            "{file:?}"
        );
    }
}

#[test]
fn a_passphrase_that_is_empty_or_would_be_misread_does_not_seal() {
    let folder = Folder::new();
    for (file, cause) in [
        (&b""[..], "is empty"),
        (b"\xef\xbb\xbf\r\n", "is empty"),
        (b"\nsecond line\n", "is empty"),
        (b"gr\xfcne \xc4pfel\n", "not text in UTF-8"),
        (&utf16_without_mark("correct horse\r\n"), "not text in UTF-8"),
        (&[b'a'; 65537], "over 64 KiB"),
    ] {
        folder.write("words", file);
        assert_refused(folder.convert("seal --passphrase-file words", b"text"), cause);
    }
}

#[test]
fn each_wrong_secret_has_its_own_message() {
    let folder = Folder::new();
    folder.write("words", "right");
    folder.write("other-words", "right ");
    folder.run("keygen -o other-key", b"").unwrap();
    let with_key = folder.seal(b"text");
    let with_passphrase = folder.run("seal --passphrase-file words", b"text").unwrap();
    for (arguments, sealed, cause) in [
        ("open -k other-key", &with_key, "the key is wrong"),
        ("open --passphrase-file other-words", &with_passphrase, "the passphrase is wrong"),
        ("open -k key", &with_passphrase, "sealed with a passphrase, not a key file"),
        ("open --passphrase-file words", &with_key, "sealed with a key file, not a passphrase"),
        ("open", &with_key, "name that with -k"),
    ] {
        assert_refused(folder.convert(arguments, sealed), cause);
    }
}
