//! The checks around every mode, seen through a toy one whose limits are within reach.

use aead::array::Array;
use aead::consts::{U0, U4};
use aead::{Buffer, Error, TagPosition};
use aeadkit_common::internal::*;
use aeadkit_common::{Backend, SizedMessage};
use aeadkit_tests::memory::{Place, Placed};

/// It inverts the message, and has one tag for all.
struct Toy;

const TAG: Array<u8, U4> = Array([9; 4]);
const NONCE: Array<u8, U0> = Array([]);

impl Mode for Toy {
    type KeySize = U0;
    type NonceSize = U0;
    type TagSize = U4;
    const TAG_POSITION: TagPosition = TagPosition::Prefix;
    const MAX_MESSAGE: u64 = 20;
    const MAX_ASSOCIATED_DATA: u64 = 10;

    fn new(_: &Array<u8, U0>, _: Backend) -> Self {
        Self
    }

    fn backend(&self) -> Backend {
        Backend::best()
    }

    fn seal(&self, _: &Array<u8, U0>, _: &[u8], mut io: Io<'_>) -> Array<u8, U4> {
        io.output().iter_mut().for_each(|byte| *byte = !*byte);
        TAG
    }

    fn open(&self, nonce: &Array<u8, U0>, ad: &[u8], io: Io<'_>, tag: &Array<u8, U4>) -> Verdict {
        Verdict::compare(&self.seal(nonce, ad, io), tag)
    }

    /// Like a mode with lanes, it relies on its caller for the limits.
    fn seal_many(&self, messages: &mut [SizedMessage<'_, U0, U4>]) {
        for message in messages {
            message.tag = self.seal(&NONCE, message.associated_data, (&mut *message.buffer).into());
        }
    }
}

#[test]
fn every_interface_stops_at_the_same_lengths() {
    type Interface = fn(&[u8], &mut Vec<u8>) -> bool;
    let interfaces: [Interface; 6] = [
        |ad, body| seal_detached(&Toy, &NONCE, ad, (&mut body[..]).into()).is_ok(),
        |ad, body| open_detached(&Toy, &NONCE, ad, (&mut body[..]).into(), &TAG).is_ok(),
        |ad, body| seal_in_place(&Toy, &NONCE, ad, body).is_ok(),
        |ad, body| {
            body.splice(..0, TAG);
            open_in_place(&Toy, &NONCE, ad, body).inspect_err(|_| drop(body.drain(..4))).is_ok()
        },
        |ad, body| seal_batch(&Toy, &mut [SizedMessage::new(NONCE, ad, body)]).is_ok(),
        |ad, body| open_batch(&Toy, &mut [SizedMessage::with_tag(NONCE, ad, body, TAG)]).is_ok(),
    ];
    for (i, interface) in interfaces.iter().enumerate() {
        for (ad_len, len, is_legal) in [(10, 20, true), (11, 20, false), (10, 21, false)] {
            let mut body = vec![1; len];
            let outcome = (interface(&vec![0; ad_len], &mut body), body != vec![1; len]);
            assert_eq!(outcome, (is_legal, is_legal), "interface {i}, {ad_len} and {len} bytes");
        }
    }
}

#[test]
fn a_buffer_that_fills_up_halfway_is_cut_back() {
    let mut buffer = Placed::with_capacity(b"message", Place::BeforeGuard, 1000);
    assert_eq!(grow(&mut buffer, 994), Err(Error));
    assert_eq!(buffer.as_ref(), b"message");
    assert_eq!((grow(&mut buffer, 993), buffer.len()), (Ok(()), 1000));
}

#[test]
fn removing_a_leading_tag_leaves_no_plaintext_past_the_end() {
    /// Keeps what is cut off within sight.
    struct Uncut([u8; 10]);
    impl AsRef<[u8]> for Uncut {
        fn as_ref(&self) -> &[u8] {
            &self.0
        }
    }
    impl AsMut<[u8]> for Uncut {
        fn as_mut(&mut self) -> &mut [u8] {
            &mut self.0
        }
    }
    impl Buffer for Uncut {
        fn extend_from_slice(&mut self, _: &[u8]) -> aead::Result<()> {
            Err(Error)
        }
        fn truncate(&mut self, _: usize) {}
    }

    let mut buffer = Uncut([9, 9, 9, 9, !1, !2, !3, !4, !5, !6]);
    assert_eq!(open_in_place(&Toy, &NONCE, &[], &mut buffer), Ok(()));
    assert_eq!(buffer.0, [1, 2, 3, 4, 5, 6, 0, 0, 0, 0]);
}

#[test]
fn a_message_is_not_authentic_before_it_has_been_in_a_batch() {
    assert_eq!(SizedMessage::with_tag(NONCE, &[], &mut [], TAG).verdict(), Err(Error));
}

#[test]
fn a_verdict_counts_every_bit_and_the_lengths() {
    let accepts = |verdict| release(verdict, &mut []).is_ok();
    let right = [0x5a; 21];
    let good = Verdict::compare(&right, &right);
    assert!(accepts(good & good));
    for bit in 0..8 * right.len() {
        let mut wrong = right;
        wrong[bit / 8] ^= 1 << (bit % 8);
        let bad = Verdict::compare(&right, &wrong);
        assert!(![bad, good & bad, bad & good, bad & bad].into_iter().any(accepts), "bit {bit}");
    }
    assert!((0..right.len()).all(|len| !accepts(Verdict::compare(&right, &right[..len]))));
}
