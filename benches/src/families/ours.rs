//! The types of the catalogue.
#![allow(deprecated, reason = "COLM0 is timed too")]
#![allow(unused, reason = "a build of one family lacks some kinds")]

use crate::{Direction, Entry, Inputs};
use aead::AeadInOut;
use aeadkit_catalogue::traits::{self, Digest, FromKey, Primitive};
use aeadkit_catalogue::{Listed, Measured, for_each_type, types};

fn aead<A: AeadInOut + FromKey + Listed>() -> Entry {
    Entry::aead::<A>(A::ROW.name)
}

fn digest<D: Digest + Listed>() -> Entry {
    let start = |inputs: &Inputs, backend| D::start(&inputs.key, &inputs.ad, backend);
    Entry::digest(D::ROW.name, D::KEY_LEN, start, |mut state, message| {
        let mut output = Output([0; 64], D::OUTPUT_LEN);
        state.absorb(message);
        state.finish(&mut output.0[..D::OUTPUT_LEN]);
        output
    })
}

/// A digest and its length.
struct Output([u8; 64], usize);

impl AsRef<[u8]> for Output {
    fn as_ref(&self) -> &[u8] {
        &self.0[..self.1]
    }
}

fn primitive<P: Primitive + Listed>() -> Entry {
    let sizes = [P::KEY_LEN, P::TWEAK_LEN, P::BLOCK_LEN];
    Entry::primitive(P::ROW.name, sizes, P::start, |cipher, tweak, direction, blocks| {
        let direction = match direction {
            Direction::Encrypt => traits::Direction::Encrypt,
            Direction::Decrypt => traits::Direction::Decrypt,
        };
        cipher.run(direction, tweak, blocks);
    })
}

pub fn entries() -> Vec<Entry> {
    let mut entries = Vec::new();
    macro_rules! with {
        (batch $type:ty, $entry:ident) => {
            if const { <$type>::ROW.fills_lanes } {
                $entry = Entry::batched::<$type>(<$type>::ROW.name);
            }
        };
        ($other:ident $type:ty, $entry:ident) => {};
    }
    macro_rules! add {
        ($kind:ident $name:ident [$($capability:ident)*] $model:path) => {
            if const { !matches!(types::$name::ROW.measured, Measured::Never) } {
                let mut entry = $kind::<types::$name>();
                $(with!($capability types::$name, entry);)*
                entries.push(entry.with_row(types::$name::ROW));
            }
        };
    }
    for_each_type!(add);
    entries
}
