//! The calls that each row of the table of instruction counts measures.

use aead::{AeadInOut, Nonce, array::Array};
use aeadkit_calls::traits::{Digest, Direction, FromKey, Primitive};
use aeadkit_calls::{Listed, Standing};
use aeadkit_common::{AeadBatch, Backend, Message};
use core::hint::black_box;

/// The tracer finds this function by its name.
#[allow(unsafe_code)]
#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn counts_mark() {
    black_box(0x6d61_726b);
}

/// The length of the short input, which is half that of the long one. It is a multiple of every
/// kernel's width.
const STEP: usize = 3072;
/// The most messages in a batch.
const MESSAGES: usize = 16;
/// The length of a packet. A packet's count includes initialisation and finalisation.
const PACKET: usize = 64;
/// The lengths of some packets that end within a block.
const RAGGED: [usize; 5] = [41, 103, 150, 229, 613];

/// A message and its spare capacity. The alignment makes the counts independent of the stack's address.
#[derive(Clone)]
#[repr(C, align(64))]
struct Input {
    memory: [u8; 2 * STEP + 256],
    len: usize,
}

impl Input {
    fn zeros(len: usize) -> Self {
        Self { memory: [0; _], len }
    }

    fn wire(&mut self) -> Wire<'_> {
        Wire { memory: &mut self.memory, len: self.len }
    }
}

type Wire<'a> = aeadkit_calls::Wire<&'a mut [u8]>;

fn short_and_long() -> [Input; 2] {
    [STEP, 2 * STEP].map(Input::zeros)
}

/// An empty input is not run, so the difference between the two runs is the whole cost of `len` bytes.
fn nothing_and(len: usize) -> [Input; 2] {
    [0, len].map(Input::zeros)
}

fn seal_batch<A: AeadBatch>(cipher: &A, ad: &[u8], wire: &mut Wire, count: usize) {
    let len = wire.len / count;
    let mut buffers = wire.as_mut().chunks_exact_mut(len);
    let mut messages: [_; MESSAGES] = core::array::from_fn(|_| {
        Message::<A>::new(Nonce::<A>::default(), ad, buffers.next().unwrap_or_default())
    });
    cipher.encrypt_batch(black_box(&mut messages[..count])).expect("they are short");
}

/// Runs rows on one back end.
pub struct Rows(pub Backend);

impl Rows {
    fn keyed<K: FromKey>(&self) -> K {
        K::from_key(black_box(&Array::default()), self.0)
    }

    pub fn aead<A: AeadInOut + FromKey + Listed>(&self) {
        let (cipher, nonce, inputs) = (self.keyed::<A>(), Array::default(), &mut short_and_long());
        self.row(A::ROW.name, "encrypt", inputs, &mut |wire| {
            cipher.encrypt_in_place(black_box(&nonce), &[], wire).expect("it has room");
        });
        self.row(A::ROW.name, "decrypt", inputs, &mut |wire| {
            cipher.decrypt_in_place(black_box(&nonce), &[], wire).expect("it was just sealed");
        });
        self.row(A::ROW.name, "packet", &mut nothing_and(PACKET), &mut |wire| {
            self.keyed::<A>().encrypt_in_place(black_box(&nonce), &[], wire).expect("it has room");
        });
        if A::ROW.standing != Some(Standing::Research) {
            let mut input = Input::zeros(0);
            let empty = &mut input.wire();
            self.row(A::ROW.name, "ad", &mut short_and_long(), &mut |ad| {
                empty.len = 0;
                cipher.encrypt_in_place(&nonce, ad.as_ref(), empty).expect("it has room");
            });
            self.row(A::ROW.name, "ragged", &mut nothing_and(RAGGED.iter().sum()), &mut |wire| {
                for len in black_box(RAGGED) {
                    let (header, text) = (black_box(&[0; 13][..]), &mut wire.as_mut()[..len]);
                    let tag = cipher.encrypt_inout_detached(&nonce, header, text.into());
                    black_box(tag.expect("it is short"));
                }
            });
        }
    }

    pub fn batch<A: AeadBatch + FromKey + Listed>(&self) {
        let cipher = self.keyed::<A>();
        self.row(A::ROW.name, "batch", &mut short_and_long(), &mut |wire| {
            seal_batch(&cipher, &[], wire, A::ROW.counted_messages);
        });
        self.row(A::ROW.name, "packets", &mut nothing_and(MESSAGES * PACKET), &mut |wire| {
            seal_batch(&cipher, &[0; 13], wire, MESSAGES);
        });
    }

    pub fn primitive<P: Primitive + Listed>(&self) {
        let cipher = P::start(black_box(&[0; 64][..P::KEY_LEN]), self.0);
        self.row(P::ROW.name, "encrypt", &mut short_and_long(), &mut |wire| {
            cipher.all_blocks(Direction::Encrypt, &[0; 32][..P::TWEAK_LEN], wire.as_mut());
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
    fn row(&self, name: &str, work: &str, inputs: &mut [Input; 2], run: &mut dyn FnMut(&mut Wire)) {
        println!("{name} {work} {} {}", self.0, inputs[1].len - inputs[0].len);
        // This run is not counted. It lets the dynamic linker resolve the functions that the row calls.
        run(&mut inputs[usize::from(inputs[0].len == 0)].clone().wire());
        let mut wires = inputs.each_mut().map(Input::wire);
        for wire in black_box(&mut wires[..]) {
            counts_mark();
            if wire.len > 0 {
                run(wire);
            }
        }
        counts_mark();
        // The row for decryption goes on with the ciphertexts that the row for encryption leaves.
        [inputs[0].len, inputs[1].len] = wires.map(|wire| wire.len);
    }
}
