//! The work behind each row of the table.

use crate::platform::{counts_mark, print};
use aead::{AeadInOut, Buffer, Nonce, array::Array};
use aeadkit_common::{AeadBatch, Backend, Message, WithBackend};
use cipher::BlockCipherEncrypt;
use core::hint::black_box;

/// The bytes in the short run, and the extra ones in the long run: whole batches for every kernel.
const STEP: usize = 3072;
/// The messages in a batch.
const MESSAGES: usize = 16;

/// A message with room to expand.
#[derive(Clone)]
#[repr(C, align(64))]
struct Wire {
    bytes: [u8; 2 * STEP + 256],
    len: usize,
}

impl AsRef<[u8]> for Wire {
    fn as_ref(&self) -> &[u8] {
        &self.bytes[..self.len]
    }
}

impl AsMut<[u8]> for Wire {
    fn as_mut(&mut self) -> &mut [u8] {
        &mut self.bytes[..self.len]
    }
}

impl Buffer for Wire {
    fn extend_from_slice(&mut self, more: &[u8]) -> aead::Result<()> {
        self.bytes[self.len..][..more.len()].copy_from_slice(more);
        self.len += more.len();
        Ok(())
    }

    fn truncate(&mut self, len: usize) {
        self.len = len.min(self.len);
    }
}

fn short_and_long() -> [Wire; 2] {
    [STEP, 2 * STEP].map(|len| Wire { bytes: [0; _], len })
}

/// Runs rows on one back end.
pub struct Rows(pub Backend);

impl Rows {
    pub fn keyed<K: WithBackend>(&self) -> K {
        K::with_backend(black_box(&Array::default()), self.0)
    }

    pub fn aead<A: AeadInOut + WithBackend>(&self, name: &str) {
        let (cipher, nonce, wires) = (self.keyed::<A>(), Array::default(), &mut short_and_long());
        self.row(name, "encrypt", wires, &mut |wire| {
            cipher.encrypt_in_place(black_box(&nonce), &[], wire).expect("it has room");
        });
        self.row(name, "decrypt", wires, &mut |wire| {
            cipher.decrypt_in_place(black_box(&nonce), &[], wire).expect("it was just sealed");
        });
    }

    /// An AEAD whose batches fill lanes.
    pub fn serial_aead<A: AeadBatch + WithBackend>(&self, name: &str) {
        self.aead::<A>(name);
        let cipher = self.keyed::<A>();
        self.row(name, "batch", &mut short_and_long(), &mut |wire| {
            let len = wire.len / MESSAGES;
            let mut buffers = wire.as_mut().chunks_exact_mut(len);
            let mut messages: [_; MESSAGES] = core::array::from_fn(|_| {
                Message::<A>::new(Nonce::<A>::default(), &[], buffers.next().expect("equal parts"))
            });
            cipher.encrypt_batch(black_box(&mut messages)).expect("they are short");
        });
    }

    pub fn block_cipher<C: BlockCipherEncrypt + WithBackend>(&self, name: &str) {
        let cipher = self.keyed::<C>();
        self.row(name, "encrypt", &mut short_and_long(), &mut |wire| {
            cipher.encrypt_blocks(Array::slice_as_chunks_mut(wire.as_mut()).0);
        });
    }

    pub fn digest<D: digest::FixedOutput + Clone>(&self, name: &str, fresh: D) {
        self.row(name, "digest", &mut short_and_long(), &mut |wire| {
            black_box(fresh.clone().chain(wire).finalize_fixed());
        });
    }

    #[inline(never)]
    fn row(&self, name: &str, work: &str, wires: &mut [Wire; 2], run: &mut dyn FnMut(&mut Wire)) {
        print(format_args!("{name} {work} {} {STEP}", self.0));
        // The first call of a function in a shared library also looks it up.
        run(&mut wires[0].clone());
        for wire in black_box(&mut wires[..]) {
            counts_mark();
            run(wire);
        }
        counts_mark();
    }
}
