//! The `SegmentDecryptor`.

use super::{decryptor::decrypt, model};
use aeadkit_colm::{Colm, KeyInit, StreamError};
use aeadkit_suite::random::{Split, for_all};
use aeadkit_suite::thinning;
use aeadkit_suite::vectors::Inputs;

fn check_any_split<const TAU: usize>() {
    let cases = (0..u64::MAX, 0..4_usize, 0..16 * TAU, Split::any());
    for_all(48, cases, |(seed, segments, rest, split)| {
        let inputs = Inputs::generate(
            seed,
            [16, 8, 21, 16 * TAU * segments + rest * usize::from(seed % 3 > 0)],
        );
        let wire = model::colm::<TAU>(&inputs);
        assert_eq!(decrypt::<TAU>(&inputs, &split.pieces(&wire)), (inputs.message, Ok(())));
    });
}

#[test]
fn any_split_gives_the_message() {
    check_any_split::<1>();
    check_any_split::<5>();
    check_any_split::<127>();
}

#[test]
fn damage_stops_the_stream_at_its_segment() {
    let inputs = Inputs::generate(1, [16, 8, 0, 4 * 48]);
    for at in (0..4 * 64).step_by(thinning()) {
        let mut wire = model::colm::<3>(&inputs);
        wire[at] ^= 1 << (at % 8);
        let segment = at as u64 / 64;
        let error =
            if segment < 3 { StreamError::BadSegment(segment) } else { StreamError::BadEnd(3) };
        assert_eq!(error.segment(), segment);
        let expected = (inputs.message[..at / 64 * 48].to_vec(), Err(error));
        assert_eq!(decrypt::<3>(&inputs, &[&wire]), expected);
        assert_eq!(decrypt::<3>(&inputs, &wire.chunks(1).collect::<Vec<_>>()), expected);
    }
}

#[test]
fn a_refused_segment_can_be_sent_again() {
    for len in [0, 20, 3 * 48, 3 * 48 + 20] {
        let inputs = Inputs::generate(1, [16, 8, 0, len]);
        let (cipher, wire) =
            (Colm::<3>::new_from_slice(&inputs.key).unwrap(), model::colm::<3>(&inputs));
        for at in (0..wire.len()).step_by(thinning()) {
            let mut decryptor =
                cipher.decryptor(inputs.nonce[..].try_into().unwrap(), &[]).unwrap();
            let (mut flipped, mut received, mut offset) = (wire.clone(), Vec::<u8>::new(), 0);
            flipped[at] ^= 1;
            for bad in [&flipped, &wire[..at], &flipped] {
                let mut input = &bad[offset..];
                while let Ok(Some(segment)) = decryptor.next_segment(&mut input) {
                    received.extend(segment);
                }
                let refusal = decryptor.finish().expect_err("a refusal");
                // Even the right bytes do not help until a retry.
                assert_eq!(decryptor.next_segment(&mut &wire[at / 64 * 64..]), Err(refusal));
                offset = decryptor.retry().unwrap() as usize;
                assert_eq!(offset, at / 64 * 64);
            }
            let mut input = &wire[offset..];
            while let Some(segment) = decryptor.next_segment(&mut input).unwrap() {
                received.extend(segment);
            }
            received.extend(decryptor.finish().unwrap());
            assert_eq!(received, inputs.message);
        }
    }
}

/// This also shows that a segment comes out as soon as its tag is in.
#[test]
fn a_stream_cut_anywhere_is_detected() {
    let inputs = Inputs::generate(1, [16, 8, 0, 3 * 48 + 20]);
    let wire = model::colm::<3>(&inputs);
    for cut in 0..wire.len() {
        let expected =
            (inputs.message[..cut / 64 * 48].to_vec(), Err(StreamError::BadEnd(cut as u64 / 64)));
        assert_eq!(decrypt::<3>(&inputs, &[&wire[..cut]]), expected);
    }
}

#[test]
fn a_stream_with_more_after_its_end_is_refused() {
    for len in [0, 20, 48, 96] {
        let inputs = Inputs::generate(1, [16, 8, 0, len]);
        let (released, end) = decrypt::<3>(&inputs, &[&model::colm::<3>(&inputs), &[0]]);
        assert!(end.is_err() && released == inputs.message[..len.saturating_sub(1) / 48 * 48]);
    }
}

/// Even the key's owner cannot give a message a second encoding.
#[test]
fn an_empty_segment_cannot_end_a_message() {
    let inputs = Inputs::generate(1, [16, 8, 0, 48]);
    let wire = model::ending_in::<3>(&inputs, 48, 0);
    assert_eq!(decrypt::<3>(&inputs, &[&wire]).1, Err(StreamError::BadEnd(1)));
}
