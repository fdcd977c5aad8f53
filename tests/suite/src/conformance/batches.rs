//! `AeadBatch`.

use super::erased::{Outcome, Packet};
use super::{Cipher, Subject};
use crate::memory::{Place, Placed};
use crate::random::{Bytes, for_all};
use crate::vectors::Inputs;
use crate::{backends, portable};
use aead::TagPosition;
use aeadkit_calls::traits::Direction::{self, Decrypt, Encrypt};
use aeadkit_common::cpu::target::{COMPACT, WIDE_WORDS};
use proptest::collection::vec;
use proptest::prelude::{Just, Strategy, prop_oneof};

/// What a buffer holds where it has no input.
const UNUSED: u8 = 0xdd;

impl Packet {
    /// Whether the buffer starts with `bytes`, and the rest of it was left alone.
    fn holds(&self, bytes: &[u8]) -> bool {
        let rest = self.buffer.as_ref().strip_prefix(bytes);
        rest.is_some_and(|rest| rest.iter().all(|&byte| byte == UNUSED))
    }
}

/// The lengths of associated data and plaintext in a batch of `count` messages.
fn batch_lengths(count: usize) -> impl Strategy<Value = Vec<(usize, usize)>> {
    let below = |ad_len: usize, len: usize| (0..ad_len, 0..len);
    let whole_blocks = || below(4, 14).prop_map(|(ad, text)| (16 * ad, 16 * text));
    let equal = below(40, 700).prop_map(move |lengths| vec![lengths; count]);
    let short = prop_oneof![1 => whole_blocks(), 7 => below(20, 130)];
    let mixed = prop_oneof![1 => whole_blocks(), 7 => below(50, 1500)];
    let a_few_long = prop_oneof![1 => whole_blocks(), 1 => below(900, 1900), 6 => below(20, 130)];
    prop_oneof![equal, vec(short, count), vec(mixed, count), vec(a_few_long, count)]
}

/// The bit to flip in each of `count` messages. Half of the batches have no forgery at all.
fn batch_flips(count: usize) -> impl Strategy<Value = Vec<Option<usize>>> {
    let flip = prop_oneof![5 => Just(None), 1 => (0..1_usize << 20).prop_map(Some)];
    prop_oneof![Just(vec![None; count]), vec(flip, count)]
}

impl Subject {
    /// Any batch gives what its messages give one at a time, and a forged one fails alone.
    pub fn batch(&self) {
        let counts = prop_oneof![0..100_usize, 0..25_usize, 0..7_usize];
        let shapes = counts.prop_flat_map(|count| (batch_lengths(count), batch_flips(count)));
        let has_own_keys = prop_oneof![1 => Just(true), 2 => Just(false)];
        for_all(
            48,
            (0..u64::MAX, shapes, has_own_keys),
            |(seed, (lengths, flips), has_own_keys)| {
                let inputs = |((ad_len, len), i)| self.inputs(seed ^ i, ad_len, len);
                let batch: Vec<_> = lengths.into_iter().zip(1..).map(inputs).collect();
                if has_own_keys {
                    self.check_batch_with_keys(&batch, &flips);
                } else {
                    self.check_batch(&Bytes::new(seed).vec(self.key_len), &batch, &flips);
                }
            },
        );

        // Each byte of a tag counts. With no message, that shows even if decryption starts from the tag.
        let batch: Vec<_> = (0..=self.tag_len).map(|i| self.inputs(i as u64, i, 0)).collect();
        let flips: Vec<_> = (0..self.tag_len).map(|at| Some(16 * at + 2 * (at % 8))).collect();
        self.check_batch(&batch[0].key, &batch, &[&flips[..], &[None]].concat());

        // More messages than any cipher takes in at once.
        let batch: Vec<_> = (0..300).map(|i| self.inputs(i as u64, 0, i * 7 % 90)).collect();
        let flips: Vec<_> = (0..300).map(|i| (i == 290).then_some(0)).collect();
        self.check_batch(&batch[0].key, &batch, &flips);

        self.check_like_lengths();
        self.check_one_other_key();
        self.check_groups();
    }

    /// Short messages that fill the same number of vectors may run side by side, and so may short headers.
    fn check_like_lengths(&self) {
        let bands = [(1, 32), (32, 32), (33, 64), (1, 64), (64, 64), (65, 128), (128, 128)];
        let headers = [[0, 0, 0, 0], [1, 13, 15, 8], [13, 0, 16, 40]];
        for (turn, (least, most)) in bands.into_iter().enumerate() {
            for (offset, ad_lens) in headers.into_iter().enumerate() {
                let len = |i| most - (i * 15 + i / 5) % (most + 1 - least);
                let inputs = |i: usize| self.inputs(i as u64, ad_lens[i % 4], len(i));
                let batch: Vec<_> = (0..9 + offset).map(inputs).collect();
                let flips: Vec<_> = (0..batch.len()).map(|i| (i == turn).then_some(1)).collect();
                let keys: Vec<_> = batch.iter().map(|inputs| &inputs.key[..]).collect();
                let key_count = if (turn + offset) % 2 == 0 { 1 } else { keys.len() };
                self.check_run(&keys[..key_count], None, &batch, &flips);
            }
        }
    }

    /// Lanes may take a short cut if they all have one key, so each in turn is the only one that does not.
    fn check_one_other_key(&self) {
        let batch: Vec<_> = (0..16).map(|i| self.inputs(i, 13, 40)).collect();
        for other in 0..batch.len() {
            let key = |i| &batch[usize::from(i == other)].key[..];
            let keys: Vec<_> = (0..batch.len()).map(key).collect();
            self.check_run(&keys, None, &batch, &vec![None; batch.len()]);
        }
    }

    /// A plain loop gives the same bytes, so this asks whether a burst reached the lanes or the pool.
    fn check_groups(&self) {
        let run = self.can.batch.expect("a cipher with batches");
        let inputs = self.inputs(1, 0, 64);
        for backend in backends() {
            let cipher = (self.new)(&inputs.key, backend);
            let plain = |place| {
                self.packet(Encrypt, place, &inputs, [&inputs.message, &vec![0; self.tag_len]])
            };
            let mut packets: Vec<_> = (0..32).map(plain).collect();
            assert_eq!(run(Encrypt, &[&*cipher], &mut packets), Ok(()));
            let grouped = packets.iter().filter(|packet| packet.outcome.ran_in_group).count();
            // On these every cipher with lanes gains from them. Elsewhere some are faster in a loop.
            let all_gain = matches!(backend.to_string().as_str(), "avx2" | "avx512-vaes");
            if !self.row.fills_lanes {
                assert_eq!(grouped, 0, "on {backend}, a batch has lanes that nothing measures");
            } else if all_gain && WIDE_WORDS && !COMPACT {
                assert_eq!(grouped, packets.len(), "on {backend}, messages ran one by one");
            }
        }
    }

    /// As [`check_batch`](Self::check_batch), with each message under its own key.
    pub fn check_batch_with_keys(&self, batch: &[Inputs], flips: &[Option<usize>]) {
        let keys: Vec<_> = batch.iter().map(|inputs| &inputs.key[..]).collect();
        self.check_run(&keys, Some(6), batch, flips);
    }

    /// Seals `batch` under `key`, flips a bit of some messages, and opens it, at guard pages.
    ///
    /// Half of a flip is the bit's number: in the tag if the flip is even, else in the body.
    pub fn check_batch(&self, key: &[u8], batch: &[Inputs], flips: &[Option<usize>]) {
        self.check_run(&[key], None, batch, flips);
    }

    /// The messages take the `keys` in turn, and equal keys share one cipher. The key at the index `stranger`,
    /// if there is one, is set up for the portable back end.
    pub(super) fn check_run(
        &self,
        keys: &[&[u8]],
        stranger: Option<usize>,
        batch: &[Inputs],
        flips: &[Option<usize>],
    ) {
        let run = self.can.batch.expect("a cipher with batches");
        let on = |backend| keys.iter().map(|key| (self.new)(key, backend)).collect::<Vec<_>>();
        let alone = on(portable());
        let seal = |(inputs, alone): (&Inputs, &dyn Cipher)| {
            let wire = alone.seal(&inputs.nonce, &inputs.ad, &inputs.message).expect("legal");
            self.detach(&wire, inputs.message.len()).expect("a fixed expansion")
        };
        let sealed: Vec<_> =
            batch.iter().zip(alone.iter().map(Box::as_ref).cycle()).map(seal).collect();
        let mut received = sealed.clone();
        for ((body, tag), flip) in received.iter_mut().zip(flips) {
            if let Some(flip) = flip {
                let target = if flip % 2 == 0 || body.is_empty() { tag } else { body };
                let at = flip / 16 % target.len();
                target[at] ^= 1 << (flip / 2 % 8);
            }
        }

        for (turn, backend) in backends().enumerate() {
            let mut ciphers = on(backend);
            // A key of another back end is stored differently, and must not join the others.
            if let Some(index) = stranger.filter(|&index| index < keys.len()) {
                ciphers[index] = (self.new)(keys[index], portable());
            }
            let first_with = |key| keys.iter().position(|other| other == key).expect("among them");
            let ciphers: Vec<_> = keys.iter().map(|key| &*ciphers[first_with(key)]).collect();
            let (places, no_tag) = (turn + batch.len().., vec![0xee; self.tag_len]);

            let plain = |(inputs, place): (&Inputs, usize)| {
                self.packet(Encrypt, place, inputs, [&inputs.message, &no_tag])
            };
            let mut packets: Vec<_> = batch.iter().zip(places.clone()).map(plain).collect();
            assert_eq!(run(Encrypt, &ciphers, &mut packets), Ok(()));
            for (i, (packet, (body, tag))) in packets.iter().zip(&sealed).enumerate() {
                let wire = packet.has_tag_inside.then(|| self.attach(body, tag));
                let is_right = packet.holds(wire.as_ref().unwrap_or(body)) && packet.tag == *tag;
                let Outcome { is_accepted, packet, plaintext, .. } = &packet.outcome;
                assert!(is_right && *is_accepted, "{backend}, message {i}, {}", batch[i]);
                assert_eq!((packet, plaintext), (&wire, &None), "{backend}, message {i}");
            }

            for (i, ((body, tag), place)) in received.iter().zip(places).enumerate() {
                packets[i] = self.packet(Decrypt, place, &batch[i], [body, tag]);
            }
            let outcome = run(Decrypt, &ciphers, &mut packets);
            assert_eq!(outcome.is_ok(), flips.iter().all(Option::is_none), "{backend}");
            for (i, (packet, Inputs { message, .. })) in packets.iter().zip(batch).enumerate() {
                let is_whole_packet = packet.has_tag_inside && packet.input.is_none();
                let mut expected = match is_whole_packet {
                    true => self.attach(message, &sealed[i].1),
                    false => message.clone(),
                };
                if flips[i].is_some() {
                    expected.fill(0);
                }
                assert!(packet.holds(&expected), "{backend}, message {i}, {}", batch[i]);
                let Outcome { is_accepted, packet, plaintext, .. } = &packet.outcome;
                assert_eq!(*is_accepted, flips[i].is_none(), "{backend}, message {i}");
                assert_eq!((packet, plaintext.as_ref()), (&None, is_accepted.then_some(message)));
            }
        }
    }

    /// A message whose `place` decides where its tag is, and whether it has two buffers.
    fn packet(
        &self,
        direction: Direction,
        place: usize,
        inputs: &Inputs,
        [text, tag]: [&[u8]; 2],
    ) -> Packet {
        let (has_tag_inside, is_apart) = (place % 3 == 1, place % 5 >= 3);
        let whole = if has_tag_inside { &self.attach(text, tag) } else { text };
        let (input, mut buffer) = match (direction, is_apart) {
            (Encrypt, false) => (None, text.to_vec()),
            (Decrypt, false) => (None, whole.to_vec()),
            (Encrypt, true) => (Some(text), vec![UNUSED; text.len()]),
            (Decrypt, true) => (Some(whole), vec![UNUSED; text.len()]),
        };
        // Where the length is known otherwise, the buffer may be a slot with room to spare.
        match direction {
            Encrypt if has_tag_inside => buffer.resize(whole.len() + place % 2 * 40, UNUSED),
            Decrypt if has_tag_inside && is_apart => buffer.extend(&[UNUSED; 40][..place % 2 * 40]),
            _ => {}
        }
        Packet {
            nonce: inputs.nonce.clone(),
            ad: Placed::new(&inputs.ad, Place::guarded(place + 1)),
            input: input.map(|input| Placed::new(input, Place::guarded(place / 2))),
            buffer: Placed::new(&buffer, Place::guarded(place)),
            tag: if has_tag_inside { vec![0xcc; tag.len()] } else { tag.to_vec() },
            has_tag_inside,
            len: text.len(),
            outcome: Outcome::default(),
        }
    }

    fn attach(&self, text: &[u8], tag: &[u8]) -> Vec<u8> {
        match self.tag_position {
            TagPosition::Postfix => [text, tag].concat(),
            TagPosition::Prefix => [tag, text].concat(),
        }
    }
}
