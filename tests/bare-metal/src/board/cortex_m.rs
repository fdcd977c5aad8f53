//! The emulated board: its stack, its timer and its faults.

#![allow(unsafe_code, reason = "this is the hardware")]

use core::arch::asm;
use core::hint::black_box;
use semihosting::{println, process};

const PAINT: u32 = 0x5ac3_9e71;

unsafe extern "C" {
    /// The lowest word of RAM. See `image.ld`.
    static mut stack_bottom: u32;
}

/// The most stack that any of the calls made through it has used.
#[derive(Default)]
pub struct Meter(usize);

impl Meter {
    /// Paints the free stack, runs `work`, and looks for the lowest word that has changed.
    #[inline(never)]
    pub fn run<R>(&mut self, work: impl FnOnce() -> R) -> R {
        let (bottom, top): (*mut u32, *mut u32);
        bottom = &raw mut stack_bottom;
        // SAFETY: nothing lives below the stack pointer, since no interrupt is enabled.
        unsafe {
            asm!(
                "mov {top}, sp",
                "2: str {paint}, [{word}]",
                "adds {word}, #4",
                "cmp {word}, {top}",
                "bne 2b",
                top = out(reg) top,
                word = inout(reg) bottom => _,
                paint = in(reg) PAINT,
            );
        }
        let result = work();
        let mut word = bottom;
        // SAFETY: `word` stays within the painted RAM.
        while word < top && unsafe { word.read_volatile() } == PAINT {
            word = word.wrapping_add(1);
        }
        assert!(word > bottom, "the stack overflowed");
        self.0 = self.0.max(top.addr() - word.addr());
        result
    }

    /// In bytes.
    pub fn deepest(&self) -> usize {
        self.0
    }
}

/// How many instructions `work` runs, to within about 60. QEMU's `-icount` makes SysTick advance
/// with them, at a rate that a loop of known length reveals.
pub fn count(work: &mut dyn FnMut()) -> u32 {
    const LAPS: u32 = 2_000_000;
    // SAFETY: the loop only counts a register down.
    let known = ticks(&mut || unsafe { asm!("2: subs {0}, #1", "bne 2b", inout(reg) LAPS => _) });
    (u64::from(ticks(work)) * u64::from(2 * LAPS) / u64::from(known)) as u32
}

fn ticks(work: &mut dyn FnMut()) -> u32 {
    const PERIOD: u32 = 1 << 24;
    const ON_WITH_CPU_CLOCK: u32 = 0b101;
    let [control, reload, current] =
        [0xe000_e010_usize, 0xe000_e014, 0xe000_e018].map(|at| at as *mut u32);
    // SAFETY: these are SysTick's registers, and its interrupt stays off.
    unsafe {
        reload.write_volatile(PERIOD - 1);
        control.write_volatile(ON_WITH_CPU_CLOCK);
        let start = current.read_volatile();
        work();
        start.wrapping_sub(current.read_volatile()) % PERIOD
    }
}

/// Ends an image. After an overflow there is no stack to print with, so this starts a new one.
#[unsafe(no_mangle)]
#[unsafe(naked)]
extern "C" fn fault() -> ! {
    extern "C" fn report() -> ! {
        println!("hard fault: a stack overflow, an unaligned access or an unknown instruction");
        process::exit(1)
    }
    core::arch::naked_asm!("movs r0, #0", "ldr r0, [r0]", "mov sp, r0", "bl {}", sym report)
}

/// An image that must fail, to show that an overflow is noticed.
#[unsafe(no_mangle)]
extern "C" fn planted_overflow() -> ! {
    #[inline(never)]
    fn greedy() {
        black_box(&mut [0_u8; 16 * 1024]);
    }
    greedy();
    process::exit(0)
}
