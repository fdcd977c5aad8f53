//! The file format: a header, then chunks sealed by STREAM over Deoxys-II-256.
//!
//! ```text
//! header   "aeadkit", version 1, a random nonce prefix of 10 bytes
//! chunk    65536 bytes of ciphertext and a 16-byte tag; the last one is shorter, and may be a tag alone
//! ```
//!
//! Each chunk authenticates the header, its own position and whether it is the last. So chunks
//! cannot be moved, dropped or taken from another file, and a file cannot be cut short.

use aead::Generate;
use aead_stream::{DecryptorBE32, EncryptorBE32, StreamBE32};
use aeadkit_deoxys::DeoxysII256;
use anyhow::{Context, Result, anyhow, ensure};
use std::io::{Read, Write};
use zeroize::Zeroizing;

const MAGIC: &[u8] = b"aeadkit";
const VERSION: u8 = 1;
pub const HEADER_LEN: usize = MAGIC.len() + 1 + size_of::<Prefix>();
pub const CHUNK_LEN: usize = 65536;
pub const TAG_LEN: usize = 16;

type Prefix = aead_stream::Nonce<DeoxysII256, StreamBE32<DeoxysII256>>;

/// Replaces the contents of `buffer` with the next `len` bytes, and says whether there were as many.
fn refill(buffer: &mut Vec<u8>, input: &mut impl Read, len: usize) -> Result<bool> {
    buffer.clear();
    Ok(input.take(len as u64).read_to_end(buffer)? == len)
}

/// Room for a sealed chunk from the start: a buffer that grew would leave plaintext in freed memory.
fn chunk_buffer() -> Zeroizing<Vec<u8>> {
    Zeroizing::new(Vec::with_capacity(CHUNK_LEN + TAG_LEN))
}

pub fn seal(cipher: DeoxysII256, input: &mut impl Read, output: &mut impl Write) -> Result<()> {
    let prefix = Prefix::try_generate().context("the system has no randomness")?;
    let header = [MAGIC, &[VERSION], &prefix].concat();
    output.write_all(&header)?;

    let too_long = |_| anyhow!("the input is longer than 256 TiB");
    let (mut stream, mut chunk) = (EncryptorBE32::from_aead(cipher, &prefix), chunk_buffer());
    while refill(&mut chunk, input, CHUNK_LEN)? {
        stream.encrypt_next_in_place(&header, &mut *chunk).map_err(too_long)?;
        output.write_all(&chunk)?;
    }
    stream.encrypt_last_in_place(&header, &mut *chunk).map_err(too_long)?;
    Ok(output.write_all(&chunk)?)
}

/// After an error, what was written is authentic but incomplete, and must be thrown away.
pub fn open(cipher: DeoxysII256, input: &mut impl Read, output: &mut impl Write) -> Result<()> {
    let mut header = Vec::new();
    let is_whole = refill(&mut header, input, HEADER_LEN)?;
    ensure!(header.starts_with(MAGIC), "this is not a sealed file");
    ensure!(is_whole, "the file is cut off in its header");
    let (version, prefix) = (header[MAGIC.len()], Prefix::try_from(&header[MAGIC.len() + 1..])?);
    ensure!(
        version == VERSION,
        "the file has format version {version}, and this program reads {VERSION}"
    );

    let (mut stream, mut chunk) = (DecryptorBE32::from_aead(cipher, &prefix), chunk_buffer());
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
