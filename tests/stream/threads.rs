//! A stream's threads do its work, end with it, and have nothing to do with the caller's pool.

use crate::support::stream_result;
use crate::support::suites::{CONTEXT, key, message};
use crate::{with_and_without_threads, without_hanging};
use aead::inout::InOutBuf;
use aead::{AeadCore, AeadInOut, Key, KeyInit, KeySizeUser, Nonce, Tag, TagPosition};
use aeadkit_stream::{CHUNK_LEN, DeoxysII128, Error, Reader, Suite, Writer, open, seal};
use rayon::prelude::*;
use std::io::{self, Cursor, Read, Seek, SeekFrom, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Mutex, mpsc::sync_channel};
use std::thread;

type S = DeoxysII128;

fn writer<S: Suite>(threads: usize) -> Writer<S, Vec<u8>> {
    Writer::new(&key::<S>(), CONTEXT, Vec::new()).unwrap().with_threads(threads)
}

fn opened<S: Suite>(writer: Writer<S, Vec<u8>>) -> Vec<u8> {
    open::<S>(&key::<S>(), CONTEXT, &writer.finish().unwrap()).unwrap()
}

#[test]
fn a_writer_drains_a_channel_on_which_all_of_a_pool_is_blocked() {
    with_and_without_threads(|threads| {
        let ((sender, blocks), block) = (sync_channel(2), message(1 << 16));
        let producer = thread::spawn(move || {
            (0..128).into_par_iter().for_each(|_| sender.send(block).unwrap());
        });
        let mut writer = writer::<S>(threads);
        blocks.iter().for_each(|block| writer.write_all(block).unwrap());
        producer.join().unwrap();
        assert!(opened(writer) == block.repeat(128));
    });
}

#[test]
fn a_seek_discards_what_the_threads_were_opening() {
    without_hanging(|| {
        let plain = message(160 * CHUNK_LEN + 5);
        let sealed = seal::<S>(&key::<S>(), CONTEXT, plain).unwrap();
        for chunks in (40..160).step_by(11) {
            let input = Cursor::new(&sealed);
            let mut reader =
                Reader::<S, _>::new(&key::<S>(), CONTEXT, input).unwrap().with_threads(3);
            (0..16 * chunks).for_each(|_| reader.read_exact(&mut [0; CHUNK_LEN / 16]).unwrap());
            reader.seek(SeekFrom::Start(7)).unwrap();
            let mut rest = Vec::new();
            reader.read_to_end(&mut rest).unwrap();
            assert!(rest == plain[7..], "after {chunks} chunks");
        }
    });
}

#[test]
fn the_last_chunk_ends_a_stream_wherever_it_falls_in_a_window() {
    without_hanging(|| {
        for chunks in 60..130 {
            let plain = message(chunks * CHUNK_LEN + 5);
            let sealed = seal::<S>(&key::<S>(), CONTEXT, plain).unwrap();
            let mut reader =
                Reader::<S, _>::new(&key::<S>(), CONTEXT, &sealed[..]).unwrap().with_threads(3);
            let mut opened = Vec::new();
            reader.read_to_end(&mut opened).unwrap();
            assert!(opened == plain, "{chunks} chunks");
        }
    });
}

#[test]
fn tasks_of_a_pool_share_writers_behind_locks() {
    with_and_without_threads(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(8).build().unwrap();
        for _ in 0..5 {
            let (writers, block) =
                ([(); 2].map(|()| Mutex::new(writer::<S>(threads))), message(1 << 20));
            let write = |task: usize| writers[task % 2].lock().unwrap().write_all(block).unwrap();
            pool.install(|| (0..12).into_par_iter().for_each(write));
            for writer in writers {
                assert!(opened(writer.into_inner().unwrap()) == block.repeat(6));
            }
        }
    });
}

#[test]
fn the_count_of_threads_can_change_at_any_point() {
    without_hanging(|| {
        let (mut writer, counts) = (writer::<S>(1), [4, 1, usize::MAX, 0, 2, 3, 2, 1]);
        for (piece, count) in message(8 << 20).chunks(1_100_000).zip(counts) {
            writer = writer.with_threads(count);
            writer.write_all(piece).unwrap();
        }
        let sealed = writer.finish().unwrap();
        let mut reader = Reader::<S, _>::new(&key::<S>(), CONTEXT, &sealed[..]).unwrap();
        for (piece, count) in message(8 << 20).chunks(1_100_000).zip(counts) {
            let mut buffer = vec![0; piece.len()];
            reader = reader.with_threads(count);
            reader.read_exact(&mut buffer).unwrap();
            assert!(buffer == piece);
        }
    });
}

/// A suite over Deoxys-II that counts its calls. The counters are global, so only one test may use it.
struct Spy(S);

static LIVE_CIPHERS: AtomicUsize = AtomicUsize::new(0);
static CALLS_ON_WORKERS: AtomicUsize = AtomicUsize::new(0);
static PANICS_ON_WORKERS: AtomicBool = AtomicBool::new(false);
static PANICS_EVERYWHERE: AtomicBool = AtomicBool::new(false);

impl Spy {
    fn note_call(&self) -> &S {
        let is_worker = thread::current().name() == Some("aeadkit-stream");
        CALLS_ON_WORKERS.fetch_add(is_worker.into(), SeqCst);
        assert!(!(is_worker && PANICS_ON_WORKERS.load(SeqCst) || PANICS_EVERYWHERE.load(SeqCst)));
        // On a busy machine, this lets the workers be scheduled.
        thread::yield_now();
        &self.0
    }
}

impl Suite for Spy {
    type Aead = Self;
    type Hash = sha2::Sha512;
    const NAME: &str = S::NAME;
}

impl KeySizeUser for Spy {
    type KeySize = <S as KeySizeUser>::KeySize;
}

impl KeyInit for Spy {
    fn new(key: &Key<Self>) -> Self {
        LIVE_CIPHERS.fetch_add(1, SeqCst);
        Self(S::new(key))
    }
}

impl Drop for Spy {
    fn drop(&mut self) {
        LIVE_CIPHERS.fetch_sub(1, SeqCst);
    }
}

impl AeadCore for Spy {
    type NonceSize = <S as AeadCore>::NonceSize;
    type TagSize = <S as AeadCore>::TagSize;
    const TAG_POSITION: TagPosition = S::TAG_POSITION;
}

impl AeadInOut for Spy {
    fn encrypt_inout_detached(
        &self,
        nonce: &Nonce<Self>,
        ad: &[u8],
        buffer: InOutBuf<'_, '_, u8>,
    ) -> aead::Result<Tag<Self>> {
        self.note_call().encrypt_inout_detached(nonce, ad, buffer)
    }

    fn decrypt_inout_detached(
        &self,
        nonce: &Nonce<Self>,
        ad: &[u8],
        buffer: InOutBuf<'_, '_, u8>,
        tag: &Tag<Self>,
    ) -> aead::Result<()> {
        self.note_call().decrypt_inout_detached(nonce, ad, buffer, tag)
    }
}

/// Seals and opens 8 MiB, and returns whether workers took part in each.
fn round_trip(threads: Option<usize>) -> [bool; 2] {
    let (plain, mut opened) = (message(8 << 20), Vec::new());
    let mut writer = Writer::<Spy, _>::new(&key::<S>(), CONTEXT, Vec::new()).unwrap();
    writer = threads.into_iter().fold(writer, Writer::with_threads);
    writer.write_all(plain).unwrap();
    let sealed = writer.finish().unwrap();
    let on_workers_in_sealing = CALLS_ON_WORKERS.swap(0, SeqCst);

    let reader = Reader::<Spy, _>::new(&key::<S>(), CONTEXT, &sealed[..]).unwrap();
    threads.into_iter().fold(reader, Reader::with_threads).read_to_end(&mut opened).unwrap();
    assert!(opened == plain);
    assert_eq!(LIVE_CIPHERS.load(SeqCst), 0, "a worker outlives its stream");
    [on_workers_in_sealing > 0, CALLS_ON_WORKERS.swap(0, SeqCst) > 0]
}

#[test]
fn workers_run_only_when_asked_for_and_their_panics_lose_nothing() {
    without_hanging(|| {
        assert_eq!(round_trip(None), [false; 2]);
        for panics in [false, true] {
            PANICS_ON_WORKERS.store(panics, SeqCst);
            // The stream's own thread may do all the work before a worker is scheduled.
            assert!((0..200).any(|_| round_trip(Some(3)) == [true; 2]), "no worker ever ran");
        }
        PANICS_ON_WORKERS.store(false, SeqCst);

        for threads in [1, 3] {
            let sealed = aeadkit_stream::seal::<S>(&key::<S>(), CONTEXT, message(8 << 20)).unwrap();
            let reader = Reader::<Spy, _>::new(&key::<S>(), CONTEXT, &sealed[..]).unwrap();
            let (mut reader, mut writer) = (reader.with_threads(threads), writer::<Spy>(threads));
            io::copy(&mut reader.by_ref().take(2 << 20), &mut writer).unwrap();
            PANICS_EVERYWHERE.store(true, SeqCst);
            assert!(catch_unwind(AssertUnwindSafe(|| writer.write_all(message(8 << 20)))).is_err());
            assert!(catch_unwind(AssertUnwindSafe(|| reader.read_to_end(&mut vec![]))).is_err());
            PANICS_EVERYWHERE.store(false, SeqCst);
            assert_eq!(stream_result(reader.read(&mut [0])), Err(Error::Poisoned));
            assert_eq!(stream_result(writer.finish()), Err(Error::Poisoned));
        }
        assert_eq!(LIVE_CIPHERS.load(SeqCst), 0, "a worker outlives its stream");
    });
}
