//! Dishonest inputs are refused, and leave no plaintext.

use super::{Cipher, Subject};
use crate::memory::{Place, Placed};
use crate::vectors::Inputs;
use crate::{backends, thinning};
use aeadkit_calls::Expansion;

fn is_zero(bytes: &[u8]) -> bool {
    bytes.iter().all(|&byte| byte == 0)
}

/// Copies of `bytes` with one bit flipped: in each byte near the end or the start, and in some others.
fn flips(bytes: &[u8]) -> impl Iterator<Item = Vec<u8>> {
    let positions =
        (0..bytes.len()).filter(|at| *at < 64 || at + 100 > bytes.len() || at % 97 == 0);
    positions.step_by(thinning()).map(|at| {
        let mut flipped = bytes.to_vec();
        flipped[at] ^= 1 << ((at + bytes.len()) % 8);
        flipped
    })
}

/// A buffer that moves whenever it grows, as a full `Vec` does.
struct Growing {
    bytes: Vec<u8>,
    /// What its earlier places held.
    freed: Vec<u8>,
}

impl AsRef<[u8]> for Growing {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

impl AsMut<[u8]> for Growing {
    fn as_mut(&mut self) -> &mut [u8] {
        &mut self.bytes
    }
}

impl aead::Buffer for Growing {
    fn extend_from_slice(&mut self, other: &[u8]) -> aead::Result<()> {
        self.freed.extend(&self.bytes);
        self.freed.push(0);
        self.bytes.extend(other);
        Ok(())
    }

    fn truncate(&mut self, len: usize) {
        self.bytes.truncate(len);
    }
}

impl Subject {
    /// Lengths on both sides of a block, and of a segment if there are segments.
    fn telling_lengths(&self) -> Vec<usize> {
        let mut lengths = vec![0, 1, 15, 16, 17, 32, 96, 128, 261];
        if let Expansion::Segments(segment) = self.row.expansion {
            lengths.extend([segment, segment + 1, 2 * segment + 20]);
        }
        lengths
    }

    /// Checks every way to decrypt `wire`, which is not authentic, on every back end.
    pub fn check_forgery(&self, inputs: &Inputs, wire: &[u8]) {
        for backend in backends() {
            let cipher = (self.new)(&inputs.key, backend);
            assert!(cipher.open(&inputs.nonce, &inputs.ad, wire).is_err(), "{backend}, {inputs}");
            self.check_refused(&*cipher, inputs, wire, "ciphertext");
        }
        if self.has_verifier() {
            self.check_refused_in_pieces(inputs, wire);
        }
    }

    fn check_refused(&self, cipher: &dyn Cipher, inputs: &Inputs, wire: &[u8], what: &str) {
        self.check_refused_attached(cipher, inputs, wire, what);
        // With padding, several lengths of message fit. The true one is the hardest to refuse.
        let len = Some(inputs.message.len()).filter(|&len| self.wire_len(len) == wire.len());
        let len = len.or_else(|| self.message_len(wire.len()));
        if let Some((body, tag)) = len.and_then(|len| self.detach(wire, len)) {
            self.check_refused_detached(cipher, inputs, &body, &tag, what);
        }
    }

    fn check_refused_attached(
        &self,
        cipher: &dyn Cipher,
        inputs: &Inputs,
        wire: &[u8],
        what: &str,
    ) {
        let mut buffer = Placed::new(wire, Place::BeforeGuard);
        let verdict = cipher.open_attached(false, &inputs.nonce, &inputs.ad, &mut buffer);
        assert!(verdict.is_err(), "accepted a wrong {what}, {} bytes for {inputs}", wire.len());
        let expected =
            if self.message_len(wire.len()).is_some() { &vec![0; wire.len()] } else { wire };
        assert!(
            buffer.as_ref() == expected,
            "after a wrong {what}, {} bytes for {inputs}",
            wire.len()
        );
    }

    fn check_refused_detached(
        &self,
        cipher: &dyn Cipher,
        inputs: &Inputs,
        body: &[u8],
        tag: &[u8],
        what: &str,
    ) {
        let input = body.to_vec();
        for input in [None, Some(&input[..])] {
            let mut output = if input.is_some() { vec![0xee; body.len()] } else { body.to_vec() };
            let verdict = cipher.open_detached(&inputs.nonce, &inputs.ad, input, &mut output, tag);
            assert!(verdict.is_err(), "accepted a wrong {what}, {inputs}");
            assert!(is_zero(&output), "kept bytes after a wrong {what}, {inputs}");
        }
        assert_eq!(input, body, "changed a separate input");
    }

    /// A wrong key, nonce, associated data, body or tag leaves an error and zeros.
    pub fn tampering(&self) {
        for (len, backend) in self
            .telling_lengths()
            .into_iter()
            .flat_map(|len| backends().map(move |backend| (len, backend)))
        {
            let inputs = self.inputs(len as u64, len % 37, len);
            let cipher = &*(self.new)(&inputs.key, backend);
            let wire = cipher.seal(&inputs.nonce, &inputs.ad, &inputs.message).expect("legal");
            let (unchecked, checked) = inputs.key.split_at(self.row.encryption_only_key);
            for key in flips(checked).map(|checked| [unchecked, &checked].concat()) {
                self.check_refused(&*(self.new)(&key, backend), &inputs, &wire, "key");
            }
            for nonce in flips(&inputs.nonce) {
                self.check_refused(cipher, &Inputs { nonce, ..inputs.clone() }, &wire, "nonce");
            }
            for ad in
                flips(&inputs.ad).chain([0, 1, 0x80].map(|byte| [&inputs.ad[..], &[byte]].concat()))
            {
                self.check_refused(
                    cipher,
                    &Inputs { ad, ..inputs.clone() },
                    &wire,
                    "associated data",
                );
            }
            for wire in flips(&wire) {
                self.check_refused(cipher, &inputs, &wire, "ciphertext");
            }
            // This reaches the zeros that fill up the tag of a padded mode.
            if let Some((body, tag)) = self.detach(&wire, inputs.message.len()) {
                for tag in flips(&tag) {
                    self.check_refused_detached(cipher, &inputs, &body, &tag, "tag");
                }
            }
        }
    }

    /// A cut or extended ciphertext is zeroed, or left alone if no message has that length.
    pub fn wrong_lengths(&self) {
        for len in self.telling_lengths() {
            let inputs = self.inputs(len as u64, 3, len);
            let wire = (self.model)(&inputs);
            let changes = (1..=130).step_by(thinning()).flat_map(|count| {
                let (kept, zeros) = (wire.len().saturating_sub(count), &vec![0; count][..]);
                [
                    wire[..kept].to_vec(),
                    wire[wire.len() - kept..].to_vec(),
                    [&wire, zeros].concat(),
                    [zeros, &wire].concat(),
                ]
            });
            let ciphers: Vec<_> =
                backends().map(|backend| (self.new)(&inputs.key, backend)).collect();
            for changed in changes {
                for cipher in &ciphers {
                    self.check_refused_attached(&**cipher, &inputs, &changed, "length");
                }
            }
        }
    }

    /// When a buffer grows, and so may be freed, it holds no plaintext.
    pub fn growing_buffers(&self) {
        for (len, backend) in self.telling_lengths().into_iter().zip(backends().cycle()) {
            let inputs = self.inputs(1, 3, len);
            let mut buffer = Growing { bytes: inputs.message.clone(), freed: Vec::new() };
            let cipher = (self.new)(&inputs.key, backend);
            cipher.seal_attached(false, &inputs.nonce, &inputs.ad, &mut buffer).expect("room");
            assert!(buffer.bytes == (self.model)(&inputs) && !buffer.freed.is_empty());
            for word in inputs.message.chunks_exact(8) {
                assert!(buffer.freed.windows(8).all(|freed| freed != word), "{len} bytes");
            }
        }
    }

    /// A buffer with too little room is refused with its message intact.
    pub fn full_buffers(&self) {
        for (len, backend) in self.telling_lengths().into_iter().zip(backends().cycle()) {
            let inputs = self.inputs(1, 3, len);
            let cipher = (self.new)(&inputs.key, backend);
            for capacity in [len, self.wire_len(len) - 1] {
                let mut buffer =
                    Placed::with_capacity(&inputs.message, Place::BeforeGuard, capacity);
                assert!(
                    cipher.seal_attached(false, &inputs.nonce, &inputs.ad, &mut buffer).is_err()
                );
                assert_eq!(buffer.as_ref(), inputs.message);
            }
        }
    }
}
