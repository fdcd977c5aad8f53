//! COLM v1 as its specification reads, over the `aes` crate or GIFT's model.

use super::gift::gift_128b;
use crate::vectors::Inputs;
use aes::cipher::{BlockCipherEncrypt, KeyInit};

/// Multiplies by a small polynomial.
fn times(factor: u8, mut v: u128) -> u128 {
    let mut product = 0;
    for bit in 0..8 {
        product ^= v * u128::from(factor >> bit & 1);
        v = (v << 1) ^ (0x87 * (v >> 127));
    }
    product
}

fn pad(piece: &[u8]) -> u128 {
    u128::from_be_bytes(*[piece, &[0x80], &[0; 15]].concat().first_chunk().unwrap())
}

pub fn colm<const TAU: usize>(inputs: &Inputs) -> Vec<u8> {
    ending_in::<TAU>(inputs, last_block_at(inputs), 0)
}

pub fn over_gift<const TAU: usize>(inputs: &Inputs) -> Vec<u8> {
    let e =
        |x: u128| u128::from_be_bytes(gift_128b(&inputs.key, &x.to_be_bytes()).try_into().unwrap());
    over::<TAU>(&e, inputs, last_block_at(inputs), 0)
}

fn last_block_at(inputs: &Inputs) -> usize {
    inputs.message.len().saturating_sub(1) / 16 * 16
}

/// What a sender would produce who began the last block at `last_at`, padded it and XORed in `fault`.
pub fn ending_in<const TAU: usize>(inputs: &Inputs, last_at: usize, fault: u128) -> Vec<u8> {
    let aes = aes::Aes128::new_from_slice(&inputs.key).unwrap();
    let e = |x: u128| {
        let mut block = x.to_be_bytes().into();
        aes.encrypt_block(&mut block);
        u128::from_be_bytes(block.into())
    };
    over::<TAU>(&e, inputs, last_at, fault)
}

fn over<const TAU: usize>(
    e: &dyn Fn(u128) -> u128,
    inputs: &Inputs,
    last_at: usize,
    fault: u128,
) -> Vec<u8> {
    let Inputs { nonce, ad, message, .. } = inputs;
    let l = e(0);
    let parameters = [0, TAU as u8, if TAU > 0 { 0x80 } else { 0 }, 0, 0, 0, 0, 0];
    let mut d_a = times(3, l);
    let mut w = e(pad(&[nonce, &parameters[..]].concat()) ^ d_a);
    for piece in ad.chunks(16) {
        d_a = times(if piece.len() == 16 { 2 } else { 7 }, d_a);
        w ^= e(pad(piece) ^ d_a);
    }

    let (mut d_m, mut d_c, mut sum, mut wire) = (l, times(5, l), 0, Vec::new());
    let mut forward = |factor: u8, block: u128, then_tag: bool| {
        (d_m, d_c) = (times(factor, d_m), times(factor, d_c));
        let x = e(block ^ d_m);
        wire.extend((e(x ^ times(3, w)) ^ d_c).to_be_bytes());
        w = x ^ times(2, w);
        if then_tag {
            d_c = times(2, d_c);
            wire.extend((e(w) ^ d_c).to_be_bytes());
        }
    };
    let (blocks, last) = message.split_at(last_at);
    for (block, i) in blocks.chunks(16).zip(1_usize..) {
        sum ^= pad(block);
        forward(2, pad(block), i.is_multiple_of(TAU));
    }
    sum ^= pad(last) ^ fault;
    forward(if last.len() == 16 { 7 } else { 21 }, sum, false);
    forward(2, sum, false);
    wire.truncate(wire.len() - 16 + last.len());
    wire
}
