//! `AeadBatch`.

use super::erased::{Packet, RunBatch};
use super::{Cipher, Subject};
use crate::memory::{Place, Placed};
use crate::random::{Stream, for_all};
use crate::vectors::Inputs;
use crate::{backends, portable};
use aeadkit_catalogue::traits::Direction::{Decrypt, Encrypt};

impl Subject {
    /// Lengths are all equal, short, mixed, or short with a few long ones.
    fn random_batch(&self, stream: &mut Stream, count: usize) -> Vec<Inputs> {
        let (shape, same) = (stream.below(4), (stream.below(40), stream.below(700)));
        let message = |_| {
            let (ad_len, len) = match (shape, stream.below(8)) {
                (0, _) => same,
                (_, 0) => (16 * stream.below(4), 16 * stream.below(14)),
                (2, _) => (stream.below(50), stream.below(1500)),
                (3, 1) => (stream.below(900), stream.below(1900)),
                _ => (stream.below(20), stream.below(130)),
            };
            self.inputs(stream.word(), ad_len, len)
        };
        (0..count).map(message).collect()
    }

    /// Any batch gives what its messages give one at a time, and a forged one fails alone.
    pub fn batch(&self) {
        for_all(48, (0..u64::MAX, 0..80_usize), |(seed, count)| {
            let mut stream = Stream::new(seed);
            let batch = self.random_batch(&mut stream, count >> (seed % 3 * 2));
            let mut flip =
                |_| (seed % 2 == 0 && stream.below(6) == 0).then(|| stream.below(1 << 20));
            let flips: Vec<_> = batch.iter().map(&mut flip).collect();
            self.check_batch(&stream.bytes(self.key_len), &batch, &flips);
        });

        // Each byte of a tag counts. With no message, that shows even if decryption starts from the tag.
        let batch: Vec<_> = (0..=self.tag_len).map(|i| self.inputs(i as u64, i, 0)).collect();
        let flips: Vec<_> = (0..self.tag_len).map(|at| Some(16 * at + 2 * (at % 8))).collect();
        self.check_batch(&batch[0].key, &batch, &[&flips[..], &[None]].concat());

        // More messages than any cipher takes in at once.
        let batch: Vec<_> = (0..300).map(|i| self.inputs(i as u64, 0, i * 7 % 90)).collect();
        let flips: Vec<_> = (0..300).map(|i| (i == 290).then_some(0)).collect();
        self.check_batch(&batch[0].key, &batch, &flips);
    }

    /// As [`batch`](Self::batch), with a key for each message.
    pub fn keys(&self) {
        for_all(12, (0..u64::MAX, 0..140_usize), |(seed, count)| {
            let mut stream = Stream::new(seed);
            let batch = self.random_batch(&mut stream, count >> (seed % 3 * 2));
            let flips: Vec<_> = (0..batch.len()).map(|i| (i % 5 == 1).then_some(i * 37)).collect();
            self.check_batch_with_keys(&batch, &flips);
        });
    }

    /// As [`check_batch`](Self::check_batch), with each message under its own key.
    pub fn check_batch_with_keys(&self, batch: &[Inputs], flips: &[Option<usize>]) {
        let keys: Vec<_> = batch.iter().map(|inputs| &inputs.key[..]).collect();
        self.check_run(self.can.keys.expect("a key for each message"), &keys, batch, flips);
    }

    /// Seals `batch` under `key`, flips a bit of some messages, and opens it, at guard pages.
    ///
    /// Half of a flip is the bit's number: in the tag if the flip is even, else in the body.
    pub fn check_batch(&self, key: &[u8], batch: &[Inputs], flips: &[Option<usize>]) {
        self.check_run(self.can.batch.expect("a cipher with batches"), &[key], batch, flips);
    }

    fn check_run(&self, run: RunBatch, keys: &[&[u8]], batch: &[Inputs], flips: &[Option<usize>]) {
        let on = |backend| keys.iter().map(|key| (self.new)(key, backend)).collect::<Vec<_>>();
        let alone = on(portable());
        let seal = |(inputs, alone): (&Inputs, &dyn Cipher)| {
            let wire = alone.seal(&inputs.nonce, &inputs.ad, &inputs.message).expect("legal");
            self.detach(&wire, inputs.message.len()).expect("a fixed expansion")
        };
        let expected: Vec<_> =
            batch.iter().zip(alone.iter().map(Box::as_ref).cycle()).map(seal).collect();
        for backend in backends() {
            let ciphers = on(backend);
            let ciphers: Vec<_> = ciphers.iter().map(Box::as_ref).collect();
            let packet = |(i, inputs): (usize, &Inputs)| Packet {
                nonce: inputs.nonce.clone(),
                ad: Placed::new(&inputs.ad, Place::guarded(i + 1)),
                buffer: Placed::new(&inputs.message, Place::guarded(i)),
                tag: vec![0xee; self.tag_len],
                is_accepted: false,
            };
            let mut packets: Vec<_> = batch.iter().enumerate().map(packet).collect();
            assert_eq!(run(Encrypt, &ciphers, &mut packets), Ok(()));
            for (i, (packet, (body, tag))) in packets.iter_mut().zip(&expected).enumerate() {
                let is_right = packet.buffer.as_ref() == body && packet.tag == *tag;
                assert!(is_right && packet.is_accepted, "{backend}, message {i}, {}", batch[i]);
                if let Some(flip) = flips[i] {
                    let in_tag = flip % 2 == 0 || body.is_empty();
                    let target = if in_tag { &mut packet.tag[..] } else { packet.buffer.as_mut() };
                    target[flip / 16 % target.len()] ^= 1 << (flip / 2 % 8);
                }
            }

            let outcome = run(Decrypt, &ciphers, &mut packets);
            assert_eq!(outcome.is_ok(), flips.iter().all(Option::is_none), "{backend}");
            for (i, (packet, Inputs { message, .. })) in packets.iter().zip(batch).enumerate() {
                let expected = if flips[i].is_some() { &vec![0; message.len()] } else { message };
                assert_eq!(packet.is_accepted, flips[i].is_none(), "{backend}, message {i}");
                assert!(packet.buffer.as_ref() == expected, "{backend}, message {i}, {}", batch[i]);
            }
        }
    }
}
