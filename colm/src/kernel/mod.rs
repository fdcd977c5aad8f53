//! COLM on any CPU level: the header, the intermediate tags and the end of a message.
//!
//! A block goes through `C = E(mix(E(M ^ dM))) ^ dC`, where the masks dM and dC double from block
//! to block and the mix carries a chaining value W. The last block is replaced by the checksum of
//! the whole message, which is then encrypted a second time as the tag.

mod masks;
mod mix;
mod runs;

use aeadkit_common::Backend;
use aeadkit_common::internal::{
    Aes, Aes128Key, AesKernel, Bits, Block, DecryptionKeys, EncryptionKeys, Io, Rounds, Secret,
    Vector, Verdict, Zero, double, pad,
};

/// The round keys, and L = E(0), from which all masks come.
#[derive(Clone)]
pub struct Key {
    aes: Aes128Key,
    l: Secret<Block>,
    pub backend: Backend,
    /// Padding in its place could keep secrets from the stack, and would never be wiped.
    _fill: [u8; 16 - size_of::<Backend>()],
}

pub struct Expand<'a>(pub &'a Block, pub Backend);

impl AesKernel for Expand<'_> {
    type Output = Key;

    #[inline(always)]
    fn run<A: Aes>(self) -> Key {
        let mut aes = Aes128Key::default();
        aes.expand::<A>(self.0);
        let l = aes.for_encryption::<A::One>().encrypt_one(Zero::zeroed());
        Key { aes, l: Secret(l.to_block()), backend: self.1, _fill: [0; _] }
    }
}

/// What one block passes on to the next. The masks are those of the latest block.
struct State<B> {
    w: B,
    plain_mask: B,
    cipher_mask: B,
    checksum: B,
}

/// A [`State`] between calls.
pub type SavedState = Secret<[Block; 4]>;

/// The start of a message.
#[derive(Clone, Copy)]
pub struct Header<'a> {
    pub nonce: &'a [u8; 8],
    pub tau: u8,
    pub ad: &'a [u8],
}

/// What follows the bytes of a step.
#[derive(Clone, Copy, PartialEq)]
pub enum Next {
    /// More blocks. The step's bytes are whole blocks.
    Blocks,
    /// An intermediate tag. The step's bytes are whole blocks.
    Tag,
    /// The last 16 bytes of the output. The step has the message's last block, if there is any.
    End,
}

/// A stretch of a message with no tag inside. A short message is one step.
pub struct Step<'a> {
    pub key: &'a Key,
    pub saved: &'a mut SavedState,
    /// Present in the first step, where `saved` is not read.
    pub header: Option<Header<'a>>,
    pub io: Io<'a>,
    pub next: Next,
}

impl Step<'_> {
    #[inline(always)]
    fn begin<A: Aes>(&self, keys: &EncryptionKeys<A::One>) -> State<A::V128> {
        let Some(Header { nonce, tau, ad }) = self.header else {
            let [w, plain_mask, cipher_mask, checksum] =
                aeadkit_common::array!(i => Vector::load(&self.saved[i]));
            return State { w, plain_mask, cipher_mask, checksum };
        };
        let l = A::V128::load(&*self.key.l);
        let tag_bits = if tau == 0 { 0 } else { 128 };
        let parameters = u64::from_le_bytes([0, tau, tag_bits, 0, 0, 0, 0, 0]);
        let first = A::V128::splat_u128(
            u128::from(u64::from_le_bytes(*nonce)) | u128::from(parameters) << 64,
        );

        let mut mask = l ^ double(l);
        let mut w = keys.encrypt_one(first ^ mask);
        let (blocks, tail) = ad.split_at(ad.len() / 16 * 16);
        if !blocks.is_empty() {
            let sum;
            (sum, mask) = runs::hash::<A>(&self.key.aes, mask, blocks);
            w = w ^ sum;
        }
        if !tail.is_empty() {
            w = w ^ keys.encrypt_one(pad::<A::V128>(tail) ^ times_7(mask));
        }
        State { w, plain_mask: l, cipher_mask: l ^ double(double(l)), checksum: Zero::zeroed() }
    }

    /// The length of the blocks that are not the message's last.
    #[inline(always)]
    fn plain_run_len(&self) -> usize {
        self.io.len().saturating_sub(usize::from(self.next == Next::End)) / 16 * 16
    }

    /// Ends a step that more will follow, and returns the intermediate tag if one is due.
    #[inline(always)]
    fn pause<R: Rounds>(self, keys: &EncryptionKeys<R>, mut state: State<R::Blocks>) -> Block {
        let mut tag = R::Blocks::zeroed();
        if self.next == Next::Tag {
            state.cipher_mask = double(state.cipher_mask);
            tag = keys.encrypt_one(state.w) ^ state.cipher_mask;
        }
        let State { w, plain_mask, cipher_mask, checksum } = state;
        **self.saved =
            [w.to_block(), plain_mask.to_block(), cipher_mask.to_block(), checksum.to_block()];
        tag.to_block()
    }
}

impl<B: Vector> State<B> {
    /// Moves the masks on to the last block, which has `len` bytes.
    #[inline(always)]
    fn mask_last_block(&mut self, len: usize) {
        for _ in 0..if len == 16 { 1 } else { 2 } {
            (self.plain_mask, self.cipher_mask) =
                (times_7(self.plain_mask), times_7(self.cipher_mask));
        }
    }

    /// Encrypts one block under the present masks, and doubles them.
    #[inline(always)]
    fn forward<R: Rounds<Blocks = B>>(&mut self, keys: &EncryptionKeys<R>, block: B) -> B {
        let before = self.w;
        self.w = keys.encrypt_one(block ^ self.plain_mask) ^ double(before);
        let output = keys.encrypt_one(self.w ^ before) ^ self.cipher_mask;
        (self.plain_mask, self.cipher_mask) = (double(self.plain_mask), double(self.cipher_mask));
        output
    }

    /// Undoes [`forward`](Self::forward).
    #[inline(always)]
    fn backward<R: Rounds<Blocks = B>>(&mut self, keys: &DecryptionKeys<R>, block: B) -> B {
        let before = self.w;
        self.w = keys.decrypt_one(block ^ self.cipher_mask) ^ before;
        let output = keys.decrypt_one(self.w ^ double(before)) ^ self.plain_mask;
        (self.plain_mask, self.cipher_mask) = (double(self.plain_mask), double(self.cipher_mask));
        output
    }
}

/// Encrypts a step, and returns the 16 bytes that follow it, if any do.
pub struct Seal<'a>(pub Step<'a>);

impl AesKernel for Seal<'_> {
    type Output = Block;

    #[inline(always)]
    fn run<A: Aes>(self) -> Block {
        let Self(mut step) = self;
        let (aes, run_len) = (&step.key.aes, step.plain_run_len());
        let mut state = step.begin::<A>(&aes.for_encryption());
        if run_len > 0 {
            runs::transform::<A, _>(&aes.for_encryption(), &mut state, step.io.take(run_len));
        }
        let keys = aes.for_encryption::<A::One>();
        if step.next != Next::End {
            return step.pause(&keys, state);
        }
        let len = step.io.len().min(16);
        let checksum = state.checksum ^ pad(&step.io.input()[..len]);
        state.mask_last_block(len);
        let (last, check) = (state.forward(&keys, checksum), state.forward(&keys, checksum));
        step.io.store(0, last);
        join(last, check, len).to_block()
    }
}

/// Decrypts a step, and checks the 16 bytes that follow it, which are zeros if none do.
pub struct Open<'a>(pub Step<'a>, pub &'a Block);

impl AesKernel for Open<'_> {
    type Output = Verdict;

    #[inline(always)]
    fn run<A: Aes>(self) -> Verdict {
        let Self(mut step, received) = self;
        let (aes, run_len) = (&step.key.aes, step.plain_run_len());
        let mut state = step.begin::<A>(&aes.for_encryption());
        if run_len > 0 {
            runs::transform::<A, _>(&aes.for_decryption(), &mut state, step.io.take(run_len));
        }
        if step.next != Next::End {
            return Verdict::compare(&step.pause(&aes.for_encryption::<A::One>(), state), received);
        }
        let (len, received, zero) =
            (step.io.len().min(16), A::V128::load(received), A::V128::zeroed());
        let (last, check) =
            (join(zero, received, 16 - len) | step.io.load(0), join(received, zero, 16 - len));
        state.mask_last_block(len);
        let inverse_keys = aes.for_decryption::<A::One>();
        let checksum = state.backward(&inverse_keys, last);
        let padded = checksum ^ state.checksum;
        step.io.store(0, padded);

        let differences = if len == 16 {
            // A whole tag can be decrypted too, without waiting for the checksum.
            state.backward(&inverse_keys, check) ^ checksum
        } else {
            // The tag has `len` bytes, and the padding makes up the rest of the 128-bit check.
            let wrong_tag = state.forward(&aes.for_encryption::<A::One>(), checksum) ^ check;
            A::V128::first_bytes(len).select(wrong_tag, padded ^ Vector::byte_at(len, 0x80))
        };
        Verdict::compare(&differences.to_block(), &[0; 16])
    }
}

#[inline(always)]
fn times_7<B: Vector>(v: B) -> B {
    v ^ double(v ^ double(v))
}

/// The 16 bytes of `first || second` from `start` on, for `start` from 0 to 16.
#[inline(always)]
fn join<B: Vector>(first: B, second: B, start: usize) -> B {
    if const { B::EMULATED } {
        return B::load(&[first.to_block(), second.to_block()].as_flattened()[start..]);
    }
    const SLIDE: &[Block; 3] =
        &[[0x80; 16], [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15], [0x80; 16]];
    let indices = SLIDE.as_flattened();
    first.shuffle_bytes(B::load(&indices[16 + start..]))
        | second.shuffle_bytes(B::load(&indices[start..]))
}
