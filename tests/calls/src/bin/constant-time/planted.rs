//! Leaks that each method must find before it is believed.

use aead::consts::U16;
use aeadkit_calls::cases::Case;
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
    ("planted-mask", |secrets, _| masked_load(secrets.key::<U16>(0)[0])),
];

/// Loads the words that `secret` selects, through a mask register if the CPU has them.
#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
fn masked_load(secret: u8) {
    use core::arch::x86_64::*;

    let words = black_box([0; 8]);
    // SAFETY: the CPU has the instructions, and `words` fills a vector.
    unsafe {
        if is_x86_feature_detected!("avx512vl") {
            black_box(_mm256_maskz_loadu_epi32(secret, words.as_ptr()));
        } else if is_x86_feature_detected!("avx2") {
            black_box(_mm256_maskload_epi32(words.as_ptr(), _mm256_set1_epi8(secret as i8)));
        }
    }
}
