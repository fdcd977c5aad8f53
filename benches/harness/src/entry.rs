//! A function that can be checked and timed, whatever its type.

use crate::{Case, Work};
use aeadkit_calls::answers::Case as Answer;
use aeadkit_calls::{Row, Standing};
use aeadkit_common::Backend;

/// What sort of function an entry is. Only those of one sort are ranked together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// An authenticated cipher.
    Aead,
    /// A hash, an XOF or a MAC.
    Digest,
    /// A block cipher or a permutation, on as many whole blocks as the length holds.
    Primitive,
    /// A sequence of masks. It takes a step for each byte of the length.
    Mask,
}

/// The inputs of one call. A function ignores those that it does not take.
#[derive(Clone, Debug)]
pub struct Inputs {
    /// The key.
    pub key: Vec<u8>,
    /// The nonce or the tweak.
    pub nonce: Vec<u8>,
    /// The associated data or the customization string.
    pub ad: Vec<u8>,
    /// The message, the blocks or the first mask.
    pub message: Vec<u8>,
}

/// The part of an entry that depends on its type.
pub(crate) trait Subject {
    fn compute(&self, inputs: &Inputs, backend: Backend) -> Option<Vec<u8>>;
    fn prepare(&self, case: &Case, backend: Backend) -> Option<Work>;
    fn prepare_loop(&self, _: &Case, _: Backend) -> Option<Work> {
        None
    }
}

/// A cipher, hash or other function.
pub struct Entry {
    /// The name of the type. Another crate's has the name of ours that it competes with.
    pub name: &'static str,
    /// What sort of function it is.
    pub kind: Kind,
    /// The crate, if the code is not ours.
    pub peer: Option<&'static str>,
    /// What the catalogue says about the function, such as its standing.
    pub row: Option<Row>,
    /// The size of a key.
    pub key_len: usize,
    /// The size of a nonce or a tweak.
    pub nonce_len: usize,
    /// The bytes of a message beyond a multiple of this are left alone.
    pub(crate) block_len: usize,
    /// The AES rounds for 16 bytes of message, and for 16 of associated data.
    aes_rounds: Option<[f64; 2]>,
    subject: Box<dyn Subject>,
}

impl Entry {
    pub(crate) fn new(name: &'static str, kind: Kind, subject: impl Subject + 'static) -> Self {
        let (peer, aes_rounds, subject) = (None, None, Box::new(subject));
        Self {
            name,
            kind,
            peer,
            row: None,
            key_len: 0,
            nonce_len: 0,
            block_len: 1,
            aes_rounds,
            subject,
        }
    }

    /// Marks the entry as another crate's.
    pub fn from_crate(self, peer: &'static str) -> Self {
        Self { peer: Some(peer), ..self }
    }

    /// Gives it what the catalogue says about the function.
    pub fn with_row(self, row: Row) -> Self {
        Self { row: Some(row), aes_rounds: row.aes_rounds, ..self }
    }

    /// The longest known answer that is built in for a function of the catalogue.
    pub fn known_answer(&self) -> Option<Answer<'static>> {
        let row = self.row?;
        let cases = aeadkit_calls::answers::cases(aeadkit_calls::answers::records(row.vectors));
        let legal = cases.filter(|case| case.message.len() as u64 <= row.max_message);
        let case = legal.max_by_key(|case| case.ad.len() + case.message.len())?;
        let is_primitive = self.kind == Kind::Primitive;
        Some(if is_primitive {
            case.cut(self.key_len, self.nonce_len, self.block_len)
        } else {
            case
        })
    }

    /// Says how many AES rounds 16 bytes of a long message take, and 16 of associated data.
    pub fn with_aes_rounds(self, message: impl Into<f64>, ad: impl Into<f64>) -> Self {
        Self { aes_rounds: Some([message.into(), ad.into()]), ..self }
    }

    /// How far an AEAD can be trusted, in a few words.
    pub fn standing(&self) -> Option<String> {
        let Some(row) = self.row else {
            return (self.kind == Kind::Aead).then(|| "standard".into());
        };
        let class = match row.standing? {
            Standing::Recommended => "recommended",
            Standing::Conditional => "conditional",
            Standing::Research => "research",
        };
        Some(row.attack.map_or(class.into(), |attack| format!("{class}: {attack}")))
    }

    /// Whether the choice of back end reaches this code.
    pub fn has_backends(&self) -> bool {
        self.peer.is_none() && self.kind != Kind::Mask
    }

    /// A name for the code that runs when `backend` is asked for.
    pub fn code(&self, backend: Backend) -> String {
        match self.peer {
            Some(peer) => format!("crate {peer}"),
            None if self.has_backends() => backend.to_string(),
            None => "portable".into(),
        }
    }

    /// The output for `inputs`, or nothing if they are refused or decryption does not undo it.
    pub fn compute(&self, inputs: &Inputs, backend: Backend) -> Option<Vec<u8>> {
        self.subject.compute(inputs, backend)
    }

    /// The work for `case`, if this entry can do it.
    pub fn prepare(&self, case: &Case, backend: Backend) -> Option<Work> {
        self.subject.prepare(case, backend)
    }

    /// The same work with a call for each message, if [`prepare`](Self::prepare) makes one batch call.
    pub fn prepare_loop(&self, case: &Case, backend: Backend) -> Option<Work> {
        self.subject.prepare_loop(case, backend)
    }

    /// How many bytes the work for `case` takes in.
    pub fn bytes(&self, case: &Case) -> usize {
        case.bytes() / self.block_len * self.block_len
    }

    /// For an AES mode, the rounds that the bytes of `case` need, apart from any fixed number a call.
    pub fn aes_rounds(&self, case: &Case) -> Option<f64> {
        let ad_len = case.lengths().len() * case.ad_len;
        let message_len = self.bytes(case) - ad_len;
        self.aes_rounds
            .map(|[message, ad]| (message * message_len as f64 + ad * ad_len as f64) / 16.0)
    }
}
