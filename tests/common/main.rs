//! The back ends of `aeadkit-common`, below any cipher.

mod aes;
mod batches;
mod limits;
mod vectors;

use aeadkit_common::Backend;

#[test]
fn the_best_back_end_comes_first_and_the_portable_one_last() {
    let names: Vec<_> = Backend::available().map(|backend| backend.to_string()).collect();
    assert_eq!(names[0], Backend::best().to_string());
    assert_eq!(names[names.len() - 1], "portable");
    // Emulated runs say what their CPU should get, so that a silent fallback fails.
    if let Ok(expected) = std::env::var("AEADKIT_EXPECT_BEST") {
        assert_eq!(names[0], expected);
    }
}
