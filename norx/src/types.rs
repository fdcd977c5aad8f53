//! The public ciphers.

use crate::forms::{Instance, Kernels};
use crate::primitive::Key;
use aead::inout::InOutBuf;
use aead::{Nonce, Result, Tag};
use aeadkit_common::mode::{Direction, Io, Job, check_lengths};
use aeadkit_common::secret::{Secret, Verdict, release};
use aeadkit_common::{define_aead, mode};

/// The word of a NORX instance: `u32` or `u64`.
pub trait Word: Kernels {}

impl Word for u32 {}
impl Word for u64 {}

/// NORX v3.0 with words `W`, `L` rounds and a degree of parallelism `P`.
///
/// `L` is from 1 to 63, and no security is claimed below 4. `P` is from 1 to 255, or 0 to give
/// each block its own lane. A key, a nonce and a tag are four words each.
/// **A nonce must never repeat.**
///
/// ```
/// use aeadkit_norx::{KeyInit, Norx};
/// Norx::<u32, 63, 255>::new(&[0; 16].into());
/// ```
/// Other parameters do not compile:
/// ```compile_fail
/// # use aeadkit_norx::{KeyInit, Norx};
/// Norx::<u32, 0, 1>::new(&[0; 16].into());
/// ```
/// ```compile_fail
/// # use aeadkit_norx::{KeyInit, Norx};
/// Norx::<u32, 64, 1>::new(&[0; 16].into());
/// ```
/// ```compile_fail
/// # use aeadkit_norx::{KeyInit, Norx};
/// Norx::<u32, 4, 256>::new(&[0; 16].into());
/// ```
/// ```compile_fail
/// fn with_short_words(_: aeadkit_norx::Norx<u16, 4, 1>) {}
/// ```
pub struct Norx<W: Word, const L: usize, const P: usize>(Key<W>);

/// NORX64-4-1, the designers' first choice.
pub type Norx64_4_1 = Norx<u64, 4, 1>;
/// NORX32-4-1, which the designers recommend for 32-bit CPUs.
pub type Norx32_4_1 = Norx<u32, 4, 1>;
/// NORX64-6-1, which the designers recommend for a wider security margin.
pub type Norx64_6_1 = Norx<u64, 6, 1>;
/// NORX32-6-1, which the designers recommend for a wider security margin on 32-bit CPUs.
pub type Norx32_6_1 = Norx<u32, 6, 1>;
/// NORX64-4-4, which the designers recommend for long messages.
pub type Norx64_4_4 = Norx<u64, 4, 4>;
/// NORX64-6-4: six rounds and four lanes.
pub type Norx64_6_4 = Norx<u64, 6, 4>;
/// NORX32-6-4: six rounds and four lanes.
pub type Norx32_6_4 = Norx<u32, 6, 4>;
/// NORX32-4-4: four rounds and four lanes.
pub type Norx32_4_4 = Norx<u32, 4, 4>;
/// NORX64-4-2: four rounds and two lanes.
pub type Norx64_4_2 = Norx<u64, 4, 2>;
/// NORX64-4-0: four rounds, and a lane for each block.
pub type Norx64_4_0 = Norx<u64, 4, 0>;

define_aead! {
    traits: [AeadBatch, Piecewise, PiecewiseDecrypt];

    impl[W: Word, const L: usize, const P: usize] Norx<W, L, P> {
        mode: Instance<W, L, P>, nonce: W::RowSize, tag: W::RowSize, key: W::RowSize,
        new: |key, backend| Self(Instance::<W, L, P>::key(key, backend)),
        name: ("Norx{}_{L}_{P}", W::BITS),
    }
}

impl<W: Word, const L: usize, const P: usize> Norx<W, L, P> {
    /// Encrypts `buffer`, and returns a tag that also covers a header and a trailer.
    ///
    /// With an empty trailer this is `encrypt_inout_detached`.
    ///
    /// # Errors
    /// If the message is too long for the instance. Nothing has changed then.
    pub fn encrypt_with_trailer(
        &self,
        nonce: &Nonce<Self>,
        header: &[u8],
        buffer: InOutBuf<'_, '_, u8>,
        trailer: &[u8],
    ) -> Result<Tag<Self>> {
        check_lengths::<Instance<W, L, P>>(header.len(), buffer.len())?;
        let tag = &mut Secret::default();
        self.crypt(nonce, header, buffer.into(), trailer, tag, Direction::Encrypt);
        Ok(Tag::<Self>::from_fn(|i| tag[i]))
    }

    /// Undoes [`encrypt_with_trailer`](Self::encrypt_with_trailer).
    ///
    /// # Errors
    /// If the tag is wrong, which leaves the output all zeros, or if the message is too long.
    pub fn decrypt_with_trailer(
        &self,
        nonce: &Nonce<Self>,
        header: &[u8],
        buffer: InOutBuf<'_, '_, u8>,
        trailer: &[u8],
        tag: &Tag<Self>,
    ) -> Result<()> {
        check_lengths::<Instance<W, L, P>>(header.len(), buffer.len())?;
        let (mut io, right) = (Io::from(buffer), &mut Secret::default());
        self.crypt(nonce, header, io.reborrow(), trailer, right, Direction::Decrypt);
        release(Verdict::compare(&right[..tag.len()], tag), io.output())
    }

    fn crypt(
        &self,
        nonce: &[u8],
        ad: &[u8],
        io: Io<'_>,
        trailer: &[u8],
        tag: &mut Secret<mode::Tag>,
        direction: Direction,
    ) {
        Instance::<W, L, P>::whole(
            &mut Job { key: &self.0, nonce, ad, io, tag },
            trailer,
            direction,
        );
    }
}
