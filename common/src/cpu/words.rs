//! Logic and arithmetic that reads the same on an integer and on a vector of them.

use super::Vector;
use super::barrier::{hide_u32, hide_u64, pin_u64};
use crate::secret::Zero;
use core::marker::PhantomData;
use core::ops::{BitAnd, BitOr, BitXor, Not};

/// A string of bits. The three-input forms take one instruction where the CPU has one.
pub trait Bits:
    Copy
    + Zero
    + BitXor<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + Not<Output = Self>
{
    /// `self & !b`
    #[cfg_attr(not(opt_level_0), inline(always))]
    fn and_not(self, b: Self) -> Self {
        self & !b
    }

    /// `self ^ b ^ c`
    #[cfg_attr(not(opt_level_0), inline(always))]
    fn xor3(self, b: Self, c: Self) -> Self {
        self ^ b ^ c
    }

    /// `self ^ (b & c)`
    #[cfg_attr(not(opt_level_0), inline(always))]
    fn xor_and(self, b: Self, c: Self) -> Self {
        self ^ (b & c)
    }

    /// `self ^ (b & !c)`
    #[cfg_attr(not(opt_level_0), inline(always))]
    fn xor_and_not(self, b: Self, c: Self) -> Self {
        self ^ b.and_not(c)
    }

    /// `self ^ (b | c)`
    #[cfg_attr(not(opt_level_0), inline(always))]
    fn xor_or(self, b: Self, c: Self) -> Self {
        self ^ (b | c)
    }

    /// The bits of `yes` where `self` has a one, and those of `no` elsewhere.
    #[cfg_attr(not(opt_level_0), inline(always))]
    fn select(self, yes: Self, no: Self) -> Self {
        (self & yes) | no.and_not(self)
    }

    /// The same value, hidden from the optimiser at no cost at run time. This keeps it from
    /// reordering a sum, or from replacing a shuffle with a worse one.
    #[cfg_attr(not(opt_level_0), inline(always))]
    fn hide(self) -> Self {
        self
    }

    /// Like [`hide`](Self::hide), but such calls also stay in order. Left alone, the compiler
    /// may put off a sum and spill its terms, or run interleaved chains one after the other.
    #[cfg_attr(not(opt_level_0), inline(always))]
    fn pin(self) -> Self {
        self
    }
}

/// One word, or a vector of independent words. Counts are public and below the word's size.
pub trait Words: Bits {
    /// The type of each word.
    type Word: Word;
    /// How many words there are.
    const COUNT: usize;

    /// `word` in every position.
    fn splat(word: Self::Word) -> Self;
    /// Reads `COUNT` little-endian words from the start of `bytes`.
    fn read_le(bytes: &[u8]) -> Self;
    /// Writes `COUNT` little-endian words to the start of `bytes`.
    fn write_le(self, bytes: &mut [u8]);
    /// Reverses the bytes of each word.
    fn swap_bytes(self) -> Self;
    /// Wrapping addition.
    fn add(self, other: Self) -> Self;
    /// Wrapping subtraction.
    fn sub(self, other: Self) -> Self;
    /// Shifts left.
    fn shl(self, count: u32) -> Self;
    /// Shifts right.
    fn shr(self, count: u32) -> Self;
    /// Rotates right.
    fn rotr(self, count: u32) -> Self;

    /// Rotates left.
    #[cfg_attr(not(opt_level_0), inline(always))]
    fn rotl(self, count: u32) -> Self {
        self.rotr((Self::Word::BITS - count) % Self::Word::BITS)
    }
}

/// `u8`, `u16`, `u32` or `u64`.
pub trait Word: Words<Word = Self> + Into<u64> + Eq + Send + Sync + 'static {
    /// The size in bits.
    const BITS: u32;
    /// The size in bytes.
    const BYTES: usize = Self::BITS as usize / 8;

    /// The low bits of `value`.
    fn truncate(value: u64) -> Self;
}

macro_rules! scalar_words {
    ($($word:ty)*) => {$(
        impl Bits for $word {
            #[cfg_attr(not(opt_level_0), inline(always))]
            fn hide(self) -> Self {
                match size_of::<Self>() {
                    ..=4 => hide_u32(self as u32) as Self,
                    _ => hide_u64(self as u64) as Self,
                }
            }

            #[cfg_attr(not(opt_level_0), inline(always))]
            fn pin(self) -> Self {
                if size_of::<Self>() == 8 { pin_u64(self as u64) as Self } else { self }
            }
        }

        impl Word for $word {
            const BITS: u32 = <$word>::BITS;

            #[cfg_attr(not(opt_level_0), inline(always))]
            fn truncate(value: u64) -> Self {
                value as Self
            }
        }

        impl Words for $word {
            type Word = Self;
            const COUNT: usize = 1;

            #[cfg_attr(not(opt_level_0), inline(always))]
            fn splat(word: Self) -> Self {
                word
            }
            #[cfg_attr(not(opt_level_0), inline(always))]
            fn read_le(bytes: &[u8]) -> Self {
                Self::from_le_bytes(bytes.as_chunks().0[0])
            }
            #[cfg_attr(not(opt_level_0), inline(always))]
            fn write_le(self, bytes: &mut [u8]) {
                bytes.as_chunks_mut().0[0] = self.to_le_bytes();
            }
            #[cfg_attr(not(opt_level_0), inline(always))]
            fn swap_bytes(self) -> Self {
                self.swap_bytes()
            }
            #[cfg_attr(not(opt_level_0), inline(always))]
            fn add(self, other: Self) -> Self {
                self.wrapping_add(other)
            }
            #[cfg_attr(not(opt_level_0), inline(always))]
            fn sub(self, other: Self) -> Self {
                self.wrapping_sub(other)
            }
            #[cfg_attr(not(opt_level_0), inline(always))]
            fn shl(self, count: u32) -> Self {
                self << count
            }
            #[cfg_attr(not(opt_level_0), inline(always))]
            fn shr(self, count: u32) -> Self {
                self >> count
            }
            #[cfg_attr(not(opt_level_0), inline(always))]
            fn rotr(self, count: u32) -> Self {
                self.rotate_right(count)
            }
        }
    )*};
}
scalar_words!(u8 u16 u32 u64);

/// The vector `V`, seen as words of type `W`.
#[derive(Clone, Copy)]
pub struct Packed<W, V>(pub V, PhantomData<W>);

impl<W: Word, V: Vector> Packed<W, V> {
    /// Views `vector` as words.
    #[cfg_attr(not(opt_level_0), inline(always))]
    pub fn new(vector: V) -> Self {
        Self(vector, PhantomData)
    }
}

/// Forwards methods of `Packed` to its vector.
macro_rules! forward {
    ($($name:ident $(::<$word:ty>)? ($($other:ident),* $(; $count:ident)?))*) => {$(
        #[cfg_attr(not(opt_level_0), inline(always))]
        fn $name(self $(, $other: Self)* $(, $count: u32)?) -> Self {
            Self::new(self.0.$name $(::<$word>)? ($($other.0),* $($count)?))
        }
    )*};
}

impl<W: Word, V: Vector> BitXor for Packed<W, V> {
    type Output = Self;
    forward!(bitxor(b));
}

impl<W: Word, V: Vector> BitAnd for Packed<W, V> {
    type Output = Self;
    forward!(bitand(b));
}

impl<W: Word, V: Vector> BitOr for Packed<W, V> {
    type Output = Self;
    forward!(bitor(b));
}

impl<W: Word, V: Vector> Not for Packed<W, V> {
    type Output = Self;
    forward!(not());
}

impl<W: Word, V: Vector> Zero for Packed<W, V> {
    #[cfg_attr(not(opt_level_0), inline(always))]
    fn zeroed() -> Self {
        Self::new(V::zeroed())
    }
}

impl<W: Word, V: Vector> Bits for Packed<W, V> {
    forward!(and_not(b) xor3(b, c) xor_and(b, c) xor_and_not(b, c) xor_or(b, c) select(b, c) hide() pin());
}

impl<W: Word, V: Vector> Words for Packed<W, V> {
    type Word = W;
    const COUNT: usize = V::BYTES / W::BYTES;

    #[cfg_attr(not(opt_level_0), inline(always))]
    fn splat(word: W) -> Self {
        Self::new(V::splat_word(word))
    }

    #[cfg_attr(not(opt_level_0), inline(always))]
    fn read_le(bytes: &[u8]) -> Self {
        Self::new(V::load(bytes))
    }

    #[cfg_attr(not(opt_level_0), inline(always))]
    fn write_le(self, bytes: &mut [u8]) {
        self.0.store(bytes);
    }

    #[cfg_attr(not(opt_level_0), inline(always))]
    fn swap_bytes(self) -> Self {
        Self::new(super::swap_bytes::<W, V>(self.0))
    }

    forward!(add::<W>(b) sub::<W>(b) shl::<W>(; n) shr::<W>(; n) rotr::<W>(; n));
}
