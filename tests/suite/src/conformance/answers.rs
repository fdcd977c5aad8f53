//! Honest inputs give the right bytes.

use super::{Cipher, Subject};
use crate::keys::{Keyed, keyed};
use crate::memory::{Place, Placed, without_allocating};
use crate::random::for_all;
use crate::vectors::{Expected, Inputs, cases};
use crate::{backends, portable, thinning};
use aead::AeadInOut;

/// Checks answers from another source, in both directions and on every back end.
pub fn check_answers<A: AeadInOut + Keyed>(answers: impl IntoIterator<Item = (Inputs, Expected)>) {
    let mut count = 0;
    for (inputs, expected) in answers {
        for backend in backends() {
            check_both_ways(
                &keyed::<A>(&inputs.key, backend),
                &inputs,
                &expected,
                &backend.to_string(),
            );
        }
        count += 1;
    }
    assert!(count > 0, "no answers to check");
}

fn check_both_ways(cipher: &dyn Cipher, inputs: &Inputs, expected: &Expected, backend: &str) {
    let wire = cipher.seal(&inputs.nonce, &inputs.ad, &inputs.message).expect("a legal length");
    assert!(expected.matches(&wire), "{backend} encrypts {inputs} wrongly");
    let opened = cipher.open(&inputs.nonce, &inputs.ad, &wire);
    assert!(opened.as_ref() == Ok(&inputs.message), "{backend} decrypts {inputs} wrongly");
}

impl Subject {
    /// Every back end gives `expected`, and opens it again.
    pub fn check_back_ends(&self, inputs: &Inputs, expected: &Expected) {
        for backend in backends() {
            check_both_ways(
                &*(self.new)(&inputs.key, backend),
                inputs,
                expected,
                &backend.to_string(),
            );
        }
    }

    /// The model and every back end give the known answers.
    pub fn vectors(&self) {
        for (inputs, expected) in cases(&self.row)
            .filter(|(inputs, _)| inputs.message.len() as u64 <= self.row.max_message)
        {
            let too_slow = inputs.ad.len() + inputs.message.len() > 5000;
            assert!(
                too_slow || expected.matches(&(self.model)(&inputs)),
                "the model gets {inputs} wrong"
            );
            self.check_back_ends(&inputs, &expected);
        }
    }

    /// Every back end agrees with the model on random inputs.
    pub fn model(&self) {
        let longest = 4 * self.row.widest_batch + 500;
        for_all(
            48,
            (0..u64::MAX, 0..longest, 0..longest, 0..8_u32),
            |(seed, ad_len, len, scale)| {
                let inputs = self.inputs(seed, ad_len >> scale, len >> (seed % 4));
                self.check_back_ends(&inputs, &Expected::Bytes((self.model)(&inputs)));
            },
        );
    }

    /// The back ends agree at every length to beyond twice their widest batch.
    pub fn every_length(&self) {
        let longest = 2 * self.row.widest_batch + 130;
        // Below 150 bytes each side meets the short paths of the other; above, one side is long.
        let messages = (0..longest).map(|len| (len % 150, len));
        let lengths = messages.chain((150..longest).step_by(7).map(|ad_len| (ad_len, ad_len % 5)));
        for (ad_len, len) in lengths.step_by(thinning()) {
            let inputs = self.inputs(len as u64, ad_len, len);
            let wire = (self.new)(&inputs.key, portable()).seal(
                &inputs.nonce,
                &inputs.ad,
                &inputs.message,
            );
            self.check_back_ends(&inputs, &Expected::Bytes(wire.expect("a legal length")));
        }
    }

    /// Every method of every trait gives the model's bytes, wherever its buffers lie.
    pub fn every_offset(&self) {
        for offset in (0..64).step_by(thinning()) {
            let inputs =
                self.inputs(offset as u64, offset * 5 % 70, offset * offset * 3 / 4 + offset);
            self.check_model(&inputs, Place::Offset(offset));
        }
    }

    /// No method touches a byte past either end of a buffer: there lies a page that faults.
    pub fn guard_pages(&self) {
        let lengths = (0..130).chain((130..2 * self.row.widest_batch + 130).step_by(47));
        for len in lengths.step_by(thinning()) {
            let inputs = self.inputs(len as u64, len, len);
            let Inputs { key, nonce, ad, message } = &inputs;
            let wire = (self.new)(key, portable()).seal(nonce, ad, message).expect("legal");
            self.check_every_method(&inputs, &wire, Place::BeforeGuard);
            if len % 3 == 1 {
                self.check_every_method(&inputs, &wire, Place::AfterGuard);
            }
        }
    }

    /// Every method gives the model's bytes on every back end, with its buffers at `place`.
    pub fn check_model(&self, inputs: &Inputs, place: Place) {
        self.check_every_method(inputs, &(self.model)(inputs), place);
    }

    fn check_every_method(&self, inputs: &Inputs, wire: &[u8], place: Place) {
        assert_eq!(wire.len(), self.wire_len(inputs.message.len()));
        for backend in backends() {
            let cipher = (self.new)(&inputs.key, backend);
            self.check_attached(&*cipher, inputs, wire, place);
            self.check_detached(&*cipher, inputs, wire, place);
        }
    }

    fn check_attached(&self, cipher: &dyn Cipher, inputs: &Inputs, wire: &[u8], place: Place) {
        let ad = Placed::new(&inputs.ad, place.other(1));
        for old in [false, true] {
            let mut buffer = Placed::with_capacity(&inputs.message, place, wire.len());
            without_allocating(|| {
                cipher.seal_attached(old, &inputs.nonce, ad.as_ref(), &mut buffer)
            })
            .expect("room");
            assert!(buffer.as_ref() == wire, "{inputs}");
            without_allocating(|| {
                cipher.open_attached(old, &inputs.nonce, ad.as_ref(), &mut buffer)
            })
            .expect("authentic");
            assert!(buffer.as_ref() == inputs.message, "{inputs}");
        }
    }

    fn check_detached(&self, cipher: &dyn Cipher, inputs: &Inputs, wire: &[u8], place: Place) {
        let (Inputs { nonce, message, .. }, ad) = (inputs, Placed::new(&inputs.ad, place.other(2)));
        let ad = ad.as_ref();
        let mut tag = vec![0xee; self.tag_len];
        let Some((body, right_tag)) = self.detach(wire, message.len()) else {
            let mut buffer = message.clone();
            assert!(cipher.seal_detached(nonce, ad, None, &mut buffer, &mut tag).is_err());
            assert!(cipher.open_detached(nonce, ad, None, &mut buffer, &tag).is_err());
            return assert!(buffer == *message, "a refusal changed the buffer");
        };
        for apart in [false, true] {
            let buffers = |input: &[u8]| match apart {
                true => (
                    Some(Placed::new(input, place.other(31))),
                    Placed::new(&vec![0xee; input.len()], place),
                ),
                false => (None, Placed::new(input, place)),
            };
            let (input, mut output) = buffers(message);
            let input = input.as_ref().map(Placed::as_ref);
            without_allocating(|| {
                cipher.seal_detached(nonce, ad, input, output.as_mut(), &mut tag)
            })
            .expect("legal");
            assert!(output.as_ref() == body && tag == right_tag, "{inputs}");

            let (input, mut output) = buffers(&body);
            let input = input.as_ref().map(Placed::as_ref);
            without_allocating(|| cipher.open_detached(nonce, ad, input, output.as_mut(), &tag))
                .expect("authentic");
            assert!(output.as_ref() == *message, "{inputs}");
        }
    }

    /// Threads that share a key, each with less stack than its message is long, get the same bytes.
    pub fn constant_memory(&self) {
        const STACK: usize = 128 << 10;
        let inputs = self.inputs(1, 100, 2 * STACK / thinning());
        let wire = (self.new)(&inputs.key, portable())
            .seal(&inputs.nonce, &inputs.ad, &inputs.message)
            .expect("legal");
        for backend in backends() {
            let cipher = (self.new)(&inputs.key, backend);
            std::thread::scope(|scope| {
                for _ in 0..2 {
                    let check =
                        || self.check_attached(&*cipher, &inputs, &wire, Place::BeforeGuard);
                    std::thread::Builder::new()
                        .stack_size(STACK)
                        .spawn_scoped(scope, check)
                        .expect("a thread");
                }
            });
        }
    }
}
