//! `open --range`.

use super::{CHUNK_LEN, Command, Folder, HEADER_LEN, VERSION_1, VERSION_1_LEN, contents};
use crate::range::Range;

fn open(folder: &Folder, range: &str, sealed: &[u8]) -> Result<Vec<u8>, String> {
    let range = Some(Range::parse(range).unwrap());
    folder.run(|files| Command::Open { files, range }, sealed).map_err(|error| format!("{error:#}"))
}

#[test]
fn a_range_of_either_version_gives_its_bytes_or_is_refused() {
    let (folder, plain) = (Folder::with_known_key(), contents(VERSION_1_LEN));
    for sealed in [VERSION_1, &folder.run(Command::Seal, &plain).unwrap()] {
        for (range, expected) in [
            ("..", &plain[..]),
            ("..5", &plain[..5]),
            ("7..7", &[]),
            ("16383..65537", &plain[16383..65537]),
            ("65600..", &plain[65600..]),
            ("65636..", &[]),
        ] {
            assert!(open(&folder, range, sealed).unwrap() == expected, "{range}");
        }
        for range in ["..65637", "65637..", "70000..70000", "18446744073709551615.."] {
            assert!(
                open(&folder, range, sealed).unwrap_err().ends_with("has only 65636"),
                "{range}"
            );
        }
    }
    for range in ["", "5", "1-2", "-1..", "2..1", "1..=2", "..18446744073709551616"] {
        assert!(Range::parse(range).is_err(), "{range}");
    }
}

#[test]
fn only_damage_in_the_range_stops_it() {
    let (folder, plain) = (Folder::new(), contents(4 * CHUNK_LEN));
    let mut sealed = folder.run(Command::Seal, &plain).unwrap();
    sealed[HEADER_LEN] ^= 1;
    sealed.truncate(sealed.len() - 16);
    assert!(open(&folder, "16384..65536", &sealed).unwrap() == plain[CHUNK_LEN..]);
    assert!(open(&folder, "16383..16385", &sealed).unwrap_err().ends_with("damaged in chunk 0"));
    assert!(open(&folder, "16384..", &sealed).unwrap_err().ends_with("cut off"));
}

#[test]
#[cfg(target_os = "linux")]
fn a_pipe_is_read_up_to_the_range() {
    use std::io::Write;
    let (folder, plain) = (Folder::new(), contents(2 * CHUNK_LEN));
    let (reader, mut writer) = std::io::pipe().unwrap();
    let sealed = folder.run(Command::Seal, &plain).unwrap();
    let feeder = std::thread::spawn(move || writer.write_all(&sealed));
    let input = format!("/dev/fd/{}", std::os::fd::AsRawFd::as_raw_fd(&reader));
    let (files, range) = (folder.files(["key", &input, "output"]), Range::parse("20000..").ok());
    super::run(Command::Open { files, range }).unwrap();
    feeder.join().unwrap().unwrap();
    assert!(std::fs::read(folder.0.path().join("output")).unwrap() == plain[20000..]);
}
