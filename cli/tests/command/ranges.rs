//! `open --range`.

use crate::{CHUNK_LEN, Folder, Stored, assert_refused, chunk_start, contents};

#[test]
fn a_range_of_any_version_gives_its_bytes_or_is_refused_from_a_file_and_from_a_pipe() {
    let Stored { key, sealed: version_2, plain } = Stored::version_2();
    let version_3 = Folder::with_key(&key).seal(&plain);
    let old = Stored::version_1();
    for (key, sealed, plain) in
        [(&old.key, old.sealed, &old.plain), (&key, version_2, &plain), (&key, &version_3, &plain)]
    {
        let (folder, len) = (Folder::with_key(key), plain.len());
        for run in [Folder::convert, Folder::run] {
            let open = |range: &str| run(&folder, &format!("open -k key --range {range}"), sealed);
            for (range, expected) in [
                ("..", &plain[..]),
                ("..5", &plain[..5]),
                ("7..7", &[]),
                (&format!("16383..{}", len - 99), &plain[16383..len - 99]),
                (&format!("{}..", len - 36), &plain[len - 36..]),
                (&format!("{len}.."), &[]),
                (&format!("{len}..{len}"), &[]),
            ] {
                assert!(open(range).unwrap() == expected, "{range}");
            }
            let (before, beyond) = (format!("..{}", len + 1), format!("{}..", len + 1));
            for range in [&before, &beyond, "70000..70000", "18446744073709551615.."] {
                assert_refused(open(range), &format!("has only {len}\n"));
            }
        }
    }
}

#[test]
fn a_range_that_is_badly_written_is_refused() {
    let folder = Folder::new();
    for range in ["", "5", "1-2", "-1..", "2..1", "1..=2", "..18446744073709551616"] {
        assert_refused(folder.run(&format!("open -k key --range={range}"), b""), "--range");
    }
}

#[test]
fn only_damage_in_the_range_stops_it() {
    let (folder, plain) = (Folder::new(), contents(4 * CHUNK_LEN));
    let mut sealed = folder.seal(&plain);
    sealed[chunk_start(0)] ^= 1;
    sealed.truncate(chunk_start(4));
    let open = |range| folder.convert(&format!("open -k key --range {range}"), &sealed);
    assert!(open("16384..65536").unwrap() == plain[CHUNK_LEN..]);
    assert_refused(open("16383..16385"), "damaged in chunk 0");
    assert_refused(open("16384.."), "cut off");
}

#[test]
fn a_range_does_not_wait_for_the_rest_of_a_pipe() {
    use std::io::Write;
    let (folder, plain) = (Folder::new(), contents(4 * CHUNK_LEN));
    let mut child = folder.command("open -k key --range 100..20000").spawn().unwrap();
    let mut pipe = child.stdin.take().unwrap();
    pipe.write_all(&folder.seal(&plain)[..chunk_start(2)]).unwrap();
    assert!(crate::outcome(child.wait_with_output().unwrap()).unwrap() == plain[100..20000]);
}
