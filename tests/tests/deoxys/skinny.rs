//! SKINNY, and Deoxys-II over it.

use super::{check_block_cipher, model};
use aeadkit_deoxys::cipher::array::Array;
use aeadkit_deoxys::consts::U16;
use aeadkit_deoxys::{DeoxysII128Skinny, Skinny128_256, Skinny128_384, WithBackend};
use aeadkit_tests::keys::keyed;
use aeadkit_tests::memory::{Place, Placed};
use aeadkit_tests::random::Stream;
use aeadkit_tests::{backends, conformance, thinning};

const KEY_SIZE: usize = 464;

fn sbox(cell: u8) -> u8 {
    let mut a: [u8; 8] = std::array::from_fn(|bit| cell >> bit & 1);
    for (target, x, y) in
        [(4, 7, 6), (0, 3, 2), (6, 2, 1), (5, 4, 0), (1, 0, 3), (7, 6, 5), (3, 5, 4), (2, 1, 7)]
    {
        a[target] ^= 1 ^ (a[x] | a[y]);
    }
    [5, 4, 0, 3, 1, 6, 7, 2].iter().fold(0, |cell, &bit| cell << 1 | a[bit])
}

/// SKINNY-128 as its specification reads.
fn skinny(key: &[u8], tweak: u128, block: u128) -> u128 {
    let permute =
        |tk: [u8; 16]| [9, 15, 8, 13, 10, 14, 12, 11, 0, 1, 2, 3, 4, 5, 6, 7].map(|i| tk[i]);
    let (rounds, mut tk2, mut tk3) = match key.as_chunks().0 {
        [key] => (48, *key, [0; 16]),
        [first, second] => (56, *first, *second),
        _ => panic!("a key has 16 or 32 bytes"),
    };
    let (mut tk1, mut s, mut rc) = (tweak.to_be_bytes(), block.to_be_bytes(), 0);
    for _ in 0..rounds {
        rc = rc << 1 & 0x3f | (rc >> 5 ^ rc >> 4 ^ 1) & 1;
        s = s.map(sbox);
        (0..8).for_each(|i| s[i] ^= tk1[i] ^ tk2[i] ^ tk3[i]);
        (s[0], s[4], s[8]) = (s[0] ^ rc & 15, s[4] ^ rc >> 4, s[8] ^ 2);
        (0..4).for_each(|row| s[4 * row..][..4].rotate_right(row));
        for i in 0..4 {
            let (a, b, c, d) = (s[i], s[i + 4], s[i + 8], s[i + 12]);
            (s[i], s[i + 4], s[i + 8], s[i + 12]) = (a ^ c ^ d, a, b ^ c, a ^ c);
        }
        (tk1, tk2, tk3) = (permute(tk1), permute(tk2), permute(tk3));
        for i in 0..8 {
            tk2[i] = tk2[i] << 1 | (tk2[i] >> 7 ^ tk2[i] >> 5) & 1;
            tk3[i] = tk3[i] >> 1 | (tk3[i] << 7 ^ tk3[i] << 1) & 0x80;
        }
    }
    u128::from_be_bytes(s)
}

conformance!(
    deoxys_ii: DeoxysII128Skinny [batch],
    |inputs| model::deoxys_ii_over(skinny, inputs),
    widest_batch = 2048,
    max_key_size = KEY_SIZE
);
aeadkit_tests::huge!(huge_in_one_call: deoxys_ii);

#[test]
fn block_ciphers() {
    check_block_cipher::<Skinny128_256>("Skinny128_256", KEY_SIZE, skinny);
    check_block_cipher::<Skinny128_384>("Skinny128_384", KEY_SIZE, skinny);
}

type Bulk<C> = fn(&C, &Array<u8, U16>, &mut [Array<u8, U16>]);

fn check_bulk<C: WithBackend>(encrypt: Bulk<C>, decrypt: Bulk<C>) {
    let mut stream = Stream::new(2);
    let (key, tweak) = (stream.bytes(C::key_size()), stream.array());
    let plain: Vec<_> = (0..275).map(|_| Array(stream.array())).collect();
    let seal = |block: &Array<u8, U16>| {
        Array(skinny(&key, u128::from_be_bytes(tweak), u128::from_be_bytes(block.0)).to_be_bytes())
    };
    let sealed: Vec<Array<u8, U16>> = plain.iter().map(seal).collect();
    for backend in backends() {
        let cipher = keyed::<C>(&key, backend);
        for count in (0..=plain.len()).step_by(thinning()) {
            let mut memory =
                Placed::new(Array::slice_as_flattened(&plain[..count]), Place::guarded(count));
            let blocks = Array::slice_as_chunks_mut(memory.as_mut()).0;
            encrypt(&cipher, &tweak.into(), blocks);
            assert!(*blocks == sealed[..count], "{backend} encrypts {count} blocks wrongly");
            decrypt(&cipher, &tweak.into(), blocks);
            assert!(*blocks == plain[..count], "{backend} decrypts {count} blocks wrongly");
        }
    }
}

#[test]
fn many_blocks() {
    check_bulk(Skinny128_256::encrypt_blocks, Skinny128_256::decrypt_blocks);
    check_bulk(Skinny128_384::encrypt_blocks, Skinny128_384::decrypt_blocks);
}
