//! Runs every AEAD with its key and plaintext marked as undefined for valgrind, which then reports
//! any branch or address that depends on them. `tools/check-constant-time` drives it.
#![allow(deprecated, unsafe_code)]

use aead::{AeadInOut, Key, Nonce, Tag};
use aeadkit_common::{AeadBatch, Backend, Message, WithBackend};
use std::hint::black_box;

/// Lengths that take the short paths, and whole and partial batches of the widest kernels.
const LENGTHS: [usize; 8] = [0, 1, 16, 47, 96, 200, 1031, 4500];

fn mark(bytes: &mut [u8], is_secret: bool) {
    const MAKE_UNDEFINED: usize = 0x4d43_0001;
    const MAKE_DEFINED: usize = 0x4d43_0002;
    let kind = if is_secret { MAKE_UNDEFINED } else { MAKE_DEFINED };
    let request = [kind, bytes.as_mut_ptr().expose_provenance(), bytes.len(), 0, 0, 0];
    #[cfg(target_arch = "x86_64")]
    // SAFETY: the rotations add up to none. Only valgrind sees a client request in them.
    unsafe {
        std::arch::asm!(
            "rol rdi, 3", "rol rdi, 13", "rol rdi, 61", "rol rdi, 51", "xchg rbx, rbx",
            in("rax") request.as_ptr(), inout("rdx") 0_usize => _, options(nostack),
        );
    }
    black_box(request);
}

fn secret(len: usize) -> Vec<u8> {
    let mut bytes: Vec<_> = (0..len).map(|i| i as u8).collect();
    mark(&mut bytes, true);
    bytes
}

fn secret_key<A: WithBackend>(backend: Backend) -> A {
    A::with_backend(&Key::<A>::try_from(&secret(A::key_size())[..]).expect("a key"), backend)
}

/// Key setup, encryption, and an accepted and a rejected decryption.
fn single<A: AeadInOut + WithBackend>() {
    let nonce = Nonce::<A>::default();
    for (backend, len) in Backend::available().flat_map(|backend| LENGTHS.map(|len| (backend, len)))
    {
        let (cipher, ad, mut wire) = (secret_key::<A>(backend), vec![1; len / 3], secret(len));
        cipher.encrypt_in_place(&nonce, &ad, &mut wire).expect("a legal length");
        mark(&mut wire, false);
        assert!(cipher.decrypt_in_place(&nonce, &ad, &mut wire.clone()).is_ok());
        assert!(cipher.decrypt_in_place(&nonce, b"other", &mut wire).is_err());

        let mut body = secret(len);
        if let Ok(mut tag) = cipher.encrypt_inout_detached(&nonce, &ad, body.as_mut_slice().into())
        {
            mark(&mut body, false);
            mark(&mut tag, false);
            assert!(
                cipher
                    .decrypt_inout_detached(&nonce, &ad, body.as_mut_slice().into(), &tag)
                    .is_ok()
            );
        }
    }
}

/// All that, and a batch with one forged message.
fn batched<A: AeadBatch + WithBackend>() {
    single::<A>();
    for backend in Backend::available() {
        let cipher = secret_key::<A>(backend);
        let mut buffers: Vec<_> = (0..40).map(|i| secret(i * i % 500)).collect();
        let mut batch: Vec<_> = buffers
            .iter_mut()
            .map(|buffer| Message::<A>::new(Default::default(), &[1; 21], buffer))
            .collect();
        assert!(cipher.encrypt_batch(&mut batch).is_ok());
        for message in &mut batch {
            mark(message.buffer, false);
            mark(&mut message.tag, false);
        }
        batch[7].tag = Tag::<A>::default();
        assert!(cipher.decrypt_batch(&mut batch).is_err());
    }
}

macro_rules! check {
    ($($feature:literal $package:ident: $($how:ident $type:ident),*;)*) => {$(
        #[cfg(feature = $feature)]
        {$(
            $how::<$package::$type>();
        )*}
    )*};
}

fn main() {
    match std::env::args().nth(1).as_deref() {
        Some("planted-branch") if secret(1)[0] == 0 => println!("zero"),
        Some("planted-index") => println!("{}", black_box([0_u8; 256])[usize::from(secret(1)[0])]),
        Some(_) => {}
        None => {
            let names: Vec<_> = Backend::available().map(|backend| backend.to_string()).collect();
            println!("checking {}", names.join(", "));
            Backend::unavailable().for_each(|name| {
                println!("SKIPPED: back end {name}, which valgrind or this CPU lacks")
            });
            // One type stands for those that differ only in a nonce's length or a round count.
            check! {
                "ascon" aeadkit_ascon: batched AsconAead128, batched Ascon128, batched Ascon128a, batched Ascon80pq;
                "colm" aeadkit_colm: single Colm0, single Colm127;
                "deoxys" aeadkit_deoxys: single DeoxysI128, single DeoxysI256, single DeoxysII128, single DeoxysII256, single DeoxysII128Skinny;
                "gift" aeadkit_gift: batched GiftCofb;
                "lightmac" aeadkit_lightmac: single LightMacCtrAes128, single LightMacCtrGift128;
                "mem" aeadkit_mem: single Opp4, single Mro4, batched Mrs4;
                "norx" aeadkit_norx: batched Norx64_4_1, batched Norx32_4_1, single Norx64_4_4, single Norx32_4_4, single Norx64_4_2, single Norx64_4_0;
                "proest" aeadkit_proest: single Proest128Copa, single Proest256Copa, single Proest128Otr, single Proest256Otr, single Proest128Ape, single Proest256Ape;
                "sundae" aeadkit_sundae: batched SundaeAes96, batched SundaeGift96;
            }
        }
    }
}
