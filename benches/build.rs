//! Records how the benchmarks were compiled, for `study` to report.

use std::env;
use std::process::Command;

fn main() {
    let variable = |name| env::var(name).unwrap_or_default();
    let output = Command::new(variable("RUSTC")).arg("--version").output().expect("rustc runs");
    let version = String::from_utf8_lossy(&output.stdout);
    // Other flags may hold the user's paths, which do not belong in a bug report.
    let flags = variable("CARGO_ENCODED_RUSTFLAGS");
    let chooses_code = |flag: &&str| {
        let setting = flag.trim_start_matches("-C").trim_start_matches("--cfg=");
        let names = ["target-cpu=", "target-feature=", "opt-level=", "aeadkit_"];
        names.iter().any(|name| setting.starts_with(name))
    };
    let target = variable("TARGET");
    let mut parts = vec![version.trim(), &target];
    parts.extend(flags.split('\x1f').filter(chooses_code));
    println!("cargo::rustc-env=AEADKIT_COMPILER={}", parts.join(", "));
    println!("cargo::rerun-if-changed=build.rs");
}
