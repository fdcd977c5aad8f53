//! `Piecewise` and `PiecewiseDecrypt`.

use super::Subject;
use super::erased::{InPieces, Tags, WithEncryptor};
use crate::backends;
use crate::memory::{Place, Placed, without_allocating};
use crate::random::{Split, for_all, sample};
use crate::vectors::Inputs;
use aead::{Error, Result};

/// Gives all of `pieces` to `message` at guard pages, two in five of them in place, and finishes it.
/// A buffer with too little room changes nothing, and room to spare is left alone.
fn feed(message: &mut dyn InPieces, pieces: &[&[u8]]) -> Result<Vec<u8>> {
    let room = |len, choice| Placed::new(&vec![0xee; len], Place::guarded(choice));
    let mut all = Vec::new();
    for (i, piece) in pieces.iter().enumerate() {
        let (needed, is_in_place) = (message.update_len(piece.len()), (i + pieces.len()) % 5 < 2);
        let input = Placed::new(piece, Place::guarded(i));
        let mut buffer = room(if is_in_place { needed.max(piece.len()) } else { needed }, i);
        if is_in_place {
            buffer.as_mut()[..piece.len()].copy_from_slice(piece);
        }
        let mut update = |buffer: &mut [u8]| match is_in_place {
            true => message.update_in_place(buffer, piece.len()),
            false => message.update(input.as_ref(), buffer),
        };
        without_allocating(|| {
            if let [_, too_short @ ..] = buffer.as_mut() {
                assert!(update(too_short).is_err());
            }
            assert_eq!(update(buffer.as_mut()), Ok(needed));
        });
        let (output, rest_of_piece) = buffer.as_ref().split_at(needed);
        assert!(rest_of_piece.iter().all(|&byte| byte == 0), "input stays after the output");
        all.extend(output);
    }
    let (needed, spare) = (message.finish_len(), pieces.len() % 2);
    let mut output = room(needed + spare, 0);
    let end = without_allocating(|| message.finish(output.as_mut()));
    let (last, after) = output.as_ref().split_at(needed);
    assert_eq!(after, &[0xee][..spare]);
    assert!(end == Ok(needed) || end == Err(Error) && last.iter().all(|&byte| byte == 0));
    end.map(|_| [&all, last].concat())
}

impl Subject {
    /// Short messages, ones of whole blocks, and long ones.
    fn for_any_length(&self, cases: usize, property: impl Fn(&Inputs, &Split)) {
        let shapes = (0..u64::MAX, 0..200_usize, 0..9000_usize, Split::any());
        for_all(cases, shapes, |(seed, ad_len, len, split)| {
            let len = match seed % 4 {
                0 => len % 200,
                1 => len % 8 * 384,
                _ => len,
            };
            property(&self.inputs(seed, ad_len, len), &split);
        });
    }

    /// Any split gives the model's bytes.
    pub fn pieces(&self) {
        self.for_any_length(48, |inputs, split| {
            self.check_pieces(inputs, &split.pieces(&inputs.message), &(self.model)(inputs));
        });
    }

    /// So does any split of the associated data.
    pub fn ad_pieces(&self) {
        let with_encryptor = self.can.ad_pieces.expect("associated data in pieces");
        for_all(60, (0..u64::MAX, 0..200_usize), |(seed, ad_len)| {
            let inputs = self.inputs(seed, ad_len >> (seed % 8), 21);
            self.check_encryptor(
                with_encryptor,
                &inputs,
                &[&inputs.message],
                &(self.model)(&inputs),
            );
        });
    }

    /// The pieces give `expected`.
    pub fn check_pieces(&self, inputs: &Inputs, pieces: &[&[u8]], expected: &[u8]) {
        self.check_encryptor(
            self.can.pieces.expect("a piecewise cipher"),
            inputs,
            pieces,
            expected,
        );
    }

    pub(super) fn check_encryptor(
        &self,
        with_encryptor: WithEncryptor,
        inputs: &Inputs,
        pieces: &[&[u8]],
        expected: &[u8],
    ) {
        for backend in backends() {
            let cipher = &*(self.new)(&inputs.key, backend);
            with_encryptor(cipher, inputs, &mut |encryptor| {
                assert!(feed(encryptor, pieces).as_deref() == Ok(expected), "{backend}, {inputs}");
            });
            with_encryptor(cipher, inputs, &mut |empty| {
                let mut too_short = vec![0; empty.finish_len() - 1];
                assert!(empty.finish(&mut too_short).is_err());
            });
        }
    }

    /// Any split of the model's ciphertext gives the message, and any damage is refused.
    pub fn verifier(&self) {
        self.for_any_length(24, |inputs, split| {
            let wire = (self.model)(inputs);
            let (body, tag) = wire.split_at(inputs.message.len());
            self.check_opened_in_pieces(inputs, &split.pieces(body), tag);
        });
        // One piece that is longer than a verifier's scratch space, and runs that outlast a lookahead.
        let long = self.inputs(1, 5, 3500);
        let wire = (self.model)(&long);
        let (body, tag) = wire.split_at(long.message.len());
        self.check_opened_in_pieces(&long, &[body], tag);
        self.check_opened_in_pieces(&long, &Split::in_runs().pieces(body), tag);

        for len in [0, 1, 16, 17, 96, 261] {
            let inputs = self.inputs(len as u64, len % 37, len);
            let wire = (self.model)(&inputs);
            let (body, tag) = wire.split_at(len);
            self.check_opened_in_pieces(&inputs, &[body], tag);

            let flip = |bytes: &[u8]| {
                let mut flipped = bytes.to_vec();
                let bit = sample(len as u64, 0..8 * bytes.len());
                flipped[bit / 8] ^= 1 << (bit % 8);
                flipped
            };
            let wrong = &flip(tag)[..];
            for tags in [(None, wrong), (Some(wrong), tag), (Some(tag), wrong)] {
                self.check_decryptor(&inputs, &[body], tags, Err(Error));
            }
            for forged in [flip(&wire), [&[0], &wire[..]].concat(), wire[1..].to_vec()] {
                self.check_refused_in_pieces(&inputs, &forged);
            }
            let ad = [&inputs.ad[..], &[0]].concat();
            self.check_refused_in_pieces(&Inputs { ad, ..inputs.clone() }, &wire);
            self.check_refused_in_pieces(&Inputs { nonce: flip(&inputs.nonce), ..inputs }, &wire);
        }
    }

    /// The same, for a cipher that must be given its tag at the start.
    pub fn tag_first(&self) {
        self.verifier();
    }

    /// The pieces of a ciphertext give its message, whether or not the tag comes first.
    pub fn check_opened_in_pieces(&self, inputs: &Inputs, pieces: &[&[u8]], tag: &[u8]) {
        let first = inputs.nonce[0].is_multiple_of(2).then_some(tag);
        self.check_decryptor(inputs, pieces, (first, tag), Ok(&inputs.message));
    }

    /// `wire` is refused, if it is long enough to have a tag at all.
    pub(super) fn check_refused_in_pieces(&self, inputs: &Inputs, wire: &[u8]) {
        if let Some(len) = wire.len().checked_sub(self.tag_len) {
            let (body, tag) = wire.split_at(len);
            let pieces = sample(len as u64, Split::any()).pieces(body);
            self.check_decryptor(inputs, &pieces, (None, tag), Err(Error));
        }
    }

    fn check_decryptor(
        &self,
        inputs: &Inputs,
        pieces: &[&[u8]],
        tags: Tags<'_>,
        expected: Result<&Vec<u8>>,
    ) {
        let with_decryptor = self.can.verifier.expect("a cipher with a verifier");
        for backend in backends() {
            let cipher = &*(self.new)(&inputs.key, backend);
            with_decryptor(cipher, inputs, tags, &mut |decryptor| {
                assert!(feed(decryptor, pieces) == expected.cloned(), "{backend}, {inputs}");
            });
            with_decryptor(cipher, inputs, tags, &mut |unfinished| {
                assert_eq!(unfinished.update(&[0], &mut []), Ok(0));
                assert!(unfinished.finish(&mut []).is_err());
            });
        }
    }
}
