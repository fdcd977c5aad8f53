//! Every vector operation on every back end, against its definition on bytes.

use aeadkit_common::cpu::{Bits, Vector, Word, byte_at, clip_nth, shuffle_u32, swap_bytes};
use aeadkit_common::gf128::{double, double_times};
use aeadkit_suite::random::Bytes;
use aeadkit_suite::{backends, vectors};

fn bytes<V: Vector>(vector: V) -> Vec<u8> {
    let mut bytes = vec![0; V::BYTES];
    vector.store(&mut bytes);
    bytes
}

fn words<W: Word>(bytes: &[u8]) -> Vec<W> {
    bytes.chunks(W::BYTES).map(W::read_le).collect()
}

#[track_caller]
fn check<V: Vector, W: Word>(actual: V, expected: impl Fn(usize) -> W) {
    check_bytes(std::any::type_name::<V>(), &bytes(actual), &expected);
}

/// This is separate from `check` so that it is not compiled again for each vector type and each
/// operation.
#[track_caller]
#[inline(never)]
fn check_bytes<W: Word>(vector: &str, actual: &[u8], expected: &dyn Fn(usize) -> W) {
    let actual: Vec<u64> = words::<W>(actual).into_iter().map(W::into).collect();
    let expected: Vec<u64> = (0..actual.len()).map(|i| expected(i).into()).collect();
    assert_eq!(actual, expected, "{vector}, {}-bit words", W::BITS);
}

fn check_words<V: Vector, W: Word>(a: &[u8], b: &[u8]) {
    let (x, y, a, b) = (V::load(a), V::load(b), words::<W>(a), words::<W>(b));
    check(V::splat_word(a[0]), |_| a[0]);
    check(x.add::<W>(y), |i| a[i].add(b[i]));
    check(x.sub::<W>(y), |i| a[i].sub(b[i]));
    check(swap_bytes::<W, _>(x), |i| a[i].swap_bytes());
    for count in 0..W::BITS {
        check(x.shl::<W>(count), |i| a[i].shl(count));
        check(x.shr::<W>(count), |i| a[i].shr(count));
        check(x.rotr::<W>(count), |i| a[i].rotr(count));
    }
    let n = 16 / W::BYTES;
    check(x.zip_low::<W>(y), |i| [&a, &b][i % 2][i / n * n + i % n / 2]);
    check(x.zip_high::<W>(y), |i| [&a, &b][i % 2][i / n * n + (n + i % n) / 2]);
}

fn check_logic<V: Vector>(a: &[u8], b: &[u8], c: &[u8]) {
    let (x, y, z) = (V::load(a), V::load(b), V::load(c));
    check((x ^ !y) | (y & z.hide()), |i| (a[i] ^ !b[i]) | (b[i] & c[i]));
    check(x.and_not(y), |i| a[i] & !b[i]);
    check(x.xor3(y, z), |i| a[i] ^ b[i] ^ c[i]);
    check(x.xor_and(y, z), |i| a[i] ^ (b[i] & c[i]));
    check(x.xor_and_not(y, z), |i| a[i] ^ (b[i] & !c[i]));
    check(x.xor_or(y, z), |i| a[i] ^ (b[i] | c[i]));
    check(x.select(y, z), |i| a[i].select(b[i], c[i]));
}

fn check_memory<V: Vector>(a: &[u8]) {
    for len in 0..=V::BYTES {
        let clipped = |i: usize| if i < len { a[i] } else { 0 };
        check(V::load_nth(&a[..len], 0), clipped);
        check(clip_nth(V::load(a), V::BYTES + len, 1), clipped);
        check(byte_at::<V>(len, 0x80), |i| if i == len { 0x80_u8 } else { 0 });
        let mut written = [7; 70];
        V::load(a).store_nth(&mut written[..len], 0);
        assert!(written[..len] == a[..len] && written[len..].iter().all(|&byte| byte == 7));
    }
}

fn check_lanes<V: Vector>(a: &[u8], b: &[u8], random: &mut Bytes) {
    let (x, y) = (V::load(a), V::load(b));
    check(V::from_lanes(|lane| x.lane(V::LANES - 1 - lane)), |i| a[i ^ (V::BYTES - 16)]);
    check(V::splat(x.fold()), |i| a.chunks(16).fold(0, |sum, lane| sum ^ lane[i % 16]));
    check(V::splat_u128(u128::from_le_bytes(x.to_block())), |i| a[i % 16]);
    for count in 0..=V::LANES {
        check(x.slide_lanes(y, count), |i| [b, a].concat()[V::BYTES + i - 16 * count]);
    }
    let matrix = random.vec(V::LANES * V::BYTES);
    let mut rows: Vec<V> = matrix.chunks(V::BYTES).map(V::load).collect();
    V::transpose_lanes(&mut rows);
    for (row, &vector) in rows.iter().enumerate() {
        check(vector, |i| matrix[i / 16 * V::BYTES + 16 * row + i % 16]);
    }
}

fn check_shuffles<V: Vector>(a: &[u8], b: &[u8]) {
    let (x, y) = (V::load(a), V::load(b));
    let in_lane = |i: usize, from: usize| if from < 16 { a[i / 16 * 16 + from] } else { 0 };
    let indices = y & V::splat_word(0x8f_u8);
    check(x.shuffle_bytes(indices), |i| in_lane(i, usize::from(b[i] & 0x8f)));
    check(x.lookup(indices), |i| in_lane(i, usize::from(b[i] & 0x8f)));
    let count = V::BYTES / 4;
    check(x.permute_u32(y & V::splat_word(count as u32 - 1)), |i| {
        words::<u32>(a)[usize::from(b[4 * i]) % count]
    });
    let order = [b[0] % 4, b[1] % 4, b[2] % 4, b[3] % 4];
    check(shuffle_u32(x, order), |i| words::<u32>(a)[i / 4 * 4 + usize::from(order[i % 4])]);
    check(x.reverse_bytes(), |i| a[i ^ 15]);
    check(x.align_bytes::<5>(y), |i| if i % 16 < 11 { a[i + 5] } else { b[i - 11] });
    for count in 0..16 {
        check(x.shift_bytes_up(count), |i| in_lane(i, (i % 16).wrapping_sub(count)));
        check(x.shift_bytes_down(count), |i| in_lane(i, i % 16 + count));
    }
    check(x.spread_top_bits(), |i| (a[i] >> 7) * 0xff);
}

fn check_field<V: Vector>(a: &[u8]) {
    for row in vectors::rows("Gf128.block") {
        check(double(V::splat_block(&row.array(0))), |i| row.bytes(1)[i % 16]);
    }
    let mut expected = V::load(a);
    for k in 0..=56 {
        assert_eq!(bytes(double_times(V::load(a), k)), bytes(expected), "x^{k}");
        expected = double(expected);
    }
}

fn check_all<V: Vector>() {
    let mut random = Bytes::new(1);
    for _ in 0..8 {
        let [a, b, c] = [(); 3].map(|()| random.vec(V::BYTES));
        check_words::<V, u8>(&a, &b);
        check_words::<V, u16>(&a, &b);
        check_words::<V, u32>(&a, &b);
        check_words::<V, u64>(&a, &b);
        check_logic::<V>(&a, &b, &c);
        check_memory::<V>(&a);
        check_lanes::<V>(&a, &b, &mut random);
        check_shuffles::<V>(&a, &b);
        check_field::<V>(&a);
    }
}

aeadkit_common::kernel! {
    fn check_all_widths<S: Simd>() {
        check_all::<S::V128>();
        check_all::<S::UpTo256>();
        check_all::<S::Wide>();
    }
}

#[test]
fn operations_match_their_definitions() {
    backends().for_each(check_all_widths);
}
