//! MRS on many messages side by side, one step of the mode at a time.

use super::lanes::Lanes;
use super::{RATE, absorb, hash_start, lengths, stream_start, xor_pieces};
use crate::cipher::{Key, Tag, split_tail};
use crate::permutation::{BLOCK, Bytes, Cpu, Job, Many, One};
use aead::consts::{U16, U32};
use aeadkit_common::SizedMessage;
use aeadkit_common::internal::scheduler::{self, Lanes as _};
use aeadkit_common::internal::{Secret, Simd, Verdict, Words, conclude};
use core::marker::PhantomData;

pub type Message<'a> = SizedMessage<'a, U16, U32>;

/// How many messages have their states on the stack at once.
const WINDOW: usize = 32;

/// Encrypts or decrypts a batch, and says whether it did. Without vectors it gains nothing.
pub struct Batch<'a, 'data> {
    pub key: &'a Key,
    pub messages: &'a mut [Message<'data>],
    pub sealing: bool,
}

impl Job for Batch<'_, '_> {
    type Output = bool;

    #[inline(always)]
    fn run<C: Cpu>(self) -> bool {
        let Self { key, messages, sealing } = self;
        if const { C::Many::COUNT == 1 } || messages.len() <= Lanes::<C::Many>::FEW {
            return false;
        }
        let mut sponges = Sponges::<C> { key, states: Secret::default(), cpu: PhantomData };
        for window in scheduler::windows::<_, WINDOW>(messages) {
            let ranks = scheduler::longest_first::<WINDOW>(window.iter().map(|m| m.buffer.len()));
            let mut sorted = [const { None }; WINDOW];
            window.iter_mut().zip(ranks).for_each(|(m, rank)| sorted[usize::from(rank)] = Some(m));

            if !sealing {
                sponges.xor_keystreams(&mut sorted, sealing);
            }
            sponges.hash(&sorted);
            for (state, message) in sponges.states.iter().zip(sorted.iter_mut().flatten()) {
                let tag = &state[..size_of::<Tag>()];
                if sealing {
                    message.tag.copy_from_slice(tag);
                } else {
                    conclude(message, Verdict::compare(tag, &message.tag));
                }
            }
            if sealing {
                sponges.xor_keystreams(&mut sorted, sealing);
            }
        }
        true
    }
}

/// The messages of a window, longest first, and then `None`.
type Sorted<'a, 'data> = [Option<&'a mut Message<'data>>; WINDOW];

/// One state for each message of a window.
struct Sponges<'a, C> {
    key: &'a Key,
    states: Secret<[Bytes; WINDOW]>,
    cpu: PhantomData<C>,
}

impl<C: Cpu> Sponges<'_, C> {
    /// Leaves each message's tag at the start of its state.
    #[inline(always)]
    fn hash(&mut self, messages: &Sorted<'_, '_>) {
        let mut strings = [[&[][..]; WINDOW]; 2];
        let count = messages.iter().flatten().count();
        for (i, message) in messages.iter().flatten().enumerate() {
            self.states[i] = C::One::from_words(hash_start(self.key, &message.nonce.0)).first();
            (strings[0][i], strings[1][i]) = (message.associated_data, &*message.buffer);
        }
        for strings in &strings {
            self.absorb(&strings[..count]);
        }
        let everyone = u32::MAX >> (u32::BITS as usize - count);
        self.permute(everyone);
        for (i, state) in self.states[..count].iter_mut().enumerate() {
            let lengths = C::One::from_words(lengths(strings[0][i].len(), strings[1][i].len()));
            *state = (lengths ^ One::load(state)).first();
        }
        self.permute(everyone);
    }

    #[inline(always)]
    fn absorb(&mut self, strings: &[&[u8]]) {
        let rounds = self.key.rounds;
        scheduler::run_blocks(
            &mut Lanes::<C::Many>::new(),
            BLOCK,
            self.states.iter_mut().zip(strings.iter().copied()),
            #[inline(always)]
            |lanes, streams, len| lanes.absorb::<C::Simd>(streams, len, rounds),
            #[inline(always)]
            |state, data| *state = absorb(C::One::load(state), split_tail(data).0, rounds).first(),
        );
        self.permute(with_tails(strings.iter().map(|string| string.len()), BLOCK));
        for (state, string) in self.states.iter_mut().zip(strings) {
            let (_, tail) = split_tail(string);
            if !tail.is_empty() {
                *state = (C::One::load(state) ^ One::load_tail(tail)).first();
            }
        }
    }

    /// Encrypts or decrypts each message under its tag.
    #[inline(always)]
    fn xor_keystreams(&mut self, messages: &mut Sorted<'_, '_>, sealing: bool) {
        C::Simd::call(
            #[inline(always)]
            move || {
                self.start_streams(messages);
                self.xor_pieces(messages, sealing);
                self.xor_tails(messages);
            },
        );
    }

    #[inline(always)]
    fn start_streams(&mut self, messages: &Sorted<'_, '_>) {
        for (state, message) in self.states.iter_mut().zip(messages.iter().flatten()) {
            *state = C::One::from_words(stream_start(self.key, &message.tag.0)).first();
        }
    }

    #[inline(always)]
    fn xor_pieces(&mut self, messages: &mut Sorted<'_, '_>, sealing: bool) {
        let rounds = self.key.rounds;
        scheduler::run_blocks(
            &mut Lanes::<C::Many>::new(),
            RATE,
            self.states.iter_mut().zip(messages.iter_mut().flatten().map(|m| &mut *m.buffer)),
            #[inline(always)]
            |lanes, streams, len| lanes.xor_pieces::<C::Simd>(streams, len, rounds, sealing),
            #[inline(always)]
            |state, data| {
                *state = xor_pieces(C::One::load(state), &mut data.into(), rounds, sealing).first()
            },
        );
    }

    #[inline(always)]
    fn xor_tails(&mut self, messages: &mut Sorted<'_, '_>) {
        self.permute(with_tails(messages.iter().flatten().map(|m| m.buffer.len()), RATE));
        for (state, message) in self.states.iter().zip(messages.iter_mut().flatten()) {
            let tail = message.buffer.as_chunks_mut::<RATE>().1;
            if !tail.is_empty() {
                (C::One::load(state) ^ One::load_tail(tail)).store_tail(tail);
            }
        }
    }

    /// Permutes state i for each bit i of `wanted`.
    #[inline(always)]
    fn permute(&mut self, mut wanted: u32) {
        let (rounds, width) = (self.key.rounds, C::Many::COUNT);
        C::Simd::call(
            #[inline(always)]
            move || {
                for group in self.states.chunks_exact_mut(width) {
                    if wanted & ((1 << width) - 1) != 0 {
                        let words = Many::by_words(C::Many::load_blocks(group.as_flattened()));
                        let blocks = Many::by_blocks(Many::permute::<C::Simd>(words, rounds));
                        for i in 0..16 {
                            if wanted >> (i / C::Many::PER_BLOCK) & 1 == 1 {
                                blocks[i]
                                    .write_le(&mut group.as_flattened_mut()[i * C::Many::BYTES..]);
                            }
                        }
                    }
                    wanted >>= width;
                }
            },
        );
    }
}

/// Bit i is set if length i is not a multiple of `block`.
#[inline(always)]
fn with_tails(lengths: impl Iterator<Item = usize>, block: usize) -> u32 {
    lengths.enumerate().fold(0, |set, (i, len)| set | u32::from(len % block != 0) << i)
}
