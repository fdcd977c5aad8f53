//! Runs each cipher on a short and a long input, for `tools/measurement/arm-cycles` to trace.
//!
//! Every row prints its name, and calls `counts_mark` before, between and after its two runs.
//! The difference between the runs is the cost of the extra bytes, with no set-up in it. The rows
//! of packets have an empty short run, and so include the set-up.
#![cfg_attr(target_os = "none", no_std, no_main)]

#[macro_use]
#[path = "../process/mod.rs"]
mod process;

#[allow(dead_code, reason = "a build of one family needs only some of it")]
mod rows;

use aeadkit_calls::{Listed, Measured, for_each_type, types};
use aeadkit_common::Backend;
use rows::Rows;

#[cfg(not(target_os = "none"))]
fn main() {
    run(&std::env::args().nth(1).unwrap_or_default());
}

fn run(_: &str) {
    for rows in Backend::available().map(Rows) {
        macro_rules! capability {
            (batch $type:ty) => {
                if const { <$type>::ROW.fills_lanes } {
                    rows.batch::<$type>();
                }
            };
            ($other:ident $type:ty) => {};
        }
        macro_rules! each {
            ($kind:ident $name:ident [$($capability:ident)*] $model:path) => {
                if const { matches!(types::$name::ROW.measured, Measured::Counted) } {
                    rows.$kind::<types::$name>();
                    $(capability!($capability types::$name);)*
                }
            };
        }
        for_each_type!(each);
    }
}
