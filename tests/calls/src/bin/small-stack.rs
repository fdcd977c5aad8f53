//! Makes every call of every type, on every back end, in a thread with the stack that musl gives.
//!
//! `tools/checks/debug-builds stack` builds it at opt-level 0. An overflow aborts, and names the
//! thread after its case. An argument picks the cases whose names contain it.

use aeadkit_calls::cases::{Case, Secrets, for_each_case};
use aeadkit_common::Backend;
use std::hint::black_box;

const STACK: usize = 128 << 10;

fn run(name: &str, case: Case, backend: Backend) {
    let mut secrets = Box::new(Secrets::blank());
    secrets.choose(2);
    let thread = std::thread::Builder::new().name(format!("{name} on {backend}")).stack_size(STACK);
    thread.spawn(move || case(&secrets, backend)).expect("a thread").join().expect("no panic");
}

fn main() {
    let pattern = std::env::args().nth(1).unwrap_or_default();
    if pattern == "planted-overflow" {
        return run(&pattern, |_, _| _ = black_box(&mut [0_u8; STACK]), Backend::best());
    }
    let mut count = 0;
    for_each_case(&mut |name, case| {
        for backend in Backend::available().filter(|_| name.contains(&pattern)) {
            run(name, case, backend);
            count += 1;
        }
    });
    assert!(count > 0, "no type's name contains {pattern:?}");
    println!("{count} cases fit in {} KiB of stack", STACK >> 10);
}
