//! Every public type that handles a secret, and the cases that it takes part in.

use crate::{Case, aeads::*, primitives::*};
use aead::consts::*;
use core::hint::black_box;

/// `for [a b]: T` runs `a::<T>` and `b::<T>`. Other cases follow, each with its name.
macro_rules! cases {
    ($(for $generic:tt: $($type:ty),*;)* $($name:literal => $case:expr,)*) => {
        &[
            $($((stringify!($type), cases!(@each $generic $type)),)*)*
            $(($name, $case),)*
        ]
    };
    (@each [$($generic:ident)*] $type:ty) => {
        |secrets, backend| {
            $($generic::<$type>(secrets, backend);)*
        }
    };
}

macro_rules! masks {
    ($($moves:tt: $($type:ident)*;)*) => {
        &[$($((stringify!($type), |secrets, _| {
            type M = aeadkit_common::masks::$type;
            mask(M::new(&secrets.key(0)), &masks!(@in M $moves));
        }),)*)*]
    };
    (@in $mask:ident [$($name:ident $(($argument:expr))?),*]) => {
        [$(|mask| $mask::$name(mask $(, $argument)?)),*]
    };
}

pub const ALL: &[&[(&str, Case)]] = &[
    masks! {
        [times_3, times_7]: Double64 Double128 Double256 Double512 Double1024;
        []: Tower128w8 Tower128w16 Tower128w32;
        [phi0, phi1, phi2, jump(5), jump(20_000)]: Lfsr128w8 Lfsr128w32 Lfsr128w64 Lfsr256w64
            Lfsr512w32 Lfsr512w64 Lfsr800w32 Lfsr1024w64 Lfsr1600w32 Lfsr1600w64;
    },
    cases! {
        "Gray" => |secrets, _| {
            use aeadkit_common::masks::{Double128, Gray};
            let gray = Gray::new(Double128::new(&secrets.key(0)), &secrets.key(7));
            mask(gray, &[|gray| gray.seek(0x1234_5678_9abc)]);
        },
    },
    #[cfg(feature = "ascon")]
    {
        use aeadkit_ascon::*;
        cases! {
            for [single batch pieces]: AsconAead128, AsconAead128Masked, AsconAead128Truncated<U5>,
                Ascon128, Ascon128a, Ascon80pq;
            "AsconAead128's own methods" => ascon_aead128_extras,
            "AsconAead128Masked's own methods" => ascon_masked_extras,
            "Ascon128's own methods" => ascon_128_extras,
            "Ascon128a's own methods" => ascon_128a_extras,
            "Ascon80pq's own methods" => ascon_80pq_extras,
            "AsconHash256" => |secrets, backend| hash(secrets, AsconHash256::with_backend(backend)),
            "AsconXof128" => |secrets, backend| xof(secrets, AsconXof128::with_backend(backend)),
            "AsconCxof128" => |secrets, backend| {
                let hasher = AsconCxof128::customized_with_backend(secrets.bytes(21), backend);
                xof(secrets, hasher.expect("a short string"));
            },
        }
    },
    #[cfg(feature = "blake2s")]
    {
        use aeadkit_blake2s::*;
        cases! {
            for [mac]: Blake2sMac256, Blake2sMac<U13>;
            "Blake2s256" => |secrets, backend| hash(secrets, Blake2s256::with_backend(backend)),
        }
    },
    #[cfg(feature = "colm")]
    {
        use aeadkit_colm::*;
        cases! {
            for [single batch pieces]: Colm0, Colm0Short;
            for [single pieces]: Colm120, Colm124, Colm127;
            "Colm127's decryptor" => colm_stream,
        }
    },
    #[cfg(feature = "deoxys")]
    {
        use aeadkit_deoxys::*;
        cases! {
            for [single batch pieces]: DeoxysI128, DeoxysI256;
            for [single batch]: DeoxysII128, DeoxysII256, DeoxysII128Skinny;
            for [tweakable]: DeoxysBc256, DeoxysBc384, Skinny128_256, Skinny128_384;
            "Skinny128_256 in bulk" => |secrets, backend| {
                let directions = [Skinny128_256::encrypt_blocks, Skinny128_256::decrypt_blocks];
                bulk::<_, _, _, 16>((secrets, backend), secrets.key(7), directions);
            },
            "Skinny128_384 in bulk" => |secrets, backend| {
                let directions = [Skinny128_384::encrypt_blocks, Skinny128_384::decrypt_blocks];
                bulk::<_, _, _, 16>((secrets, backend), secrets.key(7), directions);
            },
        }
    },
    #[cfg(feature = "gift")]
    {
        use aeadkit_gift::*;
        cases! {
            for [single batch pieces]: GiftCofb;
            for [block_cipher]: Gift64, Gift128, Gift128b;
        }
    },
    #[cfg(feature = "lightmac")]
    {
        use aeadkit_lightmac::*;
        cases! {
            for [single batch]: LightMacCtrAes128, LightMacCtrGift128;
            for [mac]: LightMacAes128, LightMacGift128;
            "LightMacAes128S32" => bounded_mac,
            "LightMac<Gift128b>" => |secrets, _| {
                keyed_mac(secrets, LightMac::<aeadkit_gift::Gift128b>::new(&secrets.key(0)), 1007);
            },
        }
    },
    #[cfg(feature = "mem")]
    {
        use aeadkit_mem::*;
        cases! {
            for [single batch pieces]: Opp4, Opp6;
            for [single batch]: Mro4, Mro6, Mrs4, Mrs6;
            "Mem4" => |secrets, backend| {
                let tweak = Tweak::new(&secrets.key::<U16>(7).0, 5, 3, 1).expect("legal");
                bulk::<_, _, _, 128>((secrets, backend), tweak, [Mem4::encrypt_blocks, Mem4::decrypt_blocks]);
            },
            "Mem6" => |secrets, backend| {
                let tweak = Tweak::new(&secrets.key::<U16>(7).0, 5, 3, 1).expect("legal");
                bulk::<_, _, _, 128>((secrets, backend), tweak, [Mem6::encrypt_blocks, Mem6::decrypt_blocks]);
            },
        }
    },
    #[cfg(feature = "norx")]
    {
        use aeadkit_norx::*;
        cases! {
            for [single batch pieces]: Norx64_4_1, Norx32_4_1, Norx64_6_1, Norx32_6_1, Norx64_4_4,
                Norx64_6_4, Norx32_6_4, Norx32_4_4, Norx64_4_2, Norx64_4_0, Norx<u32, 4, 0>,
                Norx<u32, 3, 21>;
            "Norx32_4_1 with a trailer" => norx_trailer::<u32, 1>,
            "Norx64_4_4 with a trailer" => norx_trailer::<u64, 4>,
        }
    },
    #[cfg(feature = "proest")]
    {
        use aeadkit_proest::*;
        cases! {
            for [single]: Proest128Copa, Proest256Copa, Proest128Otr, Proest256Otr, Proest128Ape,
                Proest256Ape;
            "Proest128 and Proest256" => |secrets, backend| {
                let (mut small, mut large) = (secrets.key::<U32>(0).0, secrets.key::<U64>(0).0);
                Proest128::with_backend(backend).permute(black_box(&mut small));
                Proest128::with_backend(backend).invert(black_box(&mut small));
                Proest256::with_backend(backend).permute(black_box(&mut large));
                Proest256::with_backend(backend).invert(black_box(&mut large));
                black_box((small, large));
            },
        }
    },
    #[cfg(feature = "sundae")]
    {
        use aeadkit_sundae::*;
        cases! {
            for [single batch]: SundaeAes0, SundaeAes64, SundaeAes96, SundaeAes128, SundaeGift0,
                SundaeGift64, SundaeGift96, SundaeGift128;
            for [generic]: Sundae<aeadkit_gift::Gift128b>;
        }
    },
];
