//! Runs each cipher on a short and a long input, for `tools/arm-cycles` to trace.
//!
//! Every row prints its name, and calls `counts_mark` before, between and after its two runs.
//! The difference between the runs is the cost of the extra bytes, with no set-up in it.
#![cfg_attr(target_os = "none", no_std, no_main)]
#![allow(deprecated, reason = "COLM0 is counted too")]

mod platform;
#[allow(dead_code, reason = "a build of one family needs only some of it")]
mod rows;

use aeadkit_common::Backend;
use rows::Rows;

fn main() {
    Backend::available().for_each(|backend| count(&Rows(backend)));
}

#[allow(unused_variables, reason = "a build may have no family")]
fn count(rows: &Rows) {
    #[cfg(feature = "ascon")]
    {
        use aeadkit_ascon::*;
        rows.serial_aead::<AsconAead128>("AsconAead128");
        rows.serial_aead::<Ascon128>("Ascon128");
        rows.serial_aead::<Ascon128a>("Ascon128a");
        rows.digest("AsconHash256", AsconHash256::with_backend(rows.0));
    }
    #[cfg(feature = "blake2s")]
    rows.digest("Blake2s256", aeadkit_blake2s::Blake2s256::with_backend(rows.0));
    #[cfg(feature = "colm")]
    {
        use aeadkit_colm::*;
        rows.aead::<Colm0>("Colm0");
        rows.aead::<Colm127>("Colm127");
    }
    #[cfg(feature = "deoxys")]
    {
        use aeadkit_deoxys::*;
        rows.aead::<DeoxysI128>("DeoxysI128");
        rows.aead::<DeoxysII128>("DeoxysII128");
        rows.aead::<DeoxysII256>("DeoxysII256");
        rows.aead::<DeoxysII128Skinny>("DeoxysII128Skinny");
    }
    #[cfg(feature = "gift")]
    {
        use aeadkit_gift::*;
        rows.block_cipher::<Gift128>("Gift128");
        rows.block_cipher::<Gift64>("Gift64");
        rows.serial_aead::<GiftCofb>("GiftCofb");
    }
    #[cfg(feature = "lightmac")]
    {
        use aeadkit_lightmac::*;
        rows.digest("LightMacAes128", rows.keyed::<LightMacAes128>());
        rows.digest("LightMacGift128", rows.keyed::<LightMacGift128>());
        rows.aead::<LightMacCtrAes128>("LightMacCtrAes128");
    }
    #[cfg(feature = "mem")]
    {
        use aeadkit_mem::*;
        rows.aead::<Opp4>("Opp4");
        rows.aead::<Mro4>("Mro4");
        rows.serial_aead::<Mrs4>("Mrs4");
    }
    #[cfg(feature = "norx")]
    {
        use aeadkit_norx::*;
        rows.serial_aead::<Norx32_6_1>("Norx32_6_1");
        rows.serial_aead::<Norx64_6_1>("Norx64_6_1");
        rows.aead::<Norx32_6_4>("Norx32_6_4");
        rows.aead::<Norx64_6_4>("Norx64_6_4");
    }
    #[cfg(feature = "proest")]
    {
        use aeadkit_proest::*;
        rows.aead::<Proest128Ape>("Proest128Ape");
        rows.aead::<Proest256Ape>("Proest256Ape");
        rows.aead::<Proest128Otr>("Proest128Otr");
        rows.aead::<Proest256Otr>("Proest256Otr");
        rows.aead::<Proest128Copa>("Proest128Copa");
    }
    #[cfg(feature = "sundae")]
    {
        use aeadkit_sundae::*;
        rows.serial_aead::<SundaeAes96>("SundaeAes96");
        rows.serial_aead::<SundaeGift96>("SundaeGift96");
    }
}
