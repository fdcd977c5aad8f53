//! Counters next to their carries, which no message of a testable length reaches.

use super::State;
use crate::forms::cipher::{Cipher, Counted};
use crate::forms::passes::Keystream;
use aeadkit_common::Backend;
use aeadkit_common::aes::KeyedAes;
use aeadkit_gift::internal::GiftKey;

const CARRIES: [u64; 3] = [1 << 8, 1 << 16, 1 << 32];

fn message() -> [u8; 1500] {
    core::array::from_fn(|i| (i % 251) as u8)
}

fn check_sums<E: Cipher + Clone, const COUNTER: usize>(carries: &[u64]) {
    let (message, chunk_len) = (message(), 16 - COUNTER);
    for backend in Backend::available() {
        let keys = [1, 2].map(|key| Counted::<_, COUNTER>(E::new(&[key; 16].into(), backend)));
        for start in
            carries.iter().flat_map(|carry| [1, 2, 7, 35, 100].map(|before| carry - before))
        {
            let mut expected = 0;
            for (chunk, counter) in message.chunks(chunk_len).zip(start + 1..) {
                let mut block = [0; 16];
                if chunk.len() == chunk_len {
                    block[..COUNTER].copy_from_slice(&counter.to_be_bytes()[8 - COUNTER..]);
                    block[COUNTER..].copy_from_slice(chunk);
                    keys[0].0.encrypt_block(&mut block);
                } else {
                    block[..chunk.len()].copy_from_slice(chunk);
                }
                expected ^= u128::from_le_bytes(block);
            }
            let mut expected = expected.to_le_bytes();
            expected[message.len() % chunk_len] ^= 0x80;
            keys[1].0.encrypt_block(&mut expected);

            let mut state = State { chunks: start, ..State::default() };
            assert!(state.has_room_for(message.len()));
            state.update(&keys, &message);
            assert_eq!(state.tag(&keys).0, expected, "{backend}, after {start} chunks");
        }
    }
}

#[test]
fn the_counter_of_the_sum_carries() {
    check_sums::<KeyedAes, 8>(&CARRIES);
    check_sums::<GiftKey, 8>(&CARRIES);
    // 125 chunks from here end on the last counter.
    check_sums::<KeyedAes, 4>(&[1 << 8, 1 << 16, 1 << 24, (1 << 32) - 125]);
}

#[test]
fn a_32_bit_counter_stops_before_it_wraps() {
    let keys = [1, 2].map(|key| Counted::<_, 4>(KeyedAes::new(&[key; 16].into(), Backend::best())));
    let mut state = State { chunks: (1 << 32) - 100, ..State::default() };
    assert!(state.has_room_for(1199) && !state.has_room_for(1200));
    state.update(&keys, &message()[..1195]);
    assert!(state.has_room_for(4) && !state.has_room_for(5));
}

fn check_keystream<E: Cipher>() {
    for backend in Backend::available() {
        let cipher = E::new(&[3; 16].into(), backend);
        // The last case ends on the last counter.
        for first in [(1 << 8) - 3, (1 << 16) - 37, (1 << 24) - 1, u32::MAX - 93] {
            let (mut expected, mut buffer) = (message(), message());
            for (i, piece) in expected.chunks_mut(16).enumerate() {
                let mut block = [9; 16];
                block[12..].copy_from_slice(&(first + i as u32).to_be_bytes());
                cipher.encrypt_block(&mut block);
                piece.iter_mut().zip(block).for_each(|(byte, key)| *byte ^= key);
            }
            cipher.run(Keystream { nonce: &[9; 12], first, io: (&mut buffer[..]).into() });
            assert_eq!(buffer, expected, "{backend}, from {first}");
        }
    }
}

#[test]
fn the_counter_of_the_keystream_carries() {
    check_keystream::<KeyedAes>();
    check_keystream::<GiftKey>();
}
