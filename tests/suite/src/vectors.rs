//! The files of known answers. `vectors/README.md` gives their formats.

use crate::random::Bytes;
use sha2::{Digest, Sha256};
use std::fs;
use std::path::{Path, PathBuf};

/// One line of a file.
#[derive(Debug)]
pub struct Row(pub Vec<String>);

impl Row {
    /// A field of hex, or of `-` for no bytes.
    pub fn bytes(&self, field: usize) -> Vec<u8> {
        hex::decode(self.0[field].trim_start_matches('-')).expect("hex")
    }

    /// A field of exactly `N` bytes.
    pub fn array<const N: usize>(&self, field: usize) -> [u8; N] {
        self.bytes(field).try_into().expect("a field of the stated size")
    }

    /// A decimal field.
    pub fn number(&self, field: usize) -> usize {
        self.0[field].parse().expect("a number")
    }
}

/// The lines of `text` that are not comments. There must be some.
pub fn parse(text: &str) -> Vec<Row> {
    let lines = text.lines().filter(|line| !line.starts_with('#') && !line.is_empty());
    let rows: Vec<_> = lines.map(|line| Row(line.split(' ').map(String::from).collect())).collect();
    assert!(!rows.is_empty(), "a file of vectors has none");
    rows
}

/// The rows of a file in `vectors/`.
pub fn rows(file: &str) -> Vec<Row> {
    parse(&read(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../vectors").join(file)))
}

/// The folder `AEADKIT_PUBLIC_KATS`, of answers that are not ours to ship.
///
/// This panics if none is named, so a test that calls it must be marked `#[ignore]`.
pub fn public_folder() -> PathBuf {
    std::env::var_os("AEADKIT_PUBLIC_KATS").expect("AEADKIT_PUBLIC_KATS must name a folder").into()
}

/// One of the designers' own answer files, from [`public_folder`].
pub fn public(file: &str) -> String {
    read(&public_folder().join(file))
}

fn read(path: &Path) -> String {
    fs::read_to_string(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}

/// The records of a file in NIST's format: `Name = value` lines, with blank lines between records.
pub fn records(text: &str) -> Vec<std::collections::HashMap<&str, &str>> {
    let mut records = vec![std::collections::HashMap::new()];
    for line in text.lines().filter(|line| !line.starts_with('#')) {
        match line.split_once('=') {
            Some((name, value)) => {
                records.last_mut().expect("one").insert(name.trim(), value.trim());
            }
            None => records.push(Default::default()),
        }
    }
    records.retain(|record| !record.is_empty());
    assert!(!records.is_empty(), "a file of vectors has none");
    records
}

/// The inputs of one encryption, MAC or hash.
#[derive(Clone)]
pub struct Inputs {
    /// The key, if there is one.
    pub key: Vec<u8>,
    /// The nonce, if there is one.
    pub nonce: Vec<u8>,
    /// The associated data, or a customization string.
    pub ad: Vec<u8>,
    /// The message.
    pub message: Vec<u8>,
}

impl Inputs {
    /// Inputs of the given lengths, cut in order from the bytes that `seed` generates.
    pub fn generate(seed: u64, [key, nonce, ad, message]: [usize; 4]) -> Self {
        let mut random = Bytes::new(seed);
        let [key, nonce, ad, message] = [key, nonce, ad, message].map(|len| random.vec(len));
        Self { key, nonce, ad, message }
    }
}

impl std::fmt::Display for Inputs {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            f,
            "{} bytes of associated data and {} of message",
            self.ad.len(),
            self.message.len()
        )
    }
}

/// What an output should be.
pub enum Expected {
    /// These bytes.
    Bytes(Vec<u8>),
    /// Bytes whose SHA-256 starts like this.
    Digest(Vec<u8>),
}

impl Expected {
    /// Whether `output` is right.
    pub fn matches(&self, output: &[u8]) -> bool {
        match self {
            Self::Bytes(bytes) => bytes == output,
            Self::Digest(start) => Sha256::digest(output)[..8] == start[..],
        }
    }
}

/// Rows of `key nonce ad message output`.
pub fn known_answers(rows: Vec<Row>) -> impl Iterator<Item = (Inputs, Expected)> {
    rows.into_iter().map(|row| {
        let [key, nonce, ad, message, output] = [0, 1, 2, 3, 4].map(|field| row.bytes(field));
        (Inputs { key, nonce, ad, message }, Expected::Bytes(output))
    })
}

/// The stem of a type's files.
pub fn stem(row: &aeadkit_calls::Row) -> &'static str {
    row.vectors.expect("a type with vectors")
}

/// The cases of a type's `.kat` file and then of its `.sweep` file.
pub fn cases(row: &aeadkit_calls::Row) -> impl Iterator<Item = (Inputs, Expected)> + use<> {
    let name = stem(row);
    let answers = rows(&format!("{name}.kat"));
    let (key, nonce) = (answers[0].bytes(0).len(), answers[0].bytes(1).len());
    let step = crate::thinning();
    let sweep = rows(&format!("{name}.sweep")).into_iter().step_by(step);
    let sweep = sweep.filter(move |row| step == 1 || row.number(1) + row.number(2) <= 70_000);
    known_answers(answers).chain(sweep.map(move |row| {
        let inputs =
            Inputs::generate(row.number(0) as u64, [key, nonce, row.number(1), row.number(2)]);
        (inputs, Expected::Digest(row.bytes(3)))
    }))
}
