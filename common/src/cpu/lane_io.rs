//! One shared copy of the code that moves a lane from and to a message, for small CPUs.
//!
//! Many of them can load a word only from an aligned address, and need an instruction for each byte
//! otherwise.

use super::Integers;
use crate::cpu::Block;

/// Up to 16 bytes, and then zeros.
#[inline(never)]
pub fn read_lane(bytes: &[u8]) -> u128 {
    let mut lane = AlignedLane([0; 16]);
    match bytes.first_chunk().and_then(AlignedLane::view) {
        Some(aligned) => return u128::from_le_bytes(aligned.0),
        None => lane.0.iter_mut().zip(bytes).for_each(|(to, from)| *to = *from),
    }
    u128::from_le_bytes(lane.0)
}

/// Writes as much of a lane as fits.
#[inline(never)]
pub fn write_lane(bytes: &mut [u8], lane: &Integers<1>) {
    let lane = AlignedLane(lane.0[0].to_le_bytes());
    match bytes.first_chunk_mut().and_then(AlignedLane::view_mut) {
        Some(aligned) => *aligned = lane,
        None => bytes.iter_mut().zip(&lane.0).for_each(|(to, from)| *to = *from),
    }
}

#[repr(C)]
#[cfg_attr(not(target_arch = "avr"), repr(align(4)))]
struct AlignedLane(Block);

#[allow(unsafe_code)]
impl AlignedLane {
    #[inline(always)]
    fn view(block: &Block) -> Option<&Self> {
        let lane = block.as_ptr().cast::<Self>();
        // SAFETY: the two types differ only in alignment.
        lane.is_aligned().then(|| unsafe { &*lane })
    }

    #[inline(always)]
    fn view_mut(block: &mut Block) -> Option<&mut Self> {
        let lane = block.as_mut_ptr().cast::<Self>();
        // SAFETY: the two types differ only in alignment.
        lane.is_aligned().then(|| unsafe { &mut *lane })
    }
}
