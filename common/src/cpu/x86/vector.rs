//! `Vector`, once for all three register widths.

use super::instructions::Instructions;
use super::lanes::Width;
use super::{AESNI, AVX512, Cpu, Reg, VAES, Xmm};
use crate::cpu::{Bits, Vector, Word, fallback as by, shuffle_u32};
use crate::secret::Zero;
use core::arch::x86_64::__m128i;
use core::marker::PhantomData;
use core::ops::{BitAnd, BitOr, BitXor, Not};

pub trait Register<C: Cpu>: Instructions<C> + Width<C> + 'static {}
impl<C: Cpu, T: Instructions<C> + Width<C> + 'static> Register<C> for T {}

macro_rules! operators {
    ($($operator:ident::$method:ident = $instruction:ident)*) => {$(
        impl<R, C: Cpu> $operator for Reg<R, C> where Self: Register<C> {
            type Output = Self;

            #[cfg_attr(opt_level_1, inline)]
            #[cfg_attr(optimised, inline(always))]
            fn $method(self, other: Self) -> Self {
                Self::$instruction(self, other)
            }
        }
    )*};
}
operators!(BitXor::bitxor = pxor BitAnd::bitand = pand BitOr::bitor = por);

impl<R, C: Cpu> Not for Reg<R, C>
where
    Self: Register<C>,
{
    type Output = Self;

    #[cfg_attr(not(opt_level_0), inline(always))]
    fn not(self) -> Self {
        self ^ Self::set64(-1)
    }
}

impl<R, C: Cpu> Zero for Reg<R, C>
where
    Self: Register<C>,
{
    #[cfg_attr(not(opt_level_0), inline(always))]
    fn zeroed() -> Self {
        Self::set64(0)
    }
}

/// A register at any address. With debug assertions, `read_unaligned` and `write_unaligned` test
/// each copy for overlap, which costs more than the rounds between them.
#[repr(C, packed)]
struct Unaligned<R>(R);

/// MemorySanitizer cannot follow a secret through `vpternlog` or assembly, and calls either a leak.
const MSAN: bool = cfg!(aeadkit_msan);

/// Defines a three-input operation by a formula, which also gives `vpternlog` its truth table.
macro_rules! ternary {
    ($($name:ident: |$a:ident, $b:ident, $c:ident| $formula:expr;)*) => {$(
        #[cfg_attr(opt_level_1, inline)]
        #[cfg_attr(optimised, inline(always))]
        fn $name(self, $b: Self, $c: Self) -> Self {
            const TABLE: i32 = {
                let ($a, $b, $c) = (0xf0, 0xcc, 0xaa);
                $formula
            };
            let $a = self;
            if C::TERNARY && !MSAN { Self::pternlog::<TABLE>($a, $b, $c) } else { $formula }
        }
    )*};
}

impl<R, C: Cpu> Bits for Reg<R, C>
where
    Self: Register<C>,
{
    #[cfg_attr(not(opt_level_0), inline(always))]
    fn and_not(self, b: Self) -> Self {
        Self::pandn(b, self)
    }

    ternary! {
        xor3: |a, b, c| a ^ b ^ c;
        xor_and: |a, b, c| a ^ (b & c);
        xor_and_not: |a, b, c| a ^ (b & !c);
        xor_or: |a, b, c| a ^ (b | c);
        select: |a, b, c| (a & b) | (!a & c);
    }

    #[cfg_attr(not(opt_level_0), inline(always))]
    fn hide(self) -> Self {
        if MSAN { self } else { self.hidden() }
    }

    #[cfg_attr(not(opt_level_0), inline(always))]
    fn pin(self) -> Self {
        if MSAN { self } else { self.pinned() }
    }
}

/// Picks the instruction for the size of `W`.
macro_rules! by_word {
    ($($name:ident = $b:ident $w:ident $d:ident $q:ident;)*) => {$(
        #[cfg_attr(opt_level_1, inline)]
        #[cfg_attr(optimised, inline(always))]
        fn $name<W: Word>(self, other: Self) -> Self {
            match W::BITS {
                8 => Self::$b(self, other),
                16 => Self::$w(self, other),
                32 => Self::$d(self, other),
                _ => Self::$q(self, other),
            }
        }
    )*};
}

impl<R: Copy, C: Cpu> Vector for Reg<R, C>
where
    Self: Register<C>,
{
    type Lane = Xmm<C>;
    const LANES: usize = Self::WIDTH;

    #[cfg_attr(opt_level_1, inline)]
    #[cfg_attr(optimised, inline(always))]
    fn load(bytes: &[u8]) -> Self {
        let source = bytes[..size_of::<R>()].as_ptr();
        // SAFETY: the slice is as long as the register, for which any bytes are valid.
        Reg(unsafe { source.cast::<Unaligned<R>>().read().0 }, PhantomData)
    }

    #[cfg_attr(opt_level_1, inline)]
    #[cfg_attr(optimised, inline(always))]
    fn store(self, bytes: &mut [u8]) {
        let target = bytes[..size_of::<R>()].as_mut_ptr();
        // SAFETY: the slice is as long as the register.
        unsafe { target.cast::<Unaligned<R>>().write(Unaligned(self.0)) }
    }

    #[cfg_attr(opt_level_1, inline)]
    #[cfg_attr(optimised, inline(always))]
    fn load_short(bytes: &[u8]) -> Self {
        if const { C::FEATURES & AVX512 == 0 } {
            return by::load_short_by_lanes(bytes);
        }
        // SAFETY: the CPU has AVX-512, and the mask has no more bits than the slice has bytes.
        unsafe { Self::load_masked(bytes.as_ptr(), (1 << (bytes.len() % 64)) - 1) }
    }

    #[cfg_attr(opt_level_1, inline)]
    #[cfg_attr(optimised, inline(always))]
    fn store_short(self, bytes: &mut [u8]) {
        if const { C::FEATURES & AVX512 == 0 } {
            return by::store_short_by_lanes(self, bytes);
        }
        // SAFETY: the CPU has AVX-512, and the mask has no more bits than the slice has bytes.
        unsafe { self.store_masked(bytes.as_mut_ptr(), (1 << (bytes.len() % 64)) - 1) }
    }

    #[cfg_attr(not(opt_level_0), inline(always))]
    fn splat(lane: Xmm<C>) -> Self {
        Self::broadcast(lane)
    }

    #[cfg_attr(opt_level_1, inline)]
    #[cfg_attr(optimised, inline(always))]
    fn splat_word<W: Word>(word: W) -> Self {
        let word: u64 = word.into();
        match W::BITS {
            8 => Self::set8(word as i8),
            16 => Self::set16(word as i16),
            32 => Self::set32(word as i32),
            _ => Self::set64(word as i64),
        }
    }

    #[cfg_attr(opt_level_1, inline)]
    #[cfg_attr(optimised, inline(always))]
    fn splat_u128(value: u128) -> Self {
        // SAFETY: any 16 bytes are a valid register.
        Self::broadcast(Reg(unsafe { core::mem::transmute::<u128, __m128i>(value) }, PhantomData))
    }

    #[cfg_attr(not(opt_level_0), inline(always))]
    fn from_lanes(lane: impl FnMut(usize) -> Xmm<C>) -> Self {
        Self::join(lane)
    }

    #[cfg_attr(not(opt_level_0), inline(always))]
    fn lane(self, index: usize) -> Xmm<C> {
        let mut bytes = [0; 64];
        self.store(&mut bytes);
        Xmm::load(&bytes[16 * index..Self::BYTES])
    }

    #[cfg_attr(not(opt_level_0), inline(always))]
    fn fold(self) -> Xmm<C> {
        self.xor_lanes()
    }

    #[cfg_attr(not(opt_level_0), inline(always))]
    fn slide_lanes(self, previous: Self, count: usize) -> Self {
        self.slide(previous, count)
    }

    #[cfg_attr(not(opt_level_0), inline(always))]
    fn transpose_lanes(rows: &mut [Self]) {
        Self::transpose(rows);
    }

    by_word! {
        add = paddb paddw paddd paddq;
        sub = psubb psubw psubd psubq;
        zip_low = punpcklbw punpcklwd punpckldq punpcklqdq;
        zip_high = punpckhbw punpckhwd punpckhdq punpckhqdq;
    }

    #[cfg_attr(opt_level_1, inline)]
    #[cfg_attr(optimised, inline(always))]
    fn shl<W: Word>(self, count: u32) -> Self {
        let by = Xmm::set64(count.into());
        match W::BITS {
            8 => Self::psllw(self, by) & Self::splat_word(0xff_u8 << count),
            16 => Self::psllw(self, by),
            32 => Self::pslld(self, by),
            _ => Self::psllq(self, by),
        }
    }

    #[cfg_attr(opt_level_1, inline)]
    #[cfg_attr(optimised, inline(always))]
    fn shr<W: Word>(self, count: u32) -> Self {
        let by = Xmm::set64(count.into());
        match W::BITS {
            8 => Self::psrlw(self, by) & Self::splat_word(0xff_u8 >> count),
            16 => Self::psrlw(self, by),
            32 => Self::psrld(self, by),
            _ => Self::psrlq(self, by),
        }
    }

    #[cfg_attr(not(opt_level_0), inline(always))]
    fn rotr<W: Word>(self, count: u32) -> Self {
        let counts = Self::splat_word(W::truncate(count.into()));
        match W::BITS {
            _ if count == 0 => self,
            16 if C::HAS_GFNI => Self::pshrdvw(self, self, counts),
            32 if C::TERNARY => Self::prorvd(self, counts),
            64 if C::TERNARY => Self::prorvq(self, counts),
            64 if count == 32 => shuffle_u32(self, [1, 0, 3, 2]),
            // If LLVM can see the indices, it moves the shuffles across XORs and ends up with more of them.
            _ if count.is_multiple_of(8) => {
                Self::pshufb(self, Self::splat_u128(by::byte_rotation::<W>(count / 8)).hidden())
            }
            _ => self.shr::<W>(count) | self.shl::<W>(W::BITS - count),
        }
    }

    #[cfg_attr(not(opt_level_0), inline(always))]
    fn permute_u32(self, indices: Self) -> Self {
        self.permd(indices)
    }

    #[cfg_attr(not(opt_level_0), inline(always))]
    fn carryless_mul(self, factor: u8) -> Self {
        if const { C::FEATURES & if Self::LANES == 1 { AESNI } else { VAES } == 0 } {
            return by::carryless_mul_by_shifts(self, factor);
        }
        Self::pclmul::<1>(self, Self::set64(factor.into()))
    }

    #[cfg_attr(opt_level_1, inline)]
    #[cfg_attr(optimised, inline(always))]
    fn shuffle_bytes(self, indices: Self) -> Self {
        Self::pshufb(self, indices)
    }

    #[cfg_attr(not(opt_level_0), inline(always))]
    fn align_bytes<const N: i32>(self, next: Self) -> Self {
        Self::palignr::<N>(next, self)
    }

    #[cfg_attr(not(opt_level_0), inline(always))]
    fn spread_top_bits(self) -> Self {
        // A comparison of 512-bit vectors would give a mask register, which is slow to turn back into a
        // vector.
        if C::HAS_GFNI && Self::LANES == 4 {
            // Every row of this matrix picks bit 7.
            Self::gf2p8affine::<0>(self, Self::splat_word(0x80_u8))
        } else {
            self.negative_bytes()
        }
    }
}
