//! The secret inputs of the cases. Nonces, tweaks and associated data are taken from the same bytes.

use crate::marks::conceal;
use crate::traits::FromKey;
use crate::{SplitMix, Wire};
use aead::Buffer;
use aead::array::{Array, ArraySize};
use aeadkit_common::Backend;
use aeadkit_common::secret::wiping_stack;
use core::cell::{RefCell, RefMut};
use core::panic::Location;

/// More than the longest message and its tags.
pub const CAPACITY: usize = 10_000;

/// The secret inputs, and the buffers of the cases. Keeping those here keeps them out of the measured
/// stack.
pub struct Secrets {
    bytes: [u8; CAPACITY],
    /// A mask with one bit set at a secret position, with which [`damage`](Self::damage) forges a tag.
    damage: [u8; 16],
    buffers: [RefCell<[u8; CAPACITY]>; 2],
    /// The hooks that inspect the stack around each [`call`](Self::call).
    pub watcher: Watcher,
}

/// Hooks that run just before and just after a call, from the same stack frame.
#[derive(Clone, Copy)]
pub struct Watcher {
    /// Runs before the call.
    pub before: extern "C" fn(),
    /// Runs after the call, and gets its location in the source.
    pub after: extern "C" fn(&'static Location<'static>),
    /// Receives bytes that are public, and which a call may therefore leave on the stack.
    pub published: fn(&[u8]),
}

impl Secrets {
    /// How many secrets a comparison of traces uses.
    pub const COUNT: u32 = 4;

    /// All zeros, and not yet marked as secret.
    pub const fn blank() -> Self {
        let buffers = [const { RefCell::new([0; CAPACITY]) }; 2];
        extern "C" fn before() {}
        extern "C" fn after(_: &Location<'_>) {}
        Self {
            bytes: [0; CAPACITY],
            damage: [0; 16],
            buffers,
            watcher: Watcher { before, after, published: |_| {} },
        }
    }

    /// Makes one call of a crate, after which nothing secret may be left below the stack pointer.
    ///
    /// `work` gets its own frame, so that code inlined from the crate is checked too. The result is
    /// stored in the frame of the caller, and is not checked.
    #[inline(always)]
    #[track_caller]
    pub fn call<R>(&self, work: impl FnOnce() -> R) -> R {
        #[inline(never)]
        fn in_own_frame<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        let _watch = self.watch();
        in_own_frame(work)
    }

    /// [`call`](Self::call) for `work` that moves a secret value. The copy that a move leaves is the
    /// caller's, so the frame of `work` itself is zeroed.
    #[inline(always)]
    #[track_caller]
    pub fn call_moving<R>(&self, work: impl FnOnce() -> R) -> R {
        let _watch = self.watch();
        wiping_stack(0, work)
    }

    /// Runs the watcher now, and again when the result is dropped.
    #[inline(always)]
    #[track_caller]
    fn watch(&self) -> impl Sized {
        struct Watch(Watcher, &'static Location<'static>);
        impl Drop for Watch {
            #[inline(always)]
            fn drop(&mut self) {
                (self.0.after)(self.1);
            }
        }
        (self.watcher.before)();
        Watch(self.watcher, Location::caller())
    }

    /// A nonce that shares no bytes with the first keys, and may stay on the stack.
    pub fn nonce<N: ArraySize>(&self) -> Array<u8, N> {
        self.nth_nonce(0)
    }

    /// Another such nonce for each `number` below 300.
    pub fn nth_nonce<N: ArraySize>(&self, number: usize) -> Array<u8, N> {
        let nonce = self.key(600 + number);
        self.publish(&nonce);
        nonce
    }

    /// Says that `bytes` are sent in clear, as a ciphertext or a tag is, and so may stay on the stack.
    pub fn publish(&self, bytes: &[u8]) {
        (self.watcher.published)(bytes);
    }

    /// Secret 0 is all zeros, secret 1 all ones, and the others are pseudo-random.
    pub fn choose(&mut self, index: u32) {
        match index {
            0 => self.bytes.fill(0),
            1 => self.bytes.fill(0xff),
            _ => SplitMix::new(index.into()).fill(&mut self.bytes),
        }
        self.damage = (1_u128 << (index * 41 % 128)).to_le_bytes();
        conceal(&mut self.bytes);
        conceal(&mut self.damage);
    }

    /// Some secret bytes.
    pub fn bytes(&self, len: usize) -> &[u8] {
        &self.bytes[CAPACITY - len..]
    }

    /// A key, nonce or block. Each `variant` is a new sample for the comparison of traces.
    pub fn key<N: ArraySize>(&self, variant: usize) -> Array<u8, N> {
        self.bytes[variant % 1000..][..N::USIZE].try_into().expect("N bytes")
    }

    #[inline(always)]
    pub(crate) fn keyed<K: FromKey>(&self, variant: usize, backend: Backend) -> K {
        let key = &self.key(variant);
        self.call(|| K::from_key(key, backend))
    }

    pub(crate) fn message(&self, len: usize) -> Wire<RefMut<'_, [u8]>> {
        let free = self.buffers.iter().find_map(|buffer| buffer.try_borrow_mut().ok());
        let memory: RefMut<'_, [u8]> = free.expect("a free buffer");
        let mut wire = Wire { memory, len: 0 };
        wire.extend_from_slice(self.bytes(len)).expect("room");
        wire
    }

    /// Flips a bit at a secret position near the end. A tag comparison that stops at the first
    /// difference then takes another path for each secret.
    pub fn damage(&self, bytes: &mut [u8]) {
        for (at, change) in (0..bytes.len()).rev().cycle().zip(self.damage) {
            bytes[at] ^= change;
        }
        self.publish(bytes);
    }
}
