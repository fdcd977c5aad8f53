//! Built for a host, this seals an image. Built for the board, it installs one.
#![cfg_attr(target_os = "none", no_std, no_main)]

#[cfg(target_os = "none")]
mod board;

#[cfg(not(target_os = "none"))]
fn main() -> Result<(), Box<dyn std::error::Error>> {
    use aeadkit_ascon::{AsconAead128, KeyInit, Nonce, aead::Generate};
    use std::{env, fs};

    let [key, image, update] = &env::args_os().skip(1).collect::<Vec<_>>()[..] else {
        return Err("usage: firmware KEY_FILE IMAGE_FILE UPDATE_FILE".into());
    };
    let read = |path| fs::read(path).map_err(|error| format!("cannot read {path:?}: {error}"));
    let cipher = AsconAead128::new_from_slice(&read(key)?).or(Err("a key has 16 bytes"))?;
    let (nonce, mut image) = (Nonce::<AsconAead128>::generate(), read(image)?);
    let (header, tag) =
        aeadkit_firmware::seal(&cipher, &nonce, &mut image).or(Err("the image is too long"))?;
    Ok(fs::write(update, [&header[..], &image, &tag].concat())?)
}
