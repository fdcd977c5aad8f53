//! What a run leaves on the disk, and streams that fail.

use crate::Study;
use std::fs;

const QUICK: &str = "-c DeoxysI128 -s 16 -d encrypt --rounds 1";

impl Study {
    fn files(&self) -> Vec<String> {
        let entries = fs::read_dir(self.folder()).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }
}

#[test]
fn two_paths_to_one_file_are_refused() {
    let study = Study::new();
    study.fail(QUICK, &["--json=r", "--csv=./r"], "the same file");
    assert_eq!(study.files(), [""; 0]);
    #[cfg(unix)]
    {
        let path = |name| study.folder().join(name);
        fs::write(path("old"), "kept").unwrap();
        fs::hard_link(path("old"), path("hard")).unwrap();
        for (target, link) in [("old", "soft"), ("new", "dangling"), (".", "here")] {
            std::os::unix::fs::symlink(target, path(link)).unwrap();
        }
        for [a, b] in [["old", "hard"], ["soft", "old"], ["dangling", "new"], ["here/new", "new"]] {
            study.fail(QUICK, &["--json", a, "--markdown", b], "the same file");
        }
        assert_eq!(study.files(), ["dangling", "hard", "here", "old", "soft"]);
        assert_eq!(study.read("old"), "kept");
        study.succeed(QUICK, &["--json=dangling", "--csv=soft"]);
        assert!(study.read("new").starts_with('{') && study.read("hard").contains("DeoxysI128"));
    }
}

#[test]
fn a_failed_run_leaves_the_files_as_they_were() {
    let study = Study::new();
    fs::write(study.folder().join("old"), "kept").unwrap();
    let files = ["--json=new", "--csv=old"];
    study.fail("-c DeoxysBc256 --ad 1", &files, "no selected cipher");
    study.fail(&format!("{QUICK} --markdown missing/a"), &files, "cannot write missing/a");
    #[cfg(target_os = "linux")]
    {
        let output = study.run(&format!("{QUICK} --markdown /dev/full"), &files);
        let log = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.code() == Some(1) && log.contains("/dev/full: No space"), "{log}");
    }
    assert_eq!((study.files(), study.read("old")), (vec!["old".into()], "kept".into()));
}

#[test]
#[cfg(target_os = "linux")]
fn full_or_closed_streams_cause_no_panic() {
    use std::process::Stdio;
    let full = || Stdio::from(fs::File::create("/dev/full").unwrap());
    let closed = || Stdio::from(std::io::pipe().unwrap().1);
    let (study, options) = (Study::new(), format!("{QUICK} --json a"));
    for options in [&options, "--list", "--help"] {
        let output = study.command(options).stdout(full()).output().unwrap();
        let log = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.code() == Some(1) && log.contains("cannot print: No space"), "{log}");
    }
    let status = |out, log| study.command(&options).stdout(out).stderr(log).status().unwrap();
    assert_eq!((status(full(), closed()).code(), study.files().len()), (Some(1), 0));
    // A reader that has seen enough, such as `head`, is no failure.
    assert_eq!((status(closed(), full()).code(), study.files().len()), (Some(0), 1));
}
