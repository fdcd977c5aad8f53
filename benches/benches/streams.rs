//! `aeadkit-stream` in memory, beside its bare ciphers and the `age` crate.
//!
//! ```sh
//! cargo bench -p aeadkit-benches --no-default-features --features streams --bench streams [-- MIB...]
//! ```
//!
//! Each row is compared with the one that it should keep up with: a call on whole buffers with the
//! bare cipher, an async type with the blocking one, and more threads with one.
//!
//! Each figure is the best of several passes, which take turns so that a busy spell hits all alike.
//! It needs four times the size in memory.

use aead::KeyInit;
use aeadkit_common::{AeadBatch, Backend, Message};
use aeadkit_stream::{AsconAead128, AsyncReader, AsyncWriter, CHUNK_LEN, DeoxysII256, HEADER_LEN};
use aeadkit_stream::{Opener, Reader, SealedFile, SealingReader, Suite, Writer, open, seal};
use cpu_time::ProcessTime;
use std::hint::black_box;
use std::io::{self, BufRead, Read, Write};
use std::thread;
use std::time::Instant;
use tokio::io::{AsyncReadExt, AsyncWriteExt};

const BATCH: usize = 16;
/// The size of a small read or write, which is that of `io::copy`.
const SMALL_CALL: usize = 8192;

/// Memory that has been touched already, so that no pass pays for page faults unless it allocates.
struct Memory {
    plain: Vec<u8>,
    /// A stream of the suite that is being measured.
    sealed: Vec<u8>,
    output: Vec<u8>,
}

type Work = Box<dyn Fn(&mut Memory) -> io::Result<()>>;

struct Row {
    name: String,
    /// The name of the row that this one is compared with.
    baseline: Option<String>,
    work: Work,
    /// Whether the work leaves the plaintext in `output`.
    gives_plaintext: bool,
}

#[derive(Default)]
struct Rows(Vec<Row>);

impl Rows {
    fn add(
        &mut self,
        name: &str,
        baseline: Option<&str>,
        work: impl Fn(&mut Memory) -> io::Result<()> + 'static,
    ) -> &mut Row {
        let (name, baseline) = (name.into(), baseline.map(String::from));
        self.0.push(Row { name, baseline, work: Box::new(work), gives_plaintext: false });
        self.0.last_mut().expect("just added")
    }
}

/// Unlike `io::sink`, this keeps the compiler from dropping the work.
struct Sink;

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        Ok(black_box(bytes).len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn drain(mut reader: impl BufRead) -> io::Result<()> {
    while let len @ 1.. = Sink.write(reader.fill_buf()?)? {
        reader.consume(len);
    }
    Ok(())
}

/// The cipher alone on `len` bytes: 16 KiB messages that stay in the cache, in batches of `count`.
fn bare_sealing<A: AeadBatch + KeyInit>(count: usize, len: usize) -> io::Result<()> {
    let (cipher, mut buffer) = (A::new(&<_>::default()), vec![0; count * CHUNK_LEN]);
    let message = |buffer| Message::<A>::new(<_>::default(), b"", buffer);
    let mut batch: Vec<_> = buffer.chunks_mut(CHUNK_LEN).map(message).collect();
    let mut rounds = 0..len / (count * CHUNK_LEN);
    rounds.try_for_each(|_| cipher.encrypt_batch(&mut batch)).map_err(io::Error::other)
}

/// The same for opening.
fn bare_opening<A: AeadBatch + KeyInit>(count: usize, len: usize) -> io::Result<()> {
    let (cipher, mut sealed) = (A::new(&<_>::default()), vec![0; CHUNK_LEN]);
    let tag = cipher.encrypt_inout_detached(&<_>::default(), b"", (&mut sealed[..]).into());
    let (tag, mut buffer) = (tag.map_err(io::Error::other)?, vec![0; count * CHUNK_LEN]);
    let message = |buffer| Message::<A>::with_tag(<_>::default(), b"", buffer, tag.clone());
    let batch = buffer.chunks_mut(CHUNK_LEN).map(|buffer| message(buffer).reading_from(&sealed));
    let (mut batch, mut rounds) = (batch.collect::<Vec<_>>(), 0..len / (count * CHUNK_LEN));
    rounds.try_for_each(|_| cipher.decrypt_batch(&mut batch)).map_err(io::Error::other)
}

/// The calls on whole buffers, beside the bare cipher.
fn add_whole_calls<S: Suite<Aead: AeadBatch> + 'static>(rows: &mut Rows) {
    let count = if S::BATCHES.is_some() { BATCH } else { 1 };
    let (sealing, opening) = ("Bare cipher, sealing", "Bare cipher, opening");
    rows.add(sealing, None, move |memory| bare_sealing::<S::Aead>(count, memory.plain.len()));
    rows.add(opening, None, move |memory| bare_opening::<S::Aead>(count, memory.plain.len()));
    // What this machine gives two threads that share nothing, and so the most that a stream can gain.
    rows.add("Bare cipher, sealing, 2 threads", Some(sealing), move |memory| {
        let half = || bare_sealing::<S::Aead>(count, memory.plain.len() / 2);
        thread::scope(|scope| {
            let other = scope.spawn(half);
            half().and(other.join().expect("no thread panics"))
        })
    });
    rows.add("`seal`", Some(sealing), |memory| {
        Ok(seal::<S>(&<_>::default(), b"", &memory.plain).map(black_box).map(drop)?)
    });
    rows.add("`open`", Some(opening), |memory| {
        Ok(open::<S>(&<_>::default(), b"", &memory.sealed).map(black_box).map(drop)?)
    });
    rows.add("`open_chunks`", Some(opening), |Memory { sealed, output, .. }| {
        let (header, chunks) = sealed.split_first_chunk::<HEADER_LEN>().expect("a stream");
        Ok(Opener::<S>::new(&<_>::default(), b"", header)?
            .open_chunks(0, chunks, output)
            .map(drop)?)
    })
    .gives_plaintext = true;
    rows.add("`read_at`", Some(opening), |Memory { sealed, output, .. }| {
        SealedFile::<S, _>::open(&<_>::default(), b"", &sealed[..])?.read_at(0, output).map(drop)
    })
    .gives_plaintext = true;
    rows.add("`SealingReader`", Some(sealing), |memory| {
        drain(SealingReader::<S, _>::new(&<_>::default(), b"", &memory.plain[..])?)
    });
}

/// `Writer` and `Reader`, beside themselves on one thread.
fn add_blocking<S: Suite + 'static>(rows: &mut Rows, threads: usize) {
    let write = move |plain: &[u8], call: usize, output: &mut dyn Write| {
        let mut writer = Writer::<S, _>::new(&<_>::default(), b"", output)?.with_threads(threads);
        plain.chunks(call).try_for_each(|piece| writer.write_all(piece))?;
        writer.try_finish()
    };
    fn reader<S: Suite>(sealed: &[u8], threads: usize) -> io::Result<Reader<S, &[u8]>> {
        Ok(Reader::new(&<_>::default(), b"", sealed)?.with_threads(threads))
    }
    let mut add = |name: &str, gives_plaintext, work: Work| {
        let row = match threads {
            1 => rows.add(name, None, work),
            _ => rows.add(&format!("{name}, {threads} threads"), Some(name), work),
        };
        row.gives_plaintext = gives_plaintext;
    };
    add("`Writer` to a sink", false, Box::new(move |m| write(&m.plain, usize::MAX, &mut Sink)));
    add(
        "`Writer` to a sink, 8 KiB a call",
        false,
        Box::new(move |m| write(&m.plain, SMALL_CALL, &mut Sink)),
    );
    add(
        "`Writer` to memory",
        false,
        Box::new(move |m| write(&m.plain, usize::MAX, &mut &mut m.output[..])),
    );
    add(
        "`Writer::copy_from` to a sink",
        false,
        Box::new(move |m| {
            let mut writer = Writer::<S, _>::new(&<_>::default(), b"", Sink)?.with_threads(threads);
            writer.copy_from(&m.plain[..])?;
            writer.try_finish()
        }),
    );
    add("`Reader` to a sink", false, Box::new(move |m| drain(reader::<S>(&m.sealed, threads)?)));
    add(
        "`Reader` to memory",
        true,
        Box::new(move |Memory { plain, sealed, output }| {
            reader::<S>(sealed, threads)?.read_exact(&mut output[..plain.len()])
        }),
    );
}

/// The async types, beside the blocking ones.
fn add_async<S: Suite + 'static>(rows: &mut Rows) {
    fn run(work: impl Future<Output = io::Result<()>>) -> io::Result<()> {
        tokio::runtime::Builder::new_current_thread().build()?.block_on(work)
    }
    for (suffix, call) in [("", usize::MAX), (", 8 KiB a call", SMALL_CALL)] {
        let baseline = format!("`Writer` to a sink{suffix}");
        rows.add(&format!("`AsyncWriter` to a sink{suffix}"), Some(&baseline), move |memory| {
            run(async {
                let mut writer = AsyncWriter::<S, _>::new(&<_>::default(), b"", tokio::io::sink())?;
                for piece in memory.plain.chunks(call) {
                    writer.write_all(piece).await?;
                }
                writer.shutdown().await
            })
        });
    }
    rows.add("`AsyncReader` to a sink", Some("`Reader` to a sink"), |memory| {
        let mut reader = AsyncReader::<S, _>::new(&<_>::default(), b"", &memory.sealed[..]);
        run(async { tokio::io::copy_buf(&mut reader, &mut tokio::io::sink()).await.map(drop) })
    });
    rows.add(
        "`AsyncReader` to memory",
        Some("`Reader` to memory"),
        |Memory { plain, sealed, output }| {
            let mut reader = AsyncReader::<S, _>::new(&<_>::default(), b"", &sealed[..]);
            run(async { reader.read_exact(&mut output[..plain.len()]).await.map(drop) })
        },
    )
    .gives_plaintext = true;
}

fn suite_table<S: Suite<Aead: AeadBatch> + 'static>(
    name: &str,
    memory: &mut Memory,
) -> io::Result<()> {
    memory.sealed = seal::<S>(&<_>::default(), b"", &memory.plain)?;
    let (mut rows, cores) =
        (Rows::default(), thread::available_parallelism().map_or(1, usize::from));
    add_whole_calls::<S>(&mut rows);
    for threads in [1, 2].into_iter().chain((cores > 2).then_some(cores)) {
        add_blocking::<S>(&mut rows, threads);
    }
    add_async::<S>(&mut rows);
    table(name, &rows.0, memory)
}

/// The `age` crate, whose header with one recipient is timed too, and what memory costs by itself.
fn others_table(memory: &mut Memory) -> io::Result<()> {
    let identity = age::pq::Identity::generate();
    let recipient = identity.to_public();
    let seal = move |plain: &[u8], output: &mut dyn Write| {
        let encryptor = age::Encryptor::with_recipients([&recipient as _].into_iter());
        let mut writer = encryptor.map_err(io::Error::other)?.wrap_output(output)?;
        writer.write_all(plain)?;
        writer.finish().map(drop)
    };
    memory.sealed.clear();
    seal(&memory.plain, &mut memory.sealed)?;

    let mut rows = Rows::default();
    rows.add("`age`, sealing to a sink", None, move |memory| seal(&memory.plain, &mut Sink));
    rows.add("`age`, opening to memory", None, move |Memory { plain, sealed, output }| {
        let decryptor = age::Decryptor::new_buffered(&sealed[..]).map_err(io::Error::other)?;
        let mut reader =
            decryptor.decrypt([&identity as _].into_iter()).map_err(io::Error::other)?;
        reader.read_exact(&mut output[..plain.len()])
    })
    .gives_plaintext = true;
    rows.add("Only copying, through a buffer to a sink", None, |memory| {
        drain(io::BufReader::with_capacity(BATCH * CHUNK_LEN, &memory.plain[..]))
    });
    rows.add("Only copying, to a new `Vec`", None, |memory| {
        black_box(memory.plain.clone());
        Ok(())
    });
    table("Others", &rows.0, memory)
}

/// Seconds on the clock, and of CPU time in all threads.
fn time(row: &Row, memory: &mut Memory) -> io::Result<[f64; 2]> {
    if row.gives_plaintext {
        memory.output.fill(0);
    }
    let (cpu, clock) = (ProcessTime::try_now()?, Instant::now());
    (row.work)(memory)?;
    let times = [clock.elapsed(), cpu.try_elapsed()?];
    let is_right = !row.gives_plaintext || memory.output.starts_with(&memory.plain);
    assert!(is_right, "{}: the plaintext did not come back", row.name);
    Ok(times.map(|time| time.as_secs_f64()))
}

fn table(title: &str, rows: &[Row], memory: &mut Memory) -> io::Result<()> {
    let (len, mut best) = (memory.plain.len(), vec![[f64::MAX; 2]; rows.len()]);
    for _ in 0..((1 << 30) / len).clamp(3, 100) {
        for (row, best) in rows.iter().zip(&mut best) {
            let times = time(row, memory)?;
            if times[0] < best[0] {
                *best = times;
            }
        }
    }

    let (mib, backend) = (len >> 20, Backend::best());
    println!("\n| {title}, {mib} MiB, {backend} | MB/s | Compared with | Speed | CPU time |");
    println!("|---|--:|---|--:|--:|");
    for (row, [clock, cpu]) in rows.iter().zip(&best) {
        let comparison = row.baseline.as_ref().map_or("| |".into(), |name| {
            let [base_clock, base_cpu] =
                best[rows.iter().position(|row| row.name == *name).expect("a row")];
            format!("{name} | {:.2} | {:.2}", base_clock / clock, cpu / base_cpu)
        });
        println!("| {} | {:.0} | {comparison} |", row.name, len as f64 / 1e6 / clock);
    }
    Ok(())
}

fn tables(mib: usize) -> io::Result<()> {
    let len = mib << 20;
    let plain = (0..len).map(|i| (i % 251) as u8).collect();
    let memory = &mut Memory { plain, sealed: Vec::new(), output: vec![1; len + len / 512 + 4096] };
    suite_table::<DeoxysII256>("`DeoxysII256`", memory)?;
    suite_table::<AsconAead128>("`AsconAead128`", memory)?;
    others_table(memory)
}

fn main() -> io::Result<()> {
    // Cargo passes `--bench`, and without it this is being run as a test.
    let (flags, sizes): (Vec<_>, Vec<_>) =
        std::env::args().skip(1).partition(|a| a.starts_with('-'));
    if sizes.is_empty() {
        let sizes: &[_] =
            if flags.iter().any(|flag| flag == "--bench") { &[4, 32, 256] } else { &[1] };
        return sizes.iter().copied().try_for_each(tables);
    }
    sizes.iter().try_for_each(|size| match size.parse() {
        Ok(mib @ 1..=65536) => tables(mib),
        _ => Err(io::Error::other(format!("{size} is not a number of MiB from 1 to 65536"))),
    })
}
