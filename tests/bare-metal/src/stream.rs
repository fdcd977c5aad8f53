//! The core of `aeadkit-stream`, with one chunk of RAM. Its images are for the Cortex-M4.

#![allow(unsafe_code, reason = "the linker finds the entry points by name")]

use crate::board::{Meter, exit};
use aead::{Key, array::Array};
use aeadkit_calls::SplitMix;
use aeadkit_stream::{AsconAead128, DeoxysII128, DeoxysII256};
use aeadkit_stream::{CHUNK_LEN, Error, InOrderOpener, Opener, Suite, hazmat};
use sha2::{Digest, Sha256};

/// Keeps `work` out of the caller's frame, which the meter does not see.
#[inline(never)]
fn in_own_frame<R>(work: impl FnOnce() -> R) -> R {
    work()
}

/// Seals the stream of one sweep line, and opens each chunk as it comes. A forged last one must fail.
fn check_line<S: Suite>(line: &str, buffer: &mut [u8], meter: &mut Meter) {
    let mut fields = line.split(' ');
    let [seed, context_len, len, expected] = [10, 10, 10, 16].map(|radix| {
        u64::from_str_radix(fields.next().expect("a field"), radix).expect("a number")
    });
    let mut inputs = SplitMix::new(seed);
    let key: Key<S::Aead> = Array::from_fn(|_| inputs.byte());
    let (salt, context) = (&mut [0; 24], &mut [0; 200][..context_len as usize]);
    inputs.fill(salt);
    inputs.fill(context);

    let mut sealer =
        meter.run(|| in_own_frame(|| hazmat::sealer_with_salt::<S>(&key, context, salt)));
    let header = *sealer.header();
    assert!(Opener::<S>::new(&key, b"other", &header).err() == Some(Error::WrongKey));
    let opener = meter.run(|| in_own_frame(|| InOrderOpener::<S>::new(&key, context, &header)));
    let (mut opener, mut hash) = (opener.expect("the right key"), Sha256::new_with_prefix(header));

    let last = len / CHUNK_LEN as u64;
    for index in 0..=last {
        let len = if index < last { CHUNK_LEN } else { len as usize % CHUNK_LEN };
        let mut plaintext = inputs.clone();
        inputs.fill(&mut buffer[..len]);
        assert!(opener.finish() == Err(Error::CutOff));
        let sealed = meter.run(|| in_own_frame(|| sealer.seal_chunk(buffer, len).map(<[u8]>::len)));
        let chunk = &mut buffer[..sealed.expect("room")];
        hash.update(&*chunk);
        let opened = meter.run(|| in_own_frame(|| opener.open_chunk(chunk).map(<[u8]>::len)));
        assert!(
            opened == Ok(len) && chunk[..len].iter().all(|&byte| byte == plaintext.byte()),
            "{line}"
        );
    }
    assert!(hash.finalize()[..8] == expected.to_be_bytes(), "wrong for {line}");
    assert!(opener.finish().is_ok());

    let opener = meter.run(|| in_own_frame(|| Opener::<S>::new(&key, context, &header)));
    let opener = opener.expect("the right key");
    let forged = &mut buffer[..100];
    assert!(opener.open_chunk(last, forged) == Err(Error::Damaged { chunk: last, is_last: true }));
    assert!(forged[..100 - 16] == [0; 100 - 16], "a forgery's output was not zeroed");
}

/// Reports the size of a sealer, and the deepest stack of any call.
fn check<S: Suite>(sweep: &str) -> ! {
    let (buffer, mut meter) = (&mut [0; CHUNK_LEN + 16], Meter::default());
    let lines = sweep.lines().filter(|line| !line.starts_with('#'));
    assert!(lines.map(|line| check_line::<S>(line, buffer, &mut meter)).count() > 0);
    semihosting::println!("passed\n{} {}", size_of::<aeadkit_stream::Sealer<S>>(), meter.deepest());
    exit()
}

macro_rules! entry_points {
    ($($suite:ident)*) => {$(
        const _: () = {
            #[unsafe(export_name = concat!("check_Stream", stringify!($suite)))]
            extern "C" fn entry() -> ! {
                check::<$suite>(include_str!(concat!("../../vectors/Stream", stringify!($suite), ".sweep")))
            }
        };
    )*};
}
entry_points!(AsconAead128 DeoxysII128 DeoxysII256);
