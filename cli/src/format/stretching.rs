//! Argon2id, which turns a passphrase into a root key.

use super::header::read_field;
use crate::key_file::Key;
use aead::Generate;
use anyhow::{Context, Result, anyhow, ensure};
use argon2::{Algorithm, Argon2, Block, Params, Version};
use std::io::Read;
use zeroize::Zeroizing;

// A header is not authentic until Argon2id has run, so its cost needs a limit.
const MAX_MEMORY_KIB: u32 = 1 << 20;
const MAX_PASSES: u32 = 16;

/// The parameters of Argon2id that a header records.
pub struct Stretching {
    memory_kib: u32,
    passes: u32,
    lanes: u8,
    salt: [u8; 16],
}

impl Stretching {
    pub fn with_random_salt() -> Result<Self> {
        let salt = Generate::try_generate().context("the system has no randomness")?;
        Ok(Self { memory_kib: 64 << 10, passes: 3, lanes: 4, salt })
    }

    pub(super) fn read(input: &mut impl Read) -> Result<Self> {
        let memory_kib = u32::from_be_bytes(read_field(input)?);
        let passes = u32::from_be_bytes(read_field(input)?);
        let ([lanes], salt) = (read_field(input)?, read_field(input)?);
        ensure!(
            memory_kib <= MAX_MEMORY_KIB,
            "its header asks for {memory_kib} KiB of memory for Argon2id, and the limit is {} GiB",
            MAX_MEMORY_KIB >> 20
        );
        ensure!(
            passes <= MAX_PASSES,
            "its header asks for {passes} passes of Argon2id, and the limit is {MAX_PASSES}"
        );
        let stretching = Self { memory_kib, passes, lanes, salt };
        stretching.params().map(|_| stretching)
    }

    pub(super) fn to_bytes(&self) -> Vec<u8> {
        let Self { memory_kib, passes, lanes, salt } = self;
        [&memory_kib.to_be_bytes()[..], &passes.to_be_bytes(), &[*lanes], salt].concat()
    }

    fn params(&self) -> Result<Params> {
        Params::new(self.memory_kib, self.passes, self.lanes.into(), None)
            .map_err(|error| anyhow!("the file is damaged in its header: for Argon2id, {error}"))
    }

    pub fn root(&self, passphrase: &str) -> Result<Key> {
        let params = self.params()?;
        // The root key can be computed from this memory, which `argon2` would free without wiping.
        let mut memory = Zeroizing::new(Vec::new());
        memory.try_reserve_exact(params.block_count()).map_err(|_| {
            anyhow!("Argon2id needs {} KiB of memory, which is not available", self.memory_kib)
        })?;
        memory.resize(params.block_count(), Block::new());

        let mut root = Key::default();
        Argon2::new(Algorithm::Argon2id, Version::V0x13, params)
            .hash_password_into_with_memory(
                passphrase.as_bytes(),
                &self.salt,
                &mut *root,
                &mut *memory,
            )
            .map_err(|error| anyhow!("Argon2id failed: {error}"))?;
        Ok(root)
    }
}
