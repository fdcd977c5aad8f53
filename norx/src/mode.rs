//! NORX's authenticated encryption: Aumasson, Jovanovic and Neves, "NORX v3.0" (2016). The plain model
//! is `tests/suite/src/models/norx.rs`.
//!
//! ```text
//! step(S, v):       s15 ^= v;  S = F^l(S)
//! blocks(X):        none if X is empty; else its whole blocks, and a short one that may have 0 bytes
//! absorb(S, X, v):  for B in blocks(X):  step(S, v);  rate(S) ^= pad(B)
//!
//! S = N || K || u8..u11 || (u12..u15 ^ (w, l, p, t));  step(S, 0);  capacity(S) ^= K
//! absorb(S, A, HEADER)
//! absorb(S, M, PAYLOAD), where C[i] = M[i] ^ S after each step             for p = 1; or in lanes
//! absorb(S, Z, TRAILER)
//! step(S, FINAL);  capacity(S) ^= K;  step(S, 0);  capacity(S) ^= K;  T = capacity(S)
//! ```
#![forbid(unsafe_code)]
#![allow(non_snake_case, reason = "the specification's symbols")]

use crate::primitive::{Domain, Key, State, Width};
use aeadkit_common::cpu::{Vector, Words};
use aeadkit_common::mode::{Data, Direction, Io, Job, tail};
use aeadkit_common::square::Row;
use aeadkit_common::{array, each};

/// The row of the state that is its capacity.
const CAPACITY: usize = 3;

/// A state, whose rows are read into vectors `V`.
pub trait OneState<W: Width, V: Vector> {
    fn row(&self, index: usize) -> Row<W, V>;
    fn set_rows(&mut self, rows: [Row<W, V>; 4]);
    fn add_to_row(&mut self, index: usize, value: Row<W, V>);
    /// Takes in a block B after its step: writes `B ^ S` to any output, and adds the plaintext to the
    /// rate. Unless B is whole it is padded, with 0x01 after it and 0x80 in the rate's last byte.
    fn exchange<D: Data>(&mut self, block: D, direction: Direction);
}

/// Works on the lanes of a message.
pub trait ManyStates<W: Width, V: Vector> {
    /// One of the states by itself.
    fn one(&self, state: &mut State<W>) -> impl OneState<W, V>;
    /// Takes a step with every state.
    fn step(&self, states: &mut [State<W>], v: Domain);
    /// Gives the next `count` blocks of `text` to the `lanes` in turn, with a step before each. The last
    /// may be the short one.
    fn crypt_in_turn(
        &mut self,
        lanes: &mut [State<W>],
        text: &mut Io<'_>,
        count: usize,
        direction: Direction,
    );
}

/// The state of one message, or those of several that take each step together.
pub trait Duplexes<'j, W: Width, V: Vector> {
    /// Each state, with its message.
    fn each<'a>(
        &'a mut self,
    ) -> impl Iterator<Item = (impl OneState<W, V>, &'a mut Job<'j, Key<W>>)>
    where
        'j: 'a;
    /// `s15 ^= v; S = F^l(S)` for the states of the `chosen` messages.
    fn step(&mut self, v: Domain, chosen: impl Fn(&Job<'j, Key<W>>) -> bool);
    /// Takes in the whole blocks of each message's `string`, with a step before each.
    fn absorb_blocks(&mut self, v: Domain, string: impl Fn(&Job<'j, Key<W>>) -> &'j [u8]);
    /// Encrypts or decrypts the whole blocks of the text, with a step before each.
    fn crypt_blocks(&mut self, direction: Direction);
}

/// Which part of a message the jobs hold. Only the last has a short block.
#[derive(Clone, Copy)]
pub struct Piece {
    pub is_first: bool,
    pub blocks_before: u64,
    pub is_last: bool,
}

impl Piece {
    pub const WHOLE: Self = Self { is_first: true, blocks_before: 0, is_last: true };

    /// Whether a short block ends the text. An empty M has none.
    #[inline(always)]
    fn has_short_block(self, text: &Io<'_>) -> bool {
        self.is_last && (self.blocks_before > 0 || !text.is_empty())
    }
}

/// The further states of a message with p other than 1.
pub struct Branches<'a, W: Width, G> {
    pub states: G,
    /// p lanes. For p = 0, room for as many as are to run at once.
    pub lanes: &'a mut [State<W>],
    /// The sum of the lanes that have been merged.
    pub sum: &'a mut State<W>,
}

/// Encrypts or decrypts. The last piece also takes in the trailer Z, and sets the tags.
#[inline(always)]
pub fn norx<'j, W: Width, V: Vector>(
    duplexes: &mut impl Duplexes<'j, W, V>,
    branches: Option<Branches<'_, W, impl ManyStates<W, V>>>,
    piece: Piece,
    Z: &'j [u8],
    direction: Direction,
) {
    if piece.is_first {
        initialise(duplexes);
        absorb(duplexes, Domain::Header, |job| job.ad);
    }
    match branches {
        None => process_payload(duplexes, piece, direction),
        Some(mut branches) => {
            duplexes.step(Domain::Branch, |job| piece.blocks_before == 0 && !job.io.is_empty());
            for (S, job) in duplexes.each() {
                branches.process_payload(S, job, piece, direction);
            }
        }
    }
    if piece.is_last {
        absorb(duplexes, Domain::Trailer, |_| Z);
        finalise(duplexes);
    }
}

#[inline(always)]
fn initialise<'j, W: Width, V: Vector>(duplexes: &mut impl Duplexes<'j, W, V>) {
    for (mut S, Job { key, nonce: N, .. }) in duplexes.each() {
        let (K, w, l, p, t) =
            (&key.bytes, W::BITS, key.rounds.into(), key.degree.into(), 4 * W::BITS);
        let instance = Row::from_words(array!(i => W::truncate([w, l, p, t][i].into())));
        let [u8_to_11, u12_to_15] = array!(i => Row::from_words(W::CONSTANTS[i]));
        S.set_rows([Row::read_le(N), Row::read_le(K), u8_to_11, u12_to_15 ^ instance]);
    }
    step_and_add_key(duplexes, Domain::None);
}

#[inline(always)]
fn absorb<'j, W: Width, V: Vector>(
    duplexes: &mut impl Duplexes<'j, W, V>,
    v: Domain,
    X: impl Fn(&Job<'j, Key<W>>) -> &'j [u8],
) {
    duplexes.absorb_blocks(v, &X);
    duplexes.step(v, |job| !X(job).is_empty());
    for (mut S, job) in duplexes.each() {
        if !X(job).is_empty() {
            S.exchange(tail(X(job), W::BLOCK), Direction::Encrypt);
        }
    }
}

#[inline(always)]
fn process_payload<'j, W: Width, V: Vector>(
    duplexes: &mut impl Duplexes<'j, W, V>,
    piece: Piece,
    direction: Direction,
) {
    duplexes.crypt_blocks(direction);
    duplexes.step(Domain::Payload, |job| piece.has_short_block(&job.io));
    for (mut S, Job { io: M, .. }) in duplexes.each() {
        if piece.has_short_block(M) {
            S.exchange(M.reborrow().tail(W::BLOCK), direction);
        }
    }
}

#[inline(always)]
fn finalise<'j, W: Width, V: Vector>(duplexes: &mut impl Duplexes<'j, W, V>) {
    step_and_add_key(duplexes, Domain::Final);
    step_and_add_key(duplexes, Domain::None);
    for (S, Job { tag: T, .. }) in duplexes.each() {
        S.row(CAPACITY).write_le(*T);
    }
}

#[inline(always)]
fn step_and_add_key<'j, W: Width, V: Vector>(duplexes: &mut impl Duplexes<'j, W, V>, v: Domain) {
    duplexes.step(v, |_| true);
    for (mut S, Job { key: K, .. }) in duplexes.each() {
        S.add_to_row(CAPACITY, Row::read_le(&K.bytes));
    }
}

impl<W: Width, G> Branches<'_, W, G> {
    /// The payload in n lanes, where n is p, or the number of blocks for p = 0. An empty M skips it. The
    /// caller has taken the first step.
    ///
    /// ```text
    /// step(S, BRANCH);  L[j] = S with j added to every word of the rate
    /// for each block M[i], with L = L[i mod n]:  step(L, PAYLOAD);  C[i] = M[i] ^ L;  rate(L) ^= pad(M[i])
    /// step(L[j], MERGE);  S = the XOR of all L[j]
    /// ```
    #[inline(always)]
    fn process_payload<V: Vector>(
        &mut self,
        mut S: impl OneState<W, V>,
        job: &mut Job<'_, Key<W>>,
        piece: Piece,
        direction: Direction,
    ) where
        G: ManyStates<W, V>,
    {
        let (states, p, mut M) = (&mut self.states, job.key.degree, job.io.reborrow());
        let mut i = piece.blocks_before;
        let end = i + (M.len() / W::BLOCK) as u64 + u64::from(piece.has_short_block(&M));
        while i < end {
            let left = (end - i) as usize;
            let (n, next) =
                if p == 0 { (left.min(self.lanes.len()), 0) } else { (p.into(), i % u64::from(p)) };
            let lanes = &mut self.lanes[..n];
            if i == 0 || p == 0 {
                for (j, lane) in (i..).zip(&mut *lanes) {
                    let j = Row::splat(W::truncate(j));
                    states.one(lane).set_rows([S.row(0) ^ j, S.row(1) ^ j, S.row(2) ^ j, S.row(3)]);
                }
            }
            let count = if p == 0 || next > 0 { left.min(n - next as usize) } else { left };
            states.crypt_in_turn(&mut lanes[next as usize..], &mut M, count, direction);
            i += count as u64;
            if p == 0 || (i == end && piece.is_last) {
                states.step(lanes, Domain::Merge);
                for lane in lanes {
                    each!(row in 4 => states.one(self.sum).add_to_row(row, states.one(lane).row(row)));
                }
            }
        }
        if end > 0 && piece.is_last {
            S.set_rows(array!(row => states.one(self.sum).row(row)));
        }
    }
}
