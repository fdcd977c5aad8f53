//! A user's program, which `tools/check-downstream` builds outside this workspace.
//!
//! It prints its back end. Given an argument, it also prints how fast it encrypts.

use aeadkit_ascon::{AeadInOut, AsconAead128, KeyInit, WithBackend};
use std::time::Instant;

fn main() {
    let (cipher, nonce) = (AsconAead128::new(&[1; 16].into()), [2; 16].into());
    let mut buffer = vec![3; 1 << 20];
    let start = Instant::now();
    cipher.encrypt_in_place(&nonce, b"", &mut buffer).expect("a legal length");
    let elapsed = start.elapsed();
    cipher.decrypt_in_place(&nonce, b"", &mut buffer).expect("authentic");
    assert!(buffer == vec![3; 1 << 20]);

    println!("{}", cipher.backend());
    if std::env::args().len() > 1 {
        println!("{:.0} MiB/s", 1.0 / elapsed.as_secs_f64());
    }
}
