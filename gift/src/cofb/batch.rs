//! Many messages at once, one in each lane of eight vectors.

use super::{Chain, body_len, pad, triple, triplings};
use crate::rounds::{Block128, Layout, Planes, Schedule, Serial, SerialJob};
use aead::consts::U16;
use aeadkit_common::SizedMessage;
use aeadkit_common::internal::scheduler::{self, Data, MAX_LANES, Streams};
use aeadkit_common::internal::{
    Bits, Block, Kernel, Secret, Simd, Vector, Verdict, Words, Zero, conclude,
};
use core::marker::PhantomData;

type Message<'a> = SizedMessage<'a, U16, U16>;

/// A step of all lanes costs about as much as this many steps of one message.
const FEW: usize = 2;
/// How many messages are sorted and scheduled together.
const WINDOW: usize = 4 * MAX_LANES;

/// Encrypts or decrypts the batch, unless one message at a time is faster. Says whether it did.
pub fn run(key: &Schedule<Block128>, messages: &mut [Message<'_>], open: bool) -> bool {
    messages.len() > FEW && key.backend().run(Batch { key, messages, open })
}

struct Batch<'a, 'm> {
    key: &'a Schedule<Block128>,
    messages: &'a mut [Message<'m>],
    open: bool,
}

impl Kernel for Batch<'_, '_> {
    type Output = bool;

    #[inline(always)]
    fn run<S: Simd>(self) -> bool {
        if const { S::REGISTERS == 0 } {
            return false;
        }
        let mut planes = Planes::<S>::empty();
        planes.expand(self.key);
        self.key.run_serial::<S, _>(WithPlanes(self, &planes));
        true
    }
}

struct WithPlanes<'a, 'm, S>(Batch<'a, 'm>, &'a Planes<S>);

impl<S: Simd> SerialJob for WithPlanes<'_, '_, S> {
    type Output = ();

    #[inline(always)]
    fn run<C: Serial>(self, serial: &C) {
        let Self(Batch { messages, open, .. }, planes) = self;
        let lanes = Lanes { y: Secret::default(), masks: Secret::default(), level: PhantomData };
        let mut machine = Machine { planes, serial, lanes };
        for window in scheduler::windows::<_, WINDOW>(messages) {
            machine.window(window, open);
        }
    }
}

/// One message's Y and L.
#[derive(Clone, Copy)]
struct State {
    y: Block,
    mask: u64,
}

impl Zero for State {
    #[inline(always)]
    fn zeroed() -> Self {
        Self { y: [0; 16], mask: 0 }
    }
}

impl State {
    /// Replaces Y with the cipher's input for a last block.
    #[inline(always)]
    fn feed_last<B: Vector>(&mut self, padded: B, triplings: usize) {
        self.mask = triple(self.mask, triplings);
        self.y = feed(B::load(&self.y), B::splat_u128(self.mask.into()), padded).to_block();
    }
}

/// `block ^ G(y) ^ (L || 0)`, where each lane of `masks` is L as a little-endian number.
#[inline(always)]
fn feed<V: Vector>(y: V, masks: V, block: V) -> V {
    let rotated = y.swap_bytes::<u64>().rotr::<u64>(63);
    let added = masks.zip_low::<u64>(rotated).swap_bytes::<u64>();
    block.xor3(added, y.shift_bytes_down(8))
}

struct Lanes<S> {
    y: Secret<[Block; MAX_LANES]>,
    masks: Secret<[Block; MAX_LANES]>,
    level: PhantomData<S>,
}

impl<S: Simd> scheduler::Lanes for Lanes<S> {
    type State = State;
    const WIDTH: usize = 8 * S::Wide::LANES;
    const FEW: usize = FEW;

    #[inline(always)]
    fn enter(&mut self, lane: usize, state: &State) {
        (self.y[lane], self.masks[lane]) = (state.y, u128::from(state.mask).to_le_bytes());
    }

    #[inline(always)]
    fn leave(&self, lane: usize, state: &mut State) {
        *state = State { y: self.y[lane], mask: u64::read_le(&self.masks[lane]) };
    }
}

impl<S: Simd> Lanes<S> {
    /// Takes in the block at `offset` of every stream, and replaces it if it is a message's.
    #[inline(always)]
    fn step<D: Data>(
        &mut self,
        planes: &Planes<S>,
        streams: &mut Streams<D>,
        offset: usize,
        open: bool,
    ) {
        for vector in 0..8 {
            let first = vector * S::Wide::LANES;
            let (y_bytes, mask_bytes) =
                (self.y[first..].as_flattened_mut(), self.masks[first..].as_flattened_mut());
            let (y, masks) = (S::Wide::load(y_bytes), S::Wide::load(mask_bytes));
            let carries = S::Wide::zeroed().sub::<u64>(masks.shr::<u64>(63));
            let masks = masks.shl::<u64>(1).xor_and(carries, Vector::splat_word(0x1b_u64));
            masks.store(mask_bytes);

            let input = S::Wide::from_lanes(
                #[inline(always)]
                |lane| {
                    if const { !D::WRITABLE } {
                        return S::V128::load(streams.input(first + lane, offset, 16));
                    }
                    let bytes = streams.output(first + lane, offset, 16);
                    let input = S::V128::load(bytes);
                    (input ^ S::V128::load(&y_bytes[16 * lane..])).store(bytes);
                    input
                },
            );
            feed(y, masks, if open { input ^ y } else { input }).store(y_bytes);
        }
        planes.encrypt_group(&mut *self.y);
    }
}

struct Machine<'a, S, C> {
    planes: &'a Planes<S>,
    serial: &'a C,
    lanes: Lanes<S>,
}

impl<S: Simd, C: Serial> Machine<'_, S, C> {
    #[inline(always)]
    fn window(&mut self, window: &mut [Message<'_>], open: bool) {
        let ranks =
            scheduler::longest_first::<WINDOW>(window.iter().map(|message| message.buffer.len()));
        let (mut sorted, mut states) =
            ([const { None }; WINDOW], Secret::<[State; WINDOW]>::default());
        let (sorted, states) = (&mut sorted[..window.len()], &mut states[..window.len()]);
        let with_message = window.iter().filter(|message| !message.buffer.is_empty()).count();
        for (message, rank) in window.iter_mut().zip(ranks) {
            states[usize::from(rank)].y = message.nonce.0;
            sorted[usize::from(rank)] = Some(message);
        }
        self.encrypt(states);

        for state in &mut *states {
            state.mask = u64::read_le(&state.y).swap_bytes();
        }
        let ads = sorted.iter().flatten().map(|message| message.associated_data);
        self.blocks(states.iter_mut().zip(ads.map(|ad| &ad[..body_len(ad.len())])), false);
        for (state, message) in states.iter_mut().zip(sorted.iter().flatten()) {
            let last = &message.associated_data[body_len(message.associated_data.len())..];
            let no_message = if message.buffer.is_empty() { 2 } else { 0 };
            state.feed_last(pad::<S::V128>(last), triplings(last.len()) + no_message);
        }
        self.encrypt(states);

        let bodies = sorted.iter_mut().flatten().map(|message| {
            let len = body_len(message.buffer.len());
            &mut message.buffer[..len]
        });
        self.blocks(states.iter_mut().zip(bodies), open);
        // The empty messages are sorted to the end.
        for (state, message) in states[..with_message].iter_mut().zip(sorted.iter_mut().flatten()) {
            let start = body_len(message.buffer.len());
            let last = &mut message.buffer[start..];
            let (input, len) = (S::V128::load_nth(last, 0), last.len());
            let output = input ^ S::V128::load(&state.y);
            output.store_nth(last, 0);
            let plaintext = if open { output.clip_nth(len, 0) } else { input };
            state.feed_last(plaintext ^ Vector::byte_at(len, 0x80), triplings(len));
        }
        self.encrypt(&mut states[..with_message]);

        for (state, message) in states.iter().zip(sorted.iter_mut().flatten()) {
            if open {
                conclude(message, Verdict::compare(&state.y, &message.tag));
            } else {
                message.tag.0 = state.y;
            }
        }
    }

    /// Encrypts each Y.
    #[inline(always)]
    fn encrypt(&mut self, states: &mut [State]) {
        let Self { planes, serial, lanes } = self;
        S::call(
            #[inline(always)]
            || {
                scheduler::run_once(
                    lanes,
                    states.iter_mut(),
                    #[inline(always)]
                    |lanes| planes.encrypt_group(&mut *lanes.y),
                    #[inline(always)]
                    |state| {
                        let y = serial.encrypt(C::enter(Layout::Slices, C::Block::load(&state.y)));
                        state.y = C::leave(Layout::Slices, y).to_block();
                    },
                )
            },
        );
    }

    /// Takes in whole blocks of associated data or of a message, none of which is the last.
    #[inline(always)]
    fn blocks<'s, D: Data>(&mut self, jobs: impl Iterator<Item = (&'s mut State, D)>, open: bool) {
        let Self { planes, serial, lanes } = self;
        scheduler::run_blocks(
            lanes,
            16,
            jobs,
            #[inline(always)]
            |lanes, streams, len| {
                for offset in (0..len).step_by(16) {
                    lanes.step(planes, streams, offset, open);
                }
            },
            #[inline(always)]
            |state, mut data| {
                let y = C::enter(Layout::Slices, C::Block::load(&state.y));
                let mut chain = Chain { cipher: *serial, y, mask: state.mask };
                if const { D::WRITABLE } {
                    chain.body(data.output().into(), open);
                } else {
                    chain.associated_data(data.input());
                }
                *state = State { y: chain.output().to_block(), mask: chain.mask };
            },
        );
    }
}
