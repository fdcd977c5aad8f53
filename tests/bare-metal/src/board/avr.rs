//! An ATmega1284P, whose flash is not in the address space of its RAM.

#![allow(unsafe_code, reason = "this is the hardware")]

use aeadkit_calls::answers::Case;
use core::arch::asm;

/// The register GPIOR0, whose bytes `run-avr.c` prints.
const OUTPUT: *mut u8 = 0x3e as _;

pub fn print(text: &str) {
    for byte in text.bytes() {
        // SAFETY: this register has no effect on the chip.
        unsafe { OUTPUT.write_volatile(byte) };
    }
}

/// The simulator stops at a sleep that nothing can end.
pub fn exit() -> ! {
    loop {
        // SAFETY: these touch no memory.
        unsafe { asm!("cli", "sleep") };
    }
}

fn read_flash(from: *const u8, to: &mut [u8]) {
    for (i, byte) in to.iter_mut().enumerate() {
        // SAFETY: reading flash has no effect.
        unsafe { asm!("lpm {}, Z", out(reg) *byte, in("Z") from.wrapping_add(i)) };
    }
}

/// Copies cases from `records`, which is in flash, and gives them to `take` with their numbers.
///
/// The simulator is slow, so of the long cases it takes only two.
pub fn for_each_case(records: &[u8], take: &mut dyn FnMut(usize, &Case<'_>)) {
    let (mut record, mut at, mut number) = ([0; 2200], 0, 0);
    while at < records.len() {
        let start = records.as_ptr().wrapping_add(at);
        read_flash(start, &mut record[..2]);
        let len = 2 + usize::from(u16::from_le_bytes([record[0], record[1]]));
        read_flash(start, &mut record[..len]);
        let case = aeadkit_calls::answers::cases(&record[..len]).next().expect("a record");
        if !case.is_hashed || matches!((case.ad.len(), case.message.len()), (13, 257) | (0, 2049)) {
            take(number, &case);
        }
        (at, number) = (at + len, number + 1);
    }
}
