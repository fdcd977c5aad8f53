//! Runs everything that handles a secret, for an observer of branches and addresses.
//!
//! `tools/check-constant-time` supplies the observer. This program prints each case's name before
//! running it. It needs no allocator, so that the same source serves a Cortex-M0.
//!
//! An argument picks the cases whose names contain it. The planted leaks run only when named.
//! `AEADKIT_BACKENDS=a,b` picks back ends.
#![cfg_attr(target_os = "none", no_std, no_main)]
#![allow(deprecated, reason = "`Colm0` is checked too")]
#![cfg_attr(not(feature = "default"), allow(unused))]

#[cfg(target_os = "none")]
#[macro_use]
mod bare;
mod aeads;
mod cases;
mod observer;
mod primitives;
mod secrets;

use aeadkit_common::Backend;
use core::hint::black_box;
use secrets::Secrets;

/// Work whose branches and addresses must be the same for all secrets.
type Case = fn(&Secrets, Backend);

const PLANTED: [(&str, Case); 2] = [
    ("planted-branch", |secrets, _| {
        if secrets.key::<aead::consts::U16>(0)[0] & 1 == 0 {
            black_box(secrets);
        }
    }),
    ("planted-index", |secrets, _| {
        let index = secrets.key::<aead::consts::U16>(0)[0];
        black_box(black_box(&[0_u8; 256])[usize::from(index)]);
    }),
];

fn run(pattern: &str, is_chosen: impl Fn(&Backend) -> bool) {
    Backend::unavailable().for_each(|name| println!("SKIPPED: back end {name}"));
    let planted = PLANTED.iter().filter(|(name, _)| *name == pattern);
    let ours = cases::ALL.iter().copied().flatten().filter(|(name, _)| name.contains(pattern));
    for &(name, case) in planted.chain(ours) {
        for backend in Backend::available().filter(&is_chosen) {
            println!("case: {name} on {backend}");
            observer::compare(case, backend);
        }
    }
    println!("done");
}

#[cfg(not(target_os = "none"))]
fn main() {
    let names = std::env::var("AEADKIT_BACKENDS").ok();
    run(&std::env::args().nth(1).unwrap_or_default(), |backend| {
        names.as_ref().is_none_or(|names| names.split(',').any(|name| name == backend.to_string()))
    });
}
