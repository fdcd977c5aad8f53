//! A long text as a software pipeline, on x86.
//!
//! The masks and the mix take as many instructions as AES does, but other execution units. So the text
//! is cut into stretches of four vectors, and each turn of the loop works on four of them:
//!
//! ```text
//! the input masks of stretch s + 3
//! the first layer of stretch s + 2
//! the mix of stretch s + 1
//! the second layer and the output masks of stretch s
//! ```
//!
//! Filling and draining the pipeline costs as much as several stretches, so it runs on across the ends of
//! segments. An intermediate tag is `E(W) ^ ΔC`, and changes nothing but ΔC, which doubles once more. So
//! the stretch in which a segment ends needs two corrections, which [`InnerTags`] makes.

use super::stages::{Stages, add, in_subroutine};
use super::steps::{Segments, load_state, save_state};
use crate::mode::{Cipher, State};
use crate::primitive::key::Key;
use crate::primitive::masks::{self, BothSequences};
use crate::primitive::mix::Mix;
use aeadkit_common::aes::{Aes, Aes128Key, Blocks, RoundKeys};
use aeadkit_common::cpu::{Bits, Block, Vector, pin_reference};
use aeadkit_common::gf128::{double, double_times};
use aeadkit_common::mode::Io;
use aeadkit_common::secret::{Scratch, Verdict, Zero};
use aeadkit_common::{array, inlined};

type Stretch<A> = [Blocks<A>; 4];

/// The bytes in a stretch.
const fn stretch_len<A: Aes>() -> usize {
    4 * Blocks::<A>::BYTES
}

/// No segment may end while the pipeline fills or drains, which takes up to three stretches.
pub const fn shortest_segment<A: Aes>() -> usize {
    3 * stretch_len::<A>()
}

/// How many segments are decrypted in one pipeline. They stay in the first-level cache once moved.
const OPENED_AT_ONCE: usize = 8;

/// Does what `Steps::open_segments` does. It moves a few segments together, over their tags, and then
/// decrypts them in place.
#[inline(always)]
pub fn open_segments<A: Aes>(
    cipher: &impl Cipher<Block = A::V128>,
    segments: &mut Segments<'_, Key>,
    wire: &mut [u8],
) -> Verdict {
    let (len, mut verdict) = (segments.segment_len(), Verdict::if_zero(0));
    let total = wire.len() / (len + 16);
    for first in (0..total).step_by(OPENED_AT_ONCE) {
        let count = OPENED_AT_ONCE.min(total - first);
        let [received, computed] = &mut *Scratch([[[0; 16]; OPENED_AT_ONCE]; 2]);
        for (tag, index) in received[..count].iter_mut().zip(first..) {
            let on_wire = index * (len + 16);
            *tag = wire[on_wire + len..].as_chunks().0[0];
            wire.copy_within(on_wire..on_wire + len, index * len);
        }
        let text = &mut wire[first * len..][..count * len];
        crypt_segments::<A, true>(cipher, segments, text, &mut computed[..count]);
        verdict = verdict & Verdict::compare(computed.as_flattened(), received.as_flattened());
    }
    verdict
}

/// Encrypts or decrypts segments of at least [`shortest_segment`] bytes that lie together in `text`, and
/// sets each of `tags` to the one that should follow its segment.
#[inline(always)]
pub fn crypt_segments<A: Aes, const INVERSE: bool>(
    cipher: &impl Cipher<Block = A::V128>,
    segments: &mut Segments<'_, Key>,
    text: &mut [u8],
    tags: &mut [Block],
) {
    let mut state = load_state(segments.saved);
    let Some((last_tag, inner_tags)) = tags.split_last_mut() else { return };
    let inner_tags = &mut InnerTags::new(inner_tags, segments.segment_len());
    crypt::<A, INVERSE, true>(&segments.key.aes, &mut state, text.into(), inner_tags);
    state.intermediate_tag(cipher).store(last_tag);
    save_state(segments.saved, &state);
}

/// Takes a text of more than one stretch.
#[inline(always)]
pub fn crypt<A: Aes, const INVERSE: bool, const TAGS: bool>(
    key: &Aes128Key,
    state: &mut State<A::V128>,
    io: Io<'_>,
    tags: &mut InnerTags<'_, TAGS>,
) {
    in_subroutine::<A>(
        state,
        inlined!(move |state| {
            assert!(io.len() > stretch_len::<A>());
            let mut stages = Stages::<A, INVERSE>::new(state, io);
            run(&mut stages, key, tags);
            stages.save(state);
        }),
    );
}

#[inline(always)]
fn run<A: Aes, const INVERSE: bool, const TAGS: bool>(
    stages: &mut Stages<'_, A, INVERSE>,
    key: &Aes128Key,
    tags: &mut InnerTags<'_, TAGS>,
) {
    let keys = &key.unpack::<A::Many, INVERSE>();

    // Fill the pipeline.
    let size = stretch_len::<A>();
    let masks = masks::after::<_, 8>(stages.input_mask);
    let mut input_masks = array!(n => masks[4 + n]);
    let inputs = [stages.read(0, array!(n => masks[n])), stages.read(size, input_masks)];
    let [first, mut unmixed] = layers::<A, INVERSE>(keys, inputs, inlined!(|_| {}));
    let mut upcoming = masks::after(masks::last(input_masks, size));
    let mut masks = BothSequences::after([masks::last(upcoming, size), stages.output_mask]);
    let mut mix = Mix::<Blocks<A>, INVERSE>::after(stages.w);
    let mut mixed = array!(n => mix.apply(first[n]));

    while stages.io.len() > 2 * size {
        let (left, inputs) = (stages.io.len(), stages.read(2 * size, upcoming));
        let [next, outputs] = layers::<A, INVERSE>(
            keys,
            [inputs, mixed],
            inlined!(|n| {
                masks.step(n);
                // Without these barriers, LLVM does all the mask and mix work before the first AES
                // round, and not between the rounds.
                if n % 2 == 0 {
                    mixed[n / 2] = mix.apply(unmixed[n / 2].pin()).pin();
                }
            }),
        );
        let [mut later, mut output_masks] = masks.take();
        // ΔC and Y are on the input's side of the mix when decrypting, and on the output's otherwise.
        if const { TAGS && INVERSE } {
            tags.take_mask::<A>(
                &mut later,
                left.saturating_sub(3 * size),
                inlined!(|| masks.skip(0)),
            );
            tags.take_w::<A>(key, &next, left - 2 * size, inlined!(|| mix.w()));
        } else if const { TAGS } {
            tags.take_mask::<A>(&mut output_masks, left, inlined!(|| masks.skip(1)));
            tags.take_w::<A>(
                key,
                &mixed,
                left - size,
                inlined!(|| mix.w() ^ add(Zero::zeroed(), &mixed, size).fold()),
            );
        }
        stages.write(size, outputs, output_masks);
        stages.output_mask = masks::last(output_masks, size);
        (unmixed, input_masks, upcoming) = (next, upcoming, later);
    }

    // Drain it. Only the last stretch may be partial.
    let (len, masks) = (stages.io.len() - size, masks::after::<_, 8>(stages.output_mask));
    let (last, last_masks) = (stages.mix_last(&mut mix, unmixed, len), array!(n => masks[4 + n]));
    let outputs = layers::<A, INVERSE>(keys, [mixed, last], inlined!(|_| {}));
    stages.write(size, outputs[0], array!(n => masks[n]));
    stages.write(len, outputs[1], last_masks);
    stages.input_mask = double_times(input_masks[0].lane(0), len / 16 - 1);
    stages.output_mask = double_times(last_masks[0].lane(0), len / 16 - 1);
}

/// AES on two stretches at once, with `between_rounds(0)` to `between_rounds(7)` among its rounds.
#[inline(always)]
fn layers<A: Aes, const INVERSE: bool>(
    keys: &RoundKeys<A::Many, INVERSE>,
    [a, b]: [Stretch<A>; 2],
    between_rounds: impl FnMut(usize),
) -> [Stretch<A>; 2] {
    let inputs = array!(n => if n < 4 { a[n] } else { b[n - 4] });
    let both = keys.apply_beside::<8>(inputs, between_rounds);
    [array!(n => both[n]), array!(n => both[4 + n])]
}

/// The tags between the segments of one text. `E(W)` and ΔC are known in different turns of the loop, so
/// each is added to its tag when it passes.
///
/// Without `TAGS` there are none. Such a text has its own copy of the loop, which spills less.
pub struct InnerTags<'a, const TAGS: bool> {
    tags: &'a mut [Block],
    segment_len: usize,
    next_mask: NextTag,
    next_w: NextTag,
}

/// The first tag that still lacks one of its two terms.
#[derive(Clone, Copy)]
struct NextTag {
    index: usize,
    /// How many bytes of text follow the tag. It is 0 once no tag is left.
    followed_by: usize,
}

impl NextTag {
    /// If the tag falls in the stretch that starts `left` bytes before the end of the text, returns its
    /// index and its offset in the stretch, and moves on by one segment.
    #[inline(always)]
    fn take<A: Aes>(&mut self, left: usize, segment_len: usize) -> Option<(usize, usize)> {
        let Self { index, followed_by } = *self;
        if followed_by <= left.saturating_sub(stretch_len::<A>()) {
            return None;
        }
        *self = Self { index: index + 1, followed_by: followed_by - segment_len };
        Some((index, left - followed_by))
    }
}

impl InnerTags<'_, false> {
    /// For a text that has no tag inside it.
    #[inline(always)]
    pub fn none() -> Self {
        Self::new(&mut [], 0)
    }
}

impl<'a, const TAGS: bool> InnerTags<'a, TAGS> {
    /// For a text that has one whole segment more than there are `tags`.
    #[inline(always)]
    fn new(tags: &'a mut [Block], segment_len: usize) -> Self {
        tags.fill([0; 16]);
        let first = NextTag { index: 0, followed_by: tags.len() * segment_len };
        Self { tags, segment_len, next_mask: first, next_w: first }
    }

    /// If a tag falls among these masks ΔC, it takes the one at its place. The later ones are then
    /// doubled, and `skip` must do the same for those of later stretches.
    #[inline(always)]
    fn take_mask<A: Aes>(&mut self, masks: &mut Stretch<A>, left: usize, skip: impl FnOnce()) {
        if let Some((index, offset)) = self.next_mask.take::<A>(left, self.segment_len) {
            self.add_to_tag(index, double_times(masks[0].lane(0), offset / 16));
            *masks = array!(n => {
                let before_tag = Blocks::<A>::first_bytes(offset.saturating_sub(n * Blocks::<A>::BYTES));
                before_tag.select(masks[n], double(masks[n]))
            });
            skip();
        }
    }

    /// If a tag falls among these values Y, it takes `E(W)`. W there is the W before the stretch, plus
    /// each Y up to the tag.
    #[inline(always)]
    fn take_w<A: Aes>(
        &mut self,
        key: &Aes128Key,
        y: &Stretch<A>,
        left: usize,
        w_before: impl FnOnce() -> A::V128,
    ) {
        if let Some((index, offset)) = self.next_w.take::<A>(left, self.segment_len) {
            let w = w_before() ^ add(Zero::zeroed(), y, offset).fold();
            // Without the barrier, LLVM loads these round keys before the loop, and spills them.
            self.add_to_tag(index, pin_reference(key).for_encryption::<A::One>().apply_one(w));
        }
    }

    #[inline(always)]
    fn add_to_tag<B: Vector>(&mut self, index: usize, term: B) {
        let tag = &mut self.tags[index];
        (B::load(tag) ^ term).store(tag);
    }
}
