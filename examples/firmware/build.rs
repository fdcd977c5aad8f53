//! Gives the board's program its linker script.

fn main() {
    println!("cargo::rerun-if-changed=board.ld");
    if std::env::var("CARGO_CFG_TARGET_OS").is_ok_and(|os| os == "none") {
        println!("cargo::rustc-link-arg-bins=-T{}/board.ld", env!("CARGO_MANIFEST_DIR"));
    }
}
