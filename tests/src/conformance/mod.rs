//! The suite that every AEAD joins with one [`conformance!`](crate::conformance!) line.

mod answers;
mod batches;
mod erased;
mod pieces;
mod refusals;
mod sizes;

pub use answers::check_answers;
pub use erased::Cipher;

use crate::keys::{Keyed, check_key, keyed};
use crate::vectors::Inputs;
use aead::{AeadInOut, TagPosition, array::typenum::Unsigned};
use aeadkit_common::{AeadBatch, Backend, Piecewise, WithBackend};

/// How much longer the output is than the message.
#[derive(Clone, Copy)]
pub enum Expansion {
    /// By one tag.
    Fixed,
    /// By one tag, and one more after each segment of this many bytes but the last.
    Segments(usize),
    /// By padding of 1 to `block` bytes and then `tag` bytes. `TagSize` is the sum of the two.
    Padded {
        /// The size of a block.
        block: usize,
        /// The size of the tag on the wire.
        tag: usize,
    },
}

/// A cipher under test. [`conformance!`](crate::conformance!) can override the public fields.
pub struct Subject {
    /// The name of its `.kat` and `.sweep` files. By default, the type's name.
    pub vectors: &'static str,
    /// By default, `Fixed`.
    pub expansion: Expansion,
    /// The longest message. By default, there is no limit.
    pub max_message: u64,
    /// The most bytes that any back end takes in one batch. By default, 1024.
    pub widest_batch: usize,
    /// A bound on the size of the keyed type. By default, 320 bytes.
    pub max_key_size: usize,
    /// How many of the key's first bytes only encrypt, so that the tag cannot show a change in
    /// them. By default, none.
    pub encryption_only_key: usize,
    name: &'static str,
    model: fn(&Inputs) -> Vec<u8>,
    batch: Option<erased::RunBatch>,
    encryptor: Option<erased::WithEncryptor>,
    new: fn(&[u8], Backend) -> Box<dyn Cipher>,
    check_key: fn(&str, usize),
    key_len: usize,
    nonce_len: usize,
    tag_len: usize,
    tag_position: TagPosition,
}

impl Subject {
    /// The type `A`, and a plain model of what `Aead::encrypt` returns.
    pub fn of<A: AeadInOut + Keyed>(name: &'static str, model: fn(&Inputs) -> Vec<u8>) -> Self {
        Self {
            vectors: name,
            expansion: Expansion::Fixed,
            max_message: u64::MAX,
            widest_batch: 1024,
            max_key_size: 320,
            encryption_only_key: 0,
            name,
            model,
            batch: None,
            encryptor: None,
            new: |key, backend| Box::new(keyed::<A>(key, backend)),
            check_key: check_key::<A>,
            key_len: A::KeySize::USIZE,
            nonce_len: A::NonceSize::USIZE,
            tag_len: A::TagSize::USIZE,
            tag_position: A::TAG_POSITION,
        }
    }

    /// Lets the checks use the type's batches.
    pub fn with_batches<A: AeadBatch + WithBackend>(self) -> Self {
        Self { batch: Some(erased::run_batch::<A>), ..self }
    }

    /// Lets the checks use the type's encryptor.
    pub fn with_pieces<A: Piecewise + WithBackend>(self) -> Self {
        Self { encryptor: Some(erased::with_encryptor::<A>), ..self }
    }

    /// Whether [`with_batches`](Self::with_batches) was called.
    pub fn has_batches(&self) -> bool {
        self.batch.is_some()
    }

    /// Whether [`with_pieces`](Self::with_pieces) was called.
    pub fn has_pieces(&self) -> bool {
        self.encryptor.is_some()
    }

    /// The type with a key, on one back end.
    pub fn cipher(&self, key: &[u8], backend: Backend) -> Box<dyn Cipher> {
        (self.new)(key, backend)
    }

    /// The key is named, small and wiped.
    pub fn key(&self) {
        (self.check_key)(self.name, self.max_key_size);
    }

    /// Seeded inputs of these lengths, or as near as the cipher allows.
    pub fn inputs(&self, seed: u64, ad_len: usize, len: usize) -> Inputs {
        Inputs::generate(seed, [self.key_len, self.nonce_len, ad_len, self.legal(len)])
    }

    fn legal(&self, len: usize) -> usize {
        self.max_message.min(len as u64) as usize
    }

    fn wire_len(&self, len: usize) -> usize {
        match self.expansion {
            Expansion::Fixed => len + self.tag_len,
            Expansion::Segments(segment) => len + self.tag_len * len.div_ceil(segment).max(1),
            Expansion::Padded { block, tag } => (len / block + 1) * block + tag,
        }
    }

    /// The length of the longest message that has an output of this length, if any has.
    fn message_len(&self, wire_len: usize) -> Option<usize> {
        (0..=self.legal(wire_len)).rev().find(|&len| self.wire_len(len) == wire_len)
    }

    /// The body and the tag that the detached methods give, if they can express `wire`.
    fn detach(&self, wire: &[u8], len: usize) -> Option<(Vec<u8>, Vec<u8>)> {
        let (body, tag) = match self.tag_position {
            TagPosition::Postfix => wire.split_at(len),
            TagPosition::Prefix => (&wire[self.tag_len..], &wire[..self.tag_len]),
        };
        let fill = self.tag_len.checked_sub(tag.len())?;
        Some((body.to_vec(), [tag, &vec![0; fill]].concat()))
    }
}

/// Makes a module of tests for one AEAD.
///
/// `[batch]` and `[pieces]` add the tests of `AeadBatch` and `Piecewise`. Any `field = value` after
/// the model overrides that field of the [`Subject`].
///
/// ```text
/// conformance!(deoxys_i_128: DeoxysI128 [batch pieces], model::deoxys_i);
/// ```
#[macro_export]
macro_rules! conformance {
    ($module:ident: $type:ident [$($extra:ident)*], $model:expr $(, $field:ident = $value:expr)*) => {
        #[allow(deprecated)]
        pub(crate) mod $module {
            use super::*;

            pub fn subject() -> $crate::conformance::Subject {
                #[allow(unused_mut)]
                let mut subject = $crate::conformance::Subject::of::<$type>(stringify!($type), $model);
                $(subject = $crate::conformance!(@with $extra subject $type);)*
                $(subject.$field = $value;)*
                subject
            }

            $crate::checks!(subject() =>
                vectors model every_length every_offset guard_pages constant_memory key
                tampering wrong_lengths full_buffers length_limit
            );
            $($crate::conformance!(@test $extra);)*
        }
    };
    (@with batch $subject:ident $type:ident) => { $subject.with_batches::<$type>() };
    (@with pieces $subject:ident $type:ident) => { $subject.with_pieces::<$type>() };
    (@test batch) => { $crate::checks!(subject() => batches); };
    (@test pieces) => { $crate::checks!(subject() => pieces); };
}

/// Makes a test of each named method of a subject.
#[macro_export]
macro_rules! checks {
    ($subject:expr => $($check:ident)*) => {$(
        #[test]
        fn $check() {
            $subject.$check();
        }
    )*};
}

/// Makes slow tests of a message of over 4 GiB, from modules that `conformance!` made.
#[macro_export]
macro_rules! huge {
    ($check:ident: $($module:ident)*) => {
        mod $check {$(
            #[test]
            #[ignore = "takes a minute and up to 5 GiB: see Size in docs/testing.md"]
            fn $module() {
                super::$module::subject().$check();
            }
        )*}
    };
}
