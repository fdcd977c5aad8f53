//! The properties that must hold for any input. Each panics if its property does not.

use crate::cases::{Len, Message, Tampering, split};
use aeadkit_common::Backend;
use aeadkit_suite::conformance::Subject;
use aeadkit_suite::memory::Place;
use aeadkit_suite::models::colm::colm;
use aeadkit_suite::subjects;
use aeadkit_suite::vectors::Inputs;
use arbitrary::{Result, Unstructured};
use std::sync::LazyLock;

static ALL: LazyLock<subjects::All> = LazyLock::new(subjects::all);

fn sealed(subject: &Subject, Inputs { key, nonce, ad, message }: &Inputs) -> Vec<u8> {
    subject.cipher(key, Backend::best()).seal(nonce, ad, message).expect("a legal length")
}

/// Every method of every back end agrees with the model.
pub fn model(mut input: Unstructured<'_>) -> Result<()> {
    if input.ratio(1, 8)? {
        let subject = input.choose(&ALL.primitive)?;
        let (seed, Len(blocks)): (u8, Len<8>) = input.arbitrary()?;
        subject.check_model(&subject.inputs(seed.into(), blocks));
        return Ok(());
    }
    let subject = input.choose(&ALL.aead)?;
    let place = match input.int_in_range(0..=255)? {
        offset @ 128.. => Place::Offset(offset),
        choice => Place::guarded(choice),
    };
    let mut inputs = input.arbitrary::<Message>()?.inputs(subject);
    // The rest of the input replaces the first seeded bytes, so that the fuzzer controls contents too.
    let Inputs { key, nonce, ad, message } = &mut inputs;
    for (byte, chosen) in [key, nonce, message, ad].into_iter().flatten().zip(input.take_rest()) {
        *byte = *chosen;
    }
    subject.check_model(&inputs, place);
    Ok(())
}

/// Anything but the authentic ciphertext is refused, and leaves no plaintext.
pub fn forgeries(mut input: Unstructured<'_>) -> Result<()> {
    match input.int_in_range(0..=11)? {
        0 => colm_segments::<1>(input),
        1 => colm_segments::<5>(input),
        2 => colm_segments::<127>(input),
        _ => {
            let subject = input.choose(&ALL.aead)?;
            let (message, tampering): (Message, Tampering) = input.arbitrary()?;
            let inputs = message.inputs(subject);
            let wire = sealed(subject, &inputs);
            let altered = tampering.apply(&wire);
            if altered != wire {
                subject.check_forgery(&inputs, &altered);
            }
            Ok(())
        }
    }
}

/// COLM's `SegmentDecryptor` releases exactly the segments before the first change.
fn colm_segments<const TAU: usize>(mut input: Unstructured<'_>) -> Result<()> {
    let (message, tampering): (Message<6, 13>, Tampering) = input.arbitrary()?;
    let inputs = Inputs::generate(message.seed.into(), [16, 8, message.ad_len.0, message.len.0]);
    let wire = colm::<TAU>(&inputs);
    let altered = tampering.apply(&wire);
    let pieces = split(&mut input)?.pieces(&altered);
    let (released, end) = crate::decryptor::decrypt::<TAU>(&inputs, &pieces);
    if altered == wire {
        assert!(end.is_ok() && released == inputs.message);
        return Ok(());
    }
    // Only `finish` releases the last segment.
    let intact = wire.iter().zip(&altered).take_while(|(a, b)| a == b).count();
    let segments = intact.min(wire.len() - 1) / (16 * TAU + 16);
    assert_eq!(end.map_err(|error| error.segment()), Err(segments as u64));
    assert!(released == inputs.message[..16 * TAU * segments]);
    Ok(())
}

/// A message in pieces equals one call, and a batch equals its messages one at a time.
pub fn splits(mut input: Unstructured<'_>) -> Result<()> {
    if input.ratio(1, 8)? {
        let subject = input.choose(&ALL.digest)?;
        let (seed, Len(len)): (u8, Len<12>) = input.arbitrary()?;
        let inputs = Inputs::generate(seed.into(), [subject.key_len, 0, 0, len]);
        subject.check_pieces(&inputs, &split(&mut input)?.pieces(&inputs.message));
        return Ok(());
    }
    let subject = input.choose(&ALL.aead)?;
    if subject.has_verifier() && input.ratio(1, 7)? {
        let inputs = input.arbitrary::<Message>()?.inputs(subject);
        let wire = sealed(subject, &inputs);
        let (body, tag) = wire.split_at(inputs.message.len());
        subject.check_opened_in_pieces(&inputs, &split(&mut input)?.pieces(body), tag);
    } else if subject.has_pieces() && (!subject.has_batches() || input.arbitrary()?) {
        let inputs = input.arbitrary::<Message>()?.inputs(subject);
        let pieces = split(&mut input)?.pieces(&inputs.message);
        subject.check_pieces(&inputs, &pieces, &sealed(subject, &inputs));
    } else if subject.has_batches() {
        let (shared_key_seed, Len(count)): (Option<u8>, Len<8>) = input.arbitrary()?;
        let (mut batch, mut flips) = (Vec::new(), Vec::new());
        for _ in 0..count {
            batch.push(input.arbitrary::<Message<9, 10>>()?.inputs(subject));
            let is_forged = input.arbitrary::<u8>()? > 200;
            flips.push(if is_forged { Some(input.arbitrary::<Len<14>>()?.0) } else { None });
        }
        match shared_key_seed {
            Some(seed) => {
                subject.check_batch(&subject.inputs(seed.into(), 0, 0).key, &batch, &flips)
            }
            None => subject.check_batch_with_keys(&batch, &flips),
        }
    }
    Ok(())
}

/// Every way to seal or to open a stream has the right outcome.
pub fn stream(mut input: Unstructured<'_>) -> Result<()> {
    use crate::stream::{opening, reading, sealing};
    match input.int_in_range(0..=2)? {
        0 => input.arbitrary::<sealing::Case>()?.check(),
        1 => input.arbitrary::<opening::Case>()?.check(),
        _ => input.arbitrary::<reading::Case>()?.check(),
    }
    Ok(())
}
