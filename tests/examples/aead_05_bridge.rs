//! Lends one of our ciphers to a library that still takes the traits of `aead` 0.5.
//!
//! Copy [`Bridge`] into your crate, and depend on both versions:
//!
//! ```toml
//! aead = "0.6"
//! aead-05 = { package = "aead", version = "0.5" }
//! ```

use aead::AeadInOut;
use aead_05::generic_array::{ArrayLength, GenericArray, typenum::U0};
use aead_05::{
    AeadCore, AeadInPlace, Buffer, Error, Key, KeyInit, KeySizeUser, Nonce, Result, Tag,
};

/// A cipher of `aead` 0.6 behind the traits of 0.5. It gives the same bytes.
struct Bridge<A>(A);

impl<A: aead::KeySizeUser<KeySize: ArrayLength<u8>>> KeySizeUser for Bridge<A> {
    type KeySize = A::KeySize;
}

impl<A: aead::KeyInit<KeySize: ArrayLength<u8>>> KeyInit for Bridge<A> {
    fn new(key: &Key<Self>) -> Self {
        Self(A::new(array(key)))
    }
}

impl<A: AeadInOut<NonceSize: ArrayLength<u8>, TagSize: ArrayLength<u8>>> AeadCore for Bridge<A> {
    type NonceSize = A::NonceSize;
    type TagSize = A::TagSize;
    type CiphertextOverhead = U0;
}

// The provided methods of 0.5 would append one tag, which is not every cipher's format, and would
// leave a refused buffer as it is. So all four are passed on.
impl<A: AeadInOut<NonceSize: ArrayLength<u8>, TagSize: ArrayLength<u8>>> AeadInPlace for Bridge<A> {
    fn encrypt_in_place(
        &self,
        nonce: &Nonce<Self>,
        ad: &[u8],
        buffer: &mut dyn Buffer,
    ) -> Result<()> {
        self.0.encrypt_in_place(array(nonce), ad, &mut OldBuffer(buffer)).or(Err(Error))
    }

    fn decrypt_in_place(
        &self,
        nonce: &Nonce<Self>,
        ad: &[u8],
        buffer: &mut dyn Buffer,
    ) -> Result<()> {
        self.0.decrypt_in_place(array(nonce), ad, &mut OldBuffer(buffer)).or(Err(Error))
    }

    fn encrypt_in_place_detached(
        &self,
        nonce: &Nonce<Self>,
        ad: &[u8],
        buffer: &mut [u8],
    ) -> Result<Tag<Self>> {
        let tag = self.0.encrypt_inout_detached(array(nonce), ad, buffer.into()).or(Err(Error))?;
        Ok(GenericArray::clone_from_slice(&tag))
    }

    fn decrypt_in_place_detached(
        &self,
        nonce: &Nonce<Self>,
        ad: &[u8],
        buffer: &mut [u8],
        tag: &Tag<Self>,
    ) -> Result<()> {
        self.0.decrypt_inout_detached(array(nonce), ad, buffer.into(), array(tag)).or(Err(Error))
    }
}

fn array<N: ArrayLength<u8> + aead::array::ArraySize>(
    bytes: &GenericArray<u8, N>,
) -> &aead::array::Array<u8, N> {
    bytes.as_slice().try_into().expect("both have N bytes")
}

struct OldBuffer<'a>(&'a mut dyn Buffer);

impl AsRef<[u8]> for OldBuffer<'_> {
    fn as_ref(&self) -> &[u8] {
        self.0.as_ref()
    }
}

impl AsMut<[u8]> for OldBuffer<'_> {
    fn as_mut(&mut self) -> &mut [u8] {
        self.0.as_mut()
    }
}

impl aead::Buffer for OldBuffer<'_> {
    fn extend_from_slice(&mut self, other: &[u8]) -> aead::Result<()> {
        self.0.extend_from_slice(other).or(Err(aead::Error))
    }

    fn truncate(&mut self, len: usize) {
        self.0.truncate(len);
    }
}

/// Stands for the library, which knows only version 0.5.
fn old_library<A: aead_05::Aead + KeyInit>(message: &[u8]) -> Result<Vec<u8>> {
    let (cipher, nonce) = (A::new(&Default::default()), Default::default());
    let sealed = cipher.encrypt(&nonce, message)?;
    assert_eq!(cipher.decrypt(&nonce, &sealed[..])?, message);
    Ok(sealed)
}

fn main() -> Result<()> {
    let sealed = old_library::<Bridge<aeadkit_ascon::AsconAead128>>(b"attack at dawn")?;
    println!("{}", hex::encode(sealed));
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check<A>()
    where
        A: AeadInOut<NonceSize: ArrayLength<u8>, TagSize: ArrayLength<u8>>,
        A: aead::KeyInit<KeySize: ArrayLength<u8>>,
    {
        let (cipher, message) = (Bridge(A::new(&Default::default())), [7; 40]);
        let direct = aead::Aead::encrypt(&cipher.0, &Default::default(), &message[..]).unwrap();
        assert_eq!(old_library::<Bridge<A>>(&message), Ok(direct));

        let (nonce, mut body) = (Default::default(), message);
        let tag = cipher.encrypt_in_place_detached(&nonce, b"", &mut body).unwrap();
        let mut copy = body;
        assert_eq!(cipher.decrypt_in_place_detached(&nonce, b"", &mut body, &tag), Ok(()));
        assert_eq!(cipher.decrypt_in_place_detached(&nonce, b"other", &mut copy, &tag), Err(Error));
        assert_eq!((body, copy), (message, [0; 40]));
    }

    #[test]
    fn the_bridge_keeps_the_format_and_zeroes_a_forgery() {
        check::<aeadkit_ascon::AsconAead128>();
        // Its tag comes first.
        check::<aeadkit_sundae::SundaeGift96>();
    }
}
