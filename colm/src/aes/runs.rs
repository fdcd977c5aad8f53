//! Runs of whole blocks, a batch of vectors at a time.
//!
//! The masks and the mix take as many instructions as AES does, but other units of the CPU. So a
//! long run is a pipeline of batches of four vectors, in which these go on at once:
//!
//! ```text
//! the input masks of batch b + 3
//! the first layer of batch b + 2
//! the mix of batch b + 1
//! the second layer and the output masks of batch b
//! ```

use super::masks;
use super::mix::Mix;
use crate::colm::State;
use aeadkit_common::aes::{Aes, Aes128Key, Blocks, RoundKeys, Rounds};
use aeadkit_common::cpu::target::{COMPACT, UNOPTIMISED};
use aeadkit_common::cpu::{Bits, Vector, clip_nth, load_blocks, store_blocks};
use aeadkit_common::gf128::double_times;
use aeadkit_common::mode::Io;
use aeadkit_common::secret::{WIPES_STACK, Zero};
use aeadkit_common::{array, each, inlined};

/// Something to do with a run. Only its last batch may not be full.
trait Run {
    /// Takes over four vectors, with AES instructions.
    fn long(&mut self);
    /// Takes batches of `N` vectors. Unless there may be `SEVERAL`, one is enough.
    fn short<const N: usize, const SEVERAL: bool>(&mut self);
}

#[inline(always)]
fn drive<A: Aes>(run: &mut impl Run, len: usize) {
    let bytes = Blocks::<A>::BYTES;
    match len {
        _ if const { !A::HARDWARE || COMPACT || UNOPTIMISED } => run.short::<1, true>(),
        _ if const { Blocks::<A>::LANES == 2 } && len <= 2 * bytes => run.short::<2, false>(),
        _ if const { Blocks::<A>::LANES != 2 } && len <= bytes => run.short::<1, false>(),
        _ if len <= 4 * bytes => run.short::<4, false>(),
        _ => run.long(),
    }
}

/// Up to `N` vectors of whole blocks, and then zeros.
#[inline(always)]
fn load<V: Vector, const N: usize>(blocks: &[u8]) -> [V; N] {
    if const { N >= 4 } && blocks.len() >= N * V::BYTES {
        array!(n => V::load(&blocks[n * V::BYTES..]))
    } else {
        array!(n => load_blocks::<V>(blocks, n))
    }
}

/// Adds the first `len` bytes of `terms` to a sum.
#[inline(always)]
fn add<V: Vector, const N: usize>(mut sum: V, terms: &[V; N], len: usize) -> V {
    each!(n in N => sum = sum ^ clip_nth(terms[n], len, n));
    // Or the compiler puts off the sum, and keeps its terms on the stack until then.
    sum.pin()
}

struct Hash<'a, A: Aes> {
    keys: RoundKeys<A::Many>,
    blocks: &'a [u8],
    mask: A::V128,
    sum: Blocks<A>,
}

impl<A: Aes> Run for Hash<'_, A> {
    #[inline(always)]
    fn long(&mut self) {
        self.short::<8, true>();
    }

    #[inline(always)]
    fn short<const N: usize, const SEVERAL: bool>(&mut self) {
        loop {
            let (inputs, len) = (load::<Blocks<A>, N>(self.blocks), self.blocks.len());
            let masks = masks::after::<_, N>(self.mask);
            self.mask = masks::last(masks, len);
            self.sum =
                add::<_, N>(self.sum, &self.keys.apply(array!(n => inputs[n] ^ masks[n])), len);
            if !SEVERAL || len <= N * Blocks::<A>::BYTES {
                return;
            }
            self.blocks = &self.blocks[N * Blocks::<A>::BYTES..];
        }
    }
}

/// The XOR of the encryptions of whole `blocks` under the masks after `mask`, which moves on.
#[inline(always)]
pub fn hash<A: Aes>(key: &Aes128Key, mask: &mut A::V128, blocks: &[u8]) -> A::V128 {
    let (first, sum) = (*mask, Zero::zeroed());
    let (sum, last) = A::call(inlined!(move || {
        let mut run = Hash::<A> { keys: key.for_encryption(), blocks, mask: first, sum };
        drive::<A>(&mut run, blocks.len());
        (run.sum.fold(), run.mask)
    }));
    *mask = last;
    sum
}

/// Mask, AES, mix, AES, mask. Decryption has the same shape, with the masks exchanged.
struct Crypt<'a, A: Aes, const INVERSE: bool> {
    keys: RoundKeys<A::Many, INVERSE>,
    io: Io<'a>,
    input_mask: A::V128,
    output_mask: A::V128,
    w: A::V128,
    checksum: Blocks<A>,
}

impl<A: Aes, const INVERSE: bool> Crypt<'_, A, INVERSE> {
    /// Reads and masks the batch that starts `ahead` bytes on.
    #[inline(always)]
    fn read<const N: usize>(&mut self, ahead: usize, masks: [Blocks<A>; N]) -> [Blocks<A>; N] {
        let blocks = load::<_, N>(&self.io.input()[ahead..]);
        if const { !INVERSE } {
            self.checksum = add(self.checksum, &blocks, usize::MAX);
        }
        array!(n => blocks[n] ^ masks[n])
    }

    /// Mixes the last batch, which has `len` bytes.
    #[inline(always)]
    fn mix_last<const N: usize>(
        &mut self,
        mix: &mut Mix<Blocks<A>, INVERSE>,
        batch: [Blocks<A>; N],
        len: usize,
    ) -> [Blocks<A>; N] {
        // Each Y is the XOR of the W before and after it, so their sum gives W wherever the run ends.
        let (w, mixed) = (mix.w(), array!(n => mix.apply(batch[n])));
        self.w = w ^ add(Zero::zeroed(), if INVERSE { &batch } else { &mixed }, len).fold();
        mixed
    }

    /// Takes eight vectors at a time, one stage after the other, and then the rest.
    #[inline(always)]
    fn without_pipeline(&mut self) {
        let (size, mut mix) = (8 * Blocks::<A>::BYTES, Mix::<Blocks<A>, INVERSE>::after(self.w));
        while self.io.len() >= size {
            let [input_masks, output_masks] =
                array!(i => masks::after::<_, 8>([self.input_mask, self.output_mask][i]));
            let inputs = self.read(0, input_masks);
            let unmixed = self.keys.apply_then_xor(inputs);
            let outputs = self.keys.apply_then_xor(array!(n => mix.apply(unmixed[n])));
            self.write(size, outputs, output_masks);
            (self.input_mask, self.output_mask) =
                (masks::last(input_masks, size), masks::last(output_masks, size));
        }
        self.w = mix.w();
        match self.io.len() {
            0 => {}
            1..=64 => self.short::<4, false>(),
            _ => self.short::<8, false>(),
        }
    }

    /// Masks and writes the next `len` bytes.
    #[inline(always)]
    fn write<const N: usize>(&mut self, len: usize, blocks: [Blocks<A>; N], masks: [Blocks<A>; N]) {
        let (mut io, outputs) = (self.io.take(len), array!(n => blocks[n] ^ masks[n]));
        each!(n in N => store_blocks(outputs[n], io.output(), n));
        if const { INVERSE } {
            self.checksum = add::<_, N>(self.checksum, &outputs, len);
        }
    }

    /// AES on two batches at once.
    #[inline(always)]
    fn layers(&self, [a, b]: [[Blocks<A>; 4]; 2], chore: impl FnMut(usize)) -> [[Blocks<A>; 4]; 2] {
        let both =
            self.keys.apply_beside::<8>(array!(n => if n < 4 { a[n] } else { b[n - 4] }), chore);
        [array!(n => both[n]), array!(n => both[4 + n])]
    }
}

impl<A: Aes, const INVERSE: bool> Run for Crypt<'_, A, INVERSE> {
    #[inline(always)]
    fn long(&mut self) {
        if const { A::Many::KEY_FIRST } {
            // ARM's AES instructions use the same units as the rest, so a pipeline only adds spills.
            return self.without_pipeline();
        }
        let size = 4 * Blocks::<A>::BYTES;
        let masks = masks::after::<_, 8>(self.input_mask);
        let mut input_masks = array!(n => masks[4 + n]);
        let inputs = [self.read(0, array!(n => masks[n])), self.read(size, input_masks)];
        let [first, mut unmixed] = self.layers(inputs, inlined!(|_| {}));
        let mut upcoming = masks::after(masks::last(input_masks, size));
        let mut masks = masks::Two::after([masks::last(upcoming, size), self.output_mask]);
        let mut mix = Mix::<Blocks<A>, INVERSE>::after(self.w);
        let mut mixed = array!(n => mix.apply(first[n]));

        while self.io.len() > 2 * size {
            let inputs = self.read(2 * size, upcoming);
            let [next, outputs] = self.layers(
                [inputs, mixed],
                inlined!(|n| {
                    masks.step(n);
                    // Pinned at both ends, or the compiler does every chore before the first round.
                    if n % 2 == 0 {
                        mixed[n / 2] = mix.apply(unmixed[n / 2].pin()).pin();
                    }
                }),
            );
            let [later, output_masks] = masks.take();
            self.write(size, outputs, output_masks);
            self.output_mask = masks::last(output_masks, size);
            (unmixed, input_masks, upcoming) = (next, upcoming, later);
        }

        let (len, masks) = (self.io.len() - size, masks::after::<_, 8>(self.output_mask));
        let (last, last_masks) = (self.mix_last(&mut mix, unmixed, len), array!(n => masks[4 + n]));
        let outputs = self.layers([mixed, last], inlined!(|_| {}));
        self.write(size, outputs[0], array!(n => masks[n]));
        self.write(len, outputs[1], last_masks);
        self.input_mask = double_times(input_masks[0].lane(0), len / 16 - 1);
        self.output_mask = double_times(last_masks[0].lane(0), len / 16 - 1);
    }

    #[inline(always)]
    fn short<const N: usize, const SEVERAL: bool>(&mut self) {
        let mut mix = Mix::<Blocks<A>, INVERSE>::after(self.w);
        loop {
            let (len, masks) =
                (self.io.len().min(N * Blocks::<A>::BYTES), masks::after::<_, N>(self.input_mask));
            let inputs = self.read(0, masks);
            self.input_mask = masks::last(masks, len);
            let mixed = self.mix_last(&mut mix, self.keys.apply(inputs), len);
            let (outputs, masks) = (self.keys.apply(mixed), masks::after(self.output_mask));
            self.write(len, outputs, masks);
            self.output_mask = masks::last(masks, len);
            if !SEVERAL || self.io.is_empty() {
                return;
            }
        }
    }
}

/// Encrypts or decrypts whole blocks, none of them the message's last.
#[inline(always)]
pub fn crypt<A: Aes, const INVERSE: bool>(key: &Aes128Key, state: &mut State<A::V128>, io: Io<'_>) {
    if const { WIPES_STACK && A::HARDWARE && !UNOPTIMISED } && io.len() > 4 * Blocks::<A>::BYTES {
        // The pipeline spills up to 2 KiB. In a frame of its own, a short message need not wipe that.
        let mut copy = State { ..*state };
        let long = &mut copy;
        A::call(inlined!(move || {
            assert!(io.len() > 4 * Blocks::<A>::BYTES);
            crypt_here::<A, INVERSE>(key, long, io);
        }));
        *state = copy;
    } else {
        crypt_here::<A, INVERSE>(key, state, io);
    }
}

#[inline(always)]
fn crypt_here<A: Aes, const INVERSE: bool>(
    key: &Aes128Key,
    state: &mut State<A::V128>,
    io: Io<'_>,
) {
    let (plain, cipher) = (&mut state.delta_M, &mut state.delta_C);
    let (input, output) = if INVERSE { (cipher, plain) } else { (plain, cipher) };
    let (len, keys, checksum) = (io.len(), key.unpack(), Zero::zeroed());
    let mut run = Crypt::<A, INVERSE> {
        keys,
        io,
        input_mask: *input,
        output_mask: *output,
        w: state.W,
        checksum,
    };
    drive::<A>(&mut run, len);
    (*input, *output, state.W) = (run.input_mask, run.output_mask, run.w);
    state.checksum = state.checksum ^ run.checksum.fold();
}
