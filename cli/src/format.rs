//! The file format, version 2: the 8 bytes `"aeadkit" 0x02`, and then a `DeoxysII256` stream of
//! `aeadkit-stream`, with those bytes as its context.

use crate::range::{Excerpt, Range};
use crate::version_1;
use aeadkit_stream::{DeoxysII256, Error, Reader, Writer};
use anyhow::{Result, anyhow, bail, ensure};
use std::io::{self, BufRead, ErrorKind, Read, Seek, SeekFrom, Write};
use zeroize::Zeroizing;

pub const START: &[u8; 8] = b"aeadkit\x02";

pub type Key = aeadkit_stream::Key<DeoxysII256>;

pub fn seal(key: &Key, mut input: impl Read, mut output: impl Write) -> Result<()> {
    output.write_all(START)?;
    let mut writer = Writer::<DeoxysII256, _>::new(key, START, output).map_err(explain)?;
    // `io::copy` would leave plaintext in its buffer.
    let mut buffer = Zeroizing::new(vec![0; 256 << 10]);
    loop {
        match input.read(&mut buffer) {
            Ok(0) => return writer.try_finish().map_err(explain),
            Ok(len) => writer.write_all(&buffer[..len]).map_err(explain)?,
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(error) => return Err(error.into()),
        }
    }
}

/// Opens either version. After an error, what was written is authentic but incomplete.
pub fn open(
    key: &Key,
    range: Range,
    mut input: impl Read + Seek,
    output: impl Write,
) -> Result<()> {
    let mut start = Vec::new();
    (&mut input).take(START.len() as u64).read_to_end(&mut start)?;
    ensure!(start.starts_with(&START[..7]), "this is not a sealed file");
    let mut excerpt = Excerpt::new(range, output);
    match start[7..] {
        [] => bail!("the file is cut off in its header"),
        [1] => version_1::open(key, &mut input, &mut excerpt)?,
        [2] => open_stream(key, input, &mut excerpt).map_err(explain)?,
        [version, ..] => {
            bail!("the file has format version {version}, and this program reads 1 and 2")
        }
    }
    excerpt.check()
}

fn open_stream(
    key: &Key,
    mut input: impl Read + Seek,
    excerpt: &mut Excerpt<impl Write>,
) -> io::Result<()> {
    let can_seek = input.stream_position().is_ok();
    let mut reader = Reader::<DeoxysII256, _>::new(key, START, input)?;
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
fn explain(error: io::Error) -> anyhow::Error {
    match Error::from(&error) {
        Error::Io(_) => error.into(),
        Error::WrongKey => anyhow!("the key is wrong, or the file is damaged in its header"),
        Error::CutOff => anyhow!("the file is cut off"),
        Error::Damaged { chunk, is_last: false } => anyhow!("the file is damaged in chunk {chunk}"),
        Error::Damaged { chunk, is_last: true } => {
            anyhow!("the file is cut off, extended or damaged in chunk {chunk}")
        }
        other => other.into(),
    }
}
