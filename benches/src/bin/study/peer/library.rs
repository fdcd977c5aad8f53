//! A shared library with SUPERCOP's interface.
#![allow(unsafe_code)]

use aeadkit_benches::{Buffers, Case, Direction, Work, filler};
use anyhow::{Context, Result, ensure};
use std::ffi::{c_int, c_ulonglong as Len};
use std::path::Path;
use std::ptr::{null, null_mut};

type Encrypt = unsafe extern "C" fn(
    *mut u8,
    *mut Len,
    *const u8,
    Len,
    *const u8,
    Len,
    *const u8,
    *const u8,
    *const u8,
) -> c_int;
type Decrypt = unsafe extern "C" fn(
    *mut u8,
    *mut Len,
    *mut u8,
    *const u8,
    Len,
    *const u8,
    Len,
    *const u8,
    *const u8,
) -> c_int;

/// The interface does not tell a library's sizes, so keys, nonces and outputs get this much to spare.
const SLACK: usize = 4096;

#[derive(Clone, Copy)]
pub struct Library {
    encrypt: Encrypt,
    decrypt: Option<Decrypt>,
}

impl Library {
    #[cfg(all(unix, target_feature = "crt-static"))]
    pub fn load(_: &Path) -> Result<Self> {
        anyhow::bail!("this `study` is linked statically, so it cannot load a library")
    }

    #[cfg(not(all(unix, target_feature = "crt-static")))]
    pub fn load(path: &Path) -> Result<Self> {
        // A bare file name would be looked for on the library path.
        let file = path.canonicalize().context("cannot find it")?;
        // SAFETY: the user asked to run this library, and vouches for its interface. It is never
        // unloaded, so its functions stay valid.
        unsafe {
            let library =
                libloading::Library::new(&file).context("not a library for this machine")?;
            let library = Box::leak(Box::new(library));
            let encrypt = library.get(b"crypto_aead_encrypt").ok().map(|symbol| *symbol);
            let decrypt = library.get(b"crypto_aead_decrypt").ok().map(|symbol| *symbol);
            Ok(Self { encrypt: encrypt.context("it has no crypto_aead_encrypt")?, decrypt })
        }
    }

    /// Runs one direction, with `secrets` as both key and nonce, and returns the output's length.
    fn call(
        &self,
        direction: Direction,
        input: &[u8],
        ad: &[u8],
        output: &mut [u8],
        secrets: &[u8],
    ) -> Option<usize> {
        let (mut written, out, key) = (0, output.as_mut_ptr(), secrets.as_ptr());
        let (from, len, ad, ad_len) =
            (input.as_ptr(), input.len() as Len, ad.as_ptr(), ad.len() as Len);
        // SAFETY: SUPERCOP's interface, with buffers larger than any cipher here needs.
        let status = unsafe {
            match direction {
                Direction::Encrypt => {
                    (self.encrypt)(out, &mut written, from, len, ad, ad_len, null(), key, key)
                }
                Direction::Decrypt => {
                    self.decrypt?(out, &mut written, null_mut(), from, len, ad, ad_len, key, key)
                }
            }
        };
        (status == 0).then_some(written as usize)
    }

    /// The output for the [`filler`] key, nonce, associated data and message.
    pub fn seal(&self, case: &Case) -> Result<Vec<u8>> {
        let (message, ad) = (filler(case.len), filler(case.ad_len));
        let mut wire = vec![0; 2 * case.len + SLACK];
        let len = self.call(Direction::Encrypt, &message, &ad, &mut wire, &filler(SLACK));
        wire.truncate(len.with_context(|| format!("it refuses to encrypt {} bytes", case.len))?);
        Ok(wire)
    }

    pub fn prepare(self, &case: &Case) -> Result<Work> {
        let (message, ad, secrets) = (filler(case.len), filler(case.ad_len), filler(SLACK));
        let input = match case.direction {
            Direction::Encrypt => message.clone(),
            Direction::Decrypt => self.seal(&case)?,
        };
        let mut buffers = Buffers::new(&input, 2 * case.len + SLACK, case.offset);
        if case.direction == Direction::Decrypt {
            ensure!(self.decrypt.is_some(), "it has no crypto_aead_decrypt");
            let (input, output) = buffers.split();
            let len = self.call(case.direction, input, &ad, output, &secrets);
            let opened = len.and_then(|len| output.get(..len));
            ensure!(opened == Some(&message), "it does not decrypt its own output");
        }
        Ok(Box::new(move || {
            let (input, output) = buffers.split();
            self.call(case.direction, input, &ad, output, &secrets);
        }))
    }
}
