//! Runs the conformance suite on every type of the catalogue.
#![allow(non_snake_case, reason = "each module has its type's name")]

mod listing;
mod outside;

macro_rules! tests {
    ($name:ident: $($check:ident)*) => {
        mod $name {
            use aeadkit_suite::subjects::$name as subject;

            /// A type with no known answers of its own is checked only against the model.
            #[test]
            fn answers() {
                if subject().row.vectors.is_some() {
                    subject().vectors();
                }
                subject().model();
            }

            $(
                #[test]
                fn $check() {
                    subject().$check();
                }
            )*
        }
    };
}

/// Each capability has a check of its own name.
macro_rules! conformance {
    (aead $name:ident [$($capability:ident)*] $model:path) => {
        tests! { $name:
            every_length every_offset guard_pages constant_memory key
            tampering wrong_lengths growing_buffers full_buffers length_limit $($capability)*
        }
    };
    (digest $name:ident [$($capability:ident)*] $model:path) => {
        tests! { $name: every_length wiped $($capability)* }
    };
    (primitive $name:ident [$($capability:ident)*] $model:path) => {
        tests! { $name: every_length $($capability)* }
    };
}
aeadkit_calls::for_each_type!(conformance);
