//! `aeadkit-stream` in memory, beside its bare ciphers and the `age` crate.
//!
//! ```sh
//! cargo bench -p aeadkit-benches --no-default-features --features streams --bench streams [-- MIB...]
//! ```
//!
//! Each figure is the best of several passes, which take turns so that a busy spell hits all alike.
//! It needs three times the size in memory.

use aead::KeyInit;
use aeadkit_common::{AeadBatch, Backend, Message};
use aeadkit_stream::{AsconAead128, CHUNK_LEN, DeoxysII128, DeoxysII256, Reader, Suite, Writer};
use std::hint::black_box;
use std::io::{self, BufRead, Read, Write};
use std::thread;
use std::time::{Duration, Instant};

const PASSES: usize = 7;
const BATCH: usize = 16;
const COLUMNS: [&str; 4] = ["Seal to a sink", "Seal to memory", "Open to a sink", "Open to memory"];

/// Memory that has been touched already, so that no pass pays for page faults.
struct Memory {
    plain: Vec<u8>,
    sealed: Vec<u8>,
    opened: Vec<u8>,
}

/// One pass of each of the [`COLUMNS`].
type Pass = Box<dyn Fn(&mut Memory) -> io::Result<[Duration; 4]>>;

fn time(work: impl FnOnce() -> io::Result<()>) -> io::Result<Duration> {
    let start = Instant::now();
    work().map(|()| start.elapsed())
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

/// A pass of a format, from its ways to seal and to start opening.
fn through(
    seal: impl Fn(&[u8], &mut dyn Write) -> io::Result<()> + 'static,
    open: impl Fn(&[u8]) -> io::Result<Box<dyn BufRead + '_>> + 'static,
) -> Pass {
    Box::new(move |Memory { plain, sealed, opened }| {
        sealed.clear();
        opened.fill(0);
        let times = [
            time(|| seal(plain, &mut Sink))?,
            time(|| seal(plain, sealed))?,
            time(|| {
                let mut reader = open(sealed)?;
                while let len @ 1.. = Sink.write(reader.fill_buf()?)? {
                    reader.consume(len);
                }
                Ok(())
            })?,
            time(|| open(sealed)?.read_exact(opened))?,
        ];
        assert!(opened == plain, "the plaintext did not come back");
        Ok(times)
    })
}

fn stream<S: Suite + 'static>(threads: usize) -> Pass {
    through(
        move |plain, output| {
            let mut writer =
                Writer::<S, _>::new(&<_>::default(), b"", output)?.with_threads(threads);
            writer.write_all(plain)?;
            writer.try_finish()
        },
        move |sealed| {
            Ok(Box::new(Reader::<S, _>::new(&<_>::default(), b"", sealed)?.with_threads(threads)))
        },
    )
}

/// What main memory and the copies in `Read` and `Write` cost by themselves, through a buffer in the cache.
fn only_copying() -> Pass {
    through(
        |plain, output| {
            let mut buffer = vec![0; BATCH * CHUNK_LEN];
            plain.chunks(buffer.len()).try_for_each(|window| {
                buffer[..window.len()].copy_from_slice(window);
                output.write_all(&buffer[..window.len()])
            })
        },
        |sealed| Ok(Box::new(io::BufReader::with_capacity(BATCH * CHUNK_LEN, sealed))),
    )
}

/// Its header, with one recipient, is timed too.
fn age() -> Pass {
    let identity = age::pq::Identity::generate();
    let recipient = identity.to_public();
    through(
        move |plain, output| {
            let encryptor = age::Encryptor::with_recipients([&recipient as _].into_iter());
            let mut writer = encryptor.map_err(io::Error::other)?.wrap_output(output)?;
            writer.write_all(plain)?;
            writer.finish().map(drop)
        },
        move |sealed| {
            let decryptor = age::Decryptor::new_buffered(sealed).map_err(io::Error::other)?;
            let reader =
                decryptor.decrypt([&identity as _].into_iter()).map_err(io::Error::other)?;
            Ok(Box::new(io::BufReader::with_capacity(1 << 16, reader)))
        },
    )
}

/// The cipher's best on as many bytes: 16 KiB messages that stay in the cache, single or in batches.
fn bare<A: AeadBatch + KeyInit>(threads: usize) -> Pass {
    Box::new(move |memory| {
        let (len, mut best) = (memory.plain.len() / threads, [Duration::MAX; 2]);
        for count in [1, BATCH] {
            let slowest = thread::scope(|scope| {
                let spawn = |_| scope.spawn(|| seal_and_open::<A>(len, count));
                let running: Vec<_> = (0..threads).map(spawn).collect();
                running.into_iter().try_fold([Duration::ZERO; 2], |slowest, thread| {
                    let times = thread.join().expect("no thread panics")?;
                    io::Result::Ok([0, 1].map(|i| slowest[i].max(times[i])))
                })
            })?;
            best = [0, 1].map(|i| best[i].min(slowest[i]));
        }
        Ok([best[0], best[0], best[1], best[1]])
    })
}

/// The times to seal and to open `len` bytes, in batches of `count` chunks.
fn seal_and_open<A: AeadBatch + KeyInit>(len: usize, count: usize) -> io::Result<[Duration; 2]> {
    let (cipher, mut buffer) = (A::new(&<_>::default()), vec![0; count * CHUNK_LEN]);
    let message = |buffer| Message::<A>::new(<_>::default(), b"", buffer);
    let mut batch: Vec<_> = buffer.chunks_mut(CHUNK_LEN).map(message).collect();
    let mut times = [Duration::ZERO; 2];
    for _ in 0..len.div_ceil(count * CHUNK_LEN) {
        let start = Instant::now();
        cipher.encrypt_batch(&mut batch).map_err(io::Error::other)?;
        let middle = Instant::now();
        cipher.decrypt_batch(&mut batch).map_err(io::Error::other)?;
        times = [times[0] + (middle - start), times[1] + middle.elapsed()];
    }
    Ok(times)
}

fn rows<S: Suite<Aead: AeadBatch> + 'static>(name: &str) -> Vec<(String, Pass)> {
    let cores = thread::available_parallelism().map_or(1, usize::from);
    let pair = |count| {
        [
            (format!("`{name}`, bare, threads: {count}"), bare::<S::Aead>(count)),
            (format!("`{name}`, threads: {count}"), stream::<S>(count)),
        ]
    };
    [1, 2].into_iter().chain((cores > 2).then_some(cores)).flat_map(pair).collect()
}

fn table(mib: usize) -> io::Result<()> {
    let len = mib << 20;
    let plain = (0..len).map(|i| (i % 251) as u8).collect();
    let mut memory =
        Memory { plain, sealed: vec![1; len + len / 512 + 4096], opened: vec![1; len] };
    let mut all = rows::<DeoxysII256>("DeoxysII256");
    all.extend(rows::<DeoxysII128>("DeoxysII128"));
    all.extend(rows::<AsconAead128>("AsconAead128"));
    all.extend([("`age`".into(), age()), ("Only copying".into(), only_copying())]);

    let mut best = vec![[Duration::MAX; 4]; all.len()];
    for _ in 0..if mib > 1024 { 2 } else { PASSES } {
        for ((_, pass), best) in all.iter().zip(&mut best) {
            best.iter_mut()
                .zip(pass(&mut memory)?)
                .for_each(|(best, time)| *best = time.min(*best));
        }
    }

    println!("\n| MB/s on {mib} MiB, {} | {} |", Backend::best(), COLUMNS.join(" | "));
    println!("|---|--:|--:|--:|--:|");
    for ((name, _), times) in all.iter().zip(best) {
        let cells = times.map(|time| format!("{:.0}", len as f64 / 1e6 / time.as_secs_f64()));
        println!("| {name} | {} |", cells.join(" | "));
    }
    Ok(())
}

fn main() -> io::Result<()> {
    // Cargo passes `--bench`, and without it this is being run as a test.
    let (flags, sizes): (Vec<_>, Vec<_>) =
        std::env::args().skip(1).partition(|a| a.starts_with('-'));
    if sizes.is_empty() {
        return table(if flags.iter().any(|flag| flag == "--bench") { 256 } else { 1 });
    }
    sizes.iter().try_for_each(|size| match size.parse() {
        Ok(mib @ 1..=65536) => table(mib),
        _ => Err(io::Error::other(format!("{size} is not a number of MiB from 1 to 65536"))),
    })
}
