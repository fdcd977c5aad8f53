//! Users can switch to our crate without rewriting their code. Each program is compiled twice, against
//! another crate and against ours, and must give the same bytes.
#![allow(clippy::duplicate_mod, reason = "that is the test")]

#[path = "."]
mod on_ascon_aead {
    use ascon_aead as library;
    pub mod messages;
    pub mod short_tags;
}

#[path = "."]
mod on_ascon_aead128 {
    use ascon_aead128 as library;
    pub mod messages;
}

#[path = "."]
mod on_ascon_hash {
    use ascon_hash as library;
    pub mod fingerprints;
}

#[path = "."]
mod on_ours {
    use aeadkit_ascon as library;
    pub mod fingerprints;
    pub mod messages;
    pub mod short_tags;
}

#[test]
fn programs_for_ascon_aead_need_no_change() {
    assert_eq!(on_ours::messages::run(), on_ascon_aead::messages::run());
    assert_eq!(on_ours::short_tags::run(), on_ascon_aead::short_tags::run());
}

#[test]
fn programs_for_ascon_aead128_need_no_change() {
    assert_eq!(on_ours::messages::run(), on_ascon_aead128::messages::run());
}

#[test]
fn programs_for_ascon_hash_need_no_change() {
    assert_eq!(on_ours::fingerprints::run(), on_ascon_hash::fingerprints::run());
}
