//! MixSlices, which is its own inverse, as two short programs. Its matrix has 88 ones, so the plain
//! sums would take 72 XORs.

use aeadkit_common::cpu::Bits;

/// In 42 XORs, in an order that spills little with 14 registers.
#[inline(always)]
pub fn by_pairs<T: Bits>(x: [T; 16]) -> [T; 16] {
    let [x0, x1, x2, x3, x4, x5, x6, x7, x8, x9, x10, x11, x12, x13, x14, x15] = x;
    let t0 = x8 ^ x12;
    let t1 = x5 ^ x11;
    let t2 = t0 ^ x1;
    let t3 = x0 ^ x4;
    let t4 = t0 ^ t3;
    let t5 = t3 ^ x5;
    let t6 = t5 ^ x9;
    let t7 = t6 ^ x2;
    let y14 = t6 ^ x14;
    let y2 = t4 ^ t7;
    let t8 = t1 ^ y14;
    let t9 = t7 ^ t8;
    let y11 = t9 ^ x1;
    let t10 = x0 ^ x8;
    let t11 = t1 ^ t10;
    let y5 = t11 ^ x15;
    let t12 = t8 ^ x8;
    let t13 = t10 ^ x3;
    let t14 = t5 ^ y5;
    let t15 = x3 ^ x9;
    let t16 = t15 ^ x10;
    let t17 = t13 ^ x7;
    let t18 = t4 ^ t17;
    let y9 = t18 ^ x9;
    let t19 = x6 ^ x10;
    let t20 = t4 ^ t19;
    let t21 = t11 ^ t20;
    let t22 = t21 ^ t9;
    let y4 = t16 ^ t12;
    let y12 = t22 ^ y4;
    let t23 = t14 ^ y12;
    let y8 = t17 ^ t23;
    let t24 = x6 ^ x13;
    let y3 = t16 ^ t24;
    let y13 = t17 ^ x13;
    let y6 = t2 ^ t24;
    let y10 = t20 ^ y6;
    let y1 = t2 ^ t14;
    let t25 = t22 ^ t18;
    let y7 = t25 ^ y3;
    let y0 = t25 ^ t23;
    let y15 = t21 ^ y1;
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
