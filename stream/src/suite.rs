//! The choice of cipher and hash, and the ready ones.

use crate::Batches;
use aead::{AeadInOut, KeyInit};
use digest::{Digest, common::BlockSizeUser};

/// A cipher, a hash and a name, which together fix the bytes of a stream.
///
/// ```
/// # use aeadkit_ascon::Ascon128a;
/// use aeadkit_stream::{Batches, Sealer, Suite};
///
/// enum Mine {}
///
/// impl Suite for Mine {
///     type Aead = Ascon128a;
///     type Hash = sha2::Sha256;
///     const NAME: &str = "EXAMPLE_ASCON_128A";
///     const BATCHES: Option<Batches<Ascon128a>> = Some(Batches::new());
/// }
/// # Sealer::<Mine>::new(&[0; 16].into(), b"").unwrap();
/// ```
///
/// A program that uses a suite outside the limits below does not compile. This tag is too short:
///
/// ```compile_fail,E0080
/// # use aeadkit_stream::{Sealer, Suite};
/// # enum Mine {}
/// # impl Suite for Mine {
/// type Aead = aeadkit_ascon::AsconAead128Truncated<aead::consts::U15>;
/// # type Hash = sha2::Sha256;
/// # const NAME: &str = "EXAMPLE";
/// # }
/// # Sealer::<Mine>::new(&[0; 16].into(), b"").unwrap();
/// ```
///
/// And this hash has no block size, as HMAC would cut the key to 8 bytes:
///
/// ```compile_fail,E0277
/// # use aeadkit_stream::{Sealer, Suite};
/// # enum Mine {}
/// # impl Suite for Mine {
/// # type Aead = aeadkit_ascon::Ascon128a;
/// type Hash = aeadkit_ascon::AsconHash256;
/// # const NAME: &str = "EXAMPLE";
/// # }
/// # Sealer::<Mine>::new(&[0; 16].into(), b"").unwrap();
/// ```
pub trait Suite {
    /// The cipher, with at least 16 bytes of key, 12 of nonce and 16 of tag.
    ///
    /// A chunk is its detached ciphertext and tag, in the order of its `TAG_POSITION`.
    type Aead: AeadInOut + KeyInit + Send + Sync;

    /// The hash under HKDF, with at least 32 bytes of output, and a block no shorter than that output.
    type Hash: Digest + BlockSizeUser + Clone;

    /// The cipher's name in IANA's registry of AEADs, or else one that no other cipher has. It may
    /// not be empty, or hold a zero byte.
    const NAME: &'static str;

    /// Set this for an aeadkit cipher whose batches are faster on long messages, such as Ascon's. It
    /// changes the speed, and never the bytes.
    const BATCHES: Option<Batches<Self::Aead>> = None;

    /// How many bytes of stack are zeroed after a call of the cipher, on x86-64 and AArch64.
    ///
    /// It must cover the frames in which the cipher leaves secrets, and the stack must have room for
    /// it. The default is twice what the `aes-gcm` crate uses.
    const CIPHER_STACK: usize = 16 << 10;
}
