//! AES's field GF(2^8), for building tables at compile time. Not constant-time.

/// `a * b`.
pub const fn mul(mut a: u8, mut b: u8) -> u8 {
    let mut product = 0;
    while b != 0 {
        product ^= a * (b & 1);
        a = (a << 1) ^ (0x1b * (a >> 7));
        b >>= 1;
    }
    product
}

pub(super) const fn pow(mut base: u8, mut exponent: u8) -> u8 {
    let mut power = 1;
    while exponent != 0 {
        if exponent & 1 == 1 {
            power = mul(power, base);
        }
        base = mul(base, base);
        exponent >>= 1;
    }
    power
}

/// `a / b`, or zero if `b` is.
pub const fn div(a: u8, b: u8) -> u8 {
    mul(a, pow(b, 254))
}

pub(crate) const fn powers_of_two<const N: usize>() -> [u8; N] {
    let mut powers = [1; N];
    let mut i = 1;
    while i < N {
        powers[i] = mul(powers[i - 1], 2);
        i += 1;
    }
    powers
}

/// What the S-box adds after [`affine`].
pub const SBOX_CONSTANT: u8 = 0x63;

/// The linear step that follows the S-box's inversion.
pub const fn affine(x: u8) -> u8 {
    x ^ x.rotate_left(1) ^ x.rotate_left(2) ^ x.rotate_left(3) ^ x.rotate_left(4)
}

pub(super) const fn inverse_affine(x: u8) -> u8 {
    x.rotate_left(1) ^ x.rotate_left(3) ^ x.rotate_left(6)
}
