//! `Piecewise`.

use super::{Subject, erased::sized};
use crate::backends;
use crate::keys::{Keyed, keyed};
use crate::memory::without_allocating;
use crate::random::{Stream, for_all};
use aeadkit_common::{Encryptor, Piecewise};

/// Any split gives the model's bytes, and an output with too little room changes nothing.
pub fn any_split_equals_one_call<A: Piecewise + Keyed>(subject: &Subject) {
    for_all(48, (0..u64::MAX, 0..200_usize, 0..9000_usize), |(seed, ad_len, len)| {
        let len = match seed % 4 {
            0 => len % 200,
            1 => len % 8 * 384,
            _ => len,
        };
        let inputs = subject.inputs(seed, ad_len, len);
        let (expected, pieces) =
            ((subject.model)(&inputs), Stream::new(seed).pieces(&inputs.message));
        for backend in backends() {
            let (cipher, nonce) = (keyed::<A>(&inputs.key, backend), sized(&inputs.nonce));
            let mut wire = vec![0xee; expected.len()];
            without_allocating(|| {
                let (mut encryptor, mut written) =
                    (cipher.encryptor(&nonce, &inputs.ad).expect("legal"), 0);
                for piece in &pieces {
                    let needed = encryptor.update_len(piece.len());
                    if needed > 0 {
                        assert!(
                            encryptor.update(piece, &mut wire[written..][..needed - 1]).is_err()
                        );
                    }
                    assert_eq!(encryptor.update(piece, &mut wire[written..]), Ok(needed));
                    written += needed;
                }
                assert_eq!(written + encryptor.finish_len(), wire.len());
                assert_eq!(encryptor.finish(&mut wire[written..]), Ok(expected.len() - written));
            });
            assert!(wire == expected, "{backend}, {inputs}");

            let empty = cipher.encryptor(&nonce, &[]).expect("legal");
            let mut too_short = vec![0; empty.finish_len() - 1];
            assert!(empty.finish(&mut too_short).is_err());
        }
    });
}
