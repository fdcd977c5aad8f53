//! The suite for hashes, XOFs and MACs.

use crate::keys::{Named, check_key, check_wiped};
use crate::memory::{Place, Placed};
use crate::models::Model;
use crate::random::{Bytes, Split, for_all};
use crate::vectors::{Inputs, cases};
use crate::{backends, ladder, portable, thinning};
use aeadkit_calls::traits::{Digest, FromKey, Verify};
use aeadkit_calls::{Listed, Row};
use aeadkit_common::Backend;
use digest::{ExtendableOutput, XofReader};

/// A function under test. Its inputs' `nonce` is empty, and `ad` is any customization string.
pub struct Subject {
    /// What the catalogue says about it.
    pub row: Row,
    /// What it can do besides giving its output.
    pub can: Capabilities,
    /// The size of its key, or 0.
    pub key_len: usize,
    /// Computes the output, taking in the message as the given pieces.
    compute: fn(Backend, &Inputs, &[&[u8]]) -> Vec<u8>,
    check_wiped: fn(),
    model: Model,
}

type Accepts = fn(Backend, &Inputs, &[u8]) -> bool;
type Squeeze = fn(Backend, &Inputs, &mut [Vec<u8>]);

/// For each capability of the catalogue, a field for its calls and a method that sets them.
#[derive(Default)]
pub struct Capabilities {
    key: Option<fn(&Row)>,
    verify: Option<Accepts>,
    squeeze: Option<Squeeze>,
}

#[allow(missing_docs, reason = "`aeadkit_calls::traits` describes them")]
impl Capabilities {
    pub fn key<D: Named + FromKey>(&mut self) {
        self.key = Some(check_key::<D>);
    }

    pub fn verify<D: Verify>(&mut self) {
        self.verify =
            Some(|backend, inputs, tag| fed::<D>(backend, inputs, &[&inputs.message]).accepts(tag));
    }

    pub fn squeeze<D: Digest + ExtendableOutput>(&mut self) {
        self.squeeze = Some(|backend, inputs, pieces| {
            let mut reader = fed::<D>(backend, inputs, &[&inputs.message]).finalize_xof();
            pieces.iter_mut().for_each(|piece| reader.read(piece));
        });
    }
}

fn fed<D: Digest>(backend: Backend, inputs: &Inputs, pieces: &[&[u8]]) -> D {
    let mut state = D::start(&inputs.key, &inputs.ad, backend);
    pieces.iter().for_each(|piece| state.absorb(piece));
    state
}

impl Subject {
    /// A type of the catalogue, with no capabilities yet.
    pub fn listed<D: Digest + Listed>(model: Model) -> Self {
        Self {
            row: D::ROW,
            can: Capabilities::default(),
            key_len: D::KEY_LEN,
            compute: |backend, inputs, pieces| {
                let mut output = vec![0xee; D::OUTPUT_LEN];
                fed::<D>(backend, inputs, pieces).finish(&mut output);
                output
            },
            check_wiped: || {
                check_wiped(|seed| {
                    let inputs = Inputs::generate(seed, [D::KEY_LEN, 0, 20, 420]);
                    fed::<D>(Backend::best(), &inputs, &[&inputs.message])
                });
            },
            model,
        }
    }

    /// An unfinished message is wiped.
    pub fn wiped(&self) {
        (self.check_wiped)();
    }

    /// The key is named, small and wiped.
    pub fn key(&self) {
        self.can.key.expect("a keyed type")(&self.row);
    }

    /// Only the right tag is accepted: not a shorter or a longer one, nor one with a changed bit.
    pub fn verify(&self) {
        let inputs = Inputs::generate(2, [self.key_len, 0, 0, 100]);
        let tag = (self.model)(&inputs);
        for backend in backends() {
            let accepts = |tag: &[u8]| self.can.verify.expect("a MAC")(backend, &inputs, tag);
            assert!(accepts(&tag), "{backend}");
            assert!(!accepts(&tag[..tag.len() - 1]) && !accepts(&[]), "{backend}");
            assert!(!accepts(&[&tag[..], &[0]].concat()), "{backend}");
            for bit in 0..8 * tag.len() {
                let mut wrong = tag.clone();
                wrong[bit / 8] ^= 1 << (bit % 8);
                assert!(!accepts(&wrong), "{backend}, bit {bit}");
            }
        }
    }

    /// The output may be read in any pieces.
    pub fn squeeze(&self) {
        for_all(16, (0..u64::MAX, Split::short()), |(seed, split)| {
            let inputs = Inputs::generate(seed, [self.key_len, 0, 0, seed as usize % 40]);
            let expected = (self.model)(&inputs);
            let pieces = split.pieces(&expected);
            for backend in backends() {
                let mut output: Vec<_> =
                    pieces.iter().map(|piece| vec![0xee; piece.len()]).collect();
                self.can.squeeze.expect("an XOF")(backend, &inputs, &mut output);
                assert_eq!(output, pieces, "{backend}");
            }
        });
    }

    /// The model and every back end give the known answers.
    pub fn vectors(&self) {
        for (inputs, expected) in cases(&self.row) {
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
        let cases = (0..u64::MAX, 0..5000_usize, 0..64_usize, Split::any());
        for_all(48, cases, |(seed, len, offset, split)| {
            let inputs = Inputs::generate(seed, [self.key_len, 0, 0, len]);
            let message = Placed::new(&inputs.message, Place::Offset(offset));
            self.check_pieces(&inputs, &split.pieces(message.as_ref()));
        });
    }

    /// A short, fixed list of calls that should reach every form of every back end.
    pub fn tour(&self) {
        for len in ladder(4096) {
            let inputs = Inputs::generate(len as u64, [self.key_len, 0, 0, len]);
            self.check_pieces(&inputs, &[&inputs.message]);
        }
        let inputs = Inputs::generate(1, [self.key_len, 0, 0, 3000]);
        self.check_pieces(&inputs, &Split::growing().pieces(&inputs.message));
        if self.can.squeeze.is_some() {
            self.squeeze();
        }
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
            (Inputs::generate(1, [self.key_len, 0, 0, 0]), Bytes::new(1).vec(1_000_003));
        let pieces = vec![&piece[..]; 4296];
        let outputs: Vec<_> =
            backends().map(|backend| (self.compute)(backend, &inputs, &pieces)).collect();
        assert!(outputs.len() > 1, "only one back end, so nothing to compare");
        assert!(outputs.iter().all(|output| *output == outputs[0]));
    }
}
