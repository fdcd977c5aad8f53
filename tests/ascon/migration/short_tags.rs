//! A radio frame with room for a tag of six bytes.

use super::library::aead::{AeadInOut, KeyInit, consts::U6};
use super::library::{Key, Nonce, Tag, TruncatedAsconAead128};
use super::library::{
    TruncatedAsconAead128Key, TruncatedAsconAead128Nonce, TruncatedAsconAead128Tag,
};

type Radio = TruncatedAsconAead128<U6>;

pub fn run() -> Vec<u8> {
    let key: TruncatedAsconAead128Key = Key::<Radio>::from([7; 16]);
    let nonce: TruncatedAsconAead128Nonce<U6> = Nonce::<Radio>::from([1; 16]);
    let mut frame = *b"open valve 3";
    let tag: Tag<Radio> =
        Radio::new(&key).encrypt_inout_detached(&nonce, b"hub", (&mut frame[..]).into()).unwrap();
    let tag: TruncatedAsconAead128Tag<U6> = tag;
    [&frame[..], &tag].concat()
}
