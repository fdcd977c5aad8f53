//! Sealed files: a header, and then a stream of `aeadkit-stream` with that header as its context.

mod header;
mod stretching;
mod version_1;

pub use header::{Cipher, Header, KeySource, MAGIC, Version};
pub use stretching::Stretching;

use crate::key_file::Key;
use crate::range::{Excerpt, Range};
use aeadkit_stream::{AsconAead128, DeoxysII256, Error, Reader, Suite, Writer};
use anyhow::{Result, anyhow};
use std::io::{self, BufRead, Read, Seek, SeekFrom, Write};

/// Version 2 has no other header, and uses the root key as its stream's key.
const VERSION_2_HEADER: &[u8] = b"aeadkit\x02";

/// Writes a file of version 3.
pub fn seal(
    header: &Header,
    root: &Key,
    threads: usize,
    input: impl Read,
    output: impl Write,
) -> Result<()> {
    let seal = match header.cipher {
        Cipher::Deoxys => seal_with::<DeoxysII256>,
        Cipher::Ascon => seal_with::<AsconAead128>,
    };
    Ok(seal(header, root, threads, &mut { input }, &mut { output })?)
}

fn seal_with<S: Suite>(
    header: &Header,
    root: &Key,
    threads: usize,
    input: &mut dyn Read,
    output: &mut dyn Write,
) -> io::Result<()> {
    let context = header.to_bytes();
    output.write_all(&context)?;
    let key = header.input_key::<S>(root);
    let mut writer = Writer::<S, _>::new(&key, &context, output)?.with_threads(threads);
    writer.copy_from(input)?;
    writer.try_finish()
}

/// Opens what follows the header. After an error, what was written is authentic but incomplete.
pub fn open(
    version: &Version,
    root: &Key,
    threads: usize,
    range: Range,
    mut input: impl Read + Seek,
    output: impl Write,
) -> Result<()> {
    let excerpt = &mut Excerpt::new(range, output);
    let outcome = match version {
        Version::One => Ok(version_1::open((&**root).into(), &mut input, excerpt)?),
        Version::Two => {
            open_with::<DeoxysII256>((&**root).into(), VERSION_2_HEADER, threads, input, excerpt)
        }
        Version::Three(header @ Header { cipher: Cipher::Deoxys, .. }) => {
            let key = header.input_key::<DeoxysII256>(root);
            open_with::<DeoxysII256>(&key, &header.to_bytes(), threads, input, excerpt)
        }
        Version::Three(header @ Header { cipher: Cipher::Ascon, .. }) => {
            let key = header.input_key::<AsconAead128>(root);
            open_with::<AsconAead128>(&key, &header.to_bytes(), threads, input, excerpt)
        }
    };
    outcome.map_err(|error| explain(error, version.key_source()))?;
    excerpt.check()
}

fn open_with<S: Suite>(
    key: &aead::Key<S::Aead>,
    context: &[u8],
    threads: usize,
    mut input: impl Read + Seek,
    excerpt: &mut Excerpt<impl Write>,
) -> io::Result<()> {
    let can_seek = input.stream_position().is_ok();
    let mut reader = Reader::<S, _>::new(key, context, input)?.with_threads(threads);
    if can_seek && excerpt.range.start > 0 {
        excerpt.position = reader.seek(SeekFrom::Start(excerpt.range.start))?;
        if reader.fill_buf()?.is_empty() {
            // The range may start beyond the end.
            excerpt.position = reader.seek(SeekFrom::End(0))?;
        }
    }
    while !excerpt.is_whole() {
        let text = reader.fill_buf()?;
        let len @ 1.. = text.len() else { break };
        excerpt.write_all(text)?;
        reader.consume(len);
    }
    Ok(())
}

/// Speaks of files, not streams. An error of the input or the output stays an `io::Error`.
fn explain(error: io::Error, source: &KeySource) -> anyhow::Error {
    let wrong_secret = match source {
        KeySource::KeyFile => "the key is wrong",
        KeySource::Passphrase(_) => {
            "the passphrase is wrong (spaces and the Unicode form of accents count)"
        }
    };
    match Error::from(&error) {
        Error::Io(_) => error.into(),
        Error::WrongKey => anyhow!("{wrong_secret}, or the file is damaged in its header"),
        Error::CutOff => anyhow!("the file is cut off"),
        Error::Damaged { chunk, is_last: false } => anyhow!("the file is damaged in chunk {chunk}"),
        Error::Damaged { chunk, is_last: true } => {
            anyhow!("the file is cut off, extended or damaged in chunk {chunk}")
        }
        other => other.into(),
    }
}
