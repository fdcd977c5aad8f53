//! The sponge that every Ascon cipher and hash is built on.

use crate::permutation::{State, permute};
use crate::word::{HAS_SHORT_REGISTERS, StateWord};
use aeadkit_common::internal::scheduler::Data;
use aeadkit_common::internal::{Block, Io, Simd, Vector, Words, wipe};
use aeadkit_common::{array, repeat};
use core::marker::PhantomData;

/// How a member of the family feeds the permutation.
pub trait Format: 'static {
    /// The bytes in a block: 8 or 16.
    const RATE: usize;
    /// The rounds after a block.
    const ROUNDS: usize;
    /// Whether words are big-endian, as in v1.2, or little-endian, as in SP 800-232.
    const BIG_ENDIAN: bool;

    /// The byte that follows the last byte of data.
    const PADDING: u8 = if Self::BIG_ENDIAN { 0x80 } else { 0x01 };
    /// The last bit of the state, which separates associated data from the message.
    const SEPARATOR: u64 = if Self::BIG_ENDIAN { 1 } else { 1 << 63 };

    /// Converts between words of the state and the little-endian reading of their bytes.
    #[inline(always)]
    fn order<T: Words>(words: T) -> T {
        if Self::BIG_ENDIAN { words.swap_bytes() } else { words }
    }

    /// The `index`th word of `bytes`.
    #[inline(always)]
    fn read(bytes: &[u8], index: usize) -> u64 {
        Self::order(u64::read_le(&bytes[8 * index..]))
    }

    /// Sets the `index`th word of `bytes`.
    #[inline(always)]
    fn write(word: u64, bytes: &mut [u8], index: usize) {
        Self::order(word).write_le(&mut bytes[8 * index..]);
    }
}

/// A [`Format`] by its three parameters.
pub struct Shape<const RATE: usize, const ROUNDS: usize, const BIG_ENDIAN: bool>;

impl<const RATE: usize, const ROUNDS: usize, const BIG_ENDIAN: bool> Format
    for Shape<RATE, ROUNDS, BIG_ENDIAN>
{
    const RATE: usize = RATE;
    const ROUNDS: usize = ROUNDS;
    const BIG_ENDIAN: bool = BIG_ENDIAN;
}

/// Takes `input` into a word of the rate, and returns the output.
#[inline(always)]
pub fn exchange<T: StateWord>(rate: &mut T, input: T, decrypt: bool) -> T {
    let output = *rate ^ input;
    *rate = if decrypt { input } else { output };
    output
}

/// The operations on one state of words `T`, at the level `S`, in the format `F`.
///
/// Those that take [`Data`] absorb a `&[u8]`, and encrypt or decrypt what has an output.
pub struct Sponge<S, T, F>(PhantomData<(S, T, F)>);

impl<S: Simd, T: StateWord, F: Format> Sponge<S, T, F> {
    /// Absorbs the whole blocks of `data`, with a permutation after each.
    #[inline(always)]
    pub fn absorb_blocks(state: &mut State<T>, data: &mut &[u8]) {
        Self::blocks::<_, false>(state, data);
    }

    /// Encrypts or decrypts the whole blocks of `io`, with a permutation after each.
    #[inline(always)]
    pub fn crypt_blocks(state: &mut State<T>, io: &mut Io<'_>, decrypt: bool) {
        match decrypt {
            true => Self::blocks::<_, true>(state, io),
            false => Self::blocks::<_, false>(state, io),
        }
    }

    #[inline(always)]
    fn blocks<D: Data, const DECRYPT: bool>(state: &mut State<T>, data: &mut D) {
        #[cfg(target_arch = "arm")]
        if const { S::NEON_ASSEMBLY } {
            let mut x = array!(i => state[i].get());
            crate::arm::neon::blocks::<S, F, D, DECRYPT>(&mut x, data);
            *state = array!(i => T::new(x[i]));
            return wipe(&mut x);
        }
        if const { T::SHARES_ROUNDS } {
            return Self::blocks_in_memory(state, data, DECRYPT);
        }
        if data.input().len() < F::RATE {
            return;
        }
        S::call(
            #[inline(always)]
            || {
                let (mut x, mut rest) = (*state, core::mem::replace(data, D::empty()));
                while rest.input().len() >= F::RATE {
                    Self::whole_block(&mut x, &mut rest, DECRYPT);
                    permute(&mut x, F::ROUNDS);
                }
                (*state, *data) = (x, rest);
            },
        );
    }

    #[inline(always)]
    fn blocks_in_memory<D: Data>(state: &mut State<T>, data: &mut D, decrypt: bool) {
        S::call(
            #[inline(always)]
            move || {
                let mut rest = core::mem::replace(data, D::empty());
                while rest.input().len() >= F::RATE {
                    Self::whole_block(state, &mut rest, decrypt);
                    T::permute_stored::<S>(state, F::ROUNDS);
                }
                *data = rest;
            },
        );
    }

    /// Takes in the first block of `data`. No permutation follows.
    #[inline(always)]
    pub fn whole_block<D: Data>(state: &mut State<T>, data: &mut D, decrypt: bool) {
        repeat!(i in 2 => if i < F::RATE / 8 {
            let output = exchange(&mut state[i], T::new(F::read(data.input(), i)), decrypt);
            if D::WRITABLE {
                F::write(output.get(), data.output(), i);
            }
        });
        data.skip(F::RATE);
    }

    /// Takes in less than a block, and the padding. No permutation follows.
    #[inline(always)]
    pub fn last_block<D: Data>(state: &mut State<T>, data: &mut D, decrypt: bool) {
        if const { HAS_SHORT_REGISTERS } {
            return Self::last_block_by_bytes(state, data, decrypt);
        }
        let len = data.input().len() % F::RATE;
        let mut plain = S::V128::load_nth(&data.input()[..len], 0);
        if D::WRITABLE && len > 0 {
            let [low, high] = array!(i => S::V128::splat_word(F::order(state[i].opaque().get())));
            let output = plain ^ low.zip_low::<u64>(high);
            output.store_nth(&mut data.output()[..len], 0);
            if decrypt {
                plain = output & S::V128::first_bytes(len);
            }
        }
        Self::add_block(state, &(plain ^ S::V128::byte_at(len, F::PADDING)).to_block());
    }

    /// Shifts of 128 bits would take such a CPU more time and more code than these loops.
    #[inline(always)]
    fn last_block_by_bytes<D: Data>(state: &mut State<T>, data: &mut D, decrypt: bool) {
        let (len, mut plain, mut rate) = (data.input().len() % F::RATE, [0; 16], [0; 16]);
        if D::WRITABLE && len > 0 {
            repeat!(i in 2 => if i < F::RATE / 8 { F::write(state[i].get(), &mut rate, i) });
        }
        for i in 0..len {
            let input = data.input()[i];
            plain[i] = if decrypt { input ^ rate[i] } else { input };
            if D::WRITABLE {
                data.output()[i] = input ^ rate[i];
            }
        }
        plain[len] = F::PADDING;
        Self::add_block(state, &plain);
    }

    /// Absorbs a piece of any length, where `position` bytes of the block have come before.
    #[inline(always)]
    pub fn absorb_piece(state: &mut State<T>, position: &mut usize, mut piece: &[u8]) {
        if *position > 0 && piece.len() >= F::RATE - *position {
            let filling;
            (filling, piece) = piece.split_at(F::RATE - *position);
            Self::add_bytes(state, core::mem::take(position), filling);
            Self::next_block(state);
        }
        Self::absorb_blocks(state, &mut piece);
        Self::add_bytes(state, *position, piece);
        *position += piece.len();
    }

    /// XORs `bytes` into the rate from `position` on. They must not reach past the block.
    #[inline(always)]
    pub fn add_bytes(state: &mut State<T>, position: usize, bytes: &[u8]) {
        let mut block = [0; 16];
        if const { HAS_SHORT_REGISTERS } {
            block[position..][..bytes.len()].copy_from_slice(bytes);
        } else {
            block = S::V128::load_nth(bytes, 0).shift_bytes_up(position).to_block();
        }
        Self::add_block(state, &block);
    }

    #[inline(always)]
    fn add_block(state: &mut State<T>, block: &Block) {
        repeat!(i in 2 => if i < F::RATE / 8 {
            state[i].add_word(F::read(block, i));
        });
    }

    /// The permutation that follows a block.
    #[inline(always)]
    pub fn next_block(state: &mut State<T>) {
        if const { T::SHARES_ROUNDS && !S::NEON_ASSEMBLY } {
            T::permute_stored::<S>(state, F::ROUNDS);
        } else {
            Self::absorb_blocks(state, &mut &[0; 16][..F::RATE]);
        }
    }
}

/// The permutation with all twelve rounds, in one copy for every format.
#[inline(always)]
pub fn permute_fully<S: Simd, T: StateWord>(state: &mut State<T>) {
    if const { S::NEON_ASSEMBLY } {
        Sponge::<S, T, Shape<8, 12, false>>::next_block(state);
    } else {
        T::permute_stored::<S>(state, 12);
    }
}

/// Runs `body` on a stored state, in the words `T`.
#[inline(always)]
pub fn in_words<T: StateWord, R>(
    stored: &mut State<u64>,
    body: impl FnOnce(&mut State<T>) -> R,
) -> R {
    let mut state = array!(i => T::new(stored[i]));
    let result = body(&mut state);
    *stored = array!(i => state[i].get());
    wipe(&mut state);
    result
}
