//! Decryption a segment at a time.

use super::Subject;
use crate::backends;
use crate::random::{Split, for_all};
use aead::Error;
use aeadkit_calls::Expansion;
use proptest::{prelude::any, sample::Index};

impl Subject {
    /// Any split gives the message, and a changed bit gives only the segments before it.
    pub fn segments(&self) {
        let decrypt = self.can.segments.expect("a cipher with segments");
        let Expansion::Segments(segment) = self.row.expansion else { panic!("no segments") };
        let cases = (0..u64::MAX, 0..4 * segment, any::<Index>(), Split::any());
        for_all(16, cases, |(seed, len, forged_byte, split)| {
            let inputs = self.inputs(seed, 21, len);
            let wire = (self.model)(&inputs);
            let (mut forged, at) = (wire.clone(), forged_byte.index(wire.len()));
            forged[at] ^= 1;
            let intact = inputs.message[..at / (segment + self.tag_len) * segment].to_vec();
            for backend in backends() {
                let cipher = &*(self.new)(&inputs.key, backend);
                let opened = decrypt(cipher, &inputs, &split.pieces(&wire));
                assert!(opened == (inputs.message.clone(), Ok(())), "{backend}, {inputs}");
                let refused = decrypt(cipher, &inputs, &split.pieces(&forged));
                assert!(
                    refused == (intact.clone(), Err(Error)),
                    "{backend}, byte {at} of {inputs}"
                );
            }
        });
    }
}
