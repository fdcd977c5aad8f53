//! A file's digest, and a fingerprint of any length.

use super::library::{AsconHash256, AsconXof128, AsconXof128Reader};

const LINES: [&[u8]; 2] = [b"[network]\n", b"channel = 11\n"];

fn digest() -> Vec<u8> {
    use super::library::Digest;

    let mut hash = AsconHash256::new();
    LINES.iter().for_each(|line| hash.update(line));
    hash.finalize().to_vec()
}

fn fingerprint(len: usize) -> Vec<u8> {
    use super::library::{ExtendableOutput, Reset, Update, XofReader};

    let mut xof = AsconXof128::default().chain(b"a false start");
    xof.reset();
    LINES.iter().for_each(|line| xof.update(line));
    let mut reader: AsconXof128Reader = xof.finalize_xof();
    let mut output = vec![0; len];
    reader.read(&mut output);
    output
}

pub fn run() -> [Vec<u8>; 2] {
    [digest(), fingerprint(21)]
}
