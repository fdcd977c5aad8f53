//! Standard input and output, and files that fail.

use crate::{CHUNK_LEN, Folder, assert_refused, chunk_start, contents};

#[test]
fn the_standard_streams_are_the_default_and_a_dash_names_them() {
    let (folder, plain) = (Folder::new(), contents(200 * CHUNK_LEN + 5));
    for names in ["", "- -o -"] {
        let sealed = folder.run(&format!("seal -k key {names}"), &plain).unwrap();
        assert!(folder.open(&sealed).unwrap() == plain);
        assert!(folder.run(&format!("open -k key {names}"), &sealed).unwrap() == plain);
    }
}

#[test]
fn a_pipe_gets_only_verified_chunks() {
    let (folder, plain) = (Folder::new(), contents(200 * CHUNK_LEN + 5));
    let sealed = folder.seal(&plain);
    for index in [1, 150] {
        let mut damaged = sealed.clone();
        damaged[chunk_start(index)] ^= 1;
        for bad in [&damaged[..], &sealed[..chunk_start(index)]] {
            let output = folder.output("open -k key", bad);
            assert!(output.stdout == plain[..index * CHUNK_LEN]);
            let cause = "the output is incomplete: cannot open standard input";
            assert_refused(crate::outcome(output), cause);
        }
    }
}

#[test]
fn a_secret_can_come_from_standard_input_unless_the_input_does() {
    let folder = Folder::new();
    let key = folder.read("key");
    folder.write("plain", "text");
    assert_eq!(folder.open(&folder.run("seal -k - plain", &key).unwrap()).unwrap(), b"text");
    for arguments in ["seal -k -", "seal --passphrase-file -", "open -k -"] {
        assert_refused(folder.run(arguments, &key), "cannot be both the secret and the input");
    }
    #[cfg(target_os = "linux")]
    assert_refused(folder.run("seal -k /dev/stdin", &key), "cannot be both");
}

#[test]
#[cfg(target_os = "linux")]
fn the_file_that_fails_is_the_one_blamed() {
    let folder = Folder::new();
    folder.write("sealed", folder.seal(b"text"));
    let full = "error: cannot write to standard output: No space";
    for (arguments, cause) in [
        ("seal -k key input", full),
        ("open -k key sealed", full),
        ("keygen", full),
        ("demo input", full),
        ("completions bash", full),
        ("seal -k key . -o output", "error: cannot read \".\": Is a directory"),
        ("open -k key . -o output", "error: cannot read \".\": Is a directory"),
    ] {
        let device = std::fs::File::create("/dev/full").unwrap();
        let output = folder.command(arguments).stdout(device).output().unwrap();
        assert_refused(crate::outcome(output), cause);
    }
    assert_eq!(folder.count(), 3);
}
