//! COLM: "COLM v1" (Andreeva, Bogdanov, Datta, Luykx, Mennink, Nandi, Tischhauser and Yasuda, 2016).
//! The plain model is `tests/suite/src/models/colm.rs`.
//!
//! ```text
//! L = E(0)      ΔA = 3·L      ΔM = L      ΔC = 3²·L           each doubles before each block
//! W = E((N || param) ^ ΔA) ^ the XOR of E(A[i] ^ ΔA)          7·ΔA for a short last block
//! for each block:     (Y, W) = ρ(E(M[i] ^ ΔM), W)      C[i] = E(Y) ^ ΔC
//! after τ blocks:     T = E(W) ^ ΔC                           ΔC doubles for it too
//! ```
//!
//! The last block is replaced by the checksum of all, under 7·Δ if it is whole and 7²·Δ if not. The
//! checksum then goes through once more, and the output is cut to the message's length plus 16.
#![allow(non_snake_case, reason = "the specification's symbols")]

use aeadkit_common::cpu::{Vector, Words, byte_at, from_integer, sixteen_from};
use aeadkit_common::gf128::double;
use aeadkit_common::mode::{Direction, Io, Next, pad};
use aeadkit_common::secret::Zero;

/// The block cipher E under one key.
pub trait Cipher: Sized {
    type Block: Vector<Lane = Self::Block>;

    /// E(0).
    fn L(&self) -> Self::Block;
    fn encrypt(&self, block: Self::Block) -> Self::Block;
    fn decrypt(&self, block: Self::Block) -> Self::Block;

    /// The XOR of `E(A[i] ^ ΔA)` for whole blocks.
    #[inline(always)]
    fn hash_blocks(&self, delta_A: &mut Self::Block, A: &[u8]) -> Self::Block {
        let mut sum = Zero::zeroed();
        for block in A.chunks_exact(16) {
            *delta_A = double(*delta_A);
            sum = self.encrypt(*delta_A ^ Vector::load(block)) ^ sum;
        }
        sum
    }

    /// Encrypts or decrypts whole blocks, none of them the message's last.
    #[inline(always)]
    fn crypt_blocks(&self, state: &mut State<Self::Block>, mut io: Io<'_>, direction: Direction) {
        while !io.is_empty() {
            let mut block = io.take(16);
            state.multiply_masks(2);
            let (input, output) = (block.load(0), state.block(self, block.load(0), direction));
            state.checksum = state.checksum ^ direction.plaintext(input, output);
            block.store(0, output);
        }
    }
}

/// What one block passes on to the next. The masks are those of the latest block.
#[derive(Clone, Copy)]
pub struct State<B> {
    pub W: B,
    pub delta_M: B,
    pub delta_C: B,
    pub checksum: B,
}

/// The linear mix ρ: `Y = X ^ 3·W`, and the next W is `X ^ 2·W`.
#[inline(always)]
pub fn rho<B: Vector>(X: B, W: B) -> (B, B) {
    let next = X ^ double(W);
    (next ^ W, next)
}

/// Its inverse: `X = Y ^ 3·W`, and the next W is `Y ^ W`.
#[inline(always)]
pub fn inverse_rho<B: Vector>(Y: B, W: B) -> (B, B) {
    let next = Y ^ W;
    (next ^ double(W), next)
}

impl<B: Vector<Lane = B>> State<B> {
    /// Takes in the nonce and the associated data.
    #[inline(always)]
    pub fn new(E: &impl Cipher<Block = B>, tau: u8, N: &[u8], A: &[u8]) -> Self {
        let (L, tag_bits) = (E.L(), if tau == 0 { 0 } else { 128 });
        let param = u64::from_le_bytes([0, tau, tag_bits, 0, 0, 0, 0, 0]);
        let mut delta_A = times(3, L);
        let mut W = E.encrypt(
            from_integer::<B>(u128::from(u64::read_le(N)) | u128::from(param) << 64) ^ delta_A,
        );
        let (blocks, last) = A.split_at(A.len() / 16 * 16);
        if !blocks.is_empty() {
            W = W ^ E.hash_blocks(&mut delta_A, blocks);
        }
        if !last.is_empty() {
            W = W ^ E.encrypt(pad::<B>(last) ^ times(7, delta_A));
        }
        Self { W, delta_M: L, delta_C: times(5, L), checksum: B::zeroed() }
    }

    /// Encrypts or decrypts a text, and returns the 16 bytes that should follow it, if any do.
    /// A decryption is given those that were `received`.
    #[inline(always)]
    pub fn crypt(
        &mut self,
        E: &impl Cipher<Block = B>,
        mut io: Io<'_>,
        next: Next,
        received: B,
        direction: Direction,
    ) -> B {
        let before_last = io.len().saturating_sub(usize::from(next == Next::End)) / 16 * 16;
        if before_last > 0 {
            E.crypt_blocks(self, io.take(before_last), direction);
        }
        match next {
            Next::Blocks => received,
            Next::Tag => self.intermediate_tag(E),
            Next::End => {
                let len = io.len().min(16);
                for _ in 0..if len == 16 { 1 } else { 2 } {
                    self.multiply_masks(7);
                }
                match direction {
                    Direction::Encrypt => self.encrypt_last(E, io.front(len)),
                    Direction::Decrypt => received ^ self.decrypt_last(E, io.front(len), received),
                }
            }
        }
    }

    /// The tag T that follows a segment of τ blocks.
    #[inline(always)]
    pub fn intermediate_tag(&mut self, E: &impl Cipher<Block = B>) -> B {
        self.delta_C = double(self.delta_C);
        E.encrypt(self.W) ^ self.delta_C
    }

    /// Returns the last 16 bytes of the output.
    #[inline(always)]
    fn encrypt_last(&mut self, E: &impl Cipher<Block = B>, mut io: Io<'_>) -> B {
        let checksum = self.checksum ^ pad(io.input());
        let C = self.block(E, checksum, Direction::Encrypt);
        self.multiply_masks(2);
        let F = self.block(E, checksum, Direction::Encrypt);
        io.store(0, C);
        sixteen_from(C, F, io.len())
    }

    /// Returns zeros if the `end` of the input is authentic.
    #[inline(always)]
    fn decrypt_last(&mut self, E: &impl Cipher<Block = B>, mut io: Io<'_>, end: B) -> B {
        let (r, zero) = (io.len(), B::zeroed());
        let (C, F) =
            (sixteen_from(zero, end, 16 - r) | io.load(0), sixteen_from(end, zero, 16 - r));
        let checksum = self.block(E, C, Direction::Decrypt);
        let M = checksum ^ self.checksum;
        io.store(0, M);
        self.multiply_masks(2);
        if r == 16 {
            // The same check as below, which need not wait for the checksum.
            return self.block(E, F, Direction::Decrypt) ^ checksum;
        }
        // F has r bytes, and the padding makes up the rest of the 128-bit check.
        let wrong_F = self.block(E, checksum, Direction::Encrypt) ^ F;
        B::first_bytes(r).select(wrong_F, M ^ byte_at::<B>(r, 0x80))
    }

    /// One block under the present masks.
    #[inline(always)]
    fn block(&mut self, E: &impl Cipher<Block = B>, input: B, direction: Direction) -> B {
        let mixed;
        if direction == Direction::Encrypt {
            (mixed, self.W) = rho(E.encrypt(input ^ self.delta_M), self.W);
            E.encrypt(mixed) ^ self.delta_C
        } else {
            (mixed, self.W) = inverse_rho(E.decrypt(input ^ self.delta_C), self.W);
            E.decrypt(mixed) ^ self.delta_M
        }
    }

    #[inline(always)]
    fn multiply_masks(&mut self, factor: u8) {
        (self.delta_M, self.delta_C) = (times(factor, self.delta_M), times(factor, self.delta_C));
    }
}

/// Multiplies by a small public polynomial. 3² is 5.
#[inline(always)]
fn times<B: Vector>(factor: u8, v: B) -> B {
    let mut product = v;
    for bit in (0..factor.ilog2()).rev() {
        product = if factor >> bit & 1 == 1 { double(product) ^ v } else { double(product) };
    }
    product
}
