//! A shared library with SUPERCOP's interface.
#![allow(unsafe_code)]

use aeadkit_benches::{Buffers, Bytes, Case, Direction, Work, filler};
use anyhow::{Context, Result, bail, ensure};
use libloading::Library;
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
pub struct Peer {
    encrypt: Encrypt,
    decrypt: Option<Decrypt>,
}

impl Peer {
    pub fn load(path: &Path) -> Result<Self> {
        // A bare file name would be looked for on the library path.
        let file = path.canonicalize().with_context(|| format!("cannot find {path:?}"))?;
        // SAFETY: the user asked to run this library, and vouches for its interface. It is never
        // unloaded, so its functions stay valid.
        unsafe {
            let library = Library::new(&file)
                .with_context(|| format!("{path:?} is not a library for this machine"))?;
            let library: &Library = Box::leak(Box::new(library));
            let encrypt = *library
                .get(b"crypto_aead_encrypt")
                .with_context(|| format!("{path:?} has no crypto_aead_encrypt"))?;
            Ok(Self {
                encrypt,
                decrypt: library.get(b"crypto_aead_decrypt").ok().map(|symbol| *symbol),
            })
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

    fn seal(&self, message: &[u8], ad: &[u8]) -> Result<Vec<u8>> {
        let mut wire = vec![0; 2 * message.len() + SLACK];
        let len = self.call(Direction::Encrypt, message, ad, &mut wire, &filler(SLACK));
        wire.truncate(len.context("the peer refuses to encrypt")?);
        Ok(wire)
    }

    /// Checks that the peer gives our bytes for `case`.
    pub fn check(&self, ours: &Bytes, case: &Case) -> Result<()> {
        let (message, ad) = (filler(case.len), filler(case.ad_len));
        let Some(expected) = (ours.seal)(&message, &ad) else {
            bail!("our cipher refuses {} bytes", case.len)
        };
        ensure!(
            self.seal(&message, &ad)? == expected,
            "the peer's output differs from ours at {} bytes; pass --peer-differs to time it anyway",
            case.len
        );
        Ok(())
    }

    pub fn prepare(self, case: &Case) -> Result<Work> {
        let (mut input, ad, direction, secrets) =
            (filler(case.len), filler(case.ad_len), case.direction, filler(SLACK));
        if direction == Direction::Decrypt {
            ensure!(
                self.decrypt.is_some(),
                "the peer has no crypto_aead_decrypt; pass --direction encrypt"
            );
            input = self.seal(&input, &ad)?;
        }
        let mut buffers = Buffers::new(&input, 2 * case.len + SLACK);
        let mut call = move || {
            let (input, output) = buffers.split();
            self.call(direction, input, &ad, output, &secrets).is_some()
        };
        ensure!(
            call(),
            "the peer rejects its own output at {} bytes; pass --direction encrypt",
            case.len
        );
        Ok(Box::new(move || _ = call()))
    }
}
