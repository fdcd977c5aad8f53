//! Tells the crate what stable Rust has no `cfg` for: the opt-level, the size of a register, and ARM's
//! instruction set. It also chooses the compact build for 16-bit targets.

use std::env::var;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let opt_level = var("OPT_LEVEL").unwrap_or_default();
    set("opt_level_0", opt_level == "0");
    set("opt_level_1", opt_level == "1");
    set("optimised", opt_level != "0" && opt_level != "1");
    set("arm_or_thumb2", has_arm_or_thumb2());
    let pointer_width = var("CARGO_CFG_TARGET_POINTER_WIDTH").unwrap_or_default();
    let architecture = var("CARGO_CFG_TARGET_ARCH").unwrap_or_default();
    set(
        "wide_words",
        pointer_width == "64" || ["x86_64", "aarch64", "wasm32"].contains(&&*architecture),
    );
    // The unrolled code of one cipher would fill the flash of a 16-bit chip, and leave no room to test it.
    set("aeadkit_compact", pointer_width == "16");
}

fn set(name: &str, holds: bool) {
    println!("cargo::rustc-check-cfg=cfg({name})");
    if holds {
        println!("cargo::rustc-cfg={name}");
    }
}

/// Whether the target is known to be little-endian and not Thumb-1. A custom target can have any name, so this is a
/// list of Rust's own.
fn has_arm_or_thumb2() -> bool {
    if var("CARGO_CFG_TARGET_ENDIAN").as_deref() != Ok("little") {
        return false;
    }
    let target = var("TARGET").unwrap_or_default();
    match target.split('-').next().unwrap_or_default() {
        "arm" | "armv4t" | "armv5te" | "armv6" => var("CARGO_CFG_UNIX").is_ok(),
        "armv6k" | "armv7" | "armv7a" | "armv7k" | "armv7r" | "armv7s" | "armv8r" => true,
        "thumbv7a" | "thumbv7em" | "thumbv7m" | "thumbv7neon" | "thumbv8m.main" => true,
        _ => false,
    }
}
