//! A database's record, bound to its row.

use super::library::aead::{Aead, Generate, Payload, arrayvec::ArrayVec};
use super::library::consts::{U8, U15};
use super::library::{AeadInOut, DeoxysI128, DeoxysII256, Error, Key, KeyInit, Nonce, Tag};

const RECORD: &[u8] = b"balance: 1200";

fn seal(cipher: &DeoxysII256, nonce: &Nonce<U15>) -> Result<Vec<u8>, Error> {
    let sealed = cipher.encrypt(nonce, Payload { msg: RECORD, aad: b"row 7" })?;
    let mut page = ArrayVec::<u8, 64>::try_from(&sealed[..]).unwrap();
    cipher.decrypt_in_place(nonce, b"row 7", &mut page)?;
    assert_eq!(&page[..], RECORD);
    Ok(sealed)
}

pub fn run() -> (Vec<u8>, Tag) {
    let nonce = Nonce::generate();
    seal(&DeoxysII256::new(&Key::<DeoxysII256>::generate()), &nonce).unwrap();

    let (counter, mut record) = (Nonce::<U8>::from(7_u64.to_be_bytes()), RECORD.to_vec());
    let one_pass = DeoxysI128::new(&[7; 16].into());
    let tag = one_pass.encrypt_inout_detached(&counter, b"", (&mut record[..]).into()).unwrap();
    (seal(&DeoxysII256::new(&[7; 32].into()), &[1; 15].into()).unwrap(), tag)
}
