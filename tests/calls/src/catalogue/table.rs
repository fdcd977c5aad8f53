//! The list of types. A group of rows has this syntax:
//!
//! ```text
//! KIND ADAPTER (FACTS THAT THE GROUP SHARES) {
//!     NAME [CAPABILITIES] MODEL, FACT = VALUE, ..;
//!     NAME = GENERIC<INSTANCE> [CAPABILITIES] MODEL;
//! }
//! ```
//!
//! The kind is `aead`, `digest` or `primitive`. The adapters are in `adapters.rs`, the capabilities in
//! `traits.rs`, the facts in `row.rs`, and the plain models in `tests/suite/src/models`.
#![allow(dead_code, unused_imports, reason = "a build of one family needs only some of the words")]

use crate::Expansion::{self, Padded};
use crate::Measured::{Never, Timed};
use crate::{Listed, Row, Standing};

const RECOMMENDED: Option<Standing> = Some(Standing::Recommended);
const CONDITIONAL: Option<Standing> = Some(Standing::Conditional);
const RESEARCH: Option<Standing> = Some(Standing::Research);

catalogue! { $
    ascon if "ascon" in aeadkit_ascon {
        aead named (standing = RECOMMENDED, fills_lanes = true, widest_batch = 64) {
            AsconAead128 [batch pieces verifier ad_pieces] ascon::aead128::<16>;
        }
        aead named (standing = CONDITIONAL, fills_lanes = true, widest_batch = 64) {
            Ascon128 [batch pieces verifier ad_pieces] ascon::ascon128;
            Ascon128a [batch pieces verifier ad_pieces] ascon::ascon128a;
            Ascon80pq [batch pieces verifier ad_pieces] ascon::ascon80pq, measured = Timed;
            AsconAead128Truncated = aeadkit_ascon::AsconAead128Truncated<U8> [batch pieces verifier ad_pieces]
                ascon::aead128::<8>, measured = Timed, algorithm = "AsconAead128Truncated<U8>";
            AsconAead128Masked = aeadkit_ascon::AsconAead128Masked<U16> [batch pieces verifier ad_pieces]
                ascon::aead128::<16>, measured = Timed, algorithm = "AsconAead128Masked<U16>";
            AsconAead128Masked5 = aeadkit_ascon::AsconAead128Masked<U5> [batch pieces verifier ad_pieces]
                ascon::aead128::<5>, measured = Never, vectors = None, algorithm = "AsconAead128Masked<U5>";
        }
        digest hash () {
            AsconHash256 [] ascon::hash;
        }
        digest xof (measured = Timed) {
            AsconXof128 [squeeze] ascon::xof;
        }
        digest cxof (measured = Timed) {
            AsconCxof128 [squeeze] ascon::cxof;
        }
        digest mac () {
            AsconMac [key verify] ascon::mac;
        }
        digest prf (measured = Timed) {
            AsconPrf [key squeeze] ascon::prf;
        }
    }

    blake2s if "blake2s" in aeadkit_blake2s {
        digest hash () {
            Blake2s256 [] blake2s::digest::<32>;
        }
        digest mac (max_key_size = 256) {
            Blake2sMac256 [key verify] blake2s::digest::<32>, measured = Timed;
            Blake2sMac104 = Blake2sMac<U13> [key verify] blake2s::digest::<13>, measured = Never, vectors = None;
        }
    }

    colm if "colm" in aeadkit_colm {
        aead named (standing = CONDITIONAL, max_message = (1 << 61) - 1, aes_rounds = Some([20.0, 10.0])) {
            Colm0 = hazmat::Colm0 [batch pieces] colm::colm::<0>, standing = RESEARCH, attack = Some("forgeable");
            Colm0Short [batch pieces] colm::colm::<0>, measured = Timed, vectors = Some("Colm0"), max_message = 2048;
            Colm120 [pieces segments] colm::colm::<120>, expansion = Expansion::Segments(1920), measured = Timed;
            Colm124 [pieces segments] colm::colm::<124>, expansion = Expansion::Segments(1984), measured = Timed;
            Colm127 [pieces segments] colm::colm::<127>, expansion = Expansion::Segments(2032);
        }
        aead foreign (standing = RESEARCH, measured = Never, max_message = (1 << 61) - 1, widest_batch = 256) {
            Colm16OverGift128b = ColmOver<aeadkit_gift::Gift128b, 16> [] colm::over_gift::<16>, vectors = None,
                expansion = Expansion::Segments(256), max_key_size = 344, algorithm = "ColmOver<Gift128b, 16>";
        }
    }

    deoxys if "deoxys" in aeadkit_deoxys {
        aead named (standing = CONDITIONAL, fills_lanes = true) {
            DeoxysI128 [batch pieces verifier] deoxys::deoxys_i, aes_rounds = Some([14.0, 14.0]), counted_messages = 8;
            DeoxysI256 [batch pieces verifier] deoxys::deoxys_i, aes_rounds = Some([16.0, 16.0]), measured = Timed, counted_messages = 8;
        }
        aead named (standing = RECOMMENDED, fills_lanes = true) {
            DeoxysII128 [batch tag_first] deoxys::deoxys_ii, aes_rounds = Some([28.0, 14.0]), counted_messages = 8;
            DeoxysII256 [batch tag_first] deoxys::deoxys_ii, aes_rounds = Some([32.0, 16.0]), counted_messages = 8;
        }
        aead named (standing = RESEARCH) {
            DeoxysII128Skinny [batch] skinny::deoxys_ii, widest_batch = 2048, max_key_size = 464;
        }
        aead foreign (standing = RECOMMENDED, measured = Never, widest_batch = 64) {
            DeoxysIIOverBc256 = DeoxysIIOver<DeoxysBc256> [batch]
                deoxys::deoxys_ii, vectors = Some("DeoxysII128"), algorithm = "DeoxysIIOver<DeoxysBc256>";
        }
        primitive tweakable (measured = Timed, widest_batch = 16) {
            DeoxysBc256 [key] deoxys::blocks, aes_rounds = Some([14.0, 0.0]);
            DeoxysBc384 [key] deoxys::blocks, aes_rounds = Some([16.0, 0.0]);
        }
        primitive tweakable_in_bulk (measured = Timed, widest_batch = 2048, max_key_size = 464) {
            Skinny128_256 [key] skinny::blocks;
            Skinny128_384 [key] skinny::blocks;
        }
    }

    gift if "gift" in aeadkit_gift {
        primitive block_cipher (widest_batch = 4096, max_key_size = 328) {
            Gift128 [key] gift::blocks::<16>;
            Gift128b [key] gift::blocks_128b, measured = Timed;
            Gift64 [key] gift::blocks::<8>, widest_batch = 2048;
        }
        aead named (standing = CONDITIONAL, fills_lanes = true) {
            GiftCofb [batch pieces verifier] cofb::cofb, widest_batch = 128, max_key_size = 328, max_message = 1 << 55;
        }
    }

    lightmac if "lightmac" in aeadkit_lightmac {
        digest mac () {
            LightMacAes128 [key verify] lightmac::over_aes::<8>, max_key_size = 672, aes_rounds = Some([20.0, 0.0]);
        }
        digest bounded_mac (measured = Timed) {
            LightMacAes128S32 [key verify]
                lightmac::over_aes::<4>, max_key_size = 672, aes_rounds = Some([10.0 * 16.0 / 12.0, 0.0]);
        }
        digest mac () {
            LightMacGift128 [key verify] lightmac::over_gift, max_key_size = 1196;
        }
        digest foreign_mac (measured = Never, vectors = Some("LightMacGift128")) {
            LightMacOverGift128b = LightMac<aeadkit_gift::Gift128b> [key verify]
                lightmac::over_gift, max_key_size = 960, algorithm = "LightMac<Gift128b, U8, U16>";
        }
        aead named (standing = RESEARCH, encryption_only_key = 16, max_message = 1 << 36, fills_lanes = true) {
            LightMacCtrAes128 [batch] lightmac::ctr_aes, max_key_size = 576, aes_rounds = Some([30.0, 20.0]);
            LightMacCtrGift128 [batch] lightmac::ctr_gift, max_key_size = 980, measured = Timed;
        }
    }

    mem if "mem" in aeadkit_mem {
        aead named (standing = RESEARCH, max_key_size = 40) {
            Opp4 [batch pieces] mem::opp::<4>, fills_lanes = true, counted_messages = 8;
            Opp6 [batch pieces] mem::opp::<6>, fills_lanes = true, measured = Timed;
            Mro4 [batch] mem::mro::<4>, fills_lanes = true, counted_messages = 8;
            Mro6 [batch] mem::mro::<6>, fills_lanes = true, measured = Timed;
            Mrs4 [batch] mem::mrs::<4>, counted_messages = 8, fills_lanes = true, widest_batch = 384;
            Mrs6 [batch] mem::mrs::<6>, fills_lanes = true, widest_batch = 384, measured = Timed;
        }
        primitive masked (measured = Timed, max_key_size = 40) {
            Mem4 [key] mem::blocks::<4>;
            Mem6 [key] mem::blocks::<6>;
        }
    }

    norx if "norx" in aeadkit_norx {
        aead named (standing = RESEARCH, fills_lanes = true) {
            Norx64_4_1 [batch pieces verifier] norx::norx::<64, 4, 1>, widest_batch = 96, measured = Timed;
            Norx32_4_1 [batch pieces verifier trailer] norx::norx::<32, 4, 1>, widest_batch = 48, measured = Timed;
            Norx64_6_1 [batch pieces verifier] norx::norx::<64, 6, 1>, widest_batch = 96;
            Norx32_6_1 [batch pieces verifier] norx::norx::<32, 6, 1>, widest_batch = 48;
        }
        aead named (standing = RESEARCH) {
            Norx64_4_4 [batch pieces verifier trailer] norx::norx::<64, 4, 4>, widest_batch = 384, measured = Timed;
            Norx64_6_4 [batch pieces verifier] norx::norx::<64, 6, 4>, widest_batch = 384;
            Norx32_6_4 [batch pieces verifier] norx::norx::<32, 6, 4>, widest_batch = 192;
            Norx32_4_4 [batch pieces verifier] norx::norx::<32, 4, 4>, widest_batch = 192, measured = Timed;
            Norx64_4_2 [batch pieces verifier] norx::norx::<64, 4, 2>, widest_batch = 192, measured = Timed;
            Norx64_4_0 [batch pieces verifier] norx::norx::<64, 4, 0>, widest_batch = 768, measured = Timed;
        }
        aead named (standing = RESEARCH, measured = Never, vectors = None) {
            Norx32_4_0 = Norx<u32, 4, 0> [batch pieces verifier]
                norx::norx::<32, 4, 0>, widest_batch = 768, max_message = (48 << 32) - 1;
            Norx32_3_21 = Norx<u32, 3, 21> [batch pieces verifier] norx::norx::<32, 3, 21>;
        }
    }

    proest if "proest" in aeadkit_proest {
        aead named (standing = RESEARCH) {
            Proest128Copa [] proest::copa, expansion = Padded { block: 32, tag: 16 };
            Proest256Copa [] proest::copa, expansion = Padded { block: 64, tag: 32 }, measured = Timed;
            Proest128Otr [] proest::otr, expansion = Padded { block: 32, tag: 16 }, widest_batch = 2048, attack = Some("related keys");
            Proest256Otr [] proest::otr, expansion = Padded { block: 64, tag: 32 }, widest_batch = 2048, attack = Some("related keys");
            Proest128Ape [] proest::ape, expansion = Padded { block: 16, tag: 16 }, widest_batch = 64;
            Proest256Ape [] proest::ape, expansion = Padded { block: 32, tag: 32 }, widest_batch = 64;
        }
        primitive permutation (measured = Timed, widest_batch = 64) {
            Proest128 [] proest::blocks::<32>;
            Proest256 [] proest::blocks::<64>;
        }
    }

    // A single message is processed one block at a time, so a small `widest_batch` reaches every path.
    sundae if "sundae" in aeadkit_sundae {
        aead named (standing = RESEARCH, fills_lanes = true, widest_batch = 64, aes_rounds = Some([20.0, 10.0])) {
            SundaeAes0 [batch] sundae::over_aes, measured = Timed;
            SundaeAes64 [batch] sundae::over_aes, measured = Timed;
            SundaeAes96 [batch] sundae::over_aes;
            SundaeAes128 [batch] sundae::over_aes, measured = Timed;
        }
        aead named (standing = CONDITIONAL, fills_lanes = true, widest_batch = 64, max_key_size = 360) {
            SundaeGift0 [batch] sundae::over_gift, measured = Timed;
            SundaeGift64 [batch] sundae::over_gift, measured = Timed;
            SundaeGift96 [batch] sundae::over_gift;
            SundaeGift128 [batch] sundae::over_gift, measured = Timed;
        }
        aead foreign (standing = CONDITIONAL, measured = Never, widest_batch = 64, max_key_size = 360) {
            SundaeOverGift128b = Sundae<aeadkit_gift::Gift128b> [batch]
                sundae::over_gift, vectors = Some("SundaeGift96"), algorithm = "Sundae<Gift128b, U12>";
        }
    }
}

/// Calls `each! { NAME [METHODS] }` for every sequence of masks in `aeadkit_common::masks` but `Gray`,
/// with the methods that it has besides `step`.
#[macro_export]
macro_rules! for_each_mask {
    ($each:ident) => {
        $crate::for_each_mask! { $each
            [times_3, times_7]: Double64 Double128 Double256 Double512 Double1024;
            []: Tower128w8 Tower128w16 Tower128w32;
            [phi0, phi1, phi2, jump(5), jump(20_000)]: Lfsr128w8 Lfsr128w32 Lfsr128w64 Lfsr256w64
                Lfsr512w32 Lfsr512w64 Lfsr800w32 Lfsr1024w64 Lfsr1600w32 Lfsr1600w64;
        }
    };
    ($each:ident $($methods:tt: $($name:ident)*;)*) => {
        $($($each! { $name $methods })*)*
    };
}
