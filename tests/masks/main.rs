//! The public masks.

use aead::array::{Array, ArraySize};
use aeadkit_common::cpu::Vector;
use aeadkit_common::gf128::{double, double_times};
use aeadkit_common::masks::*;
use aeadkit_suite::backends;
use aeadkit_suite::keys::check_wiped;
use aeadkit_suite::random::Bytes;
use aeadkit_suite::vectors::{Row, rows};
use std::fmt::Debug;
use zeroize::ZeroizeOnDrop;

fn sized<N: ArraySize>(bytes: &[u8]) -> Array<u8, N> {
    bytes.try_into().expect("the size of a mask")
}

fn random<N: ArraySize>(seed: u64) -> Array<u8, N> {
    sized(&Bytes::new(seed).vec(N::USIZE))
}

fn xor(a: &[u8], b: &[u8]) -> Vec<u8> {
    a.iter().zip(b).map(|(a, b)| a ^ b).collect()
}

/// The bytes of a copy of `mask` after `change`.
fn after<M: Mask>(mask: &M, change: impl FnOnce(&mut M)) -> Vec<u8> {
    let mut mask = mask.clone();
    change(&mut mask);
    mask.to_bytes().to_vec()
}

fn stepped<M: Mask>(mask: &M, count: u64) -> Vec<u8> {
    after(mask, |mask| (0..count).for_each(|_| mask.step()))
}

/// Checks what all masks share, and returns each row for `name` with its first mask.
fn check<M>(file: &str, name: &str, new: fn(&Array<u8, M::Size>) -> M) -> Vec<(M, Row)>
where
    M: Mask + Debug + Send + Sync + ZeroizeOnDrop,
{
    check_wiped(|seed| new(&random(seed)));
    let (mask, mut block) = (new(&random(1)), random(2));
    assert_eq!(format!("{mask:?}"), format!("{name} {{ .. }}"));
    mask.xor_into(&mut block);
    assert_eq!(block[..], xor(&random::<M::Size>(1), &random::<M::Size>(2)));

    let rows = rows(file).into_iter().filter(|row| row.0[0] == name);
    let cases: Vec<_> = rows.map(|row| (new(&sized(&row.bytes(1))), row)).collect();
    assert!(!cases.is_empty(), "no vectors for {name}");
    for (mask, row) in &cases {
        assert_eq!(stepped(mask, 1), row.bytes(2), "{name}");
        assert_eq!(stepped(mask, 1000), row.bytes(row.0.len() - 1), "{name}");
    }
    cases
}

#[test]
fn doubling_gives_the_known_answers() {
    macro_rules! check_each {
        ($($type:ident)*) => {$(
            for (mask, row) in check("PoweringUp.block", stringify!($type), $type::new) {
                let thrice = xor(&row.bytes(1), &row.bytes(2));
                assert_eq!(after(&mask, $type::times_3), thrice);
                assert_eq!(after(&mask, $type::times_7), xor(&thrice, &stepped(&mask, 2)));
            }
        )*};
    }
    check_each!(Double64 Double128 Double256 Double512 Double1024);

    for row in rows("Gf128.block") {
        let mask = Double128::new(&row.array(0).into());
        let products = [Double128::step, Double128::times_3, Double128::times_7];
        assert_eq!(products.map(|product| after(&mask, product)), [1, 2, 3].map(|i| row.bytes(i)));
    }
}

#[test]
fn the_vector_doubling_of_the_ciphers_is_double_128() {
    aeadkit_common::kernel! {
        fn check<S: Simd>(bytes: &[u8]) {
            let (input, mut output) = (&bytes[..S::Wide::BYTES], vec![0; S::Wide::BYTES]);
            let expected = |count| -> Vec<u8> {
                let lanes = input.chunks(16).map(|lane| Double128::new(&sized(lane)));
                lanes.flat_map(|lane| stepped(&lane, count)).collect()
            };
            double(S::Wide::load(input)).store(&mut output);
            assert_eq!(output, expected(1));
            for count in 0..=56 {
                double_times(S::Wide::load(input), count).store(&mut output);
                assert_eq!(output, expected(count as u64), "{count} steps");
            }
        }
    }

    for input in (0..20).map(|seed| Bytes::new(seed).vec(64)).chain([vec![0xff; 64]]) {
        backends().for_each(|backend| check(backend, &input));
    }
}

#[test]
fn word_based_powering_up_gives_the_known_answers() {
    check("PoweringUp.block", "Tower128w8", Tower128w8::new);
    check("PoweringUp.block", "Tower128w16", Tower128w16::new);
    check("PoweringUp.block", "Tower128w32", Tower128w32::new);
}

#[test]
fn gray_code() {
    let offset = random(3);
    for row in rows("GrayMask.block") {
        let start = Gray::new(Double128::new(&row.array(0).into()), &offset);
        let (position, expected) = (u64::from_be_bytes(row.array(1)), xor(&row.bytes(2), &offset));
        for steps in [0, 1, 2, 70_000].map(|steps| position.min(steps)) {
            let mut mask = start.clone();
            mask.seek(0x1234_5678_9abc);
            mask.seek(position - steps);
            assert_eq!(stepped(&mask, steps), expected, "position {position}");
        }
    }
    check_wiped(|seed| Gray::new(Double1024::new(&random(seed)), &random(seed + 2)));
}

#[test]
fn gray_code_goes_on_past_the_last_position() {
    let base = Double128::new(&random(4));
    let mut mask = Gray::new(base.clone(), &Array::default());
    mask.seek(u64::MAX);
    assert_eq!(stepped(&mask, 1), xor(&stepped(&base, 63), &stepped(&base, 64)));

    let first = mask.clone();
    for (steps, position) in [(1, 0), (1, u64::MAX), (300, 5)] {
        let mut wrapped = first.clone();
        (0..steps).for_each(|_| wrapped.step());
        wrapped.seek(position);
        mask.seek(position);
        assert_eq!(wrapped.to_bytes(), mask.to_bytes(), "position {position}");
    }
}

#[test]
fn word_lfsrs_give_the_known_answers() {
    macro_rules! check_each {
        ($($type:ident)*) => {$(
            for (mask, row) in check("MemLfsr.block", stringify!($type), $type::new) {
                let maps = [$type::phi0, $type::phi1, $type::phi2, |mask: &mut $type| mask.jump(1000)];
                assert_eq!(maps.map(|map| after(&mask, map)), [2, 3, 4, 5].map(|i| row.bytes(i)));
            }

            // Three steps in, the ring no longer starts at its first word.
            let mut mask = $type::new(&random(5));
            mask.jump(3);
            assert_eq!(after(&mask, $type::phi1), xor(&mask.to_bytes(), &stepped(&mask, 1)));
            for count in [0, 16_383, 16_384, 54_321] {
                assert_eq!(after(&mask, |mask| mask.jump(count)), stepped(&mask, count));
            }
            let in_parts = after(&mask, |mask| (0..3).for_each(|_| mask.jump(u64::MAX / 3)));
            assert_eq!(after(&mask, |mask| mask.jump(u64::MAX)), in_parts);
        )*};
    }
    check_each!(Lfsr128w8 Lfsr128w32 Lfsr128w64 Lfsr256w64 Lfsr512w32 Lfsr512w64);
    check_each!(Lfsr800w32 Lfsr1024w64 Lfsr1600w32 Lfsr1600w64);
}
