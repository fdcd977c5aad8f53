//! The entry for a type of the catalogue, by its kind.

use crate::{Direction, Entry, Inputs};
use aead::AeadInOut;
use aeadkit_calls::Listed;
use aeadkit_calls::traits::{self, Digest, FromKey, Primitive};

/// An AEAD, one message at a time.
pub fn aead<A: AeadInOut + FromKey + Listed>() -> Entry {
    Entry::aead::<A>(A::ROW.name)
}

/// A hash, an XOF or a MAC.
pub fn digest<D: Digest + Listed>() -> Entry {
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

/// A block cipher or a permutation.
pub fn primitive<P: Primitive + Listed>() -> Entry {
    let sizes = [P::KEY_LEN, P::TWEAK_LEN, P::BLOCK_LEN];
    Entry::primitive(P::ROW.name, sizes, P::start, |cipher, tweak, direction, blocks| {
        let direction = match direction {
            Direction::Encrypt => traits::Direction::Encrypt,
            Direction::Decrypt => traits::Direction::Decrypt,
        };
        cipher.all_blocks(direction, tweak, blocks);
    })
}

/// The entries of one family, which are compiled in the caller's crate.
#[macro_export]
macro_rules! entries_of {
    ($family:ident) => {
        $crate::entries_of!($family $)
    };
    // `$d` is a dollar sign, which a macro needs in order to define another.
    ($family:ident $d:tt) => {{
        #[allow(unused, reason = "the family may not be enabled, or may lack some kinds")]
        fn entries() -> Vec<$crate::Entry> {
            use aeadkit_calls::{Listed, Measured, types};
            let mut entries = Vec::new();
            macro_rules! with {
                (batch $d type:ty, $d entry:ident) => {
                    if const { <$d type>::ROW.fills_lanes } {
                        $d entry = $crate::Entry::batched::<$d type>(<$d type>::ROW.name);
                    }
                };
                ($d other:ident $d type:ty, $d entry:ident) => {};
            }
            macro_rules! add {
                ($d kind:ident $d name:ident [$d ($d capability:ident)*] $d model:path) => {
                    if const { !matches!(types::$d name::ROW.measured, Measured::Never) } {
                        let mut entry = $crate::listed::$d kind::<types::$d name>();
                        $d (with!($d capability types::$d name, entry);)*
                        entries.push(entry.with_row(types::$d name::ROW));
                    }
                };
            }
            aeadkit_calls::$family!(add);
            entries
        }
        entries()
    }};
}
