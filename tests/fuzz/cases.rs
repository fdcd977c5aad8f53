//! The parts of a case, which `arbitrary` decodes from the fuzzer's bytes.

use aeadkit_suite::conformance::Subject;
use aeadkit_suite::{random::Split, vectors::Inputs};
use arbitrary::{Arbitrary, Result, Unstructured};

/// A length below 2^`BITS`. Its number of bits is chosen first, so that short lengths are common.
#[derive(Clone, Copy)]
pub struct Len<const BITS: u32>(pub usize);

impl<const BITS: u32> Arbitrary<'_> for Len<BITS> {
    fn arbitrary(input: &mut Unstructured<'_>) -> Result<Self> {
        let bits = input.int_in_range(4..=BITS)?;
        Ok(Self(usize::from(u16::arbitrary(input)?) % (1 << bits)))
    }
}

/// A seed and two lengths, so that a few of the fuzzer's bytes can stand for a long message.
#[derive(Arbitrary)]
pub struct Message<const AD_BITS: u32 = 12, const BITS: u32 = 13> {
    pub seed: u8,
    pub ad_len: Len<AD_BITS>,
    pub len: Len<BITS>,
}

impl<const AD_BITS: u32, const BITS: u32> Message<AD_BITS, BITS> {
    pub fn inputs(&self, subject: &Subject) -> Inputs {
        subject.inputs(self.seed.into(), self.ad_len.0, self.len.0)
    }
}

/// Decodes a split into at most 24 pieces.
pub fn split(input: &mut Unstructured<'_>) -> Result<Split> {
    let count = input.int_in_range(0..=23)?;
    let lengths = (0..count).map(|_| Ok(input.arbitrary::<Len<12>>()?.0)).collect::<Result<_>>()?;
    Ok(Split { lengths, ends_with_empty_piece: input.arbitrary()? })
}

/// One to three changes to a ciphertext.
#[derive(Arbitrary)]
pub struct Tampering(Edit, Option<Edit>, Option<Edit>);

#[derive(Arbitrary)]
struct Edit {
    /// Where the change starts. This is counted from the end, where the tag and the padding are.
    from_end: Len<13>,
    change: Change,
}

#[derive(Arbitrary)]
enum Change {
    Xor(u8),
    Remove(Len<12>),
    Insert { byte: u8, count: Len<8> },
    CopyEarlier { len: Len<12>, to: Len<13> },
    ReplaceAll(Vec<u8>),
}

impl Tampering {
    /// Returns `wire` with the changes, which may cancel out.
    pub fn apply(&self, wire: &[u8]) -> Vec<u8> {
        let mut wire = wire.to_vec();
        for Edit { from_end, change } in [&self.0].into_iter().chain(&self.1).chain(&self.2) {
            let (start, end) = (wire.len().saturating_sub(from_end.0), wire.len());
            match *change {
                Change::Xor(mask) => wire.get_mut(start).into_iter().for_each(|byte| *byte ^= mask),
                Change::Remove(len) => drop(wire.drain(start..end.min(start + len.0))),
                Change::Insert { byte, count } => {
                    drop(wire.splice(start..start, vec![byte; count.0]))
                }
                Change::CopyEarlier { len, to } => {
                    wire.copy_within(start..end.min(start + len.0), to.0.min(start));
                }
                Change::ReplaceAll(ref bytes) => wire.clone_from(bytes),
            }
        }
        wire
    }
}
