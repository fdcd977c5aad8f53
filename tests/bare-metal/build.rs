//! Turns the files of `tests/vectors` into constants, which cost an image flash and no RAM.

use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

/// Lengths of associated data and message to take from each sweep, where it has them. The longest
/// messages reach COLM's intermediate tags and every cipher's widest batch.
const SWEPT: [(usize, usize); 7] =
    [(0, 257), (0, 1041), (0, 2049), (13, 257), (13, 1041), (13, 2049), (1025, 20)];

/// How the names start of those `.block` files that belong to a public type.
const BLOCK_CIPHERS: [&str; 6] = ["DeoxysBc", "Gift", "Mem4", "Mem6", "Proest", "Skinny"];

type Row = Vec<Vec<u8>>;

fn lines(path: &Path) -> Vec<Vec<String>> {
    let text = fs::read_to_string(path).unwrap_or_else(|e| panic!("{}: {e}", path.display()));
    let rows = text.lines().filter(|line| !line.starts_with('#') && !line.is_empty());
    rows.map(|line| line.split(' ').map(String::from).collect()).collect()
}

fn bytes(field: &str) -> Vec<u8> {
    hex::decode(field.trim_start_matches('-')).expect("hex")
}

/// The inputs of a sweep line. `tests/vectors/README.md` defines them.
fn split_mix(seed: u64) -> impl Iterator<Item = u8> {
    (1..).flat_map(move |step: u64| {
        let z = seed.wrapping_add(step.wrapping_mul(0x9e37_79b9_7f4a_7c15));
        let z = (z ^ z >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let z = (z ^ z >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        (z ^ z >> 31).to_le_bytes()
    })
}

/// Some lines of a sweep, as `key nonce ad message digest`.
fn sweep(path: &Path, key_len: usize, nonce_len: usize) -> Vec<Row> {
    let mut rows = Vec::new();
    for line in lines(path) {
        let [seed, ad_len, len] = [0, 1, 2].map(|i| line[i].parse::<usize>().expect("a number"));
        if SWEPT.contains(&(ad_len, len)) {
            let mut stream = split_mix(seed as u64);
            let inputs = [key_len, nonce_len, ad_len, len].map(|n| (&mut stream).take(n).collect());
            rows.push(inputs.into_iter().chain([bytes(&line[3])]).collect());
        }
    }
    assert!(!rows.is_empty(), "{} has none of the lengths", path.display());
    rows
}

fn literal(rows: &[Row]) -> String {
    let field = |bytes: &Vec<u8>| format!("b\"{}\",", bytes.escape_ascii());
    let row = |row: &Row| format!("&[{}],\n", row.iter().map(field).collect::<String>());
    format!("&[{}]", rows.iter().map(row).collect::<String>())
}

fn main() {
    println!("cargo::rerun-if-changed=../vectors");
    if env::var("CARGO_CFG_TARGET_OS").as_deref() != Ok("none") {
        return;
    }
    let mut source = String::new();
    for entry in fs::read_dir("../vectors").expect("the vectors") {
        let path = entry.expect("a file").path();
        let name = path.file_stem().and_then(|stem| stem.to_str()).expect("a name");
        let is_kat = path.extension().is_some_and(|kind| kind == "kat");
        let is_block = path.extension().is_some_and(|kind| kind == "block");
        if !(is_kat || is_block && BLOCK_CIPHERS.iter().any(|prefix| name.starts_with(prefix))) {
            continue;
        }
        let exact: Vec<Row> =
            lines(&path).iter().map(|line| line.iter().map(|f| bytes(f)).collect()).collect();
        let hashed = if is_kat {
            sweep(&path.with_extension("sweep"), exact[0][0].len(), exact[0][1].len())
        } else {
            Vec::new()
        };
        let (exact, hashed) = (literal(&exact), literal(&hashed));
        writeln!(
            source,
            "pub const {name}: Answers = Answers {{ exact: {exact}, hashed: {hashed} }};"
        )
        .expect("a string has room");
    }
    let out = env::var_os("OUT_DIR").expect("cargo sets it");
    fs::write(Path::new(&out).join("answers.rs"), source).expect("a writable folder");
}
