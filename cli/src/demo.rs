//! The command `demo`: a round trip through temporary files, and then the speed in memory.

use crate::format::{self, Cipher, Header, KeySource, Version};
use crate::key_file::{self, Key};
use crate::named_file::NamedFile;
use crate::progress::Progress;
use crate::range::Range;
use crate::transfer::{MIN_TIMED_LEN, megabytes_per_second, report, threads};
use anyhow::{Result, ensure};
use std::io::{self, BufRead, BufReader, Cursor, Read, Seek, Write};
use std::path::Path;
use std::time::{Duration, Instant};

pub fn run(path: &Path) -> Result<()> {
    let (mut input, mut console) = (NamedFile::open(path)?, NamedFile::standard_output()?);
    let (key, cores) = (key_file::generate()?, threads(None));
    let header = Header { cipher: Cipher::for_this_cpu(), source: KeySource::KeyFile };
    let [mut original, mut sealed, mut opened] =
        [NamedFile::temporary()?, NamedFile::temporary()?, NamedFile::temporary()?];
    // A pipe can be read only once.
    io::copy(&mut input, &mut original)?;

    let start = Instant::now();
    format::seal(&header, &key, cores, from_start(&mut original)?, &mut sealed)?;
    writeln!(console, "{}", report("seal", header.cipher, sealed.written, start.elapsed()))?;
    let start = Instant::now();
    open(&key, cores, from_start(&mut sealed)?, &mut opened)?;
    writeln!(console, "{}", report("open", header.cipher, opened.written, start.elapsed()))?;
    let name = input.name;
    ensure!(are_equal(original.rewound()?, opened.rewound()?)?, "the copy differs from {name}");
    writeln!(console, "the opened copy equals {name}")?;

    // A small file or a slow disk hides the speed of the format itself.
    let (plain, mut sealed) = (vec![1; MIN_TIMED_LEN], Vec::new());
    format::seal(&header, &key, cores, &plain[..], &mut sealed)?;
    for threads in [1].into_iter().chain((cores > 1).then_some(cores)) {
        let seal = best_speed(|| format::seal(&header, &key, threads, &plain[..], io::sink()))?;
        let open = best_speed(|| open(&key, threads, Cursor::new(&sealed), io::sink()))?;
        let (size, plural) = (MIN_TIMED_LEN >> 20, if threads == 1 { "" } else { "s" });
        writeln!(
            console,
            "{size} MiB in memory, on {threads} thread{plural}: seal {seal:.0} MB/s, open {open:.0} MB/s"
        )?;
    }
    Ok(())
}

fn from_start(file: &mut NamedFile) -> Result<Progress<&mut NamedFile>> {
    let total = file.size();
    Ok(Progress::new(file.rewound()?, total, true))
}

fn open(key: &Key, threads: usize, mut input: impl Read + Seek, output: impl Write) -> Result<()> {
    format::open(&Version::read(&mut input)?, key, threads, Range::default(), input, output)
}

/// The best of as many runs as start within a tenth of a second, in MB/s.
fn best_speed(mut run: impl FnMut() -> Result<()>) -> Result<f64> {
    let (first, mut best) = (Instant::now(), Duration::MAX);
    while best == Duration::MAX || first.elapsed() < Duration::from_millis(100) {
        let start = Instant::now();
        run()?;
        best = best.min(start.elapsed());
    }
    Ok(megabytes_per_second(MIN_TIMED_LEN as u64, best))
}

fn are_equal(first: impl Read, second: impl Read) -> io::Result<bool> {
    let (mut first, mut second) = (BufReader::new(first), BufReader::new(second));
    loop {
        let (a, b) = (first.fill_buf()?, second.fill_buf()?);
        let len = a.len().min(b.len());
        if len == 0 || a[..len] != b[..len] {
            return Ok(a.is_empty() && b.is_empty());
        }
        first.consume(len);
        second.consume(len);
    }
}

#[test]
fn the_comparison_notices_other_bytes_and_other_lengths() {
    for other in ["text", "tex", "test", "texts"] {
        assert_eq!(are_equal(&b"text"[..], other.as_bytes()).unwrap(), other == "text");
    }
}
