//! The keyed types of `aeadkit-stream`, over ciphers of the catalogue.
//!
//! They are outside the library, which is also built for targets without vector registers, where
//! `sha2` is not ours to vouch for.
#![allow(dead_code, reason = "a build of one family may have no suite")]

use aead::{KeyInit, consts::U24};
use aeadkit_calls::cases::{Case, Secrets};
use aeadkit_common::{AeadBatch, Backend};
use aeadkit_stream::{Batches, Opener, Suite, hazmat};
use core::marker::PhantomData;

/// As a ready suite, which would bring its cipher into every build.
struct Over<A>(PhantomData<A>);

impl<A: AeadBatch + aead::AeadInOut + KeyInit + Send + Sync> Suite for Over<A> {
    type Aead = A;
    type Hash = sha2::Sha512;
    const NAME: &str = "CONSTANT_TIME";
    const BATCHES: Option<Batches<A>> = Some(Batches::new());
}

/// Gives `take` the name and the cases of a suite for each size of key.
#[allow(unused_variables, reason = "a build of one family may have no suite")]
pub fn for_each_case(take: &mut dyn FnMut(&'static str, Case)) {
    #[allow(unused_macros, reason = "a build may have no family")]
    macro_rules! of_type {
        (aead AsconAead128 $($rest:tt)*) => {
            cases::<Over<aeadkit_calls::types::AsconAead128>>("StreamAsconAead128", take);
        };
        (aead DeoxysII256 $($rest:tt)*) => {
            cases::<Over<aeadkit_calls::types::DeoxysII256>>("StreamDeoxysII256", take);
        };
        ($($other:tt)*) => {};
    }
    aeadkit_calls::for_each_type!(of_type);
}

fn cases<S: Suite>(name: &'static str, take: &mut dyn FnMut(&'static str, Case)) {
    // `sha2` detects the CPU in its first call, which would set the first trace apart.
    core::hint::black_box(<S::Hash as digest::Digest>::digest(core::hint::black_box(name)));
    take(name, seal_and_open::<S>);
    // A case that is traced must not allocate: the addresses would vary, and the stepper allocates too.
    #[cfg(target_arch = "x86_64")]
    if std::env::var_os("AEADKIT_STEP").is_none() {
        take(name, write_and_read::<S>);
    }
}

/// The derivation of the keys, both verdicts on the commitment, and both on a chunk, copied and in place.
fn seal_and_open<S: Suite>(secrets: &Secrets, _: Backend) {
    let (key, context, salt) = (secrets.key(0), secrets.bytes(21), secrets.key::<U24>(7).0);
    let (mut sealer, mut chunk) = (hazmat::sealer_with_salt::<S>(&key, context, &salt), [0; 116]);
    chunk[..100].copy_from_slice(secrets.bytes(100));
    sealer.seal_chunk(&mut chunk, 100).expect("room");

    let (mut header, mut forged) = (*sealer.header(), chunk);
    let opener = Opener::<S>::new(&key, context, &header).expect("the right key");
    secrets.damage(&mut forged);
    assert!(opener.open_chunks(0, &chunk, &mut [0; 100]).is_ok());
    assert!(opener.open_chunks(0, &forged, &mut [0; 100]).is_err());
    assert!(opener.open_chunk(0, &mut chunk).is_ok() && opener.open_chunk(0, &mut forged).is_err());
    secrets.damage(&mut header);
    assert!(Opener::<S>::new(&key, context, &header).is_err());
}

/// Several chunks, to a good end and to a bad one.
#[cfg(target_arch = "x86_64")]
fn write_and_read<S: Suite>(secrets: &Secrets, _: Backend) {
    use std::io::{Read, Write};

    let (key, salt) = (secrets.key(0), secrets.key::<U24>(7).0);
    let mut writer = hazmat::writer_with_salt::<S, _>(&key, &[], &salt, Vec::new());
    (0..8).for_each(|_| writer.write_all(secrets.bytes(9000)).expect("memory"));
    let mut sealed = writer.finish().expect("memory");
    for is_forged in [false, true] {
        let mut reader =
            aeadkit_stream::Reader::<S, _>::new(&key, &[], &sealed[..]).expect("its key");
        assert_eq!(reader.read_to_end(&mut Vec::new()).is_err(), is_forged);
        secrets.damage(&mut sealed);
    }
}
