//! The entry points of the images.
//!
//! For each type, `check_TYPE` starts its image, and `measure_TYPE` reaches only the code whose flash
//! is reported. `check_masks` is for all the masks, and `list` prints the name of every image that
//! has known answers.

#![allow(unsafe_code, reason = "the linker finds the entry points by name")]
#![allow(unused_macros, reason = "a build of one family needs only some")]

use crate::board::{exit, print};
use crate::{aeads as aead, digests as digest, primitives as primitive};
use aeadkit_calls::{Listed, for_each_mask, for_each_type, types};
use aeadkit_common::masks;
use core::hint::black_box;

/// The records of one type, which stay in flash even on AVR.
macro_rules! records {
    ($name:ident, $stem:expr) => {{
        const RECORDS: &[u8] = aeadkit_calls::answers::records($stem);
        #[cfg_attr(target_arch = "avr", unsafe(link_section = concat!(".progmem.data.", stringify!($name))))]
        static STORED: [u8; RECORDS.len()] = *RECORDS.first_chunk().expect("all of it");
        assert!(!RECORDS.is_empty(), "no known answers");
        black_box(&STORED)
    }};
}

macro_rules! with {
    (batch $type:ty, $subject:expr) => {
        $subject.with_batches::<$type>()
    };
    (pieces $type:ty, $subject:expr) => {
        $subject.with_pieces::<$type>()
    };
    ($other:ident $type:ty, $subject:expr) => {
        $subject
    };
}

macro_rules! entry_points {
    ($kind:ident $name:ident [$($capability:ident)*] $model:path) => {
        const _: () = {
            #[allow(clippy::let_and_return, clippy::redundant_locals, reason = "some words add nothing here")]
            const SUBJECT: $kind::Subject = {
                let subject = $kind::Subject::of::<types::$name>();
                $(let subject = with!($capability types::$name, subject);)*
                subject
            };

            #[unsafe(export_name = concat!("check_", stringify!($name)))]
            extern "C" fn check() -> ! {
                if const { types::$name::ROW.vectors.is_some() } {
                    // Hidden, or the calls might be inlined into frames that the meter does not see.
                    let subject = black_box(&SUBJECT);
                    subject.check(records!($name, types::$name::ROW.vectors)).report();
                }
                exit()
            }

            #[unsafe(export_name = concat!("measure_", stringify!($name)))]
            extern "C" fn measure() {
                if const { types::$name::ROW.vectors.is_some() } {
                    black_box(const { SUBJECT.measured });
                }
            }
        };
    };
}
for_each_type!(entry_points);

#[unsafe(no_mangle)]
extern "C" fn check_masks() -> ! {
    macro_rules! check {
        ($name:ident $moves:tt) => {
            primitive::check_mask(masks::$name::new, records!($name, Some(stringify!($name))));
        };
    }
    for_each_mask!(check);
    print("passed\n");
    exit()
}

#[unsafe(no_mangle)]
extern "C" fn list() -> ! {
    macro_rules! name {
        ($kind:ident $name:ident $($rest:tt)*) => {
            if const { types::$name::ROW.vectors.is_some() } {
                print(concat!(stringify!($name), "\n"));
            }
        };
    }
    for_each_type!(name);
    print("masks\n");
    exit()
}

/// An image that prints the back end which the others run on. It needs `core::fmt`, which AVR cannot run.
#[cfg(not(target_arch = "avr"))]
#[unsafe(no_mangle)]
extern "C" fn backend() -> ! {
    use core::fmt::{self, Write};

    struct Output;

    impl Write for Output {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            print(text);
            Ok(())
        }
    }

    writeln!(Output, "{}", aeadkit_common::Backend::best()).expect("printing cannot fail");
    exit()
}
