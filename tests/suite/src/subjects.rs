//! A function for each row of the catalogue, under its name, that gives its subject.
#![allow(non_snake_case)]
#![allow(unused, reason = "a build of one family lacks some kinds")]

use crate::models::*;
use crate::{conformance as aead, digests as digest, primitives as primitive};
use aeadkit_calls::{for_each_type, types};

macro_rules! subject {
    ($kind:ident $name:ident [$($capability:ident)*] $model:path) => {
        #[doc = concat!("The subject for `", stringify!($name), "`.")]
        pub fn $name() -> $kind::Subject {
            let mut subject = $kind::Subject::listed::<types::$name>($model);
            $(subject.can.$capability::<types::$name>();)*
            subject
        }
    };
}
for_each_type!(subject);

/// Every subject, by kind.
#[derive(Default)]
pub struct All {
    /// The AEADs.
    pub aead: Vec<aead::Subject>,
    /// The hashes, XOFs and MACs.
    pub digest: Vec<digest::Subject>,
    /// The block ciphers and permutations.
    pub primitive: Vec<primitive::Subject>,
}

/// The subjects of the families that are enabled.
pub fn all() -> All {
    let mut all = All::default();
    macro_rules! add {
        ($kind:ident $name:ident $($rest:tt)*) => {
            all.$kind.push($name());
        };
    }
    for_each_type!(add);
    all
}

/// Makes slow tests of a message of over 4 GiB, for rows of the catalogue.
#[macro_export]
macro_rules! huge {
    ($check:ident: $($name:ident)*) => {
        #[allow(non_snake_case)]
        mod $check {$(
            #[test]
            #[ignore = "takes a minute and up to 5 GiB: `tools/checks/past-4-gib` runs it"]
            fn $name() {
                $crate::subjects::$name().$check();
            }
        )*}
    };
}
