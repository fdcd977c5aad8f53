#![no_std]
#![cfg_attr(not(target_arch = "arm"), forbid(unsafe_code))]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![doc = include_str!("../README.md")]

mod batch;
mod by_words;
mod cipher;
mod duplex;
mod form;
mod g;
mod group;
mod lanes;
mod message;
#[cfg(target_arch = "arm")]
mod neon;
mod serial;
mod word;

#[doc(no_inline)]
pub use aead::{self, AeadCore, AeadInOut, Error, Key, KeyInit, KeySizeUser, Nonce, Tag, consts};
pub use aeadkit_common::{AeadBatch, Backend, Encryptor, Message, Piecewise, WithBackend};
pub use word::Word;

use aead::{Result, inout::InOutBuf};
use aeadkit_common::internal::{Buffered, Io, Verdict, check_lengths, release};
use aeadkit_common::{impl_named, old_impl_aead, old_impl_keyed};
use cipher::{Cipher, PIECE, Sealer};
use message::Step;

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
#[derive(Clone)]
pub struct Norx<W: Word, const L: usize, const P: usize>(Cipher<W, L, P>);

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

impl_named!([W: Word, const L: usize, const P: usize] Norx<W, L, P>, "Norx{}_{}_{}", W::BITS, L, P);
old_impl_keyed!([W: Word, const L: usize, const P: usize] Norx<W, L, P>, Cipher<W, L, P>, key: W::RowSize);
old_impl_aead!(
    [W: Word, const L: usize, const P: usize] Norx<W, L, P>, Cipher<W, L, P>,
    nonce: W::RowSize, tag: W::RowSize
);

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
        check_lengths::<Cipher<W, L, P>>(header.len(), buffer.len())?;
        Ok(self.0.crypt(nonce, header, buffer.into(), trailer, false))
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
        check_lengths::<Cipher<W, L, P>>(header.len(), buffer.len())?;
        let mut io = Io::from(buffer);
        let computed = self.0.crypt(nonce, header, io.reborrow(), trailer, true);
        release(Verdict::compare(&computed, tag), io.output())
    }
}

impl<W: Word, const L: usize, const P: usize> Piecewise for Norx<W, L, P> {
    type Encryptor<'key> = Buffered<Sealer<'key, W, L, P>, PIECE>;

    fn encryptor(&self, nonce: &Nonce<Self>, header: &[u8]) -> Result<Self::Encryptor<'_>> {
        let mut sealer = self.0.sealer();
        sealer.take(Step::Start { nonce, header });
        Ok(Buffered::new(sealer))
    }
}
