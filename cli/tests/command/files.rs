//! What the command may create, write to and replace.

use crate::{Folder, assert_refused, outcome};
use std::fs::{self, File};

#[test]
fn a_file_is_replaced_only_with_force_and_only_by_a_whole_one() {
    let folder = Folder::new();
    let sealed = folder.seal(b"new");
    folder.write("output", "old");
    for arguments in ["keygen", "seal -k key", "open -k key"] {
        assert_refused(folder.run(&format!("{arguments} -o output"), &sealed), "exists already");
    }
    let cut = &sealed[..sealed.len() - 1];
    assert_refused(folder.run("open -k key -o output --force", cut), "cut off");
    assert_eq!(folder.read("output"), b"old");
    for name in ["output", "absent"] {
        folder.run(&format!("open -k key -o {name} --force"), &sealed).unwrap();
        assert_eq!(folder.read(name), b"new");
    }
    assert_eq!(folder.count(), 4);
    assert_refused(folder.run("keygen -o . --force", b""), "is a directory");
    assert_refused(folder.run("keygen -o no/such/folder", b""), "cannot write in");
}

#[test]
fn the_output_is_never_the_input_or_the_secret() {
    let folder = Folder::new();
    let (sealed, key) = (folder.seal(b"text"), folder.read("key"));
    folder.write("file", &sealed);
    fs::hard_link(folder.path("file"), folder.path("link")).unwrap();
    let appending = |name| File::options().append(true).open(folder.path(name)).unwrap();
    let same = "the input and the output are the same file";
    for verb in ["seal", "open"] {
        let mut by_name = folder.command(&format!("{verb} -k key file"));
        let mut by_redirection = folder.command(&format!("{verb} -k key"));
        by_redirection.stdin(File::open(folder.path("link")).unwrap());
        for command in [&mut by_name, &mut by_redirection] {
            assert_refused(outcome(command.stdout(appending("file")).output().unwrap()), same);
        }
        for (arguments, cause) in [
            ("-k key -o file", same),
            ("-k key -o link", same),
            ("-k key -o key", "the key file and the output are the same"),
            ("--passphrase-file key -o key", "the passphrase file and the output are the same"),
        ] {
            assert_refused(folder.run(&format!("{verb} file --force {arguments}"), b""), cause);
        }
    }
    assert_eq!((folder.read("file"), folder.read("key")), (sealed, key));
}

#[test]
fn the_null_device_is_written_to() {
    let (folder, null) = (Folder::new(), if cfg!(windows) { "NUL" } else { "/dev/null" });
    let (sealed, arguments) = (folder.seal(b"text"), format!("open -k key -o {null}"));
    assert_eq!(folder.run(&arguments, &sealed), Ok(Vec::new()));
    assert_refused(folder.run(&arguments, &sealed[..sealed.len() - 1]), "cut off");
}

/// A shell's `>(command)` is such a path to a pipe.
#[test]
#[cfg(target_os = "linux")]
fn a_path_to_a_pipe_or_to_standard_output_is_written_to() {
    let folder = Folder::new();
    let sealed = folder.seal(b"text");
    folder.write("sealed", &sealed);
    assert_eq!(folder.output("open -k key -o /dev/fd/2", &sealed).stderr, b"text");

    let mut command = folder.command("open -k key sealed -o /dev/fd/1");
    outcome(command.stdout(File::create(folder.path("copy")).unwrap()).output().unwrap()).unwrap();
    assert_eq!(folder.read("copy"), b"text");
}

#[test]
#[cfg(unix)]
fn force_replaces_the_file_behind_a_symbolic_link() {
    let folder = Folder::new();
    let sealed = folder.seal(b"new");
    folder.write("target", "old");
    std::os::unix::fs::symlink("target", folder.path("link")).unwrap();
    assert_refused(folder.run("open -k key -o link", &sealed), "exists already");
    folder.run("open -k key -o link --force", &sealed).unwrap();
    assert!(folder.path("link").is_symlink());
    assert_eq!(folder.read("target"), b"new");
}

#[test]
#[cfg(unix)]
fn new_files_and_redirected_keys_are_private() {
    use std::os::unix::fs::PermissionsExt;
    let folder = Folder::new();
    folder.run("open -k key -o opened", &folder.seal(b"text")).unwrap();
    let redirected = File::create(folder.path("redirected")).unwrap();
    redirected.set_permissions(PermissionsExt::from_mode(0o644)).unwrap();
    outcome(folder.command("keygen").stdout(redirected).output().unwrap()).unwrap();
    for name in ["key", "opened", "redirected"] {
        assert_eq!(folder.path(name).metadata().unwrap().permissions().mode() & 0o077, 0, "{name}");
    }
}

/// On Windows this ends the program as Ctrl-C does, with no chance to clean up.
#[test]
#[cfg(any(target_os = "linux", windows))]
fn a_program_that_is_killed_leaves_no_plaintext() {
    use std::io::Write;
    let folder = Folder::new();
    let sealed = folder.seal(&crate::contents(8 << 20));
    let mut child = folder.command("open -k key -o output").spawn().unwrap();
    // Far more than a pipe holds, so the program has written plaintext and waits for the end.
    child.stdin.as_ref().unwrap().write_all(&sealed).unwrap();
    child.kill().unwrap();
    assert!(!child.wait().unwrap().success());
    assert_eq!(folder.count(), 2);
}
