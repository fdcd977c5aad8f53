//! A message as a series of steps, each with no tag inside. A short message is one step.

use crate::mode::{Cipher, State};
use aead::consts::U16;
use aead::{Error, Result};
use aeadkit_common::cpu::{Block, HasBackend, Vector};
use aeadkit_common::mode::{Direction, Io, Job, Next, Tag};
use aeadkit_common::secret::{SMALL_HELPERS, Secret, Verdict};
use aeadkit_common::{array, mode};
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

#[inline(always)]
pub fn load_state<B: Vector>(saved: &Saved) -> State<B> {
    let [w, delta_m, delta_c, checksum] = array!(i => Vector::load(&saved[i]));
    State { W: w, delta_M: delta_m, delta_C: delta_c, checksum }
}

#[inline(always)]
pub fn save_state<B: Vector>(saved: &mut Saved, state: &State<B>) {
    let blocks = [state.W, state.delta_M, state.delta_C, state.checksum];
    **saved = array!(i => blocks[i].to_block());
}

/// Takes in the job's text, and sets its tag to the 16 bytes that should follow, if any do.
///
/// A job that has a nonce starts a message, and any other goes on from `saved`. A message of one step
/// needs no `saved`.
#[inline(always)]
pub fn step<K, E: Cipher>(
    cipher: &E,
    saved: Option<&mut Saved>,
    job: &mut Job<'_, K>,
    (tau, next): (u8, Next),
    direction: Direction,
) {
    let mut state = match &saved {
        Some(saved) if job.nonce.is_empty() => load_state(saved),
        _ => State::new(cipher, tau, job.nonce, job.ad),
    };
    state.crypt(cipher, job.io.reborrow(), next, Vector::load(job.tag), direction).store(job.tag);
    if let Some(saved) = saved {
        save_state(saved, &state);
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

    /// Encrypts the segments in `text`, and sets each of `tags` to the one that follows its segment.
    #[inline(always)]
    fn seal_segments(segments: &mut Segments<'_, Self>, text: &mut [u8], tags: &mut [Block]) {
        segments.seal_one_by_one(text, tags);
    }

    /// Decrypts the segments in `wire`, each of which has its tag after it. The plaintext ends up at the
    /// start of `wire`, with no gaps.
    #[inline(always)]
    fn open_segments(segments: &mut Segments<'_, Self>, wire: &mut [u8]) -> Verdict {
        segments.open_one_by_one(wire)
    }
}

/// A message that is about to take one or more whole segments, none of them its last.
pub struct Segments<'a, K> {
    pub key: &'a K,
    pub saved: &'a mut Saved,
    tau: u8,
}

impl<K: Steps> Segments<'_, K> {
    /// The bytes of text in each segment.
    #[inline(always)]
    pub fn segment_len(&self) -> usize {
        16 * usize::from(self.tau)
    }

    /// [`Steps::seal_segments`] with a step for each segment.
    #[inline(always)]
    pub fn seal_one_by_one(&mut self, text: &mut [u8], tags: &mut [Block]) {
        let mut io = Io::from(text);
        for tag in tags {
            *tag = self.step(io.take(self.segment_len()), Direction::Encrypt);
        }
    }

    /// [`Steps::open_segments`] with a step for each segment.
    #[inline(always)]
    pub fn open_one_by_one(&mut self, wire: &mut [u8]) -> Verdict {
        let (len, mut verdict) = (self.segment_len(), Verdict::if_zero(0));
        let (mut start, mut on_wire) = (0, 0);
        while on_wire < wire.len() {
            let computed =
                self.step(Io::within(wire, on_wire..on_wire + len, start), Direction::Decrypt);
            verdict = verdict & Verdict::compare(&computed, &wire[on_wire + len..][..16]);
            (start, on_wire) = (start + len, on_wire + len + 16);
        }
        verdict
    }

    /// Takes one segment, and returns the tag that should follow it.
    #[inline(always)]
    fn step(&mut self, io: Io<'_>, direction: Direction) -> Block {
        let tag = &mut Tag::default();
        let job = &mut Job { key: self.key, nonce: &[], ad: &[], io, tag };
        K::run(Some(self.saved), job, self.tau, Next::Tag, direction);
        tag.as_chunks().0[0]
    }
}

/// Room on the stack for the methods of [`Progress`], which the compiler may leave out of line.
pub const STEP_FRAMES: usize = 6 * SMALL_HELPERS;

/// A message that has taken in its nonce and associated data.
pub struct Progress<const TAU: usize, K>(Saved, PhantomData<K>);

/// A derived impl would require `K: Clone`.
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

    /// For [`Steps::seal_segments`] and [`Steps::open_segments`].
    #[inline]
    pub fn segments<'a>(&'a mut self, key: &'a K) -> Segments<'a, K> {
        Segments { key, saved: &mut self.0, tau: TAU as u8 }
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
