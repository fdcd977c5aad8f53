//! One byte of a word in memory, which a small CPU reaches in less code than by shifts.
#![allow(unsafe_code)]

/// The byte of `word` that has `index` less significant ones. Panics if there is none.
#[inline(always)]
pub fn byte_of(word: &mut u64, index: usize) -> &mut u8 {
    // SAFETY: the sizes are equal, the alignment is no greater, and any bits suit both types.
    let bytes: &mut [u8; 8] = unsafe { &mut *core::ptr::from_mut(word).cast() };
    &mut bytes[if cfg!(target_endian = "big") { 7 - index } else { index }]
}
