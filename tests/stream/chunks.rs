//! The calls that seal or open one chunk at a time, and those that compute lengths.

use crate::support::sealing::seal_by_chunks;
use crate::support::suites::{CONTEXT, SALT, TagFirstSuite, key, message, model};
use aead::rand_core::{TryCryptoRng, TryRng};
use aeadkit_stream::{AsconAead128, InOrderOpener, Key, chunk_offset, opened_len, sealed_len};
use aeadkit_stream::{CHUNK_LEN, DeoxysII128, Error, HEADER_LEN, Opener, Sealer, Suite, hazmat};

type S = DeoxysII128;
const SEALED_CHUNK_LEN: usize = CHUNK_LEN + 16;

fn sealer<S: Suite>() -> Sealer<S> {
    hazmat::sealer_with_salt(&key::<S>(), CONTEXT, &SALT)
}

fn opener<S: Suite>() -> Opener<S> {
    Opener::new(&key::<S>(), CONTEXT, sealer::<S>().header()).unwrap()
}

#[test]
fn a_chunk_opens_alone_and_only_in_its_place() {
    fn check<S: Suite>() {
        let plain = message(2 * CHUNK_LEN + 7);
        let sealed = seal_by_chunks(sealer::<S>(), plain);
        assert!(sealed == model::<S>().seal(plain));
        for (index, text) in plain.chunks(CHUNK_LEN).enumerate().rev() {
            let chunk = &sealed[chunk_offset::<S>(index as u64).unwrap() as usize..];
            let [mut chunk, mut moved] = [(); 2].map(|()| chunk[..text.len() + 16].to_vec());
            assert!(opener::<S>().open_chunk(index as u64, &mut chunk) == Ok(text));
            let damage = Error::Damaged { chunk: 9, is_last: index == 2 };
            assert_eq!(opener::<S>().open_chunk(9, &mut moved), Err(damage));
            assert!(moved.iter().filter(|&&byte| byte == 0).count() >= text.len());
        }
    }
    check::<S>();
    check::<TagFirstSuite>();
}

#[test]
fn every_bit_of_the_header_and_the_context_counts() {
    let (key, header) = (key::<S>(), *sealer::<S>().header());
    for bit in 0..8 * HEADER_LEN {
        let mut header = header;
        header[bit / 8] ^= 1 << (bit % 8);
        assert_eq!(Opener::<S>::new(&key, CONTEXT, &header).err(), Some(Error::WrongKey));
    }
    for context in [&b""[..], b"context\0", b"Context"] {
        assert_eq!(Opener::<S>::new(&key, context, &header).err(), Some(Error::WrongKey));
    }
    assert_eq!(Opener::<S>::new(&[0; 16].into(), CONTEXT, &header).err(), Some(Error::WrongKey));
    assert_eq!(Opener::<TagFirstSuite>::new(&key, CONTEXT, &header).err(), Some(Error::WrongKey));
}

#[test]
fn a_wrong_call_is_refused_and_changes_nothing() {
    let (mut sealer, buffer) = (sealer::<S>(), &mut [0; SEALED_CHUNK_LEN + 1]);
    for (room, len) in [
        (SEALED_CHUNK_LEN + 1, CHUNK_LEN + 1),
        (SEALED_CHUNK_LEN - 1, CHUNK_LEN),
        (15, 0),
        (16, usize::MAX),
    ] {
        assert_eq!(sealer.seal_chunk(&mut buffer[..room], len), Err(Error::ChunkSize));
    }
    assert_eq!(sealer.seal_chunk(buffer, 3).unwrap(), model::<S>().chunk(0, &[0; 3]));
    for len in [0, CHUNK_LEN] {
        assert_eq!(sealer.seal_chunk(buffer, len), Err(Error::Finished));
    }
    assert_eq!(opener::<S>().open_chunk(0, buffer), Err(Error::ChunkSize));
    for len in [0, 15] {
        assert_eq!(opener::<S>().open_chunk(0, &mut buffer[..len]), Err(Error::CutOff));
    }
}

#[test]
fn there_are_at_most_2_to_the_38_chunks() {
    let open = |index| opener::<S>().open_chunk(index, &mut model::<S>().chunk(index, b"")).err();
    for index in [255, 256, 1 << 32, (1 << 38) - 1] {
        assert_eq!(open(index), None);
    }
    for index in [1 << 38, u64::MAX] {
        assert_eq!(open(index), Some(Error::TooLong));
        assert_eq!(chunk_offset::<S>(index), Err(Error::TooLong));
    }
    let longest = 56 + (1 << 38) * SEALED_CHUNK_LEN as u64 - 1;
    assert_eq!(sealed_len::<S>((1 << 52) - 1), Ok(longest));
    assert_eq!(opened_len::<S>(longest), Ok((1 << 52) - 1));
    for too_long in [sealed_len::<S>(1 << 52), opened_len::<S>(longest + 1), opened_len::<S>(!0)] {
        assert_eq!(too_long, Err(Error::TooLong));
    }
}

#[test]
fn a_batch_that_reaches_past_the_last_index_still_checks_the_chunks_before_it() {
    let (first, mut output) = ((1 << 38) - 3, vec![0; 5 * CHUNK_LEN]);
    let outcome =
        opener::<AsconAead128>().open_chunks(first, message(5 * SEALED_CHUNK_LEN), &mut output);
    assert_eq!(outcome, Err(Error::Damaged { chunk: first, is_last: false }));
}

#[test]
fn a_length_that_no_stream_has_is_cut_off() {
    let mut lengths = (0..).map(|len| (len, sealed_len::<S>(len).unwrap())).peekable();
    for len in 0..3 * SEALED_CHUNK_LEN as u64 {
        let expected = lengths.next_if(|&(_, sealed)| sealed == len).map(|(opened, _)| opened);
        assert_eq!(opened_len::<S>(len), expected.ok_or(Error::CutOff));
    }
}

#[test]
fn the_salt_comes_from_the_source_of_randomness() {
    struct Fixed(Option<u8>);
    impl TryCryptoRng for Fixed {}
    impl TryRng for Fixed {
        type Error = std::fmt::Error;
        fn try_next_u32(&mut self) -> Result<u32, Self::Error> {
            Err(std::fmt::Error)
        }
        fn try_next_u64(&mut self) -> Result<u64, Self::Error> {
            Err(std::fmt::Error)
        }
        fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Self::Error> {
            self.0.map(|byte| bytes.fill(byte)).ok_or(std::fmt::Error)
        }
    }
    let from = |byte| Sealer::<S>::from_rng(&key::<S>(), CONTEXT, &mut Fixed(byte));
    assert_eq!(from(Some(SALT[0])).unwrap().header(), sealer::<S>().header());
    assert_eq!(from(None).err(), Some(Error::NoRandomness));
    let [a, b] = [(); 2].map(|()| *Sealer::<S>::new(&key::<S>(), CONTEXT).unwrap().header());
    assert_ne!(a[..24], b[..24]);
}

#[test]
fn keys_are_wiped_and_never_printed() {
    let sealer = |seed| hazmat::sealer_with_salt::<S>(&[seed as u8; 16].into(), b"", &SALT);
    aeadkit_suite::keys::check_wiped(|seed| {
        Opener::<S>::new(&[seed as u8; 16].into(), b"", sealer(seed).header()).unwrap()
    });
    assert_eq!(format!("{:?}", sealer(1)), r#"Sealer { suite: "AEADKIT_DEOXYS_II_128", .. }"#);
    assert_eq!(format!("{:?}", opener::<S>()), r#"Opener { suite: "AEADKIT_DEOXYS_II_128", .. }"#);
}

#[test]
fn the_callers_key_can_be_wiped() {
    aeadkit_suite::keys::check_wiped(|seed| {
        zeroize::Zeroizing::new(Key::<S>::from([seed as u8; 16]))
    });
}

#[test]
fn an_opener_in_order_refuses_a_cut_and_anything_after_the_end() {
    let mut sealed = model::<S>().seal(message(100_000));
    let (header, body) = sealed.split_first_chunk_mut().unwrap();
    let mut opener = InOrderOpener::<S>::new(&key::<S>(), CONTEXT, header).unwrap();
    for chunk in body.chunks_mut(SEALED_CHUNK_LEN) {
        assert_eq!(opener.finish(), Err(Error::CutOff));
        opener.open_chunk(chunk).unwrap();
    }
    assert_eq!((opener.open_chunk(&mut []), opener.finish()), (Ok(&[][..]), Ok(())));
    let extended = Error::Damaged { chunk: 6, is_last: true };
    assert_eq!(opener.open_chunk(&mut model::<S>().chunk(7, b"more")), Err(extended));
    assert_eq!(opener.finish(), Err(extended));
}
