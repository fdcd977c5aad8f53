//! Turns the table into types, impls and the macro that lists them.

/// Defines the catalogue. `table.rs` describes the syntax. `$d` is a dollar sign, which a macro
/// needs in order to define another.
macro_rules! catalogue {
    ($d:tt $($family:ident if $feature:literal in $package:ident {$(
        $kind:ident $adapter:ident $shared:tt {$(
            $name:ident $(= $type:ty)? [$($capability:ident)*] $model:path $(, $fact:ident = $value:expr)*;
        )*}
    )*})*) => {
        /// Every type, under the name of its row.
        pub mod types {
            $(#[cfg(feature = $feature)] pub use super::$family::listed::*;)*
        }

        $(
            #[cfg(feature = $feature)]
            #[allow(unused_imports, reason = "each family needs only some")]
            mod $family {
                use super::*;
                use crate::traits::{Direction::*, *};
                use aead::array::{Array, typenum::Unsigned};
                use aeadkit_common::{Backend, WithBackend};

                pub mod listed {
                    use aead::consts::*;
                    use $package::*;
                    $($(alias!($package $name $($type)?);)*)*
                }

                $($(
                    impl Listed for listed::$name {
                        const ROW: Row = row!($name $shared $($fact = $value),*);
                    }
                    adapter!($adapter listed::$name);
                    $(capability!($capability listed::$name);)*
                )*)*
            }

            #[cfg(feature = $feature)]
            #[doc(hidden)]
            #[macro_export]
            macro_rules! $family {
                ($d each:ident) => {
                    $($($d each! { $kind $name [$($capability)*] $model })*)*
                };
            }

            #[cfg(not(feature = $feature))]
            #[doc(hidden)]
            #[macro_export]
            macro_rules! $family {
                ($d each:ident) => {};
            }
        )*

        /// Calls `each! { FAMILY }` for every family. This crate has a macro of each such name, which is
        /// `for_each_type` for that family alone.
        #[macro_export]
        macro_rules! for_each_family {
            ($d each:ident) => {
                $($d each! { $family })*
            };
        }

        /// Calls `each! { KIND NAME [CAPABILITIES] MODEL }` for every type of the families that are
        /// enabled, as items or as statements. The type itself is `types::NAME`.
        #[macro_export]
        macro_rules! for_each_type {
            ($d each:ident) => {
                $(::aeadkit_calls::$family! { $d each })*
            };
        }
    };
}

#[allow(unused_macros, reason = "a build may have no family")]
macro_rules! alias {
    ($package:ident $name:ident) => {
        pub use $package::$name;
    };
    ($package:ident $name:ident $type:ty) => {
        #[doc = concat!("`", stringify!($type), "`")]
        pub type $name = $type;
    };
}

#[allow(unused_macros, reason = "a build may have no family")]
macro_rules! row {
    ($name:ident ($($shared:ident = $common:expr),*) $($fact:ident = $value:expr),*) => {{
        #[allow(unused_mut)]
        let mut row = Row::named(stringify!($name));
        $(row.$shared = $common;)*
        $(row.$fact = $value;)*
        row
    }};
}
