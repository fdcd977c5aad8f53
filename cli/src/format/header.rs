//! What comes before the stream in a sealed file. README.md has the layout.

use super::stretching::Stretching;
use crate::key_file::{KEY_LEN, Key};
use aeadkit_deoxys::Backend;
use aeadkit_stream::Suite;
use anyhow::{Result, bail, ensure};
use std::fmt;
use std::io::Read;
use zeroize::Zeroizing;

pub const MAGIC: &[u8; 7] = b"aeadkit";

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Cipher {
    /// Deoxys-II-256
    Deoxys = 1,
    /// Ascon-AEAD128
    Ascon = 2,
}

impl Cipher {
    /// Deoxys is the faster one only with AES instructions. The name of every back end that uses
    /// them says so, on 32-bit ARM too, where the standard library cannot detect them.
    pub fn for_this_cpu() -> Self {
        if Backend::best().to_string().contains("aes") { Self::Deoxys } else { Self::Ascon }
    }
}

impl fmt::Display for Cipher {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Deoxys => "Deoxys-II-256",
            Self::Ascon => "Ascon-AEAD128",
        })
    }
}

/// Where a file's root key comes from.
pub enum KeySource {
    KeyFile,
    Passphrase(Stretching),
}

/// The header of version 3.
pub struct Header {
    pub cipher: Cipher,
    pub source: KeySource,
}

impl Header {
    /// Reads what follows the version byte.
    fn read(input: &mut impl Read) -> Result<Self> {
        let [cipher, source] = read_field(input)?;
        let unknown = "so its header is damaged or it needs a newer aeadkit";
        let cipher = match cipher {
            1 => Cipher::Deoxys,
            2 => Cipher::Ascon,
            _ => bail!("the file names the unknown cipher {cipher}, {unknown}"),
        };
        let source = match source {
            0 => KeySource::KeyFile,
            1 => KeySource::Passphrase(Stretching::read(input)?),
            _ => bail!("the file names the unknown key source {source}, {unknown}"),
        };
        Ok(Self { cipher, source })
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let (source, parameters) = match &self.source {
            KeySource::KeyFile => (0, Vec::new()),
            KeySource::Passphrase(stretching) => (1, stretching.to_bytes()),
        };
        [&MAGIC[..], &[3, self.cipher as u8, source], &parameters].concat()
    }

    /// The key of the file's stream, which depends on every byte of the header.
    pub fn input_key<S: Suite>(&self, root: &Key) -> Zeroizing<aead::Key<S::Aead>> {
        // `hkdf` wants a key as long as the hash. HMAC pads its key with zeros, so these change nothing.
        let mut padded = Zeroizing::new([0; 64]);
        padded[..KEY_LEN].copy_from_slice(&**root);
        let hkdf = hkdf::Hkdf::<sha2::Sha512>::from_prk(&*padded).expect("SHA-512 gives 64 bytes");
        let mut key = Zeroizing::new(aead::Key::<S::Aead>::default());
        hkdf.expand(&self.to_bytes(), &mut key).expect("a cipher's key is far below HKDF's limit");
        key
    }
}

/// The format of a file that is being opened.
pub enum Version {
    One,
    Two,
    Three(Header),
}

impl Version {
    pub fn read(input: &mut impl Read) -> Result<Self> {
        let mut magic = Vec::new();
        input.take(MAGIC.len() as u64).read_to_end(&mut magic)?;
        ensure!(!magic.is_empty(), "it is empty");
        ensure!(MAGIC.starts_with(&magic), "this is not a sealed file");
        Ok(match read_field(input)? {
            [1] => Self::One,
            [2] => Self::Two,
            [3] => Self::Three(Header::read(input)?),
            [other] => bail!("the file has format version {other}, and this aeadkit reads 1 to 3"),
        })
    }

    pub fn cipher(&self) -> Cipher {
        match self {
            Self::One | Self::Two => Cipher::Deoxys,
            Self::Three(header) => header.cipher,
        }
    }

    pub fn key_source(&self) -> &KeySource {
        match self {
            Self::One | Self::Two => &KeySource::KeyFile,
            Self::Three(header) => &header.source,
        }
    }
}

pub(super) fn read_field<const LEN: usize>(input: &mut impl Read) -> Result<[u8; LEN]> {
    let mut field = [0; LEN];
    match input.read_exact(&mut field) {
        Err(error) if error.kind() == std::io::ErrorKind::UnexpectedEof => {
            bail!("the file is cut off in its header")
        }
        outcome => Ok(outcome.map(|()| field)?),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use aeadkit_stream::{AsconAead128, DeoxysII256, hazmat};
    use std::io::Write;

    fn seal<S: Suite>(header: &Header, root: &Key, salt: &[u8; 24], plain: &[u8]) -> Vec<u8> {
        let (key, context) = (header.input_key::<S>(root), header.to_bytes());
        let mut writer = hazmat::writer_with_salt::<S, _>(&key, &context, salt, context.clone());
        writer.write_all(plain).unwrap();
        writer.finish().unwrap()
    }

    #[test]
    fn sealing_with_their_salts_gives_the_known_answers() {
        let answers = include_str!("../../../tests/vectors/SealedFile3.block");
        let lines: Vec<_> = answers.lines().filter(|line| !line.starts_with('#')).collect();
        assert_eq!(lines.len(), 6);
        for line in lines {
            let fields =
                line.split(' ').skip(1).map(|hex| base16ct::lower::decode_vec(hex).unwrap());
            let [secret, plain, file] = &fields.collect::<Vec<_>>()[..] else { panic!("{line}") };
            let mut stream = &file[..];
            let Version::Three(header) = Version::read(&mut stream).unwrap() else {
                panic!("{line}")
            };
            let root = match &header.source {
                KeySource::KeyFile => Key::new(secret[..].try_into().unwrap()),
                KeySource::Passphrase(stretching) => {
                    stretching.root(str::from_utf8(secret).unwrap()).unwrap()
                }
            };
            let seal = match header.cipher {
                Cipher::Deoxys => seal::<DeoxysII256>,
                Cipher::Ascon => seal::<AsconAead128>,
            };
            assert_eq!(&seal(&header, &root, stream.first_chunk().unwrap(), plain), file);
        }
    }
}
