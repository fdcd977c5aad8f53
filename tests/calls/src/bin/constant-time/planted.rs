//! Leaks that each method must find before it is believed.

use aead::consts::U16;
use aeadkit_calls::Case;
use core::hint::black_box;

pub const LEAKS: &[(&str, Case)] = &[
    ("planted-branch", |secrets, _| {
        if secrets.key::<U16>(0)[0] & 1 == 0 {
            black_box(secrets);
        }
    }),
    ("planted-index", |secrets, _| {
        black_box(black_box(&[0_u8; 256])[usize::from(secrets.key::<U16>(0)[0])]);
    }),
    #[cfg(target_arch = "x86_64")]
    ("planted-mask", |secrets, backend| masked_load(secrets.key::<U16>(0)[0], backend)),
];

/// Loads bytes that `secret` selects, in the way of the back end's instruction set.
#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
fn masked_load(secret: u8, backend: aeadkit_common::Backend) {
    use core::arch::x86_64::*;

    let (words, name) = (black_box([0; 8]), backend.to_string());
    // SAFETY: a back end exists only on a CPU with its instructions, and `words` fills a vector.
    unsafe {
        if name.starts_with("avx512") {
            black_box(_mm256_maskz_loadu_epi32(secret, words.as_ptr()));
        } else if name.starts_with("avx2") {
            let mask = _mm256_set1_epi8(secret as i8);
            black_box(_mm256_maskload_epi32(words.as_ptr(), mask));
        }
    }
}
