//! What must hold for any input.

use crate::input::Input;
use aeadkit_common::Backend;
use aeadkit_suite::conformance::Subject;
use aeadkit_suite::memory::Place;
use aeadkit_suite::models::colm::colm;
use aeadkit_suite::subjects;
use aeadkit_suite::vectors::Inputs;
use std::sync::LazyLock;

static ALL: LazyLock<subjects::All> = LazyLock::new(subjects::all);

fn seeded(subject: &Subject, input: &mut Input<'_>, bits: usize) -> Inputs {
    subject.inputs(input.byte() as u64, input.len(bits - 1), input.len(bits))
}

fn sealed(subject: &Subject, Inputs { key, nonce, ad, message }: &Inputs) -> Vec<u8> {
    subject.cipher(key, Backend::best()).seal(nonce, ad, message).expect("a legal length")
}

/// Every method of every back end agrees with the model.
pub fn model(input: &mut Input<'_>) {
    if input.byte() % 8 == 7 {
        let subject = input.pick(&ALL.primitive);
        return subject.check_model(&subject.inputs(input.byte() as u64, input.len(8)));
    }
    let subject = input.pick(&ALL.aead);
    let place = match input.byte() {
        offset @ 128.. => Place::Offset(offset),
        choice => Place::guarded(choice),
    };
    let mut inputs = seeded(subject, input, 13);
    input.overwrite(&mut inputs);
    subject.check_model(&inputs, place);
}

/// Whatever is not the authentic ciphertext is refused, and leaves no plaintext.
pub fn forgeries(input: &mut Input<'_>) {
    match input.byte() % 12 {
        0 => stream::<1>(input),
        1 => stream::<5>(input),
        2 => stream::<127>(input),
        _ => {
            let subject = input.pick(&ALL.aead);
            let inputs = seeded(subject, input, 13);
            let wire = sealed(subject, &inputs);
            let altered = input.altered(&wire);
            if altered != wire {
                subject.check_forgery(&inputs, &altered);
            }
        }
    }
}

/// COLM's decryptor hands over exactly the segments before the first change.
fn stream<const TAU: usize>(input: &mut Input<'_>) {
    let inputs = Inputs::generate(input.byte() as u64, [16, 8, input.len(6), input.len(13)]);
    let wire = colm::<TAU>(&inputs);
    let altered = input.altered(&wire);
    let (released, end) = crate::decryptor::decrypt::<TAU>(&inputs, &input.pieces(&altered));
    if altered == wire {
        return assert!(end.is_ok() && released == inputs.message);
    }
    // Only `finish` hands over the last segment.
    let intact = wire.iter().zip(&altered).take_while(|(a, b)| a == b).count();
    let segments = intact.min(wire.len() - 1) / (16 * TAU + 16);
    assert_eq!(end.map_err(|error| error.segment()), Err(segments as u64));
    assert!(released == inputs.message[..16 * TAU * segments]);
}

/// Pieces equal one call, and a batch equals its messages one at a time.
pub fn splits(input: &mut Input<'_>) {
    let choice = input.byte();
    if choice % 8 == 7 {
        let subject = input.pick(&ALL.digest);
        let inputs = Inputs::generate(choice as u64, [subject.key_len, 0, 0, input.len(12)]);
        return subject.check_pieces(&inputs, &input.pieces(&inputs.message));
    }
    let subject = input.pick(&ALL.aead);
    if subject.has_verifier() && choice % 8 == 2 {
        let inputs = seeded(subject, input, 13);
        let wire = sealed(subject, &inputs);
        let (body, tag) = wire.split_at(inputs.message.len());
        subject.check_opened_in_pieces(&inputs, &input.pieces(body), tag);
    } else if subject.has_pieces() && (choice.is_multiple_of(2) || !subject.has_batches()) {
        let inputs = seeded(subject, input, 13);
        subject.check_pieces(&inputs, &input.pieces(&inputs.message), &sealed(subject, &inputs));
    } else if subject.has_batches() {
        let (batch, flips): (Vec<_>, Vec<_>) = (0..input.len(8))
            .map(|_| (seeded(subject, input, 10), (input.byte() > 200).then(|| input.len(14))))
            .unzip();
        if choice % 4 == 1 {
            subject.check_batch_with_keys(&batch, &flips);
        } else {
            subject.check_batch(&subject.inputs(choice as u64, 0, 0).key, &batch, &flips);
        }
    }
}
