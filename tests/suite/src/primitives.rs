//! The suite for block ciphers and permutations.

use crate::keys::{Named, check_key};
use crate::memory::{Place, Placed};
use crate::models::Model;
use crate::random::for_all;
use crate::vectors::{Inputs, rows, stem};
use crate::{backends, ladder, thinning};
use aeadkit_calls::traits::Direction::{self, Decrypt, Encrypt};
use aeadkit_calls::traits::{FromKey, Primitive};
use aeadkit_calls::{Listed, Row};
use aeadkit_common::Backend;

/// Transforms blocks in place, under the inputs' key and with their `nonce` as the tweak.
type Call = fn(Backend, &Inputs, Direction, &mut [u8]);

/// A primitive under test.
pub struct Subject {
    /// What the catalogue says about it.
    pub row: Row,
    /// What it can do besides transforming blocks.
    pub can: Capabilities,
    key_len: usize,
    tweak_len: usize,
    block_len: usize,
    each_block: Call,
    run: Call,
    model: Model,
}

/// For each capability of the catalogue, a field for its calls and a method that sets them.
#[derive(Default)]
pub struct Capabilities {
    key: Option<fn(&Row)>,
}

#[allow(missing_docs, reason = "`aeadkit_calls::traits` describes them")]
impl Capabilities {
    pub fn key<P: Named + FromKey>(&mut self) {
        self.key = Some(check_key::<P>);
    }
}

impl Subject {
    /// A type of the catalogue, with no capabilities yet.
    pub fn listed<P: Primitive + Listed>(model: Model) -> Self {
        Self {
            row: P::ROW,
            can: Capabilities::default(),
            key_len: P::KEY_LEN,
            tweak_len: P::TWEAK_LEN,
            block_len: P::BLOCK_LEN,
            each_block: |backend, inputs, direction, blocks| {
                P::start(&inputs.key, backend).each_block(direction, &inputs.nonce, blocks);
            },
            run: |backend, inputs, direction, blocks| {
                P::start(&inputs.key, backend).all_blocks(direction, &inputs.nonce, blocks);
            },
            model,
        }
    }

    /// Seeded inputs of so many blocks.
    pub fn inputs(&self, seed: u64, count: usize) -> Inputs {
        let lengths = [self.key_len, self.tweak_len, 0, count * self.block_len];
        let mut inputs = Inputs::generate(seed, lengths);
        // Not every public part of a tweak is legal.
        let public = inputs.nonce.iter_mut().skip(16);
        public.zip(aeadkit_calls::traits::PUBLIC_TWEAK).for_each(|(to, from)| *to = from);
        inputs
    }

    /// The key is named, small and wiped.
    pub fn key(&self) {
        self.can.key.expect("a keyed type")(&self.row);
    }

    /// The model and every back end give the known answers.
    pub fn vectors(&self) {
        for row in rows(&format!("{}.block", stem(&self.row))) {
            let mut bytes = (0..row.0.len()).flat_map(|field| row.bytes(field));
            let [key, nonce, message, expected] =
                [self.key_len, self.tweak_len, self.block_len, self.block_len]
                    .map(|len| bytes.by_ref().take(len).collect());
            let inputs = Inputs { key, nonce, ad: Vec::new(), message };
            assert_eq!((self.model)(&inputs), expected, "the model");
            self.check(self.each_block, &inputs, &expected);
        }
    }

    /// Every back end agrees with the model on random blocks.
    pub fn model(&self) {
        for_all(100, 0..u64::MAX, |seed| {
            let inputs = self.inputs(seed, 1);
            self.check(self.each_block, &inputs, &(self.model)(&inputs));
        });
    }

    /// So does a run of any length to beyond twice the widest batch, at guard pages.
    pub fn every_length(&self) {
        let longest = 2 * self.row.widest_batch / self.block_len + 90;
        let inputs = self.inputs(1, longest);
        let expected = (self.model)(&inputs);
        for count in (0..=longest).step_by(thinning()) {
            self.check(self.run, &inputs, &expected[..count * self.block_len]);
        }
    }

    /// A short, fixed list of calls that should reach every form of every back end.
    pub fn tour(&self) {
        let longest = 2 * self.row.widest_batch.max(512);
        let inputs = self.inputs(1, longest / self.block_len + 1);
        let expected = (self.model)(&inputs);
        self.check(self.each_block, &inputs, &expected[..self.block_len]);
        for len in ladder(longest) {
            self.check(self.run, &inputs, &expected[..len.next_multiple_of(self.block_len)]);
        }
    }

    /// A run gives the model's bytes on every back end.
    pub fn check_model(&self, inputs: &Inputs) {
        self.check(self.run, inputs, &(self.model)(inputs));
    }

    /// Takes as many of the message's blocks as `expected` has there and back.
    fn check(&self, call: Call, inputs: &Inputs, expected: &[u8]) {
        let (plain, count) = (&inputs.message[..expected.len()], expected.len() / self.block_len);
        for backend in backends() {
            let mut blocks = Placed::new(plain, Place::guarded(count));
            call(backend, inputs, Encrypt, blocks.as_mut());
            assert!(blocks.as_ref() == expected, "{backend} encrypts {count} blocks wrongly");
            call(backend, inputs, Decrypt, blocks.as_mut());
            assert!(blocks.as_ref() == plain, "{backend} decrypts {count} blocks wrongly");
        }
    }
}
