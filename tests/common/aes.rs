//! AES-128 and the bare round on every back end, against the vectors and the `aes` crate.

use aeadkit_common::aes::{Aes, Aes128Key, Rounds};
use aeadkit_common::cpu::{Block, Vector};
use aeadkit_suite::random::Bytes;
use aeadkit_suite::{backends, vectors};
use aes::cipher::{BlockCipherEncrypt, KeyInit};
use aes::hazmat;

fn blocks<V: Vector>(vector: V) -> Vec<Block> {
    (0..V::LANES).map(|lane| vector.lane(lane).to_block()).collect()
}

fn check_cipher<A: Aes, R: Rounds>(random: &mut Bytes) {
    let known = vectors::rows("Aes128.block")
        .into_iter()
        .map(|row| (row.array(0), Some((row.array(1), row.array(2)))));
    for (key, answer) in known.chain((0..20).map(|seed| (Bytes::new(seed).array(), None))) {
        let mut schedule = Aes128Key::default();
        schedule.expand::<A>(&key);
        let (forward, backward) = (schedule.for_encryption::<R>(), schedule.unpack::<R, true>());
        if let Some((plain, sealed)) = answer {
            assert_eq!(forward.apply_one(Vector::splat_block(&plain)).to_block(), sealed);
            assert_eq!(backward.apply_one(Vector::splat_block(&sealed)).to_block(), plain);
        }
        let plain: [R::Blocks; 3] = [(); 3].map(|()| Vector::load(&random.vec(64)));
        let sealed = forward.apply(plain);
        for (mut block, ours) in plain
            .into_iter()
            .flat_map(blocks)
            .map(aes::Block::from)
            .zip(sealed.into_iter().flat_map(blocks))
        {
            aes::Aes128::new(&key.into()).encrypt_block(&mut block);
            assert_eq!(block, ours);
        }
        assert_eq!(backward.apply(sealed).map(blocks), plain.map(blocks));
    }
}

fn check_rounds<R: Rounds>(random: &mut Bytes) {
    for phase in (1..17).cycle().take(400) {
        let (input, key) = (R::Blocks::load(&random.vec(64)), random.array());
        let packed = R::unpack_key(&R::pack_key(key, phase));
        let check = |state: R::State, oracle: &dyn Fn(&mut aes::Block)| {
            for (mut block, ours) in
                blocks(input).into_iter().map(aes::Block::from).zip(blocks(R::leave(state, phase)))
            {
                oracle(&mut block);
                assert_eq!(block, ours, "{}, phase {phase}", std::any::type_name::<R>());
            }
        };
        let (before, after) = (R::enter(input, phase - 1), R::enter(input, phase + 1));
        check(R::round(before, packed, phase), &|block| hazmat::cipher_round(block, &key.into()));
        check(R::inverse_round(after, packed, phase), &|block| {
            hazmat::equiv_inv_cipher_round(block, &key.into())
        });
        check(R::unmix(R::enter(input, phase), phase), &hazmat::inv_mix_columns);
        for by in 1..4 {
            check(R::shift_rows(R::enter(input, phase + 4 - by), by), &|block| {
                block.0 = std::array::from_fn(|i| block[(i / 4 + by * (i % 4)) % 4 * 4 + i % 4]);
            });
            check(R::roll_columns(R::enter(input, phase), by, phase), &|block| {
                block.0 = std::array::from_fn(|i| block[i / 4 * 4 + (i + by) % 4]);
            });
        }
    }
}

aeadkit_common::kernel! {
    fn check_both_widths<A: Aes>(random: &mut Bytes) {
        check_rounds::<A::One>(random);
        check_rounds::<A::Many>(random);
        check_cipher::<A, A::One>(random);
        check_cipher::<A, A::Many>(random);
    }
}

#[test]
fn rounds_and_cipher_match_the_standard() {
    backends().for_each(|backend| check_both_widths(backend, &mut Bytes::new(1)));
}
