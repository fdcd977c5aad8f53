//! The AES S-box as a circuit on bit planes, least significant first.
//!
//! The forward circuit is Boyar and Peralta's ("A New Combinational Logic Minimization Technique
//! with Applications to Cryptology", 2010), with their names. The inputs x give 22 sums y. Then t2
//! to t45 invert in GF(16), and the outputs s are sums of 18 products z. x0 and s0 are the top bits.
//! The inverse has the same middle, and linear layers (u and w) from a greedy search.
//!
//! The gates are in an order, found by annealing, that spills little with 14 registers.

use crate::cpu::Bits;

#[inline(always)]
#[rustfmt::skip]
pub fn forward<B: Bits>([x7, x6, x5, x4, x3, x2, x1, x0]: [B; 8]) -> [B; 8] {
    let t0 = x1 ^ x2;  let y1 = t0 ^ x7;  let y5 = y1 ^ x6;  let y4 = y1 ^ x3;
    let y8 = x0 ^ x5;  let y9 = x0 ^ x3;  let y13 = x0 ^ x6;  let y14 = x3 ^ x5;
    let y12 = y13 ^ y14;  let t1 = x4 ^ y12;  let y15 = t1 ^ x5;  let y20 = t1 ^ x1;
    let y11 = y20 ^ y9;  let y10 = y15 ^ t0;  let y17 = y10 ^ y11;  let t12 = y9 & y11;
    let t13 = y14 & y17;  let t14 = t13 ^ t12;  let y7 = x7 ^ y11;  let y16 = t0 ^ y11;
    let y21 = y13 ^ y16;  let t7 = y13 & y16;  let y18 = x0 ^ y16;  let y2 = y1 ^ x0;
    let t10 = y2 & y7;  let t11 = t10 ^ t7;  let t15 = y8 & y10;  let t16 = t15 ^ t12;
    let t20 = t11 ^ t16;  let t24 = t20 ^ y18;  let t8 = y5 & y1;  let t9 = t8 ^ t7;
    let t19 = t9 ^ t14;  let t23 = t19 ^ y21;  let t30 = t23 ^ t24;  let t5 = y4 & x7;
    let t2 = y12 & y15;  let t6 = t5 ^ t2;  let t18 = t6 ^ t16;  let y6 = y15 ^ x7;
    let y3 = y5 ^ y8;  let t3 = y3 & y6;  let t4 = t3 ^ t2;  let t17 = t4 ^ t14;
    let y19 = y10 ^ y8;  let t22 = t18 ^ y19;  let t21 = t17 ^ y20;  let t25 = t21 ^ t22;
    let t26 = t21 & t23;  let t31 = t22 ^ t26;  let t32 = t31 & t30;  let t27 = t24 ^ t26;
    let t28 = t25 & t27;  let t29 = t28 ^ t22;  let t33 = t32 ^ t24;  let t35 = t27 ^ t33;
    let t36 = t24 & t35;  let t38 = t27 ^ t36;  let t39 = t29 & t38;  let t40 = t25 ^ t39;
    let z11 = t33 & y4;  let t34 = t23 ^ t33;  let t37 = t36 ^ t34;  let t41 = t40 ^ t37;
    let z17 = t41 & y8;  let z10 = t37 & y3;  let z1 = t37 & y6;  let t47 = z10 ^ z11;
    let t44 = t33 ^ t37;  let z0 = t44 & y15;  let z9 = t44 & y12;  let t49 = z9 ^ z10;
    let z2 = t33 & x7;  let t42 = t29 ^ t33;  let z6 = t42 & y11;  let z15 = t42 & y9;
    let z8 = t41 & y10;  let t45 = t42 ^ t41;  let z7 = t45 & y17;  let t52 = z7 ^ z8;
    let t54 = z6 ^ z7;  let z16 = t45 & y14;  let t55 = z16 ^ z17;  let t46 = z15 ^ z16;
    let t43 = t29 ^ t40;  let z12 = t43 & y13;  let z3 = t43 & y16;  let t53 = z0 ^ z3;
    let t59 = z3 ^ t54;  let z4 = t40 & y1;  let t64 = z4 ^ t59;  let t58 = z4 ^ t46;
    let t63 = t49 ^ t58;  let s0 = t59 ^ t63;  let t62 = t52 ^ t58;  let z13 = t40 & y5;
    let t66 = z1 ^ t63;  let z14 = t29 & y2;  let z5 = t29 & y7;  let s3 = t53 ^ t66;
    let t48 = z5 ^ z13;  let s1 = t64 ^ s3;  let t51 = z2 ^ z5;  let s4 = t51 ^ t66;
    let t56 = z12 ^ t48;  let s6 = t56 ^ t62;  let t50 = z2 ^ z12;  let t57 = t50 ^ t53;
    let t60 = t46 ^ t57;  let s7 = t48 ^ t60;  let t61 = z14 ^ t57;  let t65 = t61 ^ t62;
    let t67 = t64 ^ t65;  let s5 = t47 ^ t65;  let s2 = t55 ^ t67;
    [!s7, !s6, s5, s4, s3, !s2, !s1, s0]
}

#[inline(always)]
#[rustfmt::skip]
pub fn inverse<B: Bits>([x7, x6, x5, x4, x3, x2, x1, x0]: [B; 8]) -> [B; 8] {
    let (x7, x6, x2, x1) = (!x7, !x6, !x2, !x1);
    let y19 = x7 ^ x4;  let y3 = x3 ^ x0;  let y6 = x1 ^ y3;  let y14 = x4 ^ y6;
    let y9 = x4 ^ x3;  let y1 = x7 ^ y9;  let y5 = x3 ^ x1;  let y13 = x6 ^ y1;
    let u0 = x7 ^ y13;  let y17 = x5 ^ u0;  let y2 = y5 ^ y13;  let y8 = x3 ^ y6;
    let y4 = y9 ^ y2;  let y7 = x2 ^ y4;  let t10 = y2 & y7;  let t8 = y5 & y1;
    let y16 = y1 ^ y7;  let t7 = y13 & y16;  let t11 = t10 ^ t7;  let t9 = t8 ^ t7;
    let y10 = y6 ^ y1;  let t3 = y3 & y6;  let y15 = y16 ^ y17;  let y0 = y6 ^ y15;
    let y12 = y3 ^ y4;  let t5 = y4 & y0;  let t2 = y12 & y15;  let t4 = t3 ^ t2;
    let t6 = t5 ^ t2;  let y11 = y10 ^ y17;  let t12 = y9 & y11;  let t13 = y14 & y17;
    let t14 = t13 ^ t12;  let t17 = t4 ^ t14;  let t19 = t9 ^ t14;  let t15 = y8 & y10;
    let t16 = t15 ^ t12;  let t18 = t6 ^ t16;  let t22 = t18 ^ y19;  let t20 = t11 ^ t16;
    let y18 = x2 ^ y9;  let t24 = t20 ^ y18;  let y20 = y9 ^ y11;  let y21 = x6 ^ y7;
    let t23 = t19 ^ y21;  let t21 = t17 ^ y20;  let t26 = t21 & t23;  let t31 = t22 ^ t26;
    let t30 = t23 ^ t24;  let t32 = t31 & t30;  let t33 = t32 ^ t24;  let t27 = t24 ^ t26;
    let t35 = t27 ^ t33;  let t36 = t24 & t35;  let t34 = t23 ^ t33;  let t37 = t36 ^ t34;
    let t25 = t21 ^ t22;  let t28 = t25 & t27;  let t29 = t28 ^ t22;  let t38 = t27 ^ t36;
    let t39 = t29 & t38;  let t40 = t25 ^ t39;  let t41 = t40 ^ t37;  let z2 = t33 & y0;
    let t44 = t33 ^ t37;  let t42 = t29 ^ t33;  let z0 = t44 & y15;  let z8 = t41 & y10;
    let z15 = t42 & y9;  let z6 = t42 & y11;  let z11 = t33 & y4;  let z9 = t44 & y12;
    let z17 = t41 & y8;  let w12 = z11 ^ z17;  let w0 = z6 ^ z15;  let w26 = z9 ^ w12;
    let t45 = t42 ^ t41;  let z16 = t45 & y14;  let s7 = z15 ^ w26;  let z4 = t40 & y1;
    let z13 = t40 & y5;  let w19 = z11 ^ z16;  let w18 = z9 ^ z13;  let t43 = t29 ^ t40;
    let z12 = t43 & y13;  let w21 = z12 ^ w19;  let w1 = z12 ^ z13;  let z7 = t45 & y17;
    let w9 = z4 ^ z7;  let w2 = w1 ^ w0;  let w3 = w2 ^ z16;  let z3 = t43 & y16;
    let w4 = z3 ^ z8;  let w24 = z3 ^ w3;  let s6 = w9 ^ w24;  let z14 = t29 & y2;
    let w7 = w4 ^ z14;  let w10 = w7 ^ w0;  let z5 = t29 & y7;  let w8 = z8 ^ w3;
    let w17 = z5 ^ w3;  let s0 = w4 ^ w17;  let w15 = z5 ^ w12;  let w16 = z0 ^ w15;
    let w11 = z0 ^ w8;  let s3 = z2 ^ w11;  let w23 = z5 ^ w11;  let z1 = t37 & y6;
    let w6 = z1 ^ z4;  let z10 = t37 & y3;  let w5 = z2 ^ z10;  let w13 = w6 ^ w10;
    let w14 = w5 ^ w13;  let s2 = w14 ^ w21;  let s5 = w6 ^ w23;  let w20 = w5 ^ w16;
    let w25 = w2 ^ w20;  let s4 = w9 ^ w25;  let w22 = w14 ^ z17;  let s1 = w18 ^ w22;
    [s7, s6, s5, s4, s3, s2, s1, s0]
}
