//! The AES S-box as a circuit on bit planes, least significant first.
//!
//! The inversion and the forward linear layers are Boyar and Peralta's ("A New Combinational Logic
//! Minimization Technique with Applications to Cryptology", 2010), with their numbering: x0 and s0
//! are the top bits. The inverse's linear layers around the same inversion come from a greedy search.

use crate::simd::Bits;

#[inline(always)]
#[rustfmt::skip]
pub fn forward<B: Bits>([x7, x6, x5, x4, x3, x2, x1, x0]: [B; 8]) -> [B; 8] {
    let y14 = x3 ^ x5;  let y13 = x0 ^ x6;  let y9 = x0 ^ x3;  let y8 = x0 ^ x5;
    let t0 = x1 ^ x2;  let y1 = t0 ^ x7;  let y4 = y1 ^ x3;  let y12 = y13 ^ y14;
    let y2 = y1 ^ x0;  let y5 = y1 ^ x6;  let y3 = y5 ^ y8;  let t1 = x4 ^ y12;
    let y15 = t1 ^ x5;  let y20 = t1 ^ x1;  let y6 = y15 ^ x7;  let y10 = y15 ^ t0;
    let y11 = y20 ^ y9;  let y7 = x7 ^ y11;  let y17 = y10 ^ y11;  let y19 = y10 ^ y8;
    let y16 = t0 ^ y11;  let y21 = y13 ^ y16;  let y18 = x0 ^ y16;  let y0 = x7;

    let [z0, z1, z2, z3, z4, z5, z6, z7, z8, z9, z10, z11, z12, z13, z14, z15, z16, z17] = invert([
        y0, y1, y2, y3, y4, y5, y6, y7, y8, y9, y10, y11, y12, y13, y14, y15, y16, y17, y18,
        y19, y20, y21,
    ]);

    let t46 = z15 ^ z16;  let t47 = z10 ^ z11;  let t48 = z5 ^ z13;  let t49 = z9 ^ z10;
    let t50 = z2 ^ z12;  let t51 = z2 ^ z5;  let t52 = z7 ^ z8;  let t53 = z0 ^ z3;
    let t54 = z6 ^ z7;  let t55 = z16 ^ z17;  let t56 = z12 ^ t48;  let t57 = t50 ^ t53;
    let t58 = z4 ^ t46;  let t59 = z3 ^ t54;  let t60 = t46 ^ t57;  let t61 = z14 ^ t57;
    let t62 = t52 ^ t58;  let t63 = t49 ^ t58;  let t64 = z4 ^ t59;  let t65 = t61 ^ t62;
    let t66 = z1 ^ t63;  let s0 = t59 ^ t63;  let s6 = t56 ^ t62;  let s7 = t48 ^ t60;
    let t67 = t64 ^ t65;  let s3 = t53 ^ t66;  let s4 = t51 ^ t66;  let s5 = t47 ^ t65;
    let s1 = t64 ^ s3;  let s2 = t55 ^ t67;
    [!s7, !s6, s5, s4, s3, !s2, !s1, s0]
}

#[inline(always)]
#[rustfmt::skip]
pub fn inverse<B: Bits>([x7, x6, x5, x4, x3, x2, x1, x0]: [B; 8]) -> [B; 8] {
    let (x7, x6, x2, x1) = (!x7, !x6, !x2, !x1);
    let y3 = x3 ^ x0;  let y5 = x3 ^ x1;  let y6 = x1 ^ y3;  let y8 = x3 ^ y6;
    let y9 = x4 ^ x3;  let y14 = x4 ^ y6;  let y18 = x2 ^ y9;  let y19 = x7 ^ x4;
    let y1 = x7 ^ y9;  let y10 = y6 ^ y1;  let y13 = x6 ^ y1;  let y2 = y5 ^ y13;
    let y4 = y9 ^ y2;  let y7 = x2 ^ y4;  let y12 = y3 ^ y4;  let y16 = y1 ^ y7;
    let y21 = x6 ^ y7;  let t0 = x7 ^ y13;  let y17 = x5 ^ t0;  let y11 = y10 ^ y17;
    let y15 = y16 ^ y17;  let y20 = y9 ^ y11;  let y0 = y6 ^ y15;

    let [z0, z1, z2, z3, z4, z5, z6, z7, z8, z9, z10, z11, z12, z13, z14, z15, z16, z17] = invert([
        y0, y1, y2, y3, y4, y5, y6, y7, y8, y9, y10, y11, y12, y13, y14, y15, y16, y17, y18,
        y19, y20, y21,
    ]);

    let t0 = z6 ^ z15;  let t1 = z12 ^ z13;  let t2 = t1 ^ t0;  let t3 = t2 ^ z16;
    let t4 = z3 ^ z8;  let t5 = z2 ^ z10;  let t6 = z1 ^ z4;  let t7 = t4 ^ z14;
    let t8 = z8 ^ t3;  let t9 = z4 ^ z7;  let t10 = t7 ^ t0;  let t11 = z0 ^ t8;
    let t12 = z11 ^ z17;  let t13 = t6 ^ t10;  let t14 = t5 ^ t13;  let t15 = z5 ^ t12;
    let t16 = z0 ^ t15;  let t17 = z5 ^ t3;  let t18 = z9 ^ z13;  let t19 = z11 ^ z16;
    let t20 = t5 ^ t16;  let t21 = z12 ^ t19;  let t22 = t14 ^ z17;  let t23 = z5 ^ t11;
    let s0 = t4 ^ t17;  let s2 = t14 ^ t21;  let t24 = z3 ^ t3;  let t25 = t2 ^ t20;
    let s4 = t9 ^ t25;  let s5 = t6 ^ t23;  let s1 = t18 ^ t22;  let t26 = z9 ^ t12;
    let s6 = t9 ^ t24;  let s3 = z2 ^ t11;  let s7 = z15 ^ t26;
    [s7, s6, s5, s4, s3, s2, s1, s0]
}

/// Inversion in GF(256), from 22 sums of input bits to 18 products whose sums are output bits.
#[inline(always)]
#[rustfmt::skip]
fn invert<B: Bits>(y: [B; 22]) -> [B; 18] {
    let [y0, y1, y2, y3, y4, y5, y6, y7, y8, y9, y10, y11, y12, y13, y14, y15, y16, y17,
        y18, y19, y20, y21] = y;

    // The norm, in GF(16).
    let t2 = y12 & y15;  let t3 = y3 & y6;  let t4 = t3 ^ t2;  let t5 = y4 & y0;
    let t6 = t5 ^ t2;  let t7 = y13 & y16;  let t8 = y5 & y1;  let t9 = t8 ^ t7;
    let t10 = y2 & y7;  let t11 = t10 ^ t7;  let t12 = y9 & y11;  let t13 = y14 & y17;
    let t14 = t13 ^ t12;  let t15 = y8 & y10;  let t16 = t15 ^ t12;  let t17 = t4 ^ t14;
    let t18 = t6 ^ t16;  let t19 = t9 ^ t14;  let t20 = t11 ^ t16;  let t21 = t17 ^ y20;
    let t22 = t18 ^ y19;  let t23 = t19 ^ y21;  let t24 = t20 ^ y18;

    // Its inverse.
    let t25 = t21 ^ t22;  let t26 = t21 & t23;  let t27 = t24 ^ t26;  let t28 = t25 & t27;
    let t29 = t28 ^ t22;  let t30 = t23 ^ t24;  let t31 = t22 ^ t26;  let t32 = t31 & t30;
    let t33 = t32 ^ t24;  let t34 = t23 ^ t33;  let t35 = t27 ^ t33;  let t36 = t24 & t35;
    let t37 = t36 ^ t34;  let t38 = t27 ^ t36;  let t39 = t29 & t38;  let t40 = t25 ^ t39;

    // That times the conjugate.
    let t41 = t40 ^ t37;  let t42 = t29 ^ t33;  let t43 = t29 ^ t40;  let t44 = t33 ^ t37;
    let t45 = t42 ^ t41;  let z0 = t44 & y15;  let z1 = t37 & y6;  let z2 = t33 & y0;
    let z3 = t43 & y16;  let z4 = t40 & y1;  let z5 = t29 & y7;  let z6 = t42 & y11;
    let z7 = t45 & y17;  let z8 = t41 & y10;  let z9 = t44 & y12;  let z10 = t37 & y3;
    let z11 = t33 & y4;  let z12 = t43 & y13;  let z13 = t40 & y5;  let z14 = t29 & y2;
    let z15 = t42 & y9;  let z16 = t45 & y14;  let z17 = t41 & y8;
    [z0, z1, z2, z3, z4, z5, z6, z7, z8, z9, z10, z11, z12, z13, z14, z15, z16, z17]
}
