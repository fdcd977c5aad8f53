//! Block numbers next to their carries, which no message of a testable length reaches.

use super::alone::Tweakable;
use super::bc::Bc;
use super::kernels::bc_key;
use super::skinny::Skinny;
use crate::mode::Call;
use crate::primitive::bc::Schedule;
use crate::primitive::skinny::Schedule as SkinnySchedule;
use aeadkit_common::cpu::Vector;
use aeadkit_common::secret::Zero;
use aeadkit_common::{Backend, kernel};

/// Two of the widest batches, and a few blocks more.
const BLOCKS: usize = 261;

fn strings_equal_single_calls<T: Tweakable>(cipher: T) {
    let carries = [1_u64 << 8, 1 << 16, 1 << 32, 1 << 59];
    for first in carries.into_iter().flat_map(|carry| [carry - 128, carry - 256]) {
        let base = T::Block::load(b"a tweak's bytes.");
        let encrypt = |i: usize, block| {
            let tweak = base ^ Vector::load(&u128::from(first + i as u64).to_be_bytes());
            cipher.encrypt_each([Some(Call { tweak, block })])[0]
        };
        let data: [u8; 16 * BLOCKS] = core::array::from_fn(|i| (i % 251) as u8);
        let (mut sum, mut masked) = (T::Block::zeroed(), data);
        cipher.xor_keystream(Call { tweak: base, block: !base }, first, (&mut masked[..]).into());
        for i in 0..BLOCKS {
            let block = T::Block::load_nth(&data, i);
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

kernel! {
    fn check_bc<A: Aes>(key: &Schedule) {
        strings_equal_single_calls(Bc::<A>::new(key));
    }

    fn check_skinny<S: Simd>(key: &SkinnySchedule) {
        strings_equal_single_calls(Skinny::<S>::new(key));
    }
}

#[test]
fn block_numbers_carry() {
    let key = b"sixteen byte key";
    for backend in Backend::available() {
        check_bc(backend, &bc_key(key, backend));
        check_skinny(backend, &SkinnySchedule::new(key, backend));
    }
}
