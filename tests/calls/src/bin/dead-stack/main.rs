//! Checks that no call leaves anything secret below the stack pointer, on any back end.
//!
//! Each case runs twice, with different secrets. The stack is painted before every call and copied
//! after it, and the two copies must be equal. That finds a schedule in any layout and a state between
//! two rounds, which a search for the key's bytes would miss.
//!
//! `tools/checks/dead-stack` builds it for release. An argument picks the cases whose names contain it.

#[cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")))]
mod scan;

fn main() {
    #[cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")))]
    scan::check(&std::env::args().nth(1).unwrap_or_default());
    #[cfg(not(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64"))))]
    panic!("this check needs Linux on x86-64 or AArch64");
}
