//! `Piecewise`.

use super::{Subject, erased::WithEncryptor};
use crate::backends;
use crate::memory::{Place, Placed, without_allocating};
use crate::random::{Stream, for_all};
use crate::vectors::Inputs;

impl Subject {
    /// Any split gives the model's bytes.
    pub fn pieces(&self) {
        for_all(48, (0..u64::MAX, 0..200_usize, 0..9000_usize), |(seed, ad_len, len)| {
            let len = match seed % 4 {
                0 => len % 200,
                1 => len % 8 * 384,
                _ => len,
            };
            let inputs = self.inputs(seed, ad_len, len);
            let pieces = Stream::new(seed).pieces(&inputs.message);
            self.check_pieces(&inputs, &pieces, &(self.model)(&inputs));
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

    /// The pieces give `expected`, at guard pages. An output with too little room changes nothing.
    pub fn check_pieces(&self, inputs: &Inputs, pieces: &[&[u8]], expected: &[u8]) {
        self.check_encryptor(
            self.can.pieces.expect("a piecewise cipher"),
            inputs,
            pieces,
            expected,
        );
    }

    fn check_encryptor(
        &self,
        with_encryptor: WithEncryptor,
        inputs: &Inputs,
        pieces: &[&[u8]],
        expected: &[u8],
    ) {
        let room = |len, choice| Placed::new(&vec![0xee; len], Place::guarded(choice));
        for backend in backends() {
            let (cipher, mut wire) = (&*(self.new)(&inputs.key, backend), Vec::<u8>::new());
            with_encryptor(cipher, inputs, &mut |encryptor| {
                for (i, piece) in pieces.iter().enumerate() {
                    let needed = encryptor.update_len(piece.len());
                    let (piece, mut output) =
                        (Placed::new(piece, Place::guarded(i)), room(needed, i));
                    without_allocating(|| {
                        if let [_, too_short @ ..] = output.as_mut() {
                            assert!(encryptor.update(piece.as_ref(), too_short).is_err());
                        }
                        assert_eq!(encryptor.update(piece.as_ref(), output.as_mut()), Ok(needed));
                    });
                    wire.extend(output.as_ref());
                }
                // Room to spare is left alone.
                let (needed, spare) = (encryptor.finish_len(), pieces.len() % 2);
                let mut output = room(needed + spare, 0);
                assert_eq!(without_allocating(|| encryptor.finish(output.as_mut())), Ok(needed));
                assert_eq!(output.as_ref()[needed..], [0xee][..spare]);
                wire.extend(&output.as_ref()[..needed]);
            });
            assert!(wire == expected, "{backend}, {inputs}");

            with_encryptor(cipher, inputs, &mut |empty| {
                let mut too_short = vec![0; empty.finish_len() - 1];
                assert!(empty.finish(&mut too_short).is_err());
            });
        }
    }
}
