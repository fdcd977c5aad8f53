//! The first file format, which is only read now: chunks sealed by STREAM over Deoxys-II-256.
//!
//! ```text
//! header   "aeadkit", version 1, a random nonce prefix of 10 bytes
//! chunk    65536 bytes of ciphertext and a 16-byte tag; the last one is shorter, and may be a tag alone
//! ```
//!
//! Each chunk authenticates the header, its own position and whether it is the last. So chunks
//! cannot be moved, dropped or taken from another file, and a file cannot be cut short.

use aead_stream::{DecryptorBE32, StreamBE32};
use aeadkit_deoxys::{DeoxysII256, Key, KeyInit};
use anyhow::{Result, anyhow, ensure};
use std::io::{Read, Write};
use zeroize::Zeroizing;

const START: &[u8; 8] = b"aeadkit\x01";
const CHUNK_LEN: usize = 65536;
const TAG_LEN: usize = 16;

type Prefix = aead_stream::Nonce<DeoxysII256, StreamBE32<DeoxysII256>>;

/// Replaces the contents of `buffer` with the next `len` bytes, and says whether there were as many.
fn refill(buffer: &mut Vec<u8>, input: &mut impl Read, len: usize) -> Result<bool> {
    buffer.clear();
    Ok(input.take(len as u64).read_to_end(buffer)? == len)
}

/// Opens what follows the version byte.
pub fn open(key: &Key<DeoxysII256>, input: &mut impl Read, output: &mut impl Write) -> Result<()> {
    let mut prefix = Vec::new();
    ensure!(refill(&mut prefix, input, size_of::<Prefix>())?, "the file is cut off in its header");
    let header = [&START[..], &prefix].concat();
    let mut stream = DecryptorBE32::from_aead(DeoxysII256::new(key), prefix[..].try_into()?);

    // Room for a sealed chunk from the start: a buffer that grew would leave plaintext in freed memory.
    let mut chunk = Zeroizing::new(Vec::with_capacity(CHUNK_LEN + TAG_LEN));
    let mut index = 0_u64;
    let refused = |index: u64, fault: &str| match index {
        0 => anyhow!("the key is wrong, or the file is {fault} in its first chunk"),
        _ => anyhow!("the file is {fault} in chunk {index}"),
    };
    while refill(&mut chunk, input, CHUNK_LEN + TAG_LEN)? {
        stream
            .decrypt_next_in_place(&header, &mut *chunk)
            .map_err(|_| refused(index, "damaged"))?;
        output.write_all(&chunk)?;
        index += 1;
    }
    // Only this call shows that the file is complete. Never skip it.
    stream
        .decrypt_last_in_place(&header, &mut *chunk)
        .map_err(|_| refused(index, "cut off or damaged"))?;
    Ok(output.write_all(&chunk)?)
}
