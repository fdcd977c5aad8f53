//! The suite for hashes, XOFs and MACs.

use crate::memory::{Place, Placed};
use crate::random::{Stream, for_all};
use crate::vectors::{Inputs, cases};
use crate::{backends, portable, thinning};
use aeadkit_common::Backend;

/// A function under test. Its inputs' `nonce` is empty, and `ad` is any customization string.
pub struct Subject {
    /// The name of its `.kat` and `.sweep` files.
    pub vectors: &'static str,
    /// The size of its key, or 0.
    pub key_len: usize,
    /// Computes the output, taking in the message as the given pieces.
    pub compute: fn(Backend, &Inputs, &[&[u8]]) -> Vec<u8>,
    /// The plain definition.
    pub model: fn(&Inputs) -> Vec<u8>,
}

impl Subject {
    /// The model and every back end give the known answers.
    pub fn vectors(&self) {
        for (inputs, expected) in cases(self.vectors) {
            assert!(
                inputs.message.len() > 5000 || expected.matches(&(self.model)(&inputs)),
                "model, {inputs}"
            );
            for backend in backends() {
                let output = (self.compute)(backend, &inputs, &[&inputs.message]);
                assert!(expected.matches(&output), "{backend}, {inputs}");
            }
        }
    }

    /// Every back end agrees with the model, at any offset and for any split.
    pub fn model(&self) {
        for_all(48, (0..u64::MAX, 0..5000_usize, 0..64_usize), |(seed, len, offset)| {
            let inputs = Inputs::generate(seed, [self.key_len, 0, 0, len]);
            let message = Placed::new(&inputs.message, Place::Offset(offset));
            self.check_pieces(&inputs, &Stream::new(seed).pieces(message.as_ref()));
        });
    }

    /// On every back end, the pieces of the message give the model's output.
    pub fn check_pieces(&self, inputs: &Inputs, pieces: &[&[u8]]) {
        let expected = (self.model)(inputs);
        for backend in backends() {
            assert_eq!((self.compute)(backend, inputs, pieces), expected, "{backend}, {inputs}");
        }
    }

    /// The back ends agree at every length to beyond twice their widest batch, at guard pages.
    pub fn every_length(&self) {
        for len in (0..2200).step_by(thinning()) {
            let inputs = Inputs::generate(len as u64, [self.key_len, 0, 0, len]);
            let message = Placed::new(&inputs.message, Place::guarded(len));
            let expected = (self.compute)(portable(), &inputs, &[message.as_ref()]);
            for backend in backends().filter(|&backend| backend != portable()) {
                let output = (self.compute)(backend, &inputs, &[message.as_ref()]);
                assert_eq!(output, expected, "{backend}, {inputs}");
            }
        }
    }

    /// The back ends agree on a message of over 4 GiB, which comes in pieces.
    pub fn huge_in_pieces(&self) {
        let (inputs, piece) =
            (Inputs::generate(1, [self.key_len, 0, 0, 0]), Stream::new(1).bytes(1_000_003));
        let pieces = vec![&piece[..]; 4296];
        let outputs: Vec<_> =
            backends().map(|backend| (self.compute)(backend, &inputs, &pieces)).collect();
        assert!(outputs.len() > 1, "only one back end, so nothing to compare");
        assert!(outputs.iter().all(|output| *output == outputs[0]));
    }
}

/// Makes a module of tests from a [`digests::Subject`](Subject).
#[macro_export]
macro_rules! digest_conformance {
    ($module:ident: $subject:expr) => {
        pub(crate) mod $module {
            use super::*;

            pub fn subject() -> $crate::digests::Subject {
                $subject
            }

            $crate::checks!(subject() => vectors model every_length);
        }
    };
}
