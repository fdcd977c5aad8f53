//! MixSlices, which is its own inverse, as two short programs. Its matrix has 88 ones, so the plain
//! sums would take 72 XORs.

use aeadkit_common::internal::Bits;

/// In 42 XORs, with at most 17 values live.
#[inline(always)]
pub fn by_pairs<T: Bits>(x: [T; 16]) -> [T; 16] {
    let [x0, x1, x2, x3, x4, x5, x6, x7, x8, x9, x10, x11, x12, x13, x14, x15] = x;
    let t0 = x8 ^ x12;
    let t1 = x0 ^ x4;
    let t2 = x5 ^ x11;
    let t3 = t1 ^ x5;
    let t4 = x0 ^ x8;
    let t5 = t0 ^ t1;
    let t6 = t0 ^ x1;
    let t7 = t4 ^ x3;
    let t8 = t7 ^ x7;
    let t9 = t2 ^ t4;
    let y5 = t9 ^ x15;
    let t10 = x3 ^ x9;
    let t11 = t10 ^ x10;
    let t12 = x6 ^ x10;
    let t13 = x6 ^ x13;
    let y13 = t8 ^ x13;
    let t14 = t5 ^ t12;
    let t15 = t9 ^ t14;
    let t16 = t3 ^ y5;
    let t17 = t3 ^ x9;
    let y14 = t17 ^ x14;
    let t18 = t17 ^ x2;
    let t19 = t2 ^ y14;
    let t20 = t19 ^ x8;
    let y4 = t11 ^ t20;
    let t21 = t18 ^ t19;
    let y11 = t21 ^ x1;
    let y3 = t11 ^ t13;
    let t22 = t15 ^ t21;
    let y2 = t5 ^ t18;
    let y6 = t6 ^ t13;
    let y1 = t6 ^ t16;
    let t23 = t5 ^ t8;
    let y10 = t14 ^ y6;
    let y15 = t15 ^ y1;
    let y9 = t23 ^ x9;
    let t24 = t22 ^ t23;
    let y12 = t22 ^ y4;
    let t25 = t16 ^ y12;
    let y8 = t8 ^ t25;
    let y0 = t24 ^ t25;
    let y7 = t24 ^ y3;
    [y0, y1, y2, y3, y4, y5, y6, y7, y8, y9, y10, y11, y12, y13, y14, y15]
}

/// In 25 XORs of three inputs, with at most 17 values live.
#[inline(always)]
pub fn by_triples<T: Bits>(x: [T; 16]) -> [T; 16] {
    let [x0, x1, x2, x3, x4, x5, x6, x7, x8, x9, x10, x11, x12, x13, x14, x15] = x;
    let t0 = x8.xor3(x9, x12);
    let t1 = x3.xor3(x4, x8);
    let t2 = t1.xor3(x10, x14);
    let t3 = t2.xor3(x12, x15);
    let t4 = t3.xor3(x0, x4);
    let y4 = t2.xor3(x0, x11);
    let t5 = x1.xor3(x6, x10);
    let y15 = t5.xor3(x5, x15);
    let y1 = t4.xor3(x1, y4);
    let t6 = x9.xor3(x10, x13);
    let y3 = t6.xor3(x3, x6);
    let t7 = t2.xor3(t6, x7);
    let y9 = t0.xor3(t1, x7);
    let t8 = t3.xor3(x9, y4);
    let y7 = t1.xor3(t7, x2);
    let y6 = t0.xor3(t5, t6);
    let y2 = t0.xor3(x2, x5);
    let y10 = t6.xor3(t8, y1);
    let y0 = t0.xor3(t4, y9);
    let y13 = t3.xor3(x13, y0);
    let y8 = t3.xor3(y3, y7);
    let y5 = t0.xor3(t8, x5);
    let y14 = t7.xor3(x5, y13);
    let y12 = t8.xor3(y8, y9);
    let y11 = t4.xor3(y12, y15);
    [y0, y1, y2, y3, y4, y5, y6, y7, y8, y9, y10, y11, y12, y13, y14, y15]
}
