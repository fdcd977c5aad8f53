//! The checks of lengths and tags around every mode. They are tested on a toy mode with very small
//! limits.

use aead::array::Array;
use aead::consts::{U0, U4};
use aead::{Buffer, Error, TagPosition};
use aeadkit_common::batch::under_one_key;
use aeadkit_common::cpu::HasBackend;
use aeadkit_common::hazmat::Decryptor;
use aeadkit_common::mode::Direction::{Decrypt, Encrypt};
use aeadkit_common::mode::*;
use aeadkit_common::secret::{Verdict, release};
use aeadkit_common::{Backend, Message, Verifier};
use aeadkit_suite::memory::{Place, Placed};

/// A mode that inverts each byte, and gives every message the same tag.
struct Toy<const LIMIT: u64 = 20>;

const TAG: Array<u8, U4> = Array([9; 4]);
const NONCE: Array<u8, U0> = Array([]);

impl<const LIMIT: u64> HasBackend for Toy<LIMIT> {
    fn backend(&self) -> Backend {
        Backend::best()
    }
}

impl<const LIMIT: u64> Mode for Toy<LIMIT> {
    type Key = Self;
    const TAG_POSITION: TagPosition = TagPosition::Prefix;
    const MAX_MESSAGE: u64 = LIMIT;
    const MAX_ASSOCIATED_DATA: u64 = 10;

    fn crypt(job: &mut Job<'_, Self>, _: Direction) {
        let inverted: Vec<_> = job.io.input().iter().map(|byte| !byte).collect();
        job.io.output().copy_from_slice(&inverted);
        job.tag.fill(9);
    }
}

impl<const LIMIT: u64> OnePass for Toy<LIMIT> {
    type Progress = Self;

    fn start(_: &mut Job<'_, Self>) -> Self {
        Self
    }
}

impl<const LIMIT: u64> Progress for Toy<LIMIT> {
    type Key = Self;
    type BlockSize = U4;

    fn advance(&mut self, job: &mut Job<'_, Self>, _: Next, direction: Direction) {
        Self::crypt(job, direction);
    }
}

struct Public<const LIMIT: u64>(Toy<LIMIT>);

impl<const LIMIT: u64> aead::AeadCore for Public<LIMIT> {
    type NonceSize = U0;
    type TagSize = U4;
    const TAG_POSITION: TagPosition = <Toy<LIMIT> as Mode>::TAG_POSITION;
}

impl<const LIMIT: u64> aeadkit_common::api::Sealed for Public<LIMIT> {}

impl<const LIMIT: u64> aeadkit_common::PiecewiseDecrypt for Public<LIMIT> {
    type Mode = Toy<LIMIT>;

    fn mode_key(cipher: &Self) -> &Toy<LIMIT> {
        &cipher.0
    }
}

#[test]
fn every_byte_of_the_first_tag_and_of_the_last_counts() {
    let accepts = |first, last| {
        Verifier::with_tag(&Public::<20>(Toy), &NONCE, &[], &first).unwrap().finish(&last).is_ok()
    };
    assert!(accepts(TAG, TAG));
    for at in 0..TAG.len() {
        let mut wrong = TAG;
        wrong[at] ^= 1;
        assert!(!accepts(TAG, wrong) && !accepts(wrong, TAG) && !accepts(wrong, wrong), "{at}");
    }
}

#[test]
fn a_verifier_takes_none_of_a_long_piece_that_passes_the_limit() {
    let mut verifier = Verifier::with_tag(&Public::<9000>(Toy), &NONCE, &[], &TAG).unwrap();
    assert_eq!(verifier.update(&[0; 9001]), Err(Error));
    assert_eq!(verifier.update(&[0; 9000]), Ok(()));
    assert_eq!(verifier.update(&[0]), Err(Error));
}

#[test]
fn pieces_stop_at_the_same_lengths_and_can_go_on() {
    let cipher = &Public::<20>(Toy);
    assert!(Verifier::with_tag(cipher, &NONCE, &[0; 11], &TAG).is_err());
    let mut verifier = Verifier::with_tag(cipher, &NONCE, &[0; 10], &TAG).unwrap();
    let mut decryptor = Decryptor::with_tag(cipher, &NONCE, &[0; 10], &TAG).unwrap();
    for (len, is_legal) in [(21, false), (17, true), (4, false), (3, true), (1, false)] {
        let mut buffer = [1; 24];
        assert_eq!(verifier.update(&buffer[..len]).is_ok(), is_legal);
        assert_eq!(decryptor.update_in_place(&mut buffer, len).is_ok(), is_legal);
        assert_eq!(buffer != [1; 24], is_legal);
    }
    assert_eq!((verifier.finish(&TAG), decryptor.finish(&TAG, &mut [])), (Ok(()), Ok(0)));
}

fn in_batch(message: Message<'_, Public<20>>, direction: Direction) -> bool {
    under_one_key::<Toy, _>(&Toy, &mut [message], direction).is_ok()
}

#[test]
fn every_interface_stops_at_the_same_lengths() {
    type Interface = fn(&[u8], &mut Vec<u8>) -> bool;
    let interfaces: [Interface; 6] = [
        |ad, body| <Toy>::seal_detached::<U4>(&Toy, &[], ad, (&mut body[..]).into()).is_ok(),
        |ad, body| <Toy>::open_detached(&Toy, &[], ad, (&mut body[..]).into(), &TAG).is_ok(),
        |ad, body| <Toy>::seal_in_place::<U4>(&Toy, &[], ad, body).is_ok(),
        |ad, body| {
            body.splice(..0, TAG);
            let outcome = <Toy>::open_in_place::<U4>(&Toy, &[], ad, body);
            outcome.inspect_err(|_| drop(body.drain(..4))).is_ok()
        },
        |ad, body| in_batch(Message::new(NONCE, ad, body), Encrypt),
        |ad, body| in_batch(Message::with_tag(NONCE, ad, body, TAG), Decrypt),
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
fn a_message_takes_only_buffers_that_fit_each_other() {
    type Make = fn(&mut [u8]) -> Message<'_, Public<20>>;
    const INPUT: &[u8] = &[9; 7];
    // The lengths of the buffer that are legal, and some that are not.
    let cases: [(Direction, Make, &[usize], &[usize]); 12] = [
        (Encrypt, |b| Message::sealing(NONCE, &[], b, 0), &[4, 99], &[0, 3]),
        (Encrypt, |b| Message::sealing(NONCE, &[], b, 20), &[24, 99], &[19, 20, 23]),
        (Encrypt, |b| Message::sealing(NONCE, &[], b, 21), &[], &[25, 99]),
        (Encrypt, |b| Message::sealing(NONCE, &[], b, usize::MAX), &[], &[3, 99]),
        (Decrypt, |b| Message::opening(NONCE, &[], b), &[4, 24], &[3, 25]),
        (Encrypt, |b| Message::new(NONCE, &[], b).reading_from(INPUT), &[7], &[6, 8]),
        (Decrypt, |b| Message::with_tag(NONCE, &[], b, TAG).reading_from(INPUT), &[7], &[6, 8]),
        (Encrypt, |b| Message::sealing(NONCE, &[], b, 7).reading_from(INPUT), &[11, 12], &[7, 10]),
        (Encrypt, |b| Message::sealing(NONCE, &[], b, 6).reading_from(INPUT), &[], &[10, 11]),
        (Decrypt, |b| Message::opening(NONCE, &[], b).reading_from(INPUT), &[3, 99], &[0, 2]),
        (Decrypt, |b| Message::opening(NONCE, &[], b).reading_from(&[9; 4]), &[0, 1], &[]),
        (Decrypt, |b| Message::opening(NONCE, &[], b).reading_from(&[9; 3]), &[], &[0, 3]),
    ];
    for (i, (direction, make, legal, illegal)) in cases.into_iter().enumerate() {
        let attempt = |len| {
            let mut buffer = vec![9; len];
            (in_batch(make(&mut buffer), direction), buffer)
        };
        assert!(legal.iter().all(|&len| attempt(len).0), "case {i}");
        assert!(illegal.iter().all(|&len| attempt(len) == (false, vec![9; len])), "case {i}");
    }
}

/// Otherwise the tag would take the place of the plaintext's last bytes.
#[test]
fn a_packet_goes_only_in_its_own_direction() {
    let mut buffer = [9; 10];
    assert!(!in_batch(Message::opening(NONCE, &[], &mut buffer), Encrypt));
    assert!(!in_batch(Message::sealing(NONCE, &[], &mut buffer, 6), Decrypt));
    assert_eq!(buffer, [9; 10]);
}

#[test]
fn a_buffer_that_fills_up_halfway_is_cut_back() {
    let mut buffer = Placed::with_capacity(b"message", Place::BeforeGuard, 1000);
    assert_eq!(append(&mut buffer, [&[0; 500][..], &[0; 494]]), Err(Error));
    assert_eq!(buffer.as_ref(), b"message");
    assert_eq!((append(&mut buffer, [&[0; 993][..]]), buffer.len()), (Ok(()), 1000));
}

#[test]
fn removing_a_leading_tag_leaves_no_plaintext_past_the_end() {
    /// A buffer that ignores `truncate`, so that the test can inspect the bytes past the new end.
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
    assert_eq!(<Toy>::open_in_place::<U4>(&Toy, &[], &[], &mut buffer), Ok(()));
    assert_eq!(buffer.0, [1, 2, 3, 4, 5, 6, 0, 0, 0, 0]);
}

#[test]
fn a_message_is_not_authentic_before_it_has_been_in_a_batch() {
    let mut buffer = [9; 4];
    let message = Message::<Public<20>>::opening(NONCE, &[], &mut buffer);
    assert_eq!((message.verdict(), message.plaintext()), (Err(Error), Err(Error)));
    assert_eq!(Message::<Public<20>>::sealing(NONCE, &[], &mut buffer, 0).packet(), Err(Error));
}

#[test]
#[should_panic = "outlive the drop"]
fn the_check_of_wiping_notices_a_single_byte() {
    struct Careless([u8; 16]);
    impl Drop for Careless {
        fn drop(&mut self) {
            self.0[1..].fill(0);
        }
    }
    aeadkit_suite::keys::check_wiped(|seed| Careless([seed as u8; 16]));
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
