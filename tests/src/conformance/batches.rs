//! `AeadBatch`.

use super::{Cipher, Subject, erased::sized};
use crate::keys::{Keyed, keyed};
use crate::memory::without_allocating;
use crate::random::{Stream, for_all};
use crate::vectors::Inputs;
use crate::{backends, portable};
use aeadkit_common::{AeadBatch, Message};

/// Messages under one key, and what each gives alone.
struct Batch {
    key: Vec<u8>,
    inputs: Vec<Inputs>,
    bodies: Vec<Vec<u8>>,
    tags: Vec<Vec<u8>>,
}

impl Batch {
    /// Lengths are all equal, short, mixed, or short with a few long ones.
    fn new(subject: &Subject, seed: u64, count: usize) -> Self {
        let mut stream = Stream::new(seed);
        let (shape, same) = (stream.below(4), (stream.below(40), stream.below(700)));
        let inputs: Vec<_> = (0..count)
            .map(|_| {
                let (ad_len, len) = match (shape, stream.below(8)) {
                    (0, _) => same,
                    (_, 0) => (16 * stream.below(4), 16 * stream.below(14)),
                    (2, _) => (stream.below(50), stream.below(1500)),
                    (3, 1) => (stream.below(900), stream.below(1900)),
                    _ => (stream.below(20), stream.below(130)),
                };
                subject.inputs(stream.word(), ad_len, len)
            })
            .collect();
        let key = stream.bytes(subject.key_len);
        let cipher: Box<dyn Cipher> = (subject.new)(&key, portable());
        let seal = |inputs: &Inputs| {
            let wire = cipher.seal(&inputs.nonce, &inputs.ad, &inputs.message).expect("legal");
            subject.detach(&wire, inputs.message.len()).expect("a fixed expansion")
        };
        let (bodies, tags) = inputs.iter().map(seal).unzip();
        Self { key, inputs, bodies, tags }
    }

    fn messages<'a, A: AeadBatch>(&'a self, buffers: &'a mut [Vec<u8>]) -> Vec<Message<'a, A>> {
        let message = |(inputs, buffer): (&'a Inputs, &'a mut Vec<u8>)| {
            Message::<A>::new(sized(&inputs.nonce), &inputs.ad, buffer)
        };
        self.inputs.iter().zip(buffers).map(message).collect()
    }
}

/// Any batch gives what its messages give one at a time, in both directions.
pub fn batch_equals_one_at_a_time<A: AeadBatch + Keyed>(subject: &Subject) {
    for_all(40, (0..u64::MAX, 0..80_usize), |(seed, count)| {
        let batch = Batch::new(subject, seed, count >> (seed % 3 * 2));
        for backend in backends() {
            let cipher = keyed::<A>(&batch.key, backend);
            let mut buffers: Vec<_> =
                batch.inputs.iter().map(|inputs| inputs.message.clone()).collect();
            let mut messages = batch.messages::<A>(&mut buffers);
            assert_eq!(without_allocating(|| cipher.encrypt_batch(&mut messages)), Ok(()));
            for (i, message) in messages.iter().enumerate() {
                let right = message.buffer == batch.bodies[i] && message.tag[..] == batch.tags[i];
                assert!(
                    right && message.verdict().is_ok(),
                    "{backend}, message {i}, {}",
                    batch.inputs[i]
                );
            }
            assert_eq!(
                without_allocating(|| cipher.decrypt_batch(&mut messages)),
                Ok(()),
                "{backend}"
            );
            for (message, inputs) in messages.iter().zip(&batch.inputs) {
                assert!(
                    message.buffer == inputs.message && message.verdict().is_ok(),
                    "{backend}, {inputs}"
                );
            }
        }
    });
}

/// A forged message is refused and zeroed, and its neighbours are not.
pub fn forged_messages_fail_alone<A: AeadBatch + Keyed>(subject: &Subject) {
    for_all(16, (0..u64::MAX, 1..50_usize), |(seed, count)| {
        let batch = Batch::new(subject, seed, count);
        let is_forged = |i: usize| i == seed as usize % count || (seed >> i) & 7 == 0;
        for backend in backends() {
            let (mut buffers, mut stream) = (batch.bodies.clone(), Stream::new(seed));
            let mut messages = batch.messages::<A>(&mut buffers);
            for (i, message) in messages.iter_mut().enumerate() {
                message.tag = sized(&batch.tags[i]);
                if is_forged(i) {
                    let in_tag = message.buffer.is_empty() || stream.below(2) == 0;
                    let target = if in_tag { &mut message.tag[..] } else { &mut *message.buffer };
                    target[stream.below(target.len())] ^= 1 << stream.below(8);
                }
            }
            assert!(
                keyed::<A>(&batch.key, backend).decrypt_batch(&mut messages).is_err(),
                "{backend}"
            );
            for (i, (message, inputs)) in messages.iter().zip(&batch.inputs).enumerate() {
                let expected = if is_forged(i) {
                    vec![0; inputs.message.len()]
                } else {
                    inputs.message.clone()
                };
                assert_eq!(message.verdict().is_err(), is_forged(i), "{backend}, message {i}");
                assert!(message.buffer == expected, "{backend}, message {i}");
            }
        }
    });
}
