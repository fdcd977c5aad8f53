//! The suite for hashes, XOFs and MACs.

use crate::random::{Stream, for_all};
use crate::vectors::{Inputs, cases};
use crate::{backends, memory::Placed, portable, thinning};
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
            let (expected, message) = ((self.model)(&inputs), Placed::new(&inputs.message, offset));
            let pieces = Stream::new(seed).pieces(message.as_ref());
            for backend in backends() {
                assert_eq!((self.compute)(backend, &inputs, &pieces), expected, "{backend}");
            }
        });
    }

    /// The back ends agree at every length to beyond twice their widest batch.
    pub fn every_length(&self) {
        for len in (0..2200).step_by(thinning()) {
            let inputs = Inputs::generate(len as u64, [self.key_len, 0, 0, len]);
            let expected = (self.compute)(portable(), &inputs, &[&inputs.message]);
            for backend in backends().filter(|&backend| backend != portable()) {
                let output = (self.compute)(backend, &inputs, &[&inputs.message]);
                assert_eq!(output, expected, "{backend}, {inputs}");
            }
        }
    }
}

/// Makes a module of tests from a [`digests::Subject`](Subject).
#[macro_export]
macro_rules! digest_conformance {
    ($module:ident: $subject:expr) => {
        mod $module {
            use super::*;

            $crate::checks!($subject => vectors model every_length);
        }
    };
}
