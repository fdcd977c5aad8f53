//! Associated data after the message. The family's own tests hold its bytes to known answers.

use super::Subject;
use crate::backends;
use crate::memory::{Place, Placed};
use crate::random::{Bytes, for_all};
use aead::Error;
use aeadkit_calls::traits::Direction::{Decrypt, Encrypt};

impl Subject {
    /// An empty trailer changes nothing, and another changes the tag alone, at guard pages.
    pub fn trailer(&self) {
        let crypt = self.can.trailer.expect("a cipher with trailers");
        for_all(16, (0..u64::MAX, 0..500_usize, 0..300_usize), |(seed, len, trailer_len)| {
            let inputs = self.inputs(seed, 0, len);
            let trailer = Bytes::new(seed).vec(trailer_len * (seed as usize % 2));
            let trailer = Placed::new(&trailer, Place::BeforeGuard);
            let (nonce, trailer, plain) = (&inputs.nonce, trailer.as_ref(), (self.model)(&inputs));
            for backend in backends() {
                let cipher = &*(self.new)(&inputs.key, backend);
                let (mut body, mut tag) = (inputs.message.clone(), vec![0; self.tag_len]);
                crypt(Encrypt, cipher, [nonce, trailer], [&mut body, &mut tag]).expect("legal");
                assert_eq!(body, plain[..len], "{backend}");
                assert_eq!(tag == plain[len..], trailer.is_empty(), "{backend}");

                let mut open = |trailer: &[u8]| {
                    let mut body = body.clone();
                    (crypt(Decrypt, cipher, [nonce, trailer], [&mut body, &mut tag]), body)
                };
                assert_eq!(open(trailer), (Ok(()), inputs.message.clone()), "{backend}");
                assert_eq!(
                    open(&[trailer, &[0]].concat()),
                    (Err(Error), vec![0; len]),
                    "{backend}"
                );
            }
        });
    }
}
