//! A user's program, which `tools/checks/downstream` builds outside this workspace.
//!
//! It prints its back end.

use aeadkit_ascon::{AeadInOut, AsconAead128, Key, KeyInit, WithBackend};

fn main() {
    // This compiles only if our feature `zeroize` reaches the crate that defines `Key`.
    let key = zeroize::Zeroizing::new(Key::<AsconAead128>::from([1; 16]));
    let (cipher, nonce) = (AsconAead128::new(&key), [2; 16].into());
    let mut buffer = vec![3; 1000];
    cipher.encrypt_in_place(&nonce, b"", &mut buffer).expect("a legal length");
    cipher.decrypt_in_place(&nonce, b"", &mut buffer).expect("authentic");
    assert!(buffer == vec![3; 1000]);

    println!("{}", cipher.backend());
}
