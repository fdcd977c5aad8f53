//! Very long messages, and those that are too long.

use super::Subject;
use crate::random::Bytes;
use crate::vectors::Inputs;
use crate::{backends, portable, skipped};
use aead::Buffer;
use aeadkit_common::Backend;
use std::hash::{DefaultHasher, Hasher};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

/// Past 4 GiB by several batches and a part of a block.
const HUGE: u64 = (1 << 32) + 70_001;

/// A message of [`HUGE`] bytes. The pieces' length is a prime, so that misplaced blocks show.
fn for_each_huge_piece(mut take: impl FnMut(&[u8])) {
    let piece = Bytes::new(1).vec(1_000_003);
    for start in (0..HUGE).step_by(piece.len()) {
        take(&piece[..(HUGE - start).min(piece.len() as u64) as usize]);
    }
}

/// Claims any length. A cipher that accepts the length asks for the bytes, which unwinds with [`Accepted`].
struct Pretence(usize);

struct Accepted;

impl AsRef<[u8]> for Pretence {
    fn as_ref(&self) -> &[u8] {
        resume_unwind(Box::new(Accepted))
    }
}

impl AsMut<[u8]> for Pretence {
    fn as_mut(&mut self) -> &mut [u8] {
        resume_unwind(Box::new(Accepted))
    }
}

impl Buffer for Pretence {
    fn len(&self) -> usize {
        self.0
    }

    fn extend_from_slice(&mut self, _: &[u8]) -> aead::Result<()> {
        unreachable!("the buffer grew before it was encrypted")
    }

    fn truncate(&mut self, _: usize) {
        unreachable!("the buffer shrank before it was encrypted")
    }
}

impl Subject {
    /// The longest message passes the check of its length, and one more byte does not.
    pub fn length_limit(&self) {
        if cfg!(panic = "abort") {
            return skipped("the limit on a message's length, as this target cannot unwind");
        }
        let inputs = self.inputs(1, 0, 0);
        let cipher = (self.new)(&inputs.key, portable());
        let passes = |len| {
            let seal = || cipher.seal_attached(false, &inputs.nonce, &[], &mut Pretence(len));
            match catch_unwind(AssertUnwindSafe(seal)) {
                Ok(outcome) => outcome.is_ok(),
                Err(cause) if cause.is::<Accepted>() => true,
                Err(cause) => resume_unwind(cause),
            }
        };
        // No slice is longer than this.
        let longest = self.row.max_message.min(isize::MAX as u64) as usize;
        assert!(passes(longest));
        if longest < isize::MAX as usize {
            assert!(!passes(longest + 1) && !passes(usize::MAX));
        }
    }

    fn digest_of_huge_pieces(&self, inputs: &Inputs, backend: Backend) -> u64 {
        let (mut digest, mut output) = (DefaultHasher::new(), vec![0; 2 << 20]);
        let cipher = (self.new)(&inputs.key, backend);
        self.can.pieces.expect("a piecewise cipher")(&*cipher, inputs, &mut |encryptor| {
            for_each_huge_piece(|piece| {
                let update = || encryptor.update(piece, &mut output);
                let written = crate::memory::without_allocating(update).expect("room");
                digest.write(&output[..written]);
            });
            let written = encryptor.finish(&mut output).expect("room");
            digest.write(&output[..written]);
        });
        digest.finish()
    }

    /// A message of over 4 GiB goes through in pieces, in 3 MiB, and the back ends agree.
    pub fn huge_in_pieces(&self) {
        let inputs = self.inputs(1, 21, 0);
        let digests = backends().map(|backend| self.digest_of_huge_pieces(&inputs, backend));
        let digests: Vec<_> = digests.collect();
        assert!(digests.len() > 1, "only one back end, so nothing to compare");
        assert!(digests.iter().all(|&digest| digest == digests[0]), "{digests:x?}");
    }

    /// A message of over 4 GiB goes through one call, and the back ends agree.
    ///
    /// The best one also opens it, refuses a change past 4 GiB, and agrees with its own pieces.
    pub fn huge_in_one_call(&self) {
        let inputs @ Inputs { nonce, ad, .. } = &self.inputs(1, 21, 0);
        let len = usize::try_from(HUGE).expect("a 64-bit target");
        let (mut buffer, mut digests) = (Vec::with_capacity(self.wire_len(len)), Vec::new());
        for backend in backends() {
            let cipher = (self.new)(&inputs.key, backend);
            buffer.clear();
            for_each_huge_piece(|piece| buffer.extend(piece));
            cipher.seal_attached(false, nonce, ad, &mut buffer).expect("legal");
            let mut digest = DefaultHasher::new();
            digest.write(&buffer);
            digests.push(digest.finish());
            if digests.len() > 1 {
                continue;
            }

            if self.has_pieces() {
                digests.push(self.digest_of_huge_pieces(inputs, backend));
            }
            cipher.open_attached(false, nonce, ad, &mut buffer).expect("authentic");
            let mut rest = &buffer[..];
            for_each_huge_piece(|piece| assert!(rest.split_off(..piece.len()) == Some(piece)));
            cipher.seal_attached(false, nonce, ad, &mut buffer).expect("legal");
            buffer[len - 1000] ^= 1;
            assert!(cipher.open_attached(false, nonce, ad, &mut buffer).is_err());
            assert!(buffer.chunks(4096).all(|page| *page == [0; 4096][..page.len()]));
        }
        assert!(digests.iter().all(|&digest| digest == digests[0]), "{digests:x?}");
    }
}
