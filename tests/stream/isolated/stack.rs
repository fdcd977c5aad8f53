//! No call of a stream leaves a word of a key, a schedule or plaintext on any thread's stack.
//!
//! ```sh
//! cargo test --release -p aeadkit-suite --test stream-stack
//! ```
//!
//! The test fills the stack with a pattern, makes a call, and copies what lies below the stack pointer.
//! It finds a stream's worker threads through its own global allocator, which sees them allocate.
#![cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")))]
#![allow(unsafe_code, reason = "it reads the dead stack")]

#[allow(dead_code, reason = "this test needs only the model and the inputs")]
#[path = "../support/mod.rs"]
mod support;

use crate::support::model::Model;
use crate::support::suites::message;
use aead::{Key, KeyInit};
use aeadkit_stream::hazmat::{self, PartSealer, ToleratesRepeatedNonces};
use aeadkit_stream::{AsconAead128, Cobblestone128, Cobblestone256, DeoxysII128, DeoxysII256};
use aeadkit_stream::{
    AsyncReader, AsyncWriter, CHUNK_LEN, HEADER_LEN, InOrderOpener, Opener, Reader,
};
use aeadkit_stream::{SealedFile, Sealer, SealingReader, Suite, Writer, open, seal};
use std::alloc::{GlobalAlloc, Layout, System};
use std::collections::HashMap;
use std::hint::black_box;
use std::io::{Cursor, Read, Seek, SeekFrom, Write};
use std::mem::MaybeUninit;
use std::pin::pin;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::task::{Context, Poll, Waker};
use tokio::io::{AsyncReadExt, AsyncWriteExt};

/// How much of a stack is searched.
const DEPTH: usize = 128 << 10;
const SALT: [u8; 24] = [1; 24];

static TESTING_THREAD: AtomicUsize = AtomicUsize::new(0);
/// The latest other thread to have allocated a job's output.
static WORKER: AtomicUsize = AtomicUsize::new(0);

struct Watching;

// SAFETY: every request goes to the system's allocator.
unsafe impl GlobalAlloc for Watching {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        if layout.size() > CHUNK_LEN && this_thread() != TESTING_THREAD.load(SeqCst) {
            WORKER.store(this_thread(), SeqCst);
        }
        // SAFETY: the caller's promise.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the caller's promise.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Watching = Watching;

fn this_thread() -> usize {
    // SAFETY: it has no precondition.
    unsafe { libc::pthread_self() as usize }
}

#[inline(never)]
fn paint() {
    black_box(&mut [0xee_u8; DEPTH + 4096]);
}

/// Runs `call` in a frame that is dead afterwards, and notes where that frame began.
#[inline(never)]
fn below_this_frame<T>(top: &mut usize, call: impl FnOnce() -> T) -> T {
    // SAFETY: each only copies a register.
    #[cfg(target_arch = "x86_64")]
    unsafe {
        std::arch::asm!("mov {}, rsp", out(reg) * top);
    }
    // SAFETY: as above.
    #[cfg(target_arch = "aarch64")]
    unsafe {
        std::arch::asm!("mov {}, sp", out(reg) * top);
    }
    in_own_frame(call)
}

#[inline(never)]
fn in_own_frame<T>(call: impl FnOnce() -> T) -> T {
    call()
}

/// Copies the bytes below `top` with no call, which would overwrite some.
///
/// # Safety
/// They must be mapped.
#[inline(always)]
unsafe fn copy_below(top: usize, copy: &mut [u8]) {
    for at in 0..DEPTH {
        // SAFETY: the caller's promise.
        copy[at] =
            unsafe { std::ptr::with_exposed_provenance::<u8>(top - DEPTH + at).read_volatile() };
    }
}

/// What the calls of one suite have left behind. It is searched at the end, when the salts are known.
struct Evidence<S: Suite> {
    key: Box<Key<S::Aead>>,
    /// The plaintext repeats every 64 bytes, so searching for eight words finds any part of it.
    plain: Vec<u8>,
    salts: Vec<Vec<u8>>,
    stacks: Vec<(&'static str, Vec<u8>)>,
}

impl<S: Suite> Evidence<S> {
    fn new() -> Self {
        let key = Box::new(Key::<S::Aead>::from_fn(|at| message(200)[100 + at]));
        let plain = message(64).repeat(1 << 16);
        Self { key, plain, salts: vec![SALT.to_vec()], stacks: Vec::new() }
    }

    /// Keeps the dead stack after `call`, which gets the key and the plaintext.
    ///
    /// The result lies in the caller's frame, as a user's own value does.
    #[inline(always)]
    fn after<T>(&mut self, name: &'static str, call: impl FnOnce(&Key<S::Aead>, &[u8]) -> T) -> T {
        let (mut top, mut copy) = (0, vec![0; DEPTH]);
        paint();
        let result = below_this_frame(&mut top, || call(&self.key, &self.plain));
        // SAFETY: `paint` has just used that much of this stack.
        unsafe { copy_below(top, &mut copy) };
        self.stacks.push((name, copy));
        result
    }

    /// Keeps the stack of a worker whose stream still lives, if one has run a job.
    fn of_worker(&mut self, name: &'static str) -> bool {
        let worker @ 1.. = WORKER.swap(0, SeqCst) else { return false };
        // It may still be in its last job.
        std::thread::sleep(std::time::Duration::from_millis(200));
        let (mut attributes, mut copy) = (MaybeUninit::uninit(), vec![0; DEPTH]);
        let (mut bottom, mut size) = (std::ptr::null_mut(), 0);
        // SAFETY: the thread lives as long as its stream, and its stack is far larger than `DEPTH`.
        unsafe {
            assert_eq!(libc::pthread_getattr_np(worker as _, attributes.as_mut_ptr()), 0);
            assert_eq!(libc::pthread_attr_getstack(attributes.as_ptr(), &mut bottom, &mut size), 0);
            libc::pthread_attr_destroy(attributes.as_mut_ptr());
            copy_below(bottom.expose_provenance() + size, &mut copy);
        }
        self.stacks.push((name, copy));
        true
    }

    fn note_salt(&mut self, sealed: &[u8]) {
        self.salts.push(sealed[..24].to_vec());
    }

    /// Every 8-byte word of every secret, in both byte orders.
    fn secrets(&self) -> HashMap<[u8; 8], &'static str> {
        let mut secrets = HashMap::new();
        let mut add = |what, bytes: &[u8]| {
            for word in bytes.windows(8).map(|word| u64::from_le_bytes(word.try_into().unwrap())) {
                secrets.extend([word.to_le_bytes(), word.to_be_bytes()].map(|word| (word, what)));
            }
        };
        add("plaintext", &self.plain[..128]);
        for pad in [0, 0x36, 0x5c] {
            add("the caller's key", &self.key.iter().map(|byte| byte ^ pad).collect::<Vec<_>>());
        }
        for salt in &self.salts {
            let key = Model::<S>::new(&self.key, salt, b"").key;
            add("the stream's key", &key);
            // The words of a cipher that change with its key, in every byte, are its schedule.
            let other: Vec<_> = key.iter().map(|byte| byte.wrapping_mul(3) ^ 0x55).collect();
            let [ours, other] = [&key, &other].map(|key| storage::<S::Aead>(key));
            for (ours, other) in ours.chunks_exact(8).zip(other.chunks_exact(8)) {
                if ours.iter().zip(other).all(|(ours, other)| ours != other) {
                    add("the schedule", ours);
                }
            }
        }
        secrets
    }

    fn findings(&self) -> Vec<String> {
        let secrets = self.secrets();
        let finding = |(name, stack): &(&str, Vec<u8>)| {
            let mut words = stack.windows(8).enumerate();
            let (at, what) = words.find_map(|(at, word)| Some((at, secrets.get(word)?)))?;
            Some(format!("{}: {name} leaves {what}, {} bytes down", S::NAME, DEPTH - at))
        };
        self.stacks.iter().filter_map(finding).collect()
    }
}

/// The bytes of a cipher with this key. The stack is painted first, so that padding is the same each time.
fn storage<A: KeyInit>(key: &[u8]) -> Vec<u8> {
    paint();
    let cipher = in_own_frame(|| Box::new(A::new_from_slice(key).unwrap()));
    let start = std::ptr::from_ref::<A>(&cipher).cast::<u8>();
    // SAFETY: the reads stay within the cipher.
    (0..size_of::<A>()).map(|at| unsafe { start.add(at).read_volatile() }).collect()
}

/// Runs a future whose input and output are in memory, and so never wait.
fn at_once<T>(future: impl Future<Output = std::io::Result<T>>) -> T {
    match pin!(future).poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(outcome) => outcome.unwrap(),
        Poll::Pending => unreachable!("memory never waits"),
    }
}

fn check_planted_secrets<S: Suite>() {
    let mut evidence = Evidence::<S>::new();
    let stream_key = Model::<S>::new(&evidence.key, &SALT, b"").key;
    evidence.after("a planted key", |key, _| _ = black_box(&key.clone()));
    evidence.after("planted plaintext", |_, plain| {
        _ = black_box(&[plain[..8].first_chunk::<8>().copied()])
    });
    evidence.after("a planted cipher", |_, _| {
        std::mem::forget(black_box(S::Aead::new_from_slice(&stream_key)));
    });
    assert_eq!(evidence.findings().len(), 3, "a planted secret went unnoticed");
}

fn call_without_buffers<S: Suite>(evidence: &mut Evidence<S>, len: usize, sealed: &[u8]) {
    let (header, chunks) = sealed.split_first_chunk::<HEADER_LEN>().unwrap();
    let (mut output, first_len) = (vec![0; sealed.len()], len.min(CHUNK_LEN));
    let first = || chunks[..first_len + 16].to_vec();

    let mut sealer = evidence.after("Sealer::new", |key, _| Sealer::<S>::new(key, b"")).unwrap();
    evidence.note_salt(sealer.header());
    evidence.after("sealer_with_salt", |key, _| hazmat::sealer_with_salt::<S>(key, b"", &SALT));
    output[..first_len].copy_from_slice(&evidence.plain[..first_len]);
    evidence
        .after("seal_chunk", |_, _| sealer.seal_chunk(&mut output, first_len).map(drop).unwrap());

    let opener =
        evidence.after("Opener::new", |key, _| Opener::<S>::new(key, b"", header)).unwrap();
    evidence
        .after("a wrong context", |key, _| Opener::<S>::new(key, b"other", header))
        .unwrap_err();
    let mut chunk = first();
    evidence.after("open_chunk", |_, _| opener.open_chunk(0, &mut chunk).map(drop).unwrap());
    evidence.after("open_chunks", |_, _| opener.open_chunks(0, chunks, &mut output).unwrap());
    evidence.after("a forgery", |_, _| opener.open_chunks(1, chunks, &mut output).unwrap_err());

    let in_order =
        evidence.after("InOrderOpener::new", |key, _| InOrderOpener::<S>::new(key, b"", header));
    let (mut in_order, mut chunk) = (in_order.unwrap(), first());
    evidence.after("InOrderOpener", |_, _| in_order.open_chunk(&mut chunk).map(drop).unwrap());

    let whole = evidence.after("seal", |key, plain| seal::<S>(key, b"", &plain[..len]).unwrap());
    evidence.note_salt(&whole);
    evidence.after("open", |key, _| open::<S>(key, b"", sealed).unwrap());
}

/// The readers and writers keep their keys on the heap, so even moving or dropping them must leave no
/// secret.
fn call_with_buffers<S: Suite>(evidence: &mut Evidence<S>, len: usize, sealed: &[u8]) {
    let mut writer =
        evidence.after("Writer::new", |key, _| Writer::<S, _>::new(key, b"", vec![]).unwrap());
    evidence.after("write_all", |_, plain| writer.write_all(&plain[..len]).unwrap());
    evidence.after("copy_from", |_, plain| writer.copy_from(&plain[..len]).unwrap());
    let written = evidence.after("finish", |_, _| writer.finish().unwrap());
    let written_async = evidence.after("AsyncWriter", |key, plain| {
        let mut writer = AsyncWriter::<S, _>::new(key, b"", Vec::new()).unwrap();
        at_once(writer.write_all(&plain[..len]));
        at_once(writer.shutdown());
        writer.into_inner()
    });
    let mut read = Vec::new();
    evidence.after("SealingReader", |key, plain| {
        SealingReader::<S, _>::new(key, b"", &plain[..len]).unwrap().read_to_end(&mut read).unwrap()
    });
    [written, written_async, read].iter().for_each(|sealed| evidence.note_salt(sealed));

    let (input, mut output) = (Cursor::new(sealed), vec![0; len]);
    let mut reader =
        evidence.after("Reader::new", |key, _| Reader::<S, _>::new(key, b"", input).unwrap());
    evidence.after("read", |_, _| reader.read_exact(&mut output[..50]).unwrap());
    evidence.after("read_to_end", |_, _| reader.read_to_end(&mut Vec::new()).unwrap());
    evidence.after("seek", |_, _| reader.seek(SeekFrom::End(-9)).unwrap());
    evidence.after("dropping a Reader", |_, _| drop(reader));
    let mut reader =
        evidence.after("AsyncReader::new", |key, _| AsyncReader::<S, _>::new(key, b"", sealed));
    evidence
        .after("AsyncReader", |_, _| at_once(AsyncReadExt::read_exact(&mut reader, &mut output)));
    let file = evidence
        .after("SealedFile::open", |key, _| SealedFile::<S, _>::open(key, b"", sealed).unwrap());
    evidence.after("read_at", |_, _| file.read_at(1, &mut output).unwrap());
}

/// The stream's own thread may do all the work before a worker is scheduled, so each is tried again.
fn call_with_threads<S: Suite>(evidence: &mut Evidence<S>) {
    let sealed = Model::<S>::new(&evidence.key, &SALT, b"").seal(&evidence.plain);
    let mut output = vec![0; 3 << 20];
    let has_sealed = (0..200).any(|_| {
        let writer = hazmat::writer_with_salt::<S, _>(&evidence.key, b"", &SALT, Vec::new());
        let mut writer = writer.with_threads(2);
        WORKER.store(0, SeqCst);
        evidence.after("writing with threads", |_, plain| {
            writer.write_all(plain).and_then(|()| writer.flush()).unwrap()
        });
        evidence.of_worker("a writer's worker")
    });
    let has_opened = (0..200).any(|_| {
        let mut reader =
            Reader::<S, _>::new(&evidence.key, b"", &sealed[..]).unwrap().with_threads(2);
        WORKER.store(0, SeqCst);
        evidence.after("reading with threads", |_, _| reader.read_exact(&mut output).unwrap());
        evidence.of_worker("a reader's worker")
    });
    assert!(has_sealed && has_opened, "no worker ever ran");
}

fn findings<S: Suite>() -> Vec<String> {
    check_planted_secrets::<S>();
    let mut evidence = Evidence::<S>::new();
    for len in [100, 5000, 20 * CHUNK_LEN + 777] {
        let sealed = Model::<S>::new(&evidence.key, &SALT, b"").seal(&evidence.plain[..len]);
        call_without_buffers(&mut evidence, len, &sealed);
        call_with_buffers(&mut evidence, len, &sealed);
    }
    call_with_threads(&mut evidence);
    evidence.findings()
}

fn findings_of_parts<S: ToleratesRepeatedNonces>() -> Vec<String> {
    let (mut evidence, mut output) = (Evidence::<S>::new(), vec![0; 60_000]);
    let header = *evidence
        .after("PartSealer::new", |key, _| PartSealer::<S>::new(key, b""))
        .unwrap()
        .header();
    evidence.note_salt(&header);
    let parts =
        evidence.after("resume", |key, _| PartSealer::<S>::resume(key, b"", &header)).unwrap();
    evidence.after("seal_part", |_, plain| {
        parts.seal_part(0, &plain[..50_000], true, &mut output).unwrap()
    });
    evidence.findings()
}

#[test]
#[cfg_attr(
    debug_assertions,
    ignore = "not run: the promise is for release builds, so it needs --release"
)]
fn no_call_leaves_a_secret_on_a_stack() {
    TESTING_THREAD.store(this_thread(), SeqCst);
    let findings = [
        findings::<AsconAead128>(),
        findings::<DeoxysII128>(),
        findings::<DeoxysII256>(),
        findings::<Cobblestone128>(),
        findings::<Cobblestone256>(),
        findings_of_parts::<DeoxysII256>(),
    ];
    assert!(findings.iter().all(Vec::is_empty), "\n{}", findings.concat().join("\n"));
}
