//! What differs between targets: output, the end of a run, reading flash, and measuring.

#[cfg(target_arch = "avr")]
mod avr;
#[cfg(target_arch = "arm")]
mod cortex_m;
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
mod process;
#[cfg(target_arch = "wasm32")]
mod wasm;

#[cfg(target_arch = "avr")]
pub use avr::{exit, for_each_case, print};
#[cfg(target_arch = "arm")]
pub use cortex_m::{Meter, count};
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
pub use process::{exit, print};
#[cfg(target_arch = "wasm32")]
pub use wasm::{exit, print};

#[cfg(any(target_arch = "arm", target_arch = "riscv32"))]
pub fn print(text: &str) {
    semihosting::print!("{text}");
}

#[cfg(any(target_arch = "arm", target_arch = "riscv32"))]
pub fn exit() -> ! {
    semihosting::process::exit(0)
}

/// It formats nothing: `core::fmt` needs an aligned stack, and Rust 1.95 does not align AVR's.
#[cfg(not(any(target_arch = "arm", target_arch = "riscv32")))]
#[panic_handler]
fn panic(info: &core::panic::PanicInfo<'_>) -> ! {
    if let Some(place) = info.location() {
        for text in [
            "panicked at ",
            place.file(),
            ":",
            itoa::Buffer::new().format(place.line() as u16),
            "\n",
        ] {
            print(text);
        }
    }
    exit()
}

/// Gives `take` each case in `records` that fits the workspace, with its number.
#[cfg(not(target_arch = "avr"))]
pub fn for_each_case(
    records: &[u8],
    take: &mut dyn FnMut(usize, &aeadkit_calls::answers::Case<'_>),
) {
    aeadkit_calls::answers::cases(records)
        .filter(|case| case.message.len() <= crate::LONGEST_MESSAGE)
        .enumerate()
        .for_each(|(number, case)| take(number, &case));
}

/// Only Cortex-M is measured.
#[cfg(not(target_arch = "arm"))]
#[derive(Default)]
pub struct Meter(());

#[cfg(not(target_arch = "arm"))]
impl Meter {
    pub fn run<R>(&mut self, work: impl FnOnce() -> R) -> R {
        work()
    }
}
