//! Whole blocks of text, a stretch of vectors at a time. Each stretch goes through five stages in turn:
//! the input masks, a layer of AES, the mix, a second layer, and the output masks.
//!
//! Decryption has the same stages, with the inverse cipher and the two sequences of masks exchanged.

use crate::mode::State;
use crate::primitive::masks;
use crate::primitive::mix::Mix;
use aeadkit_common::aes::{Aes, Aes128Key, Blocks, RoundKeys, Rounds};
use aeadkit_common::cpu::{
    Vector, align_frame, clip_nth, load_blocks, pin_reference, store_blocks,
};
use aeadkit_common::mode::Io;
use aeadkit_common::secret::Zero;
use aeadkit_common::{array, each, inlined};

/// Takes a text that fits in `N` vectors.
#[inline(always)]
pub fn once<A: Aes, const INVERSE: bool, const N: usize>(
    key: &Aes128Key,
    state: &mut State<A::V128>,
    io: Io<'_>,
) {
    let mut stages = Stages::<A, INVERSE>::new(state, io);
    if const { A::ROUND_REGISTERS >= 32 || A::Many::KEY_FIRST } {
        let keys = key.unpack::<A::Many, INVERSE>();
        stages.take_stretch::<N>(inlined!(|blocks| keys.apply(blocks)));
    } else if const { INVERSE } {
        // Round keys that are kept from one layer to the next are spilled at their full width, and that
        // stack must then be wiped. With the barriers, each layer loads them from 16 bytes each.
        let narrow = key.unpack::<A::One, true>();
        stages.take_stretch::<N>(inlined!(|blocks| {
            let narrow = &pin_reference(&narrow).0;
            let keys = array!(r => A::Many::enter(Vector::splat(A::One::leave(narrow[r], 0)), 0));
            RoundKeys::<A::Many, true>(keys).apply(blocks)
        }));
    } else {
        stages.take_stretch::<N>(inlined!(|blocks| {
            pin_reference(key).for_encryption::<A::Many>().apply(blocks)
        }));
    }
    stages.save(state);
}

/// Takes a text that is not empty, one vector at a time.
#[inline(always)]
pub fn by_ones<A: Aes, const INVERSE: bool>(
    key: &Aes128Key,
    state: &mut State<A::V128>,
    io: Io<'_>,
) {
    let (keys, mut stages) =
        (key.unpack::<A::Many, INVERSE>(), Stages::<A, INVERSE>::new(state, io));
    loop {
        stages.take_stretch::<1>(inlined!(|blocks| keys.apply(blocks)));
        if stages.io.is_empty() {
            return stages.save(state);
        }
    }
}

/// Takes eight vectors at a time, in a loop that has no code for a partial stretch, and then the rest.
#[inline(always)]
pub fn by_eights<A: Aes, const INVERSE: bool>(
    key: &Aes128Key,
    state: &mut State<A::V128>,
    io: Io<'_>,
) {
    let (keys, mut stages) =
        (key.unpack::<A::Many, INVERSE>(), Stages::<A, INVERSE>::new(state, io));
    let (size, mut mix) = (8 * Blocks::<A>::BYTES, Mix::<Blocks<A>, INVERSE>::after(stages.w));
    while stages.io.len() >= size {
        let [input_masks, output_masks] =
            array!(i => masks::after::<_, 8>([stages.input_mask, stages.output_mask][i]));
        let unmixed = keys.apply_then_xor(stages.read(0, input_masks));
        let outputs = keys.apply_then_xor(array!(n => mix.apply(unmixed[n])));
        stages.write(size, outputs, output_masks);
        (stages.input_mask, stages.output_mask) =
            (masks::last(input_masks, size), masks::last(output_masks, size));
    }
    stages.w = mix.w();
    match stages.io.len() {
        0 => {}
        len if len <= size / 2 => stages.take_stretch::<4>(inlined!(|blocks| keys.apply(blocks))),
        _ => stages.take_stretch::<8>(inlined!(|blocks| keys.apply(blocks))),
    }
    stages.save(state);
}

/// Runs `form` in a frame of its own, so that a shorter message need not wipe the stack that it spills to.
#[inline(always)]
pub fn in_subroutine<A: Aes>(state: &mut State<A::V128>, form: impl FnOnce(&mut State<A::V128>)) {
    // Only the copy's address is taken, so the caller's state can stay in registers.
    let mut copy = *state;
    let in_memory = &mut copy;
    A::call(inlined!(move || {
        if const { Blocks::<A>::LANES > 1 } {
            align_frame();
        }
        form(in_memory);
    }));
    *state = copy;
}

/// A text on its way through the stages, with the mode's state.
pub struct Stages<'a, A: Aes, const INVERSE: bool> {
    /// What has not been written yet.
    pub io: Io<'a>,
    pub input_mask: A::V128,
    pub output_mask: A::V128,
    pub w: A::V128,
    /// The XOR of the plaintext since [`new`](Self::new), lane by lane.
    checksum: Blocks<A>,
}

impl<'a, A: Aes, const INVERSE: bool> Stages<'a, A, INVERSE> {
    #[inline(always)]
    pub fn new(state: &State<A::V128>, io: Io<'a>) -> Self {
        let (plain, cipher) = (state.delta_M, state.delta_C);
        let (input_mask, output_mask) = if INVERSE { (cipher, plain) } else { (plain, cipher) };
        Self { io, input_mask, output_mask, w: state.W, checksum: Zero::zeroed() }
    }

    /// Brings `state` up to date.
    #[inline(always)]
    pub fn save(&self, state: &mut State<A::V128>) {
        let (input, output) = (self.input_mask, self.output_mask);
        (state.delta_M, state.delta_C) = if INVERSE { (output, input) } else { (input, output) };
        state.W = self.w;
        state.checksum = state.checksum ^ self.checksum.fold();
    }

    /// Takes the next `N` vectors, or as much of them as is left, through all the stages. `layer` is AES.
    #[inline(always)]
    fn take_stretch<const N: usize>(&mut self, layer: impl Fn([Blocks<A>; N]) -> [Blocks<A>; N]) {
        let len = self.io.len().min(N * Blocks::<A>::BYTES);
        let (mut mix, masks) = (Mix::after(self.w), masks::after::<_, N>(self.input_mask));
        let inputs = self.read(0, masks);
        self.input_mask = masks::last(masks, len);
        let mixed = self.mix_last(&mut mix, layer(inputs), len);
        let (outputs, masks) = (layer(mixed), masks::after(self.output_mask));
        self.write(len, outputs, masks);
        self.output_mask = masks::last(masks, len);
    }

    /// Reads and masks the stretch that starts `ahead` bytes on.
    #[inline(always)]
    pub fn read<const N: usize>(&mut self, ahead: usize, masks: [Blocks<A>; N]) -> [Blocks<A>; N] {
        let blocks = load::<_, N>(&self.io.input()[ahead..]);
        if const { !INVERSE } {
            self.checksum = add(self.checksum, &blocks, usize::MAX);
        }
        array!(n => blocks[n] ^ masks[n])
    }

    /// Mixes a stretch of which only `len` bytes count, and keeps the W that follows them.
    #[inline(always)]
    pub fn mix_last<const N: usize>(
        &mut self,
        mix: &mut Mix<Blocks<A>, INVERSE>,
        stretch: [Blocks<A>; N],
        len: usize,
    ) -> [Blocks<A>; N] {
        // Each Y is the XOR of the W before and after it, so their sum gives W wherever the text ends.
        let (w, mixed) = (mix.w(), array!(n => mix.apply(stretch[n])));
        self.w = w ^ add(Zero::zeroed(), if INVERSE { &stretch } else { &mixed }, len).fold();
        mixed
    }

    /// Masks and writes the next `len` bytes.
    #[inline(always)]
    pub fn write<const N: usize>(
        &mut self,
        len: usize,
        blocks: [Blocks<A>; N],
        masks: [Blocks<A>; N],
    ) {
        let (mut io, outputs) = (self.io.take(len), array!(n => blocks[n] ^ masks[n]));
        each!(n in N => store_blocks(outputs[n], io.output(), n));
        if const { INVERSE } {
            self.checksum = add::<_, N>(self.checksum, &outputs, len);
        }
    }
}

/// Up to `N` vectors of whole blocks, and then zeros.
#[inline(always)]
pub fn load<V: Vector, const N: usize>(blocks: &[u8]) -> [V; N] {
    if const { N >= 4 } && blocks.len() >= N * V::BYTES {
        array!(n => V::load(&blocks[n * V::BYTES..]))
    } else {
        array!(n => load_blocks::<V>(blocks, n))
    }
}

/// Adds the first `len` bytes of `terms` to a sum.
#[inline(always)]
pub fn add<V: Vector, const N: usize>(mut sum: V, terms: &[V; N], len: usize) -> V {
    each!(n in N => sum = sum ^ clip_nth(terms[n], len, n));
    // Without the barrier, LLVM postpones the sum, and spills its terms until then.
    sum.pin()
}
