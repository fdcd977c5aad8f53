//! The subjects of the conformance suite, with their models, taken from the tests of each family.
#![allow(dead_code, unused_imports, unused_macros, reason = "the tests themselves are left out")]
#![allow(clippy::duplicate_mod, reason = "three families use GIFT's model")]

use aeadkit_tests::{conformance, digests};

#[path = "../tests/ascon/main.rs"]
mod ascon;
#[path = "../tests/blake2s/main.rs"]
mod blake2s;
#[path = "../tests/colm/main.rs"]
pub mod colm;
#[path = "../tests/deoxys/main.rs"]
mod deoxys;
#[path = "../tests/gift/main.rs"]
mod gift;
#[path = "../tests/lightmac/main.rs"]
mod lightmac;
#[path = "../tests/mem/main.rs"]
mod mem;
#[path = "../tests/norx/main.rs"]
mod norx;
#[path = "../tests/proest/main.rs"]
mod proest;
#[path = "../tests/sundae/main.rs"]
mod sundae;

macro_rules! subjects {
    ($($family:path: $($module:ident)*;)*) => {
        &[$($({
            use $family as family;
            family::$module::subject
        },)*)*]
    };
}

pub const AEADS: &[fn() -> conformance::Subject] = subjects! {
    self::ascon: ascon_aead128 ascon_128 ascon_128a ascon_80pq;
    self::colm: colm_0 colm_0_short colm_120 colm_124 colm_127;
    self::deoxys: deoxys_i_128 deoxys_i_256 deoxys_ii_128 deoxys_ii_256;
    self::deoxys::skinny: deoxys_ii;
    self::gift: gift_cofb;
    self::lightmac: ctr_aes ctr_gift;
    self::mem: opp_4 opp_6 mro_4 mro_6 mrs_4 mrs_6;
    self::norx: norx64_4_1 norx32_4_1 norx64_6_1 norx32_6_1 norx64_4_4 norx64_6_4 norx32_6_4 norx32_4_4
        norx64_4_2 norx64_4_0;
    self::proest: copa_128 copa_256 otr_128 otr_256 ape_128 ape_256;
    self::sundae: aes_0 aes_64 aes_96 aes_128 gift_0 gift_64 gift_96 gift_128;
};

pub const DIGESTS: &[fn() -> digests::Subject] = subjects! {
    self::ascon::hashes: hash256 xof128 cxof128;
    self::blake2s: hash mac;
    self::lightmac: aes_64 aes_32 gift_64;
};
