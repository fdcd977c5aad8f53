//! Says whether the target's instructions can rotate an operand. Stable Rust has no `cfg` that
//! tells Thumb-2 from Thumb-1, which cannot.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(barrel_shifter)");
    let is_arm = std::env::var("CARGO_CFG_TARGET_ARCH").is_ok_and(|arch| arch == "arm");
    let target = std::env::var("TARGET").unwrap_or_default();
    let families = ["arm-", "armv", "thumbv7", "thumbv8m.main"];
    if is_arm && families.iter().any(|family| target.starts_with(family)) {
        println!("cargo::rustc-cfg=barrel_shifter");
    }
}
