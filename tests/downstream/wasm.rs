//! A user's module, which `tools/checks/wasm-recipe` builds outside this workspace.

use aeadkit_ascon::{AsconAead128, KeyInit, aead::Aead};

/// Traps on a wrong answer.
#[unsafe(no_mangle)]
pub extern "C" fn known_answer() {
    let cipher = AsconAead128::new(&std::array::from_fn(|i| 0xa0 + i as u8).into());
    let (nonce, message) = ([1; 16].into(), &b"attack at dawn"[..]);
    let sealed = cipher.encrypt(&nonce, message).expect("a short message");
    assert_eq!(sealed[14..], 0xc0e4d9f39cf7fb78ce6a09a47effef61_u128.to_be_bytes());
    assert_eq!(cipher.decrypt(&nonce, &sealed[..]).expect("authentic"), message);
}
