//! Runs everything that handles a secret, for an observer of branches and addresses.
//!
//! `tools/checks/constant-time` supplies the observer. This program prints each case's name before
//! running it. An argument picks the cases whose names contain it, and the planted leaks run only
//! when named. `AEADKIT_BACKENDS=a,b` picks back ends, and on x86-64 `AEADKIT_STEP=1` makes the
//! program its own observer.
#![cfg_attr(target_os = "none", no_std, no_main)]

#[macro_use]
#[path = "../process/mod.rs"]
mod process;

mod observer;
mod planted;
#[cfg(all(target_arch = "x86_64", target_os = "linux"))]
mod stepped;
#[cfg(any(target_os = "linux", all(target_os = "none", target_pointer_width = "32")))]
mod streams;

use aeadkit_calls::cases::for_each_case;
use aeadkit_common::Backend;

#[cfg(not(target_os = "none"))]
fn main() {
    run(&std::env::args().nth(1).unwrap_or_default());
}

#[cfg(not(target_os = "none"))]
fn is_chosen(backend: &Backend) -> bool {
    let names = std::env::var("AEADKIT_BACKENDS").ok();
    names.is_none_or(|names| names.split(',').any(|name| name == backend.to_string()))
}

#[cfg(target_os = "none")]
fn is_chosen(_: &Backend) -> bool {
    true
}

fn run(pattern: &str) {
    #[cfg(not(target_os = "none"))]
    if let Ok(names) = std::env::var("AEADKIT_BACKENDS") {
        let found = Backend::available().filter(is_chosen).count();
        assert_eq!(found, names.split(',').count(), "this CPU lacks one of {names}");
    }
    let observe_on = |backend, name, case| {
        println!("case: {name} on {backend}");
        #[cfg(all(target_arch = "x86_64", target_os = "linux"))]
        if std::env::var_os("AEADKIT_STEP").is_some() {
            return stepped::compare(case, backend);
        }
        observer::compare(case, backend);
    };
    let observe = |name, case| {
        Backend::available().filter(is_chosen).for_each(|backend| observe_on(backend, name, case));
    };
    for &(name, case) in planted::LEAKS.iter().filter(|(name, _)| *name == pattern) {
        observe(name, case);
    }
    for_each_case(&mut |name, case| {
        if name.contains(pattern) {
            observe(name, case);
        }
    });
    // A stream always takes the best back end.
    #[cfg(any(target_os = "linux", all(target_os = "none", target_pointer_width = "32")))]
    streams::for_each_case(&mut |name, case| {
        if name.contains(pattern) && is_chosen(&Backend::best()) {
            observe_on(Backend::best(), name, case);
        }
    });
    println!("done");
}
