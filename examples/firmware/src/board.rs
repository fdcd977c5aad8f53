//! QEMU's micro:bit. The slot is the chip's own flash, and a file on the host stands for an external one.
#![allow(unsafe_code, reason = "this is the hardware")]

use aeadkit_ascon::{AsconAead128, KeyInit};
use aeadkit_firmware::{Refusal, Slot, Storage, install};
use core::ops::Range;
use semihosting::io::{Read, Seek, SeekFrom, Write};
use semihosting::{fs::File, println, process};

const PAGE: usize = 1024;
/// The factory has put the key here.
const KEY: usize = 30 * PAGE;
/// The length of the bootable image, or all ones if there is none. A boot loader would look here.
const RECORD: usize = 31 * PAGE;
const SLOT: Range<usize> = 32 * PAGE..256 * PAGE;
/// All that the chip has, of which the linker script gives this program the start.
const RAM: Range<usize> = 0x2000_0000..0x2000_4000;

// The flash controller's registers, and what CONFIG can allow.
const READY: usize = 0x4001_e400;
const CONFIG: usize = 0x4001_e504;
const ERASE_PAGE: usize = 0x4001_e508;
const READING: u32 = 0;
const WRITING: u32 = 1;
const ERASING: u32 = 2;

fn load(address: usize) -> u32 {
    // SAFETY: this file passes only aligned addresses of memory, and of the controller's registers.
    unsafe { (address as *const u32).read_volatile() }
}

/// Stores a word while the controller allows `access`, and waits for it.
fn store(access: u32, address: usize, word: u32) {
    for (address, word) in [(CONFIG, access), (address, word), (CONFIG, READING)] {
        // SAFETY: these are the controller's registers, or flash that is no part of this program.
        unsafe { (address as *mut u32).write_volatile(word) };
        while load(READY) == 0 {}
    }
}

struct Flash;

impl Slot for Flash {
    const CAPACITY: usize = SLOT.end - SLOT.start;

    /// The record goes first, so a loss of power leaves no half of an image bootable.
    fn erase(&mut self) {
        (RECORD..SLOT.end).step_by(PAGE).for_each(|page| store(ERASING, ERASE_PAGE, page as u32));
    }

    fn write(&mut self, offset: usize, bytes: &[u8]) {
        for (address, bytes) in (SLOT.start + offset..).step_by(4).zip(bytes.chunks(4)) {
            let mut word = [0xff; 4];
            word[..bytes.len()].copy_from_slice(bytes);
            store(WRITING, address, u32::from_le_bytes(word));
        }
    }

    fn commit(&mut self, len: usize) {
        store(WRITING, RECORD, len as u32);
    }
}

struct External(File);

impl Storage for External {
    fn read(&mut self, offset: usize, bytes: &mut [u8]) -> Result<(), Refusal> {
        self.0.seek(SeekFrom::Start(offset as u64)).or(Err(Refusal::Unreadable))?;
        self.0.read_exact(bytes).or(Err(Refusal::Unreadable))
    }
}

#[inline(never)]
fn update() -> Result<usize, Refusal> {
    // SAFETY: the key's page is flash that nothing writes to.
    let key = unsafe { &*(KEY as *const [u8; 16]) };
    let mut storage = External(File::open(c"update.bin").or(Err(Refusal::Unreadable))?);
    install(&AsconAead128::new(key.into()), &mut storage, &mut Flash)
}

/// Shows the host some memory, which a real device must never do.
fn dump(name: &core::ffi::CStr, memory: Range<usize>) {
    let mut file = File::create(name).expect("a new file");
    for start in memory.step_by(64) {
        let words: [_; 16] = core::array::from_fn(|i| load(start + 4 * i).to_le_bytes());
        file.write_all(words.as_flattened()).expect("room on the host");
    }
}

#[unsafe(no_mangle)]
extern "C" fn reset() -> ! {
    match update() {
        Ok(len) => println!("installed {len} bytes"),
        Err(refusal) => println!("refused: {refusal:?}"),
    }
    dump(c"flash.out", RECORD..SLOT.end);
    dump(c"ram.out", RAM);
    process::exit(0)
}
