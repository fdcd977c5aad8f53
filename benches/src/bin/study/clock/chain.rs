//! The length of a cycle, from a chain of dependent instructions of known latency.
#![allow(unsafe_code)]

use super::seconds;

/// Whether this architecture has such a chain. Without one, a nanosecond stands for a cycle.
pub const KNOWN: bool = cfg!(any(
    target_arch = "x86",
    target_arch = "x86_64",
    target_arch = "arm",
    target_arch = "aarch64",
));

/// The cycles that [`link`] takes: so many that a loop around it adds under 1%, even on a core that
/// runs one instruction at a time.
const LINK_CYCLES: u32 = 768;
/// Enough for a board whose timer ticks once a microsecond.
const LINKS: u32 = 128;

/// Assembly, so that no compiler setting changes it.
#[inline(always)]
#[allow(unused_mut)]
fn link(mut x: usize) -> usize {
    // A multiplication takes 3 cycles on Intel's cores since Core 2 and AMD's since Zen. Unlike an
    // addition, it is seldom delayed by the core's other thread.
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    // SAFETY: arithmetic on one register.
    unsafe {
        std::arch::asm!(
            ".rept {count}", "imul {x:e}, {x:e}", ".endr",
            count = const LINK_CYCLES / 3, x = inout(reg) x, options(nomem, nostack),
        );
    }
    // ARM cores differ in multiplication, but each of these takes one cycle on all of them. They
    // alternate, and have no constant, so that no core can merge two.
    #[cfg(any(target_arch = "arm", target_arch = "aarch64"))]
    // SAFETY: arithmetic on one register.
    unsafe {
        std::arch::asm!(
            ".rept {count}", "add {x}, {x}, {y}", "eor {x}, {x}, {y}", ".endr",
            count = const LINK_CYCLES / 2, x = inout(reg) x, y = in(reg) 0x9e37_79b9_usize,
            options(nomem, nostack),
        );
    }
    x
}

#[inline(never)]
fn chain(links: u32) {
    let mut x = 3;
    for _ in 0..links {
        x = link(x);
    }
}

/// The length of a cycle in seconds.
pub fn cycle_time() -> f64 {
    if !KNOWN {
        return 1e-9;
    }
    let best_of_two = |links| seconds(|| chain(links)).min(seconds(|| chain(links)));
    // Reading the time can be a system call, so the cost of timing nothing is taken off.
    let (whole, overhead) = (best_of_two(LINKS), best_of_two(0));
    (whole - overhead).max(whole / 2.0) / f64::from(LINKS * LINK_CYCLES)
}
