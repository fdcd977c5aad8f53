//! The installer, over a storage and a slot in memory.

use aeadkit_ascon::{AsconAead128, KeyInit};
use aeadkit_firmware::{Refusal, Slot, Storage, install, seal};

/// It flips the byte at `changes` once that has been read.
struct Chip {
    bytes: Vec<u8>,
    changes: Option<usize>,
}

impl Storage for Chip {
    fn read(&mut self, offset: usize, bytes: &mut [u8]) -> Result<(), Refusal> {
        let range = offset..offset + bytes.len();
        bytes.copy_from_slice(self.bytes.get(range.clone()).ok_or(Refusal::Unreadable)?);
        if let Some(at) = self.changes.filter(|at| range.contains(at)) {
            self.bytes[at] ^= 1;
        }
        Ok(())
    }
}

/// Its bytes, and the length of the bootable image.
#[derive(Debug, PartialEq)]
struct Memory(Vec<u8>, Option<usize>);

impl Slot for Memory {
    const CAPACITY: usize = 600;

    fn erase(&mut self) {
        *self = Self(Vec::new(), None);
    }

    fn write(&mut self, offset: usize, bytes: &[u8]) {
        assert!(offset == self.0.len() && offset.is_multiple_of(16));
        self.0.extend(bytes);
    }

    fn commit(&mut self, len: usize) {
        self.1 = Some(len);
    }
}

fn image(len: usize) -> Memory {
    Memory((0..len).map(|i| (i % 251) as u8).collect(), Some(len))
}

/// Seals an image of `len` bytes, lets `damage` at it, and installs it over one of 7 bytes.
fn attempt(len: usize, damage: impl FnOnce(&mut Chip)) -> (Result<usize, Refusal>, Memory) {
    let (cipher, mut body, mut slot) = (AsconAead128::new(&[7; 16].into()), image(len).0, image(7));
    let (header, tag) = seal(&cipher, &[1; 16].into(), &mut body).unwrap();
    let mut chip = Chip { bytes: [&header[..], &body, &tag].concat(), changes: None };
    damage(&mut chip);
    (install(&cipher, &mut chip, &mut slot), slot)
}

#[test]
fn any_image_that_fits_is_installed() {
    for len in 0..=600 {
        assert_eq!(attempt(len, |_| ()), (Ok(len), image(len)));
    }
    assert_eq!(attempt(601, |_| ()), (Err(Refusal::TooLong), image(7)));
}

#[test]
fn any_flip_or_cut_leaves_the_old_image() {
    for at in 0..20 + 300 + 16 {
        let (outcome, slot) = attempt(300, |chip| chip.bytes[at] ^= 1 << (at % 8));
        assert!(outcome.is_err() && slot == image(7), "byte {at}");
        let cut = attempt(300, |chip| chip.bytes.truncate(at));
        assert_eq!(cut, (Err(Refusal::Unreadable), image(7)));
    }
}

#[test]
fn a_change_between_the_passes_leaves_nothing() {
    for at in 20..20 + 300 {
        let changed = attempt(300, |chip| chip.changes = Some(at));
        assert_eq!(changed, (Err(Refusal::Changed), Memory(Vec::new(), None)));
    }
}
