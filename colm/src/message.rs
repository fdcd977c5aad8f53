//! A key, and the progress of one message under it. Tau is a plain number here, so that one copy of
//! the kernels serves every type.

pub use crate::kernel::Key;
use crate::kernel::{Expand, Header, Next, Open, SavedState, Seal, Step};
use aead::array::Array;
use aead::consts::{U8, U16};
use aead::{Error, Result};
use aeadkit_common::Backend;
use aeadkit_common::internal::{Block, Io, Verdict};

/// The limit on a message, and on associated data.
pub const MAX_LEN: u64 = (1 << 61) - 1;

/// The one check of that limit, for both directions.
#[inline]
pub fn check_len(len: u64) -> Result<()> {
    if len <= MAX_LEN { Ok(()) } else { Err(Error) }
}

impl Key {
    /// Out of line, so that the kernel can write its result straight to the caller's variable.
    #[inline(never)]
    pub fn new(key: &Array<u8, U16>, backend: Backend) -> Self {
        backend.run_aes(Expand(&key.0, backend))
    }

    #[inline]
    pub fn backend(&self) -> Backend {
        self.backend
    }

    /// Starts a message. The header is taken in with the first step.
    #[inline]
    pub fn start<'a>(&'a self, tau: u8, nonce: &'a Array<u8, U8>, ad: &'a [u8]) -> Progress<'a> {
        Progress {
            key: self,
            header: Some(Header { nonce: &nonce.0, tau, ad }),
            saved: SavedState::default(),
        }
    }

    /// Starts a message that outlives its nonce and associated data.
    pub fn start_now(&self, tau: u8, nonce: &Array<u8, U8>, ad: &[u8]) -> Result<Progress<'_>> {
        check_len(ad.len() as u64)?;
        let mut started = self.start(tau, nonce, ad);
        started.seal(Io::apart(&[], &mut []), Next::Blocks);
        Ok(Progress { key: self, header: None, saved: started.saved })
    }
}

#[derive(Clone)]
pub struct Progress<'a> {
    key: &'a Key,
    header: Option<Header<'a>>,
    saved: SavedState,
}

impl Progress<'_> {
    #[inline]
    fn step<'a>(&'a mut self, io: Io<'a>, next: Next) -> Step<'a> {
        Step { key: self.key, saved: &mut self.saved, header: self.header.take(), io, next }
    }

    /// Encrypts a step, and returns the 16 bytes that follow it.
    #[inline(always)]
    pub fn seal(&mut self, io: Io<'_>, next: Next) -> Block {
        self.key.backend.run_aes(Seal(self.step(io, next)))
    }

    /// Decrypts a step, and checks the 16 bytes that follow it.
    #[inline(always)]
    pub fn open(&mut self, io: Io<'_>, next: Next, received: &Block) -> Verdict {
        self.key.backend.run_aes(Open(self.step(io, next), received))
    }
}
