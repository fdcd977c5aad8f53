//! GIFT-COFB as its specification reads.

use super::gift::{gift_128b, number};
use crate::vectors::Inputs;

pub fn cofb(Inputs { key, nonce, ad, message }: &Inputs) -> Vec<u8> {
    let e = |block: u128| number(&gift_128b(key, &block.to_be_bytes()));
    let double = |l: u64| (l << 1) ^ ((l >> 63) * 0x1b);
    let (mut y, mut wire) = (e(number(nonce)), Vec::new());
    let mut l = (y >> 64) as u64;
    let ad_pieces = if ad.is_empty() { vec![&ad[..]] } else { ad.chunks(16).collect() };
    for (pieces, is_message) in [(ad_pieces, false), (message.chunks(16).collect(), true)] {
        for (i, piece) in pieces.iter().enumerate() {
            if i + 1 < pieces.len() {
                l = double(l);
            } else {
                let triplings =
                    1 + usize::from(piece.len() < 16) + 2 * usize::from(message.is_empty());
                (0..triplings).for_each(|_| l ^= double(l));
            }
            if is_message {
                wire.extend(piece.iter().zip(y.to_be_bytes()).map(|(a, b)| a ^ b));
            }
            let padded = number(&[piece, &[0x80][..], &[0; 15]].concat()[..16]);
            let g = y << 64 | u128::from(((y >> 64) as u64).rotate_left(1));
            y = e(padded ^ g ^ u128::from(l) << 64);
        }
    }
    wire.extend(y.to_be_bytes());
    wire
}
