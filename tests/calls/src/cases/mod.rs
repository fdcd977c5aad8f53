//! Every call of every type that handles a secret, with no allocator.
//!
//! The program `constant-time` runs these cases under a tool that observes branches and addresses.
//! `dead-stack` looks for secrets that they leave on the stack, and `small-stack` runs them in a thread
//! with little stack. Merely building this module shows that every cipher compiles for a target.

#[allow(dead_code, reason = "a build of one family needs only some of it")]
mod aeads;
#[allow(dead_code, reason = "a build of one family needs only some of it")]
mod primitives;
mod secrets;

pub use secrets::{Secrets, Watcher};

use aeadkit_common::{Backend, masks};

/// Work whose branches and addresses must be the same for all secrets.
pub type Case = fn(&Secrets, Backend);

/// Gives `take` the name and the case of each type.
///
/// A type's kind and each of its capabilities name a function in `aeads` or `primitives`.
pub fn for_each_case(take: &mut dyn FnMut(&'static str, Case)) {
    #[allow(unused_imports, reason = "a build of one family needs only some of it")]
    use {crate::types, aeads::*, primitives::*};

    #[allow(unused_macros, reason = "a build may have no family")]
    macro_rules! of_type {
        ($kind:ident $name:ident [$($capability:ident)*] $model:path) => {
            take(stringify!($name), |secrets, backend| {
                $kind::<types::$name>(secrets, backend);
                $($capability::<types::$name>(secrets, backend);)*
            });
        };
    }
    // `for_each_type!` names macros by their paths, which Rust forbids in the crate that generates them.
    macro_rules! of_family {
        ($family:ident) => {
            $family!(of_type)
        };
    }
    for_each_family!(of_family);

    macro_rules! of_mask {
        ($name:ident [$($method:ident $(($argument:expr))?),*]) => {
            take(stringify!($name), |secrets, _| {
                mask(masks::$name::new(&secrets.key(0)), &[$(|mask| mask.$method($($argument)?)),*]);
            });
        };
    }
    for_each_mask!(of_mask);
    take("Gray", |secrets, _| {
        let gray = masks::Gray::new(masks::Double128::new(&secrets.key(0)), &secrets.key(7));
        mask(gray, &[|gray| gray.seek(0x1234_5678_9abc)]);
    });
}
