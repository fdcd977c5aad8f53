//! Every cipher, and the entry points of the images.

#![allow(unsafe_code, reason = "the linker finds the entry points by name")]
#![allow(deprecated, reason = "COLM0 is tested too")]

use crate::Direction::{Decrypt, Encrypt};
use crate::aeads::{batched, single};
use crate::answers::files;
use crate::block_ciphers::{plain, tweakable};
use crate::digests::{cxof, hash, mac, xof};
use crate::{block_ciphers, digests, sized};
use aead::KeyInit;
use core::hint::black_box;
use semihosting::{println, process};

/// For each type, `check_TYPE` starts its image, and `measure_TYPE` reaches only the code whose
/// flash is reported. The image `list` prints their names.
macro_rules! subjects {
    ($($family:literal in $package:ident { $($kind:ident: $($name:ident)*;)* })*) => {
        $(#[cfg(feature = $family)]
        const _: () = {$($(const _: () = {
            #[unsafe(export_name = concat!("check_", stringify!($name)))]
            extern "C" fn check() -> ! {
                // Hidden, or the calls might be inlined into frames that the meter does not see.
                let subject = black_box(&const { subject!($kind, $package::$name) });
                println!("{}", subject.check(&files::$name));
                process::exit(0)
            }

            #[unsafe(export_name = concat!("measure_", stringify!($name)))]
            extern "C" fn measure() {
                black_box(const { subject!($kind, $package::$name).measured });
            }
        };)*)*};)*

        #[unsafe(no_mangle)]
        extern "C" fn list() -> ! {
            $(if cfg!(feature = $family) {
                $($(println!(stringify!($name));)*)*
            })*
            process::exit(0)
        }
    };
}

/// The first three kinds have methods of their own in place of a trait.
macro_rules! subject {
    (bounded_mac, $type:ty) => {
        digests::of::<$type>(|case, pieces, output| {
            let mut mac = <$type>::new(sized(case.key));
            pieces
                .iter()
                .for_each(|piece| mac.update(piece).unwrap_or_else(|_| panic!("too long")));
            output.copy_from_slice(&mac.finalize().into_bytes());
        })
    };
    (masked, $type:ty) => {
        block_ciphers::of::<$type>(5, |direction, row, bytes| {
            let alpha = row[2].iter().fold(0, |high, &byte| high << 8 | u64::from(byte));
            let tweak = aeadkit_mem::Tweak::new(sized(row[1]), alpha, row[3][0], row[4][0]);
            let (cipher, Ok(tweak)) = (<$type>::new(sized(row[0])), tweak) else {
                panic!("a tweak")
            };
            for block in bytes.as_chunks_mut().0 {
                match direction {
                    Encrypt => cipher.encrypt_block(&tweak, block),
                    Decrypt => cipher.decrypt_block(&tweak, block),
                }
            }
        })
    };
    (permutation, $type:ty) => {
        block_ciphers::of::<$type>(0, |direction, _, bytes| {
            for state in bytes.as_chunks_mut().0 {
                match direction {
                    Encrypt => <$type>::new().permute(state),
                    Decrypt => <$type>::new().invert(state),
                }
            }
        })
    };
    ($kind:ident, $type:ty) => {
        $kind::<$type>()
    };
}

subjects! {
    "ascon" in aeadkit_ascon {
        batched: AsconAead128 Ascon128 Ascon128a Ascon80pq;
        hash: AsconHash256;
        xof: AsconXof128;
        cxof: AsconCxof128;
    }
    "blake2s" in aeadkit_blake2s {
        hash: Blake2s256;
        mac: Blake2sMac256;
    }
    "colm" in aeadkit_colm {
        batched: Colm0;
        single: Colm120 Colm124 Colm127;
    }
    "deoxys" in aeadkit_deoxys {
        batched: DeoxysI128 DeoxysI256 DeoxysII128 DeoxysII256 DeoxysII128Skinny;
        tweakable: DeoxysBc256 DeoxysBc384 Skinny128_256 Skinny128_384;
    }
    "gift" in aeadkit_gift {
        batched: GiftCofb;
        plain: Gift128 Gift128b Gift64;
    }
    "lightmac" in aeadkit_lightmac {
        batched: LightMacCtrAes128 LightMacCtrGift128;
        mac: LightMacAes128 LightMacGift128;
        bounded_mac: LightMacAes128S32;
    }
    "mem" in aeadkit_mem {
        batched: Opp4 Opp6 Mro4 Mro6 Mrs4 Mrs6;
        masked: Mem4 Mem6;
    }
    "norx" in aeadkit_norx {
        batched: Norx32_4_1 Norx32_6_1 Norx32_4_4 Norx32_6_4;
        batched: Norx64_4_1 Norx64_6_1 Norx64_4_2 Norx64_4_4 Norx64_6_4 Norx64_4_0;
    }
    "proest" in aeadkit_proest {
        single: Proest128Ape Proest128Copa Proest128Otr Proest256Ape Proest256Copa Proest256Otr;
        permutation: Proest128 Proest256;
    }
    "sundae" in aeadkit_sundae {
        batched: SundaeAes0 SundaeAes64 SundaeAes96 SundaeAes128;
        batched: SundaeGift0 SundaeGift64 SundaeGift96 SundaeGift128;
    }
}
