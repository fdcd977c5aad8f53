//! The streaming decryptor.

use crate::model;
use aeadkit_colm::{Colm, StreamError};
use aeadkit_tests::keys::keyed;
use aeadkit_tests::memory::without_allocating;
use aeadkit_tests::random::{Stream, for_all};
use aeadkit_tests::vectors::Inputs;
use aeadkit_tests::{backends, thinning};

/// What is handed over, and how the stream ends, on every back end alike.
fn decrypt<const TAU: usize>(
    inputs: &Inputs,
    pieces: &[&[u8]],
) -> (Vec<u8>, Result<(), StreamError>) {
    let mut outcomes = backends().map(|backend| {
        let (cipher, mut released) =
            (keyed::<Colm<TAU>>(&inputs.key, backend), Vec::with_capacity(inputs.message.len()));
        let end = without_allocating(|| {
            let mut decryptor =
                cipher.decryptor(inputs.nonce[..].try_into().unwrap(), &inputs.ad).unwrap();
            let mut first_error = None;
            // It carries on after an error, as a careless caller would.
            for mut piece in pieces.iter().copied() {
                loop {
                    let outcome = decryptor.next_segment(&mut piece);
                    assert!(first_error.is_none() || outcome.err() == first_error);
                    first_error = outcome.err();
                    let Ok(Some(segment)) = outcome else { break };
                    released.extend(segment);
                }
            }
            let end = decryptor.finish().map(|last| released.extend(&*last));
            assert!(first_error.is_none() || end.err() == first_error);
            end
        });
        (released, end)
    });
    let first = outcomes.next().unwrap();
    assert!(outcomes.all(|other| other == first));
    first
}

fn check_any_split<const TAU: usize>() {
    for_all(48, (0..u64::MAX, 0..4_usize, 0..16 * TAU), |(seed, segments, rest)| {
        let inputs = Inputs::generate(
            seed,
            [16, 8, 21, 16 * TAU * segments + rest * usize::from(seed % 3 > 0)],
        );
        let wire = model::colm::<TAU>(&inputs);
        assert_eq!(
            decrypt::<TAU>(&inputs, &Stream::new(seed).pieces(&wire)),
            (inputs.message, Ok(()))
        );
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
