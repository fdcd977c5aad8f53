//! Paints the stack, copies it, and compares the copies.
#![allow(unsafe_code)]

use aeadkit_calls::cases::{Case, Secrets, Watcher, for_each_case};
use aeadkit_common::Backend;
use std::collections::{BTreeMap, HashSet};
use std::{arch::naked_asm, cell::RefCell, hint::black_box, ops::Range, panic::Location};

/// More than any call uses, which `record` checks.
const DEPTH: usize = 64 << 10;
const PAINT: u8 = 0xa5;

/// The stack below one call, from the deepest byte that was written up to the stack pointer.
struct Snapshot {
    call: &'static Location<'static>,
    bytes: Vec<u8>,
}

static mut COPY: [u8; DEPTH] = [0; DEPTH];
thread_local!(static SNAPSHOTS: RefCell<Vec<Snapshot>> = const { RefCell::new(Vec::new()) });
thread_local!(static PUBLIC: RefCell<HashSet<[u8; 4]>> = RefCell::default());

fn publish(bytes: &[u8]) {
    let words = bytes.windows(4).map(|word| word.as_chunks().0[0]);
    PUBLIC.with_borrow_mut(|public| public.extend(words));
}

// These two are assembly because a frame of their own would overwrite what they look at.

#[unsafe(naked)]
extern "C" fn paint() {
    #[cfg(target_arch = "x86_64")]
    naked_asm!(
        "lea rdi, [rsp - {depth}]", "mov ecx, {depth}", "mov eax, {paint}", "rep stosb", "ret",
        depth = const DEPTH, paint = const PAINT,
    );
    #[cfg(target_arch = "aarch64")]
    naked_asm!(
        "movi v0.16b, {paint}", "sub x1, sp, {depth}",
        "2:", "stp q0, q0, [x1], 32", "cmp sp, x1", "b.hi 2b", "ret",
        depth = const DEPTH, paint = const PAINT,
    );
}

#[unsafe(naked)]
extern "C" fn copy_and_record(_: &'static Location<'static>) {
    #[cfg(target_arch = "x86_64")]
    naked_asm!(
        "mov rax, rdi", "lea rsi, [rsp - {depth}]", "lea rdi, [rip + {copy}]", "mov ecx, {depth}",
        "rep movsb", "mov rdi, rax", "jmp {record}",
        depth = const DEPTH, copy = sym COPY, record = sym record,
    );
    #[cfg(target_arch = "aarch64")]
    naked_asm!(
        "sub x1, sp, {depth}", "adrp x2, {copy}", "add x2, x2, :lo12:{copy}",
        "2:", "ldp q0, q1, [x1], 32", "stp q0, q1, [x2], 32", "cmp sp, x1", "b.hi 2b", "b {record}",
        depth = const DEPTH, copy = sym COPY, record = sym record,
    );
}

extern "C" fn record(call: &'static Location<'static>) {
    // SAFETY: this program has one thread, and the copying is over.
    let copy = unsafe { &*std::ptr::addr_of!(COPY) };
    let untouched = copy.chunks(256).take_while(|part| *part == [PAINT; 256]).count() * 256;
    assert!(untouched >= 4096, "the call at {call} may have gone past the paint");
    SNAPSHOTS.with_borrow_mut(|all| all.push(Snapshot { call, bytes: copy[untouched..].to_vec() }));
}

/// For each call that leaves a secret, how far below the stack pointer the first such call does.
fn leaks(case: Case, backend: Backend) -> BTreeMap<String, Vec<Range<usize>>> {
    let mut secrets = Box::new(Secrets::blank());
    secrets.watcher = Watcher { before: paint, after: copy_and_record, published: publish };
    let mut runs = Vec::with_capacity(3);
    // The first run detects the CPU. The loop gives the others the same addresses and registers.
    for index in black_box([2, 2, 3].as_slice()) {
        secrets.choose(*index);
        case(&secrets, backend);
        runs.push((SNAPSHOTS.take(), PUBLIC.take()));
    }
    let mut leaks = BTreeMap::new();
    let [_, (ones, public), (others, _)] = &runs[..] else { unreachable!("three runs") };
    for (one, other) in ones.iter().zip(others) {
        let depths = differences(&one.bytes, &other.bytes, public);
        if !depths.is_empty() {
            leaks.entry(one.call.to_string()).or_insert(depths);
        }
    }
    leaks
}

/// The depths of the bytes that differ, with neighbours joined. Copies of what `one` has made `public`
/// do not count. Nor do fewer than eight bytes in all, as the padding of a struct can carry along.
fn differences(one: &[u8], other: &[u8], public: &HashSet<[u8; 4]>) -> Vec<Range<usize>> {
    let len = one.len().min(other.len());
    let (one, other) = (&one[one.len() - len..], &other[other.len() - len..]);
    let mut differs: Vec<bool> = one.iter().zip(other).map(|(a, b)| a != b).collect();
    for (at, word) in one.windows(4).enumerate() {
        if differs[at..at + 4].contains(&true) && public.contains(word) {
            differs[at..at + 4].fill(false);
        }
    }
    let mut depths: Vec<Range<usize>> = Vec::new();
    for (depth, _) in differs.iter().rev().enumerate().filter(|(_, differs)| **differs) {
        match depths.last_mut() {
            Some(last) if last.end == depth => last.end += 1,
            _ => depths.push(depth..depth + 1),
        }
    }
    // A byte or two beside a public value is what the search above missed of it.
    depths.retain(|run| run.len() > 2);
    if depths.iter().map(Range::len).sum::<usize>() < 8 { Vec::new() } else { depths }
}

pub fn check(pattern: &str) {
    let planted: Case = |secrets, _| {
        secrets.call(|| _ = black_box(&secrets.key::<aead::consts::U16>(0)));
    };
    assert!(!leaks(planted, Backend::best()).is_empty(), "a planted key went unnoticed");

    let (mut passed, mut failed) = (0, 0);
    for_each_case(&mut |name, case| {
        for backend in Backend::available().filter(|_| name.contains(pattern)) {
            let leaks = leaks(case, backend);
            for (call, depths) in &leaks {
                println!(
                    "{name} on {backend}: the call at {call} leaves secrets at the depths {depths:?}"
                );
            }
            *if leaks.is_empty() { &mut passed } else { &mut failed } += 1;
        }
    });
    assert!(passed + failed > 0, "no type's name contains {pattern:?}");
    println!("dead-stack: {passed} passed, {failed} failed");
    std::process::exit(i32::from(failed > 0));
}
