//! How much memory streams hold, and what they leave in it.
//!
//! This replaces the global allocator and counts every allocation, so it is a separate program with a
//! single test.
#![allow(unsafe_code, reason = "an allocator sees what is freed")]

#[allow(dead_code, reason = "this test needs only the model and the inputs")]
#[path = "../support/mod.rs"]
mod support;

use crate::support::model::Model;
use aeadkit_stream::{AsconAead128, AsyncReader, AsyncWriter, Cobblestone128, DeoxysII128, Key};
use aeadkit_stream::{Reader, SealedFile, SealingReader, Suite, Writer, hazmat, open, seal};
use std::alloc::{GlobalAlloc, Layout, System};
use std::io::{self, BufRead, Cursor, Read, Seek, SeekFrom, Write};
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::SeqCst};
use tokio::io::AsyncWriteExt;

/// Every byte of the plaintext, and of the caller's key.
const PLAIN: u8 = b'p';
const KEY: u8 = 0xb3;
const SALT: [u8; 24] = [1; 24];
const LEN: usize = 14 << 20;
/// The most that a thread keeps between streams.
const SPARES: usize = 544 << 10;

static HELD: AtomicUsize = AtomicUsize::new(0);
static PEAK: AtomicUsize = AtomicUsize::new(0);
static ALLOCATIONS: AtomicUsize = AtomicUsize::new(0);
static FREED_SECRETS: AtomicUsize = AtomicUsize::new(0);
/// The first word of the key of the stream with [`SALT`].
static STREAM_KEY: AtomicU64 = AtomicU64::new(u64::MAX);

struct Watching;

// SAFETY: every request goes to the system's allocator. `realloc` is the default, which always moves.
unsafe impl GlobalAlloc for Watching {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.fetch_add(1, SeqCst);
        PEAK.fetch_max(HELD.fetch_add(layout.size(), SeqCst) + layout.size(), SeqCst);
        // SAFETY: the caller's promise.
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        HELD.fetch_sub(layout.size(), SeqCst);
        let secrets = [[PLAIN; 8], [KEY; 8], STREAM_KEY.load(SeqCst).to_ne_bytes()];
        // SAFETY: the block is still ours. Padding is formally uninitialised, but volatile reads see
        // what the next owner of the block would.
        let word = |at| unsafe { pointer.cast::<[u8; 8]>().add(at).read_volatile() };
        let has_secret = (0..layout.size() / 8).any(|at| secrets.contains(&word(at)));
        FREED_SECRETS.fetch_add(has_secret.into(), SeqCst);
        // SAFETY: the caller's promise.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Watching = Watching;

/// The most that `work` holds at once. It must free no secret.
#[track_caller]
fn peak<T>(work: impl FnOnce() -> T) -> (usize, T) {
    let before = HELD.load(SeqCst);
    PEAK.store(before, SeqCst);
    FREED_SECRETS.store(0, SeqCst);
    let result = work();
    assert_eq!(FREED_SECRETS.load(SeqCst), 0, "a freed block holds a secret");
    (PEAK.load(SeqCst) - before, result)
}

fn check_writer_and_reader<S: Suite>(key: &Key<S::Aead>, plain: &[u8], threads: usize) {
    let (mut sealed, mut buffer) = (Vec::with_capacity(LEN + (1 << 20)), vec![0; 4 << 20]);
    let limit = if plain.len() == 100 { 4 << 10 } else { threads * (4 << 20) - SPARES };
    for call in [50_000, 4 << 20] {
        sealed.clear();
        let (writing, ()) = peak(|| {
            let writer = hazmat::writer_with_salt::<S, _>(key, b"", &SALT, &mut sealed);
            let mut writer = writer.with_threads(threads);
            plain.chunks(call).for_each(|piece| writer.write_all(piece).unwrap());
            writer.finish().unwrap();
        });
        let reader =
            || Reader::<S, _>::new(key, b"", Cursor::new(&sealed)).unwrap().with_threads(threads);
        let (reading, len) = peak(|| {
            let mut reader = reader();
            let reads = std::iter::repeat_with(|| reader.read(&mut buffer[..call]).unwrap());
            reads.take_while(|&len| len > 0).sum::<usize>()
        });
        let (reading_exactly, ()) = peak(|| {
            let mut reader = reader();
            plain
                .chunks(call)
                .for_each(|piece| reader.read_exact(&mut buffer[..piece.len()]).unwrap());
        });
        let peaks = [writing, reading, reading_exactly];
        println!("{}, {threads} threads, {len} bytes in calls of {call}: {peaks:?}", S::NAME);
        assert!(len == plain.len() && peaks.iter().all(|&peak| peak <= limit));

        // These stop halfway, with plaintext in every buffer.
        peak(|| {
            let mut writer =
                Writer::<S, _>::new(key, b"", io::sink()).unwrap().with_threads(threads);
            writer.write_all(&plain[..len / 2 + 7]).unwrap();
            let mut reader = reader();
            for _ in 0..2 {
                reader.seek(SeekFrom::Start(1)).unwrap();
                reader.read_exact(&mut buffer[..len / 4]).unwrap();
                reader.fill_buf().unwrap();
            }
        });
        assert!(peak(|| io::read_to_string(reader()).unwrap()).1.as_bytes() == plain);
    }
}

fn check_other_ways<S: Suite>(key: &Key<S::Aead>, plain: &[u8]) {
    let before = ALLOCATIONS.load(SeqCst);
    let (_, mut sealed) = peak(|| seal::<S>(key, b"", plain).unwrap());
    let (_, mut opened) = peak(|| open::<S>(key, b"", &sealed).unwrap());
    assert_eq!(ALLOCATIONS.load(SeqCst) - before, 2, "each result is allocated once");

    let runtime = tokio::runtime::Builder::new_current_thread().build().unwrap();
    peak(|| {
        let file = SealedFile::<S, _>::open(key, b"", &sealed).unwrap();
        file.read_at(1, &mut opened[..plain.len() / 2]).unwrap();
        io::copy(&mut SealingReader::<S, _>::new(key, b"", plain).unwrap(), &mut io::sink())
            .unwrap();
        drop(AsyncReader::<S, _>::new(key, b"", &sealed[..]));
        runtime.block_on(async {
            let mut writer = AsyncWriter::<S, _>::new(key, b"", tokio::io::sink()).unwrap();
            let mut reader = AsyncReader::<S, _>::new(key, b"", &sealed[..]);
            tokio::io::copy_buf(&mut reader, &mut writer).await.unwrap();
            writer.shutdown().await.unwrap();
        });
    });
    *sealed.last_mut().unwrap() ^= 1;
    assert!(peak(|| open::<S>(key, b"", &sealed)).1.is_err());
}

/// A thread reuses its large buffers, keeps no secret in them, and frees them when it ends.
fn check_spares<S: Suite>(key: &Key<S::Aead>, plain: &[u8]) {
    let sealed = seal::<S>(key, b"", plain).unwrap();
    let one_stream_each_way = || {
        let mut reader = Reader::<S, _>::new(key, b"", &sealed[..]).unwrap();
        io::copy(&mut reader, &mut io::sink()).unwrap();
        drop(reader);
        let mut writer = Writer::<S, _>::new(key, b"", io::sink()).unwrap();
        plain.chunks(8192).for_each(|piece| writer.write_all(piece).unwrap());
    };
    let on_a_new_thread = || {
        let before = HELD.load(SeqCst);
        (0..3).for_each(|_| one_stream_each_way());
        assert!(HELD.load(SeqCst) - before <= SPARES, "too much is kept");
        assert!(peak(one_stream_each_way).0 < 128 << 10, "a window was allocated again");
    };
    let before = HELD.load(SeqCst);
    peak(|| std::thread::scope(|scope| scope.spawn(on_a_new_thread).join().unwrap()));
    assert!(HELD.load(SeqCst) < before + 4096, "the spares outlive their thread");
}

fn check<S: Suite>(plain: &[u8]) {
    let key = Key::<S::Aead>::from_fn(|_| KEY);
    let stream_key = Model::<S>::new(&key, &SALT, b"").key;
    STREAM_KEY.store(u64::from_ne_bytes(*stream_key.first_chunk().unwrap()), SeqCst);
    for planted in [stream_key, key.to_vec(), plain[..100].to_vec()] {
        FREED_SECRETS.store(0, SeqCst);
        drop(std::hint::black_box(planted));
        assert_eq!(FREED_SECRETS.load(SeqCst), 1, "a planted secret went unnoticed");
    }
    for (threads, len) in [(1, 100), (3, 100), (1, LEN), (2, LEN), (3, LEN)] {
        check_writer_and_reader::<S>(&key, &plain[..len], threads);
    }
    [100, 1_000_000].into_iter().for_each(|len| check_other_ways::<S>(&key, &plain[..len]));
    check_spares::<S>(&key, &plain[..3_000_000]);
}

#[test]
fn a_thread_holds_under_4_mib_and_no_freed_block_has_a_secret() {
    let plain = vec![PLAIN; LEN];
    check::<DeoxysII128>(&plain);
    check::<AsconAead128>(&plain);
    check::<Cobblestone128>(&plain);
}
