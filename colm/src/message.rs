//! A message as a series of steps, each with no tag inside. A short message is one step.

use crate::aes::{Aes128, Key};
use crate::colm::{Cipher, State};
use aead::consts::U16;
use aead::{Error, Result};
use aeadkit_common::cpu::{Block, HasBackend, Vector};
use aeadkit_common::mode::{Direction, Io, Job, Next, Sealing, Tag};
use aeadkit_common::secret::{SMALL_HELPERS, Secret, Verdict};
use aeadkit_common::{array, kernel, mode};
use core::marker::PhantomData;

/// The limit on a message, and on associated data.
pub const MAX_LEN: u64 = (1 << 61) - 1;

/// The one check of that limit, for both directions.
#[inline]
pub fn check_len(len: u64) -> Result<()> {
    if len <= MAX_LEN { Ok(()) } else { Err(Error) }
}

/// A [`State`] between two steps.
pub type Saved = Secret<[Block; 4]>;

/// The first step is the one whose job has a nonce. Only one that more follow needs `saved`.
#[inline(always)]
pub fn step<K, E: Cipher>(
    cipher: &E,
    saved: Option<&mut Saved>,
    job: &mut Job<'_, K>,
    (tau, next): (u8, Next),
    direction: Direction,
) {
    let mut state = match &saved {
        Some(saved) if job.nonce.is_empty() => {
            let [w, delta_m, delta_c, checksum] = array!(i => Vector::load(&saved[i]));
            State { W: w, delta_M: delta_m, delta_C: delta_c, checksum }
        }
        _ => State::new(cipher, tau, job.nonce, job.ad),
    };
    state.crypt(cipher, job.io.reborrow(), next, Vector::load(job.tag), direction).store(job.tag);
    if let Some(saved) = saved {
        let blocks = [state.W, state.delta_M, state.delta_C, state.checksum];
        **saved = array!(i => blocks[i].to_block());
    }
}

// Tau is a plain number here, so that one copy serves every type.
kernel! {
    fn seal<A: Aes>(saved: Option<&mut Saved>, job: &mut Job<'_, Key>, tau: u8, next: Next) {
        step(&Aes128::<A, Sealing>::new(job.key), saved, job, (tau, next), Direction::Encrypt);
    }

    // Only decryption gains from the three-input XOR of NEON's SHA3 extension.
    #[compile_if(true)]
    fn open<A: Aes>(saved: Option<&mut Saved>, job: &mut Job<'_, Key>, tau: u8, next: Next) {
        step(&Aes128::<A>::new(job.key), saved, job, (tau, next), Direction::Decrypt);
    }
}

/// A key, of AES or of a user's cipher.
pub trait Steps: HasBackend + Sized {
    /// Takes one [`step`].
    fn run(
        saved: Option<&mut Saved>,
        job: &mut Job<'_, Self>,
        tau: u8,
        next: Next,
        direction: Direction,
    );
}

impl Steps for Key {
    #[inline(always)]
    fn run(
        saved: Option<&mut Saved>,
        job: &mut Job<'_, Key>,
        tau: u8,
        next: Next,
        direction: Direction,
    ) {
        match direction {
            Direction::Encrypt => seal(job.key.backend(), saved, job, tau, next),
            Direction::Decrypt => open(job.key.backend(), saved, job, tau, next),
        }
    }
}

/// Room on the stack for the methods of [`Progress`], which the compiler may leave out of line.
pub const STEP_FRAMES: usize = 6 * SMALL_HELPERS;

/// A message that has taken in its nonce and associated data.
pub struct Progress<const TAU: usize, K = Key>(Saved, PhantomData<K>);

/// The derived one would ask for a key that is `Clone`.
impl<const TAU: usize, K> Clone for Progress<TAU, K> {
    #[inline]
    fn clone(&self) -> Self {
        Self(self.0.clone(), PhantomData)
    }
}

impl<const TAU: usize, K: Steps> Progress<TAU, K> {
    #[inline]
    pub fn start(key: &K, nonce: &[u8], ad: &[u8]) -> Self {
        let (mut saved, io, tag) = (Saved::default(), Io::apart(&[], &mut []), &mut Tag::default());
        K::run(
            Some(&mut saved),
            &mut Job { key, nonce, ad, io, tag },
            TAU as u8,
            Next::Blocks,
            Direction::Encrypt,
        );
        Self(saved, PhantomData)
    }

    /// Encrypts a step, and returns the 16 bytes that follow it.
    #[inline]
    pub fn seal(&mut self, key: &K, io: Io<'_>, next: Next) -> Block {
        self.take(key, io, next, &[0; 16], Direction::Encrypt)
    }

    /// Decrypts a step, and checks the 16 bytes that follow it.
    #[inline]
    pub fn open(&mut self, key: &K, io: Io<'_>, next: Next, received: &Block) -> Verdict {
        Verdict::compare(&self.take(key, io, next, received, Direction::Decrypt), received)
    }

    /// The intermediate tag that follows a whole segment of ciphertext.
    #[inline(never)]
    pub fn tag_after(&mut self, key: &K, segment: &[u8]) -> Block {
        let mut plaintext = Secret::<[Block; TAU]>::default();
        let io = Io::apart(segment, plaintext.as_flattened_mut());
        self.take(key, io, Next::Tag, &[0; 16], Direction::Decrypt)
    }

    #[inline(always)]
    fn take(
        &mut self,
        key: &K,
        io: Io<'_>,
        next: Next,
        received: &Block,
        direction: Direction,
    ) -> Block {
        let mut tag = Tag::default();
        tag[..16].copy_from_slice(received);
        let job = &mut Job { key, nonce: &[], ad: &[], io, tag: &mut tag };
        mode::Progress::advance(self, job, next, direction);
        tag.as_chunks().0[0]
    }
}

impl<const TAU: usize, K: Steps> mode::Progress for Progress<TAU, K> {
    type Key = K;
    type BlockSize = U16;
    const MARKS_LAST_BLOCK: bool = true;
    const SEGMENT: usize = 16 * TAU;

    #[inline(always)]
    fn advance(&mut self, job: &mut Job<'_, K>, next: Next, direction: Direction) {
        K::run(Some(&mut self.0), job, TAU as u8, next, direction);
    }
}

/// A message of at most `LIMIT` bytes, as one step or in pieces.
pub struct Colm<const TAU: usize, const LIMIT: u64, K = Key>(PhantomData<K>);

impl<const TAU: usize, const LIMIT: u64, K: Steps> mode::Mode for Colm<TAU, LIMIT, K> {
    type Key = K;
    const MAX_MESSAGE: u64 = LIMIT;
    const MAX_ASSOCIATED_DATA: u64 = MAX_LEN;

    /// The message must have no intermediate tag.
    #[inline(always)]
    fn crypt(job: &mut Job<'_, K>, direction: Direction) {
        K::run(None, job, TAU as u8, Next::End, direction);
    }
}

impl<const TAU: usize, const LIMIT: u64> mode::OnePass for Colm<TAU, LIMIT> {
    type Progress = Progress<TAU>;

    fn start(job: &mut Job<'_, Key>) -> Progress<TAU> {
        Progress::start(job.key, job.nonce, job.ad)
    }
}
