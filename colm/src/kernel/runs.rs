//! Runs of whole blocks, a batch of vectors at a time.

use super::{State, masks::Masks, mix::Mix};
use aeadkit_common::internal::{
    Aes, Aes128Key, Bits, DecryptionKeys, EncryptionKeys, Io, Rounds, Vector, Zero,
};
use aeadkit_common::{array, each};

type Blocks<A> = <<A as Aes>::Many as Rounds>::Blocks;

trait Run {
    /// Handles the next `len` bytes, which fit in `N` vectors.
    fn batch<const N: usize>(&mut self, len: usize);
}

/// Cuts `len` bytes into full batches and at most one smaller one.
#[inline(always)]
fn drive<A: Aes>(run: &mut impl Run, len: usize) {
    let bytes = Blocks::<A>::BYTES;
    if const { !A::HARDWARE || cfg!(aeadkit_compact) } {
        for start in (0..len).step_by(bytes) {
            run.batch::<1>(bytes.min(len - start));
        }
        return;
    }
    for _ in 0..len / (8 * bytes) {
        run.batch::<8>(8 * bytes);
    }
    let rest = len % (8 * bytes);
    match rest.div_ceil(bytes) {
        0 => {}
        1 => run.batch::<1>(rest),
        2..=4 => run.batch::<4>(rest),
        _ => run.batch::<8>(rest),
    }
}

struct Hash<'a, A: Aes> {
    keys: EncryptionKeys<A::Many>,
    blocks: &'a [u8],
    masks: Masks<Blocks<A>>,
    sum: Blocks<A>,
}

impl<A: Aes> Run for Hash<'_, A> {
    #[inline(always)]
    fn batch<const N: usize>(&mut self, len: usize) {
        let blocks;
        (blocks, self.blocks) = self.blocks.split_at(len);
        let masks = self.masks.batch::<N>(len);
        let outputs = self.keys.encrypt::<N>(array!(n => masks[n] ^ Vector::load_nth(blocks, n)));
        each!(n in N => self.sum = self.sum ^ outputs[n].clip_nth(len, n));
    }
}

/// The XOR of the encryptions of whole `blocks` under the masks after `mask`, and the last mask.
#[inline(always)]
pub fn hash<A: Aes>(key: &Aes128Key, mask: A::V128, blocks: &[u8]) -> (A::V128, A::V128) {
    A::call(
        #[inline(always)]
        || {
            let mut run = Hash::<A> {
                keys: key.for_encryption(),
                blocks,
                masks: Masks::after(mask),
                sum: Zero::zeroed(),
            };
            drive::<A>(&mut run, blocks.len());
            (run.sum.fold(), run.masks.last)
        },
    )
}

/// AES in one direction.
pub trait Layer<R: Rounds> {
    const ENCRYPTING: bool;

    fn apply<const N: usize>(&self, blocks: [R::Blocks; N]) -> [R::Blocks; N];
}

impl<R: Rounds> Layer<R> for EncryptionKeys<R> {
    const ENCRYPTING: bool = true;

    #[inline(always)]
    fn apply<const N: usize>(&self, blocks: [R::Blocks; N]) -> [R::Blocks; N] {
        self.encrypt(blocks)
    }
}

impl<R: Rounds> Layer<R> for DecryptionKeys<R> {
    const ENCRYPTING: bool = false;

    #[inline(always)]
    fn apply<const N: usize>(&self, blocks: [R::Blocks; N]) -> [R::Blocks; N] {
        self.decrypt(blocks)
    }
}

/// Mask, AES, mix, AES, mask. Decryption has the same shape, with the masks exchanged.
struct Transform<'a, A: Aes, L> {
    layer: &'a L,
    io: Io<'a>,
    input_masks: Masks<Blocks<A>>,
    output_masks: Masks<Blocks<A>>,
    mix: Mix<Blocks<A>>,
    w: A::V128,
    checksum: Blocks<A>,
}

impl<A: Aes, L: Layer<A::Many>> Run for Transform<'_, A, L> {
    #[inline(always)]
    fn batch<const N: usize>(&mut self, len: usize) {
        if const { Blocks::<A>::LANES == 1 } {
            return self.in_order::<N>(len);
        }
        let mut io = self.io.take(len);
        let masks = self.input_masks.batch::<N>(len);
        let mut blocks: [Blocks<A>; N] = array!(n => io.load(n));
        if L::ENCRYPTING {
            each!(n in N => self.checksum = self.checksum ^ blocks[n]);
            self.checksum = self.checksum.pin();
        }
        blocks = self.layer.apply(array!(n => blocks[n] ^ masks[n]));

        let mut ws = blocks;
        each!(n in N => (blocks[n], ws[n]) = if L::ENCRYPTING { self.mix.forward(blocks[n]) } else { self.mix.backward(blocks[n]) });
        self.w = Mix::pick(&ws, len / 16 - 1, L::ENCRYPTING);

        blocks = self.layer.apply(blocks);
        let masks = self.output_masks.batch::<N>(len);
        each!(n in N => {
            let output = blocks[n] ^ masks[n];
            io.store(n, output);
            if !L::ENCRYPTING {
                self.checksum = self.checksum ^ output.clip_nth(len, n);
            }
        });
    }
}

impl<A: Aes, L: Layer<A::Many>> Transform<'_, A, L> {
    /// A batch of single blocks. Each mask is made just as it is needed, and the order is fixed, so
    /// that the registers hold little but the blocks and the round keys.
    #[inline(always)]
    fn in_order<const N: usize>(&mut self, len: usize) {
        let (mut io, count) = (self.io.take(len), len / 16);
        let mut blocks: [Blocks<A>; N] = array!(n => io.load(n));
        each!(n in N => if n < count {
            if L::ENCRYPTING {
                self.checksum = (self.checksum ^ blocks[n]).pin();
            }
            blocks[n] = (blocks[n] ^ self.input_masks.step()).pin();
        });
        blocks = self.layer.apply(blocks);
        each!(n in N => blocks[n] = blocks[n].pin());
        each!(n in N => if n < count {
            let (block, w) = if L::ENCRYPTING { self.mix.forward(blocks[n]) } else { self.mix.backward(blocks[n]) };
            (blocks[n], self.w) = (block.pin(), w.lane(0));
        });
        blocks = self.layer.apply(blocks);
        each!(n in N => blocks[n] = blocks[n].pin());
        each!(n in N => if n < count {
            blocks[n] = (blocks[n] ^ self.output_masks.step()).pin();
            if !L::ENCRYPTING {
                self.checksum = (self.checksum ^ blocks[n]).pin();
            }
        });
        each!(n in N => io.store(n, blocks[n]));
    }
}

/// Encrypts or decrypts whole blocks, none of them the message's last.
#[inline(always)]
pub fn transform<A: Aes, L: Layer<A::Many>>(layer: &L, state: &mut State<A::V128>, io: Io<'_>) {
    let len = io.len();
    let (plain, cipher) = (&mut state.plain_mask, &mut state.cipher_mask);
    let (input_mask, output_mask) = if L::ENCRYPTING { (plain, cipher) } else { (cipher, plain) };
    let mut run = Transform::<A, L> {
        layer,
        io,
        input_masks: Masks::after(*input_mask),
        output_masks: Masks::after(*output_mask),
        mix: Mix::after(state.w, L::ENCRYPTING),
        w: state.w,
        checksum: Zero::zeroed(),
    };
    drive::<A>(&mut run, len);
    (*input_mask, *output_mask) = (run.input_masks.last, run.output_masks.last);
    state.w = run.w;
    state.checksum = state.checksum ^ run.checksum.fold();
}
