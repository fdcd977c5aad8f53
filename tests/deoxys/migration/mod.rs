//! Users can switch to our crate without rewriting their code. The program is compiled twice, against
//! the `deoxys` crate and against ours, and must give the same bytes.
#![allow(clippy::duplicate_mod, reason = "that is the test")]

#[path = "."]
mod on_deoxys {
    use deoxys as library;
    pub mod records;
}

#[path = "."]
mod on_ours {
    use aeadkit_deoxys::compat as library;
    pub mod records;
}

#[test]
fn programs_for_deoxys_need_one_changed_line() {
    assert_eq!(on_ours::records::run(), on_deoxys::records::run());
}
