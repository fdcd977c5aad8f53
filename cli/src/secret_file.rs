//! Reading the small files that hold a key or a passphrase.

use crate::named_file::NamedFile;
use anyhow::{Result, ensure};
use std::io::Read;
use zeroize::Zeroizing;

const MAX_LEN: usize = 64 << 10;

/// `kind` is "key" or "passphrase", for the message.
pub fn read(file: &mut NamedFile, kind: &str) -> Result<Zeroizing<Vec<u8>>> {
    // The buffer never grows, which would leave a copy in freed memory.
    let mut bytes = Zeroizing::new(Vec::with_capacity(2 * MAX_LEN));
    file.take(MAX_LEN as u64 + 1).read_to_end(&mut bytes)?;
    let (name, limit) = (&file.name, MAX_LEN >> 10);
    ensure!(bytes.len() <= MAX_LEN, "{name} is not a {kind} file: it is over {limit} KiB");
    Ok(bytes)
}

/// Decodes UTF-8, or the encoding that a byte order mark names.
pub fn decode(bytes: &[u8]) -> Result<Zeroizing<String>> {
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    let text = Zeroizing::new(text.into_owned());
    ensure!(
        !is_malformed && !text.contains('\0'),
        "it is not text in UTF-8, or in UTF-16 with a byte order mark"
    );
    Ok(text)
}
