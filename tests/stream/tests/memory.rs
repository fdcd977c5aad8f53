//! How much memory readers and writers hold, and what they leave in it.
//!
//! This has an allocator of its own, so it is a program apart from the suite, with one test.
#![allow(unsafe_code, reason = "an allocator sees what is freed")]

use aeadkit_stream::{DeoxysII128, Reader, Writer};
use std::alloc::{GlobalAlloc, Layout, System};
use std::io::{Read, Write};
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

/// Every byte of the plaintext.
const SECRET: u8 = 0xa7;

static HELD: AtomicUsize = AtomicUsize::new(0);
static PEAK: AtomicUsize = AtomicUsize::new(0);
static FREED_SECRETS: AtomicUsize = AtomicUsize::new(0);

struct Watching;

// SAFETY: every request goes to the system's allocator. `realloc` is the default, which always moves.
unsafe impl GlobalAlloc for Watching {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        PEAK.fetch_max(HELD.fetch_add(layout.size(), SeqCst) + layout.size(), SeqCst);
        // SAFETY: the caller's promise.
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        HELD.fetch_sub(layout.size(), SeqCst);
        // Only buffers of bytes, since other types have padding that may not be read.
        if layout.align() == 1 {
            // SAFETY: the block is still ours, and was zeroed at the start.
            let bytes = unsafe { std::slice::from_raw_parts(pointer, layout.size()) };
            let has_secret = bytes.as_chunks().0.contains(&[SECRET; 16]);
            FREED_SECRETS.fetch_add(has_secret.into(), SeqCst);
        }
        // SAFETY: the caller's promise.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Watching = Watching;

/// The most that `work` holds at once.
fn peak(work: impl FnOnce()) -> usize {
    let before = HELD.load(SeqCst);
    PEAK.store(before, SeqCst);
    work();
    PEAK.load(SeqCst) - before
}

#[test]
fn a_thread_holds_under_4_mib_and_frees_no_plaintext() {
    drop(std::hint::black_box(vec![SECRET; 100]));
    assert_eq!(FREED_SECRETS.swap(0, SeqCst), 1, "a planted secret went unnoticed");

    let (key, plain) = ([1; 16].into(), vec![SECRET; 14 << 20]);
    let (mut sealed, mut piece) = (Vec::with_capacity(15 << 20), vec![0; 50_000]);
    for (threads, len) in [(1, 100), (1, plain.len()), (2, plain.len()), (3, plain.len())] {
        sealed.clear();
        let writing = peak(|| {
            let writer = Writer::<DeoxysII128, _>::new(&key, b"", &mut sealed);
            let mut writer = writer.unwrap().with_threads(threads);
            plain[..len].chunks(piece.len()).for_each(|piece| writer.write_all(piece).unwrap());
            writer.finish().unwrap();
        });
        let reading = peak(|| {
            let reader = Reader::<DeoxysII128, _>::new(&key, b"", &sealed[..]);
            let mut reader = reader.unwrap().with_threads(threads);
            let reads = std::iter::repeat_with(|| reader.read(&mut piece).unwrap());
            assert_eq!(reads.take_while(|&len| len > 0).sum::<usize>(), len);
        });
        println!("{threads} threads, {len} bytes: {writing} to write, {reading} to read");
        let limit = if len == 100 { 128 << 10 } else { threads * (4 << 20) };
        assert!(writing.max(reading) <= limit);
        assert_eq!(FREED_SECRETS.load(SeqCst), 0);
    }
}
