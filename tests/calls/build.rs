//! Packs the files of `tests/vectors` into the records that `src/answers.rs` reads.

#[path = "src/split_mix.rs"]
mod split_mix;

use split_mix::SplitMix;
use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

/// Lengths of associated data and message to take from each sweep, where it has them. The longest
/// messages reach COLM's intermediate tags and every cipher's widest batch.
const SWEPT: [(usize, usize); 7] =
    [(0, 257), (0, 1041), (0, 2049), (13, 257), (13, 1041), (13, 2049), (1025, 20)];
/// Longer inputs, which only targets with an operating system have the memory for.
const LONG: [(usize, usize); 3] = [(13, 2047), (0, 4113), (13, 4113)];

type Row = Vec<Vec<u8>>;

fn lines(path: &Path) -> Vec<Vec<String>> {
    let text = fs::read_to_string(path).unwrap_or_else(|e| panic!("{}: {e}", path.display()));
    let rows = text.lines().filter(|line| !line.starts_with('#') && !line.is_empty());
    rows.map(|line| line.split(' ').map(String::from).collect()).collect()
}

fn bytes(field: &str) -> Vec<u8> {
    hex::decode(field.trim_start_matches('-')).expect("hex")
}

/// Expands the chosen lines of a sweep into the fields `key nonce ad message digest`.
fn sweep(path: &Path, key_len: usize, nonce_len: usize) -> Vec<Row> {
    let has_room = !matches!(env::var("CARGO_CFG_TARGET_OS").as_deref(), Ok("none" | "unknown"));
    let mut rows = Vec::new();
    for line in lines(path) {
        let [seed, ad_len, len] = [0, 1, 2].map(|i| line[i].parse::<usize>().expect("a number"));
        if SWEPT.contains(&(ad_len, len)) || has_room && LONG.contains(&(ad_len, len)) {
            let mut generator = SplitMix::new(seed as u64);
            let mut inputs = [key_len, nonce_len, ad_len, len].map(|len| vec![0; len]);
            inputs.iter_mut().for_each(|input| generator.fill(input));
            rows.push(inputs.into_iter().chain([bytes(&line[3])]).collect());
        }
    }
    assert!(!rows.is_empty(), "{} has none of the lengths", path.display());
    rows
}

fn with_length(bytes: &[u8]) -> Vec<u8> {
    [&u16::try_from(bytes.len()).expect("a short field").to_le_bytes(), bytes].concat()
}

/// Packs `is_hashed` and the five fields of `row`. The record and each field start with their length.
fn record(row: &[Vec<u8>], is_hashed: bool) -> Vec<u8> {
    let fields = row.iter().flat_map(|field| with_length(field));
    with_length(&[is_hashed.into()].into_iter().chain(fields).collect::<Vec<_>>())
}

fn pair(message: Vec<u8>, expected: Vec<u8>) -> Vec<u8> {
    record(&[vec![], vec![], vec![], message, expected], false)
}

fn main() {
    println!("cargo::rerun-if-changed=../vectors");
    let mut packed = BTreeMap::<String, Vec<u8>>::new();
    for entry in fs::read_dir("../vectors").expect("the vectors") {
        let path = entry.expect("a file").path();
        let name = path.file_name().and_then(|name| name.to_str()).expect("a name");
        let mut add =
            |name: &str, record: Vec<u8>| packed.entry(name.into()).or_default().extend(record);
        match name.split_once('.') {
            Some((stem, "kat")) => {
                let row = |line: &Vec<String>| line.iter().map(|field| bytes(field)).collect();
                let exact: Vec<Row> = lines(&path).iter().map(row).collect();
                exact.iter().for_each(|row| add(stem, record(row, false)));
                for row in
                    sweep(&path.with_extension("sweep"), exact[0][0].len(), exact[0][1].len())
                {
                    add(stem, record(&row, true));
                }
            }
            Some(("MemLfsr" | "PoweringUp", _)) => {
                for line in lines(&path) {
                    add(&line[0], pair(bytes(&line[1]), bytes(&line[line.len() - 1])));
                }
            }
            // A file with a decimal column belongs to no public type.
            Some((stem, "block")) => {
                let decode = |line: &Vec<String>| hex::decode(line.concat()).ok();
                let rows: Option<Vec<_>> = lines(&path).iter().map(decode).collect();
                rows.into_iter().flatten().for_each(|row| add(stem, pair(row, vec![])));
            }
            _ => {}
        }
    }

    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets it"));
    let mut arms = String::new();
    for (name, records) in packed {
        fs::write(out.join(&name), records).expect("a writable folder");
        writeln!(arms, "b{name:?} => include_bytes!({name:?}),").expect("a string has room");
    }
    let source = format!(
        "const fn find(name: &[u8]) -> &'static [u8] {{ match name {{ {arms} _ => &[] }} }}"
    );
    fs::write(out.join("find.rs"), source).expect("a writable folder");
}
