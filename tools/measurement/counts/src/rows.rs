//! The work behind each row of the table.

use aead::{AeadInOut, Buffer, Nonce, array::Array};
use aeadkit_catalogue::Listed;
use aeadkit_catalogue::traits::{Digest, Direction, FromKey, Primitive};
use aeadkit_common::{AeadBatch, Backend, Message};
use aeadkit_process::print_line;
use core::hint::black_box;

/// The tracer finds this function by its name.
#[allow(unsafe_code)]
#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn counts_mark() {
    black_box(0x6d61_726b);
}

/// The bytes in the short run, and the extra ones in the long run: whole batches for every kernel.
const STEP: usize = 3072;
/// The most messages in a batch.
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
    fn keyed<K: FromKey>(&self) -> K {
        K::from_key(black_box(&Array::default()), self.0)
    }

    pub fn aead<A: AeadInOut + FromKey + Listed>(&self) {
        let (cipher, nonce, wires) = (self.keyed::<A>(), Array::default(), &mut short_and_long());
        self.row(A::ROW.name, "encrypt", wires, &mut |wire| {
            cipher.encrypt_in_place(black_box(&nonce), &[], wire).expect("it has room");
        });
        self.row(A::ROW.name, "decrypt", wires, &mut |wire| {
            cipher.decrypt_in_place(black_box(&nonce), &[], wire).expect("it was just sealed");
        });
    }

    pub fn batch<A: AeadBatch + FromKey + Listed>(&self) {
        let cipher = self.keyed::<A>();
        self.row(A::ROW.name, "batch", &mut short_and_long(), &mut |wire| {
            let len = wire.len / A::ROW.counted_messages;
            let mut buffers = wire.as_mut().chunks_exact_mut(len);
            let mut messages: [_; MESSAGES] = core::array::from_fn(|_| {
                Message::<A>::new(Nonce::<A>::default(), &[], buffers.next().unwrap_or_default())
            });
            let messages = &mut messages[..A::ROW.counted_messages];
            cipher.encrypt_batch(black_box(messages)).expect("they are short");
        });
    }

    pub fn primitive<P: Primitive + Listed>(&self) {
        let cipher = P::start(black_box(&[0; 64][..P::KEY_LEN]), self.0);
        self.row(P::ROW.name, "encrypt", &mut short_and_long(), &mut |wire| {
            cipher.run(Direction::Encrypt, &[0; 32][..P::TWEAK_LEN], wire.as_mut());
        });
    }

    pub fn digest<D: Digest + Listed>(&self) {
        let fresh = D::start(black_box(&[0; 64][..D::KEY_LEN]), &[], self.0);
        self.row(D::ROW.name, "digest", &mut short_and_long(), &mut |wire| {
            let mut state = fresh.clone();
            state.absorb(wire.as_ref());
            state.finish(black_box(&mut [0; 64][..D::OUTPUT_LEN]));
        });
    }

    #[inline(never)]
    fn row(&self, name: &str, work: &str, wires: &mut [Wire; 2], run: &mut dyn FnMut(&mut Wire)) {
        print_line!("{name} {work} {} {STEP}", self.0);
        // The first call of a function in a shared library also looks it up.
        run(&mut wires[0].clone());
        for wire in black_box(&mut wires[..]) {
            counts_mark();
            run(wire);
        }
        counts_mark();
    }
}
