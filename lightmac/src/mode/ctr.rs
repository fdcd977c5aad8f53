//! Counter mode, then LightMAC, under independent keys. The composition is this project's own. The
//! plain model is `tests/suite/src/models/lightmac.rs`.
//!
//! ```text
//! C = M ^ (E(K0, N || 0) || E(K0, N || 1) || ..)            with a counter of 4 bytes
//! T = LightMAC(K1 || K2, N || A || C || |A| || |M|)         with lengths and a counter of 8 bytes
//! ```
#![allow(non_snake_case, reason = "the specification's symbols")]

use aeadkit_common::Backend;
use aeadkit_common::cpu::{Block, HasBackend};
use aeadkit_common::mode::{Direction, Io, Job, Part};
use aeadkit_common::secret::{Verdict, release};

/// The keystream's counter has 32 bits.
pub const MAX_MESSAGE: u64 = 16 << 32;

/// Three keys of the cipher `E`.
#[derive(Clone)]
pub struct Key<E> {
    pub K0: E,
    /// K1 and K2.
    pub mac: [E; 2],
}

impl<E: HasBackend> HasBackend for Key<E> {
    #[inline]
    fn backend(&self) -> Backend {
        self.K0.backend()
    }
}

/// One message, or several that take each step together.
pub trait Messages<'j, E: 'j> {
    /// Each message, with its T once that has been computed.
    fn each<'a>(&'a mut self) -> impl Iterator<Item = (&'a Block, &'a mut Job<'j, Key<E>>)>
    where
        'j: 'a;
    /// XORs the keystream into each text.
    fn xor_keystream(&mut self);
    /// Computes each T, as LightMAC of the [`authenticated`] pieces. `C` names the ciphertext.
    fn authenticate(&mut self, C: Part);
}

/// Encrypts or decrypts, and sets the tags.
#[inline(always)]
pub fn ctr_then_mac<'j, E: 'j>(messages: &mut impl Messages<'j, E>, direction: Direction) {
    if direction == Direction::Encrypt {
        messages.xor_keystream();
    }
    messages.authenticate(direction.ciphertext(Part::Input, Part::Output));
    for (T, job) in messages.each() {
        // A forgery is never decrypted. The caller will refuse it, and zero its output.
        if direction == Direction::Decrypt
            && release(Verdict::compare(T, &job.tag[..16]), &mut []).is_err()
        {
            job.io = Io::apart(&[], &mut []);
        }
        job.tag[..16].copy_from_slice(T);
    }
    if direction == Direction::Decrypt {
        messages.xor_keystream();
    }
}

/// How many bytes LightMAC takes besides A and C.
pub const FRAMING: usize = 12 + 16;

/// Gives `take` the pieces of LightMAC's message, in order.
#[inline(always)]
pub fn authenticated<K>(job: Job<'_, K>, C: Part, mut take: impl FnMut(&[u8])) {
    let (N, A, C) = (job.nonce, job.ad, job.string(C));
    take(&N[..12]);
    take(A);
    take(C);
    take([(A.len() as u64).to_be_bytes(), (C.len() as u64).to_be_bytes()].as_flattened());
}
