//! Some of the known answers of `tests/vectors`, for `study` and for targets with no files.

include!(concat!(env!("OUT_DIR"), "/find.rs"));

/// Returns the packed answers from the files with this stem, or for the mask with this name. The result
/// is empty if there are none. [`cases`] decodes it.
///
/// Call it in a constant, so that the other types' answers stay out of the program.
pub const fn records(stem: Option<&str>) -> &'static [u8] {
    match stem {
        Some(stem) => find(stem.as_bytes()),
        None => &[],
    }
}

/// One line of a file.
///
/// For a primitive, `message` holds all the fields of the line, which [`cut`](Self::cut) separates. For
/// a mask, `expected` is the value 1000 steps after `message`.
#[derive(Clone, Copy)]
#[allow(missing_docs, reason = "these are the columns of a `.kat` file")]
pub struct Case<'a> {
    pub key: &'a [u8],
    pub nonce: &'a [u8],
    pub ad: &'a [u8],
    pub message: &'a [u8],
    pub expected: &'a [u8],
    /// Whether `expected` is the first 8 bytes of the output's SHA-256.
    pub is_hashed: bool,
}

impl Case<'_> {
    /// Splits a primitive's line into a key, a tweak (in `nonce`), a block and its encryption.
    pub fn cut(mut self, key_len: usize, tweak_len: usize, block_len: usize) -> Self {
        let [key, nonce, message, expected] = [key_len, tweak_len, block_len, block_len]
            .map(|len| self.message.split_off(..len).expect("a line of the primitive's size"));
        Self { key, nonce, message, expected, ..self }
    }
}

/// Removes and returns the next field, which starts with its length in two bytes.
fn take<'a>(bytes: &mut &'a [u8]) -> Option<&'a [u8]> {
    let (len, rest) = bytes.split_first_chunk()?;
    let field;
    (field, *bytes) = rest.split_at(u16::from_le_bytes(*len).into());
    Some(field)
}

/// The cases in `records`: the short ones, and then the long ones.
pub fn cases(mut records: &[u8]) -> impl Iterator<Item = Case<'_>> {
    core::iter::from_fn(move || {
        let (&flag, mut fields) = take(&mut records)?.split_first()?;
        let [key, nonce, ad, message, expected] =
            [(); 5].map(|()| take(&mut fields).expect("five fields"));
        Some(Case { key, nonce, ad, message, expected, is_hashed: flag == 1 })
    })
}
