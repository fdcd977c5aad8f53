//! Encrypts a sensor's reading into a vector, into a fixed buffer, and with a detached tag.

use super::library::aead::{Aead, AeadInOut, Generate, KeyInit, arrayvec::ArrayVec};
use super::library::{AsconAead128, AsconAead128Key, AsconAead128Nonce, AsconAead128Tag, Error};

const READING: &[u8] = b"21.5 degrees in the greenhouse";

fn seal_three_ways(key: &AsconAead128Key, nonce: &AsconAead128Nonce) -> Result<Vec<u8>, Error> {
    let cipher = AsconAead128::new(key);
    let sealed = cipher.encrypt(nonce, READING)?;
    assert_eq!(cipher.decrypt(nonce, &sealed[..])?, READING);

    let mut frame = ArrayVec::<u8, 64>::try_from(READING).unwrap();
    cipher.encrypt_in_place(nonce, b"", &mut frame)?;
    assert_eq!(frame[..], sealed);

    let mut body = READING.to_vec();
    let tag: AsconAead128Tag = cipher.encrypt_inout_detached(nonce, b"", (&mut body[..]).into())?;
    assert_eq!([&body[..], &tag].concat(), sealed);
    Ok(sealed)
}

pub fn run() -> Vec<u8> {
    seal_three_ways(&AsconAead128Key::generate(), &AsconAead128Nonce::generate()).unwrap();
    seal_three_ways(&[7; 16].into(), &[1; 16].into()).unwrap()
}
