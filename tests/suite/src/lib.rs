//! The conformance suite, and the plain models that it holds the back ends to. `tests/conformance`
//! runs it on every type of the catalogue, and each family has a folder of further tests.
//!
//! Two environment variables shorten a run under emulation:
//!
//! - `AEADKIT_BACKENDS=a,b` tests only the back ends with those names;
//! - `AEADKIT_THIN=n` keeps one in `n` of the long sweeps' cases, and none above 70 000 bytes.

mod allocations;
pub mod conformance;
pub mod digests;
pub mod keys;
#[cfg(all(doctest, feature = "manual"))]
mod manual;
pub mod memory;
pub mod models;
pub mod observer;
pub mod peripheral;
pub mod primitives;
pub mod random;
pub mod saved;
pub mod subjects;
pub mod vectors;

use aeadkit_common::Backend;
use std::cell::Cell;
use std::env;
use std::io::Write;
use std::sync::LazyLock;

/// Tells the user that something was left out. The test harness would swallow `eprintln!`.
pub fn skipped(what: &str) {
    writeln!(std::io::stderr(), "SKIPPED: {what}").expect("standard error is open");
}

thread_local!(static CURRENT_BACKEND: Cell<Option<Backend>> = const { Cell::new(None) });

/// The back end that this thread's loop over [`backends`] has reached. Outside such a loop, where the
/// checks compute their expected answers, there is none.
fn current_backend() -> Option<Backend> {
    CURRENT_BACKEND.get()
}

/// The back ends to test. The first call reports those that are left out.
pub fn backends() -> impl Iterator<Item = Backend> + Clone {
    static CHOSEN: LazyLock<Vec<Backend>> = LazyLock::new(|| {
        for name in aeadkit_common::cpu::undetected_backends() {
            skipped(&format!("back end {name}, which this CPU cannot run"));
        }
        let Ok(names) = env::var("AEADKIT_BACKENDS") else { return Backend::available().collect() };
        let find = |name| Backend::available().find(|backend| backend.to_string() == name);
        skipped(&format!("every back end but {names}"));
        names
            .split(',')
            .map(|name| find(name).unwrap_or_else(|| panic!("no back end {name} here")))
            .collect()
    });
    let turns = CHOSEN.iter().copied().map(Some).chain([None]);
    turns.inspect(|&backend| CURRENT_BACKEND.set(backend)).flatten()
}

/// The back end that needs no special instructions.
pub fn portable() -> Backend {
    Backend::available().last().expect("portable is always there")
}

/// One in how many cases of a long sweep to run.
pub fn thinning() -> usize {
    static STEP: LazyLock<usize> = LazyLock::new(|| match env::var("AEADKIT_THIN") {
        Ok(step) => step.parse().ok().filter(|&step| step > 0).expect("AEADKIT_THIN is a count"),
        Err(_) => 1,
    });
    *STEP
}

/// Lengths from 0 to `longest`, each about 1.5 times the one before. The multiples of 16 among them
/// also appear with a partial block added.
fn ladder(longest: usize) -> impl Iterator<Item = usize> {
    let whole =
        (4..).flat_map(|shift| [2 << shift, 3 << shift]).take_while(move |&len| len <= longest);
    [0, 1, 8, 16, 21].into_iter().chain(whole.flat_map(|len| [len, len + 5]))
}
