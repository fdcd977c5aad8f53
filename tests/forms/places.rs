//! The builds and back ends that a row's `tested:` can name.

use aeadkit_common::cpu::cores::slow_rotated_operands;
use aeadkit_common::cpu::target::COMPACT;
use aeadkit_suite::backends;
use std::fmt;

/// A build, and one back end of it.
#[derive(PartialEq)]
pub struct Place {
    pub build: String,
    pub backend: String,
}

impl Place {
    pub fn new(build: &str, backend: &str) -> Self {
        Self { build: build.into(), backend: backend.into() }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\"{} {}\"", self.build, self.backend)
    }
}

/// The places that this process tests.
pub fn here() -> Vec<Place> {
    let mut build = std::env::consts::ARCH.to_owned();
    if COMPACT {
        build += "-compact";
    }
    if cfg!(all(aeadkit_nightly, target_arch = "arm")) {
        build += "-nightly";
    }
    let mut builds = vec![build];
    if slow_rotated_operands() {
        builds.push("aarch64-a72".into());
    }
    let on_each_backend = |build: &String| {
        backends().map(|backend| Place::new(build, &backend.to_string())).collect::<Vec<_>>()
    };
    builds.iter().flat_map(on_each_backend).collect()
}

/// The places in the table of `tools/emulation/test-on`.
pub fn covered_by_ci() -> Vec<Place> {
    let script = include_str!("../../tools/emulation/test-on");
    let table = script.lines().skip_while(|line| *line != "table='").skip(1);
    let mut places = Vec::<Place>::new();
    for line in table.take_while(|line| *line != "'") {
        let columns: Vec<_> = line.split_whitespace().collect();
        let [_, build, core, _, best, backends] = columns[..] else {
            panic!("a strange line: {line}")
        };
        let backends: Vec<String> = match (best, backends) {
            // This line runs all that the host has, and the lines above it name those.
            ("-", "-") => places.iter().map(|place| place.backend.clone()).collect(),
            (only, "-") => vec![only.into()],
            (_, list) => list.split(',').map(String::from).collect(),
        };
        for build in names_of(build, core) {
            places.extend(backends.iter().map(|backend| Place::new(build, backend)));
        }
    }
    places
}

/// What `tested:` calls a build of that table, on one of QEMU's cores.
fn names_of(build: &str, core: &str) -> &'static [&'static str] {
    match (build, core) {
        ("native" | "bochs" | "qemu" | "portable", _) => &["x86_64"],
        ("compact", _) => &["x86_64-compact"],
        ("aarch64", "cortex-a72") => &["aarch64", "aarch64-a72"],
        ("aarch64", _) => &["aarch64"],
        ("armv6" | "armv7", _) => &["arm"],
        ("armv7-nightly", _) => &["arm-nightly"],
        ("powerpc", _) => &["powerpc"],
        ("powerpc-compact", _) => &["powerpc-compact"],
        ("i686", _) => &["x86"],
        _ => panic!("the build {build} of test-on needs a name here"),
    }
}
