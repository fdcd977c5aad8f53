//! Decryption a segment at a time.

use super::Subject;
use crate::backends;
use crate::random::{Stream, for_all};
use aead::Error;
use aeadkit_calls::Expansion;

impl Subject {
    /// Any split gives the message, and a changed bit gives only the segments before it.
    pub fn segments(&self) {
        let decrypt = self.can.segments.expect("a cipher with segments");
        let Expansion::Segments(segment) = self.row.expansion else { panic!("no segments") };
        for_all(16, (0..u64::MAX, 0..4 * segment), |(seed, len)| {
            let (inputs, mut stream) = (self.inputs(seed, 21, len), Stream::new(seed));
            let wire = (self.model)(&inputs);
            let (mut forged, at) = (wire.clone(), stream.below(wire.len()));
            forged[at] ^= 1;
            let intact = inputs.message[..at / (segment + self.tag_len) * segment].to_vec();
            for backend in backends() {
                let cipher = &*(self.new)(&inputs.key, backend);
                let opened = decrypt(cipher, &inputs, &stream.pieces(&wire));
                assert!(opened == (inputs.message.clone(), Ok(())), "{backend}, {inputs}");
                let refused = decrypt(cipher, &inputs, &stream.pieces(&forged));
                assert!(
                    refused == (intact.clone(), Err(Error)),
                    "{backend}, byte {at} of {inputs}"
                );
            }
        });
    }
}
