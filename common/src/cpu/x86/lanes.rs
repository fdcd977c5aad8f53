//! The operations whose instructions differ from one width to the next.
//!
//! Only tokens with AVX2 name `Ymm` among their vector types, and only those with AVX-512 `Zmm`.

use super::{Cpu, Reg, Xmm, Ymm, Zmm};
use crate::cpu::fallback::permute_u32_by_bytes;
use core::arch::asm;
use core::arch::x86_64::*;
use core::marker::PhantomData;

/// See `Vector` for the methods that it shares with this trait.
pub trait Width<C>: Copy {
    const WIDTH: usize;

    fn broadcast(lane: Xmm<C>) -> Self;
    fn join(lane: impl FnMut(usize) -> Xmm<C>) -> Self;
    fn xor_lanes(self) -> Xmm<C>;
    fn slide(self, previous: Self, count: usize) -> Self;
    fn transpose(rows: &mut [Self]);
    fn permd(self, indices: Self) -> Self;
    fn negative_bytes(self) -> Self;
    fn hidden(self) -> Self;
    fn pinned(self) -> Self;

    /// # Safety
    /// The CPU has AVX-512, and `source` is readable at each byte whose bit is set in `mask`.
    unsafe fn load_masked(source: *const u8, mask: u64) -> Self;
    /// # Safety
    /// The CPU has AVX-512, and `target` is writable at each byte whose bit is set in `mask`.
    unsafe fn store_masked(self, target: *mut u8, mask: u64);
}

#[cfg_attr(not(opt_level_0), inline(always))]
fn reg<R, C>(raw: R) -> Reg<R, C> {
    Reg(raw, PhantomData)
}

/// The methods that differ only in their names.
macro_rules! masked_and_hidden {
    ($raw:ty, $load:ident, $store:ident, $feature:literal, $class:ident) => {
        #[cfg_attr(not(opt_level_0), inline(always))]
        unsafe fn load_masked(source: *const u8, mask: u64) -> Self {
            // SAFETY: the caller's promise; bytes outside the mask are not accessed.
            reg(unsafe { $load(mask as _, source.cast()) })
        }

        #[cfg_attr(not(opt_level_0), inline(always))]
        unsafe fn store_masked(self, target: *mut u8, mask: u64) {
            // SAFETY: the caller's promise; bytes outside the mask are not accessed.
            unsafe { $store(target.cast(), mask as _, self.0) }
        }

        #[cfg_attr(not(opt_level_0), inline(always))]
        fn hidden(self) -> Self {
            #[target_feature(enable = $feature)]
            #[inline]
            fn hide(mut raw: $raw) -> $raw {
                // SAFETY: the template is a comment.
                unsafe { asm!("/* {0} */", inout($class) raw, options(pure, nomem, nostack, preserves_flags)) };
                raw
            }
            // SAFETY: a register of this width exists, so the CPU has its feature.
            reg(unsafe { hide(self.0) })
        }

        #[cfg_attr(not(opt_level_0), inline(always))]
        fn pinned(self) -> Self {
            #[target_feature(enable = $feature)]
            #[inline]
            fn pin(mut raw: $raw) -> $raw {
                // SAFETY: the template is a comment.
                unsafe { asm!("/* {0} */", inout($class) raw, options(nomem, nostack, preserves_flags)) };
                raw
            }
            // SAFETY: a register of this width exists, so the CPU has its feature.
            reg(unsafe { pin(self.0) })
        }
    };
}

impl<C: Cpu> Width<C> for Xmm<C> {
    const WIDTH: usize = 1;

    #[cfg_attr(not(opt_level_0), inline(always))]
    fn broadcast(lane: Self) -> Self {
        lane
    }

    #[cfg_attr(not(opt_level_0), inline(always))]
    fn join(mut lane: impl FnMut(usize) -> Self) -> Self {
        lane(0)
    }

    #[cfg_attr(not(opt_level_0), inline(always))]
    fn xor_lanes(self) -> Self {
        self
    }

    #[cfg_attr(not(opt_level_0), inline(always))]
    fn slide(self, previous: Self, count: usize) -> Self {
        if count == 0 { self } else { previous }
    }

    #[cfg_attr(not(opt_level_0), inline(always))]
    fn transpose(_: &mut [Self]) {}

    #[cfg_attr(not(opt_level_0), inline(always))]
    fn permd(self, indices: Self) -> Self {
        permute_u32_by_bytes(self, indices)
    }

    #[cfg_attr(not(opt_level_0), inline(always))]
    fn negative_bytes(self) -> Self {
        // SAFETY: this module is compiled only with SSE2.
        reg(unsafe { _mm_cmpgt_epi8(_mm_setzero_si128(), self.0) })
    }

    masked_and_hidden!(__m128i, _mm_maskz_loadu_epi8, _mm_mask_storeu_epi8, "sse2", xmm_reg);
}

impl<C: Cpu> Width<C> for Ymm<C> {
    const WIDTH: usize = 2;

    #[cfg_attr(not(opt_level_0), inline(always))]
    fn broadcast(lane: Xmm<C>) -> Self {
        // SAFETY: a token with `Ymm` has AVX2.
        reg(unsafe { _mm256_broadcastsi128_si256(lane.0) })
    }

    #[cfg_attr(not(opt_level_0), inline(always))]
    fn join(mut lane: impl FnMut(usize) -> Xmm<C>) -> Self {
        let (low, high) = (lane(0).0, lane(1).0);
        // SAFETY: a token with `Ymm` has AVX2.
        reg(unsafe { _mm256_set_m128i(high, low) })
    }

    #[cfg_attr(not(opt_level_0), inline(always))]
    fn xor_lanes(self) -> Xmm<C> {
        // SAFETY: a token with `Ymm` has AVX2.
        reg(unsafe {
            _mm_xor_si128(_mm256_castsi256_si128(self.0), _mm256_extracti128_si256::<1>(self.0))
        })
    }

    #[cfg_attr(not(opt_level_0), inline(always))]
    fn slide(self, previous: Self, count: usize) -> Self {
        match count {
            0 => self,
            // SAFETY: a token with `Ymm` has AVX2.
            1 => reg(unsafe { _mm256_permute2x128_si256::<0x21>(previous.0, self.0) }),
            _ => previous,
        }
    }

    #[cfg_attr(not(opt_level_0), inline(always))]
    fn transpose(rows: &mut [Self]) {
        let (a, b) = (rows[0].0, rows[1].0);
        // SAFETY: a token with `Ymm` has AVX2.
        unsafe {
            rows[0] = reg(_mm256_permute2x128_si256::<0x20>(a, b));
            rows[1] = reg(_mm256_permute2x128_si256::<0x31>(a, b));
        }
    }

    #[cfg_attr(not(opt_level_0), inline(always))]
    fn permd(self, indices: Self) -> Self {
        // SAFETY: a token with `Ymm` has AVX2.
        reg(unsafe { _mm256_permutevar8x32_epi32(self.0, indices.0) })
    }

    #[cfg_attr(not(opt_level_0), inline(always))]
    fn negative_bytes(self) -> Self {
        // SAFETY: a token with `Ymm` has AVX2.
        reg(unsafe { _mm256_cmpgt_epi8(_mm256_setzero_si256(), self.0) })
    }

    masked_and_hidden!(__m256i, _mm256_maskz_loadu_epi8, _mm256_mask_storeu_epi8, "avx2", ymm_reg);
}

impl<C: Cpu> Width<C> for Zmm<C> {
    const WIDTH: usize = 4;

    #[cfg_attr(not(opt_level_0), inline(always))]
    fn broadcast(lane: Xmm<C>) -> Self {
        // SAFETY: a token with `Zmm` has AVX-512.
        reg(unsafe { _mm512_broadcast_i32x4(lane.0) })
    }

    #[cfg_attr(not(opt_level_0), inline(always))]
    fn join(mut lane: impl FnMut(usize) -> Xmm<C>) -> Self {
        let [a, b, c, d] = [lane(0).0, lane(1).0, lane(2).0, lane(3).0];
        // SAFETY: a token with `Zmm` has AVX-512.
        reg(unsafe {
            _mm512_inserti64x4::<1>(
                _mm512_castsi256_si512(_mm256_set_m128i(b, a)),
                _mm256_set_m128i(d, c),
            )
        })
    }

    #[cfg_attr(not(opt_level_0), inline(always))]
    fn xor_lanes(self) -> Xmm<C> {
        // SAFETY: a token with `Zmm` has AVX-512.
        let halves = unsafe {
            _mm256_xor_si256(_mm512_castsi512_si256(self.0), _mm512_extracti64x4_epi64::<1>(self.0))
        };
        reg::<_, C>(halves).xor_lanes()
    }

    #[cfg_attr(not(opt_level_0), inline(always))]
    fn slide(self, previous: Self, count: usize) -> Self {
        // SAFETY: a token with `Zmm` has AVX-512.
        unsafe {
            match count {
                0 => self,
                1 => reg(_mm512_alignr_epi64::<6>(self.0, previous.0)),
                2 => reg(_mm512_alignr_epi64::<4>(self.0, previous.0)),
                3 => reg(_mm512_alignr_epi64::<2>(self.0, previous.0)),
                _ => previous,
            }
        }
    }

    #[cfg_attr(not(opt_level_0), inline(always))]
    fn transpose(rows: &mut [Self]) {
        // SAFETY: a token with `Zmm` has AVX-512.
        unsafe {
            let low_01 = _mm512_shuffle_i64x2::<0x44>(rows[0].0, rows[1].0);
            let high_01 = _mm512_shuffle_i64x2::<0xee>(rows[0].0, rows[1].0);
            let low_23 = _mm512_shuffle_i64x2::<0x44>(rows[2].0, rows[3].0);
            let high_23 = _mm512_shuffle_i64x2::<0xee>(rows[2].0, rows[3].0);
            rows[0] = reg(_mm512_shuffle_i64x2::<0x88>(low_01, low_23));
            rows[1] = reg(_mm512_shuffle_i64x2::<0xdd>(low_01, low_23));
            rows[2] = reg(_mm512_shuffle_i64x2::<0x88>(high_01, high_23));
            rows[3] = reg(_mm512_shuffle_i64x2::<0xdd>(high_01, high_23));
        }
    }

    #[cfg_attr(not(opt_level_0), inline(always))]
    fn permd(self, indices: Self) -> Self {
        // SAFETY: a token with `Zmm` has AVX-512.
        reg(unsafe { _mm512_permutexvar_epi32(indices.0, self.0) })
    }

    #[cfg_attr(not(opt_level_0), inline(always))]
    fn negative_bytes(self) -> Self {
        // SAFETY: a token with `Zmm` has AVX-512.
        reg(unsafe { _mm512_movm_epi8(_mm512_movepi8_mask(self.0)) })
    }

    masked_and_hidden!(
        __m512i,
        _mm512_maskz_loadu_epi8,
        _mm512_mask_storeu_epi8,
        "avx512f",
        zmm_reg
    );
}
