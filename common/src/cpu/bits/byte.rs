//! One byte of some words in memory, which a small CPU reaches in less code than by shifts.
#![allow(unsafe_code)]

/// A byte of `words`, counting from the least significant of the first. Panics if there is none.
#[inline(always)]
pub fn byte_of(words: &mut [u64], index: usize) -> &mut u8 {
    let (len, start) = (size_of_val(words), words.as_mut_ptr().cast::<u8>());
    // SAFETY: these are the same bytes under the same borrow, and any bits suit both types.
    let bytes = unsafe { core::slice::from_raw_parts_mut(start, len) };
    &mut bytes[if cfg!(target_endian = "big") { index ^ 7 } else { index }]
}
