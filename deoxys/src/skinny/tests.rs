//! Block numbers next to their carries, which no message of a testable length reaches.

use super::{Schedule, Skinny};
use crate::tweakable::{Call, Tweakable};
use aeadkit_common::Backend;
use aeadkit_common::internal::{Kernel, Simd, Vector, Zero};

/// Two of the widest batches, and a few blocks more.
const BLOCKS: usize = 261;

struct RunsEqualSingleCalls<'a>(&'a Schedule, u64);

impl Kernel for RunsEqualSingleCalls<'_> {
    type Output = ();

    fn run<S: Simd>(self) {
        let (cipher, first) = (Skinny::<S>::new(self.0), self.1);
        let base = S::V128::load(b"a tweak's bytes.");
        let encrypt = |i: usize, block| {
            let tweak = base ^ Vector::load(&u128::from(first + i as u64).to_be_bytes());
            cipher.encrypt_each([Some(Call { tweak, block })])[0]
        };
        let data: [u8; 16 * BLOCKS] = core::array::from_fn(|i| (i % 251) as u8);
        let (mut sum, mut masked) = (S::V128::zeroed(), data);
        cipher.xor_keystream(base, first, !base, (&mut masked[..]).into());
        for i in 0..BLOCKS {
            let block = S::V128::load_nth(&data, i);
            sum = sum ^ encrypt(i, block);
            assert_eq!(
                masked[16 * i..][..16],
                (block ^ encrypt(i, !base)).to_block(),
                "{first} + {i}"
            );
        }
        assert_eq!(
            cipher.hash_blocks(base, first, &data).to_block(),
            sum.to_block(),
            "from {first}"
        );
    }
}

#[test]
fn block_numbers_carry() {
    for backend in Backend::available() {
        let key = Schedule::new(b"sixteen byte key", backend);
        for carry in [1 << 8, 1 << 16, 1 << 32, 1 << 59] {
            backend.run(RunsEqualSingleCalls(&key, carry - 128));
            backend.run(RunsEqualSingleCalls(&key, carry - 256));
        }
    }
}
