//! The ready suites. All use SHA-512.

/// These ciphers take under 1.5 KiB for a chunk, and a deeper wipe would slow short streams down.
#[cfg(any(feature = "ascon", feature = "deoxys"))]
const OWN_CIPHER_STACK: usize = 4 << 10;

/// `AEADKIT_ASCON_AEAD128`, with SHA-512.
#[cfg(feature = "ascon")]
impl crate::Suite for aeadkit_ascon::AsconAead128 {
    type Aead = Self;
    type Hash = sha2::Sha512;
    const NAME: &'static str = "AEADKIT_ASCON_AEAD128";
    const BATCHES: Option<crate::Batches<Self>> = Some(crate::Batches::new());
    const CIPHER_STACK: usize = OWN_CIPHER_STACK;
}

/// One chunk fills the vector registers, so these gain nothing from batches.
#[cfg(feature = "deoxys")]
mod deoxys {
    use crate::{Suite, ready::OWN_CIPHER_STACK};

    /// `AEADKIT_DEOXYS_II_128`, with SHA-512.
    impl Suite for aeadkit_deoxys::DeoxysII128 {
        type Aead = Self;
        type Hash = sha2::Sha512;
        const NAME: &'static str = "AEADKIT_DEOXYS_II_128";
        const CIPHER_STACK: usize = OWN_CIPHER_STACK;
    }

    /// `AEADKIT_DEOXYS_II_256`, with SHA-512.
    impl Suite for aeadkit_deoxys::DeoxysII256 {
        type Aead = Self;
        type Hash = sha2::Sha512;
        const NAME: &'static str = "AEADKIT_DEOXYS_II_256";
        const CIPHER_STACK: usize = OWN_CIPHER_STACK;
    }
}

#[cfg(feature = "cobblestone")]
pub mod cobblestone {
    use crate::Suite;
    use aead::{KeySizeUser, consts};

    /// C2SP's suite of AES-128-GCM and SHA-512, which other languages read.
    ///
    /// ```
    /// use aeadkit_stream::{Cobblestone128, Key, aead::Generate, open, seal};
    ///
    /// let key = Key::<Cobblestone128>::generate();
    /// let sealed = seal::<Cobblestone128>(&key, b"report", b"attack at dawn")?;
    /// assert_eq!(open::<Cobblestone128>(&key, b"report", &sealed)?, b"attack at dawn");
    /// # Ok::<(), aeadkit_stream::Error>(())
    /// ```
    #[derive(Clone, Copy, Debug)]
    pub enum Cobblestone128 {}

    impl Suite for Cobblestone128 {
        type Aead = aes_gcm::Aes128Gcm;
        type Hash = sha2::Sha512;
        const NAME: &'static str = "AEAD_AES_128_GCM";
    }

    impl KeySizeUser for Cobblestone128 {
        type KeySize = consts::U16;
    }

    /// C2SP's suite of AES-256-GCM and SHA-512, which other languages read.
    ///
    /// ```
    /// use aeadkit_stream::{Cobblestone256, Key, aead::Generate, open, seal};
    ///
    /// let key = Key::<Cobblestone256>::generate();
    /// let sealed = seal::<Cobblestone256>(&key, b"report", b"attack at dawn")?;
    /// assert_eq!(open::<Cobblestone256>(&key, b"report", &sealed)?, b"attack at dawn");
    /// # Ok::<(), aeadkit_stream::Error>(())
    /// ```
    #[derive(Clone, Copy, Debug)]
    pub enum Cobblestone256 {}

    impl Suite for Cobblestone256 {
        type Aead = aes_gcm::Aes256Gcm;
        type Hash = sha2::Sha512;
        const NAME: &'static str = "AEAD_AES_256_GCM";
    }

    impl KeySizeUser for Cobblestone256 {
        type KeySize = consts::U32;
    }
}
