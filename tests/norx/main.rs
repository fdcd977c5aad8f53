//! NORX.

use aead::inout::InOutBuf;
use aeadkit_norx::*;
use aeadkit_suite::backends;
use aeadkit_suite::conformance::Subject;
use aeadkit_suite::keys::{check_wiped, keyed};
use aeadkit_suite::models::norx::{Instance, norx};
use aeadkit_suite::random::{Bytes, for_all};
use aeadkit_suite::vectors::{self, Inputs};

aeadkit_suite::huge!(huge_in_pieces: Norx32_4_1);
aeadkit_suite::huge!(huge_in_one_call: Norx64_4_4 Norx64_4_0);

#[test]
fn the_model_has_the_right_permutation() {
    for bits in [32, 64] {
        for row in vectors::rows(&format!("Norx{bits}F.block")) {
            let instance = Instance { bits, rounds: row.number(0), lanes: 1 };
            let mut state = instance.words(&row.bytes(1)).try_into().unwrap();
            instance.permute(&mut state);
            assert_eq!(state[..], instance.words(&row.bytes(2)));
        }
    }
}

/// Instances without a name: the ends of both ranges, and degrees that fill no vector evenly.
#[test]
fn any_instance_agrees_with_the_model() {
    macro_rules! check {
        ($($word:ty, $bits:literal, $l:literal, $p:literal;)*) => {$(
            let mut subject = Subject::unlisted::<Norx<$word, $l, $p>>(norx::<$bits, $l, $p>);
            subject.can.pieces::<Norx<$word, $l, $p>>();
            subject.row.widest_batch = ($p * $bits).max(768);
            subject.model();
            subject.pieces();
        )*};
    }
    check! {
        u32, 32, 1, 255;
        u32, 32, 3, 7;
        u64, 64, 5, 3;
        u64, 64, 1, 13;
    }
    check_trailer::<u64, 63, 2>(&Inputs::generate(1, [32, 32, 5, 300]), b"trailer");
}

#[test]
#[cfg(all(target_os = "linux", target_pointer_width = "64"))]
#[allow(unsafe_code)]
fn the_methods_with_a_trailer_keep_the_limit() {
    if aeadkit_suite::thinning() > 1 {
        return aeadkit_suite::skipped("192 GiB of address space, which is slow to emulate");
    }
    // These pages take no memory, and writing to one would fault.
    let mut pages = region::alloc(48 << 32, region::Protection::READ).unwrap();
    let (start, len) = (pages.as_mut_ptr::<u8>(), pages.len());
    // SAFETY: the pages are mapped, and a refused call does not touch them.
    let buffer = || unsafe { InOutBuf::from_raw(start, start, len) };
    let (cipher, zeros) = (Norx::<u32, 4, 0>::new(&[7; 16].into()), Default::default());
    assert_eq!(cipher.encrypt_with_trailer(&zeros, b"", buffer(), b""), Err(Error));
    assert_eq!(cipher.decrypt_with_trailer(&zeros, b"", buffer(), b"", &zeros), Err(Error));
}

/// Checks one message with a trailer, in both directions, and returns what the model makes of it.
fn check_trailer<W: Word, const L: usize, const P: usize>(
    inputs: &Inputs,
    trailer: &[u8],
) -> Vec<u8> {
    let expected =
        Instance { bits: 8 * size_of::<W>(), rounds: L, lanes: P }.encrypt(inputs, trailer);
    let Inputs { key, nonce, ad, message } = inputs;
    let nonce = nonce[..].try_into().unwrap();
    for backend in backends() {
        let (cipher, mut body) = (keyed::<Norx<W, L, P>>(key, backend), message.clone());
        let tag =
            cipher.encrypt_with_trailer(nonce, ad, body.as_mut_slice().into(), trailer).unwrap();
        assert_eq!([&body[..], &tag].concat(), expected, "{backend}, {inputs}");

        let open = |header: &[u8], trailer: &[u8]| {
            let mut output = vec![0xee; body.len()];
            let buffer = InOutBuf::new(&body, &mut output).unwrap();
            (cipher.decrypt_with_trailer(nonce, header, buffer, trailer, &tag), output)
        };
        let refused = (Err(Error), vec![0; body.len()]);
        assert_eq!(open(ad, trailer), (Ok(()), message.clone()), "{backend}");
        assert_eq!(open(ad, &[trailer, &[0]].concat()), refused, "{backend}");
        if ad != trailer {
            assert_eq!(open(trailer, ad), refused, "{backend}");
        }
    }
    expected
}

#[test]
fn trailers_give_the_known_answers() {
    for row in vectors::rows("NorxTrailer.block") {
        let check = match &row.0[0][..] {
            "Norx64_4_1" => check_trailer::<u64, 4, 1>,
            "Norx32_4_1" => check_trailer::<u32, 4, 1>,
            "Norx64_6_1" => check_trailer::<u64, 6, 1>,
            "Norx32_6_1" => check_trailer::<u32, 6, 1>,
            "Norx64_4_4" => check_trailer::<u64, 4, 4>,
            "Norx64_6_4" => check_trailer::<u64, 6, 4>,
            "Norx32_6_4" => check_trailer::<u32, 6, 4>,
            "Norx32_4_4" => check_trailer::<u32, 4, 4>,
            "Norx64_4_2" => check_trailer::<u64, 4, 2>,
            "Norx64_4_0" => check_trailer::<u64, 4, 0>,
            other => panic!("no instance {other}"),
        };
        let [key, nonce, ad, message, trailer, output] = [1, 2, 3, 4, 5, 6].map(|i| row.bytes(i));
        assert_eq!(check(&Inputs { key, nonce, ad, message }, &trailer), output);
    }
}

#[test]
fn every_byte_of_the_tag_counts_with_a_trailer() {
    let (cipher, nonce) = (Norx32_4_1::new(&[7; 16].into()), Default::default());
    let tag = cipher.encrypt_with_trailer(&nonce, b"", (&mut [][..]).into(), b"trailer").unwrap();
    for at in 0..tag.len() {
        let mut forged = tag;
        forged[at] ^= 1;
        let verdict =
            cipher.decrypt_with_trailer(&nonce, b"", (&mut [][..]).into(), b"trailer", &forged);
        assert_eq!(verdict, Err(Error));
    }
}

#[test]
fn trailers_agree_with_the_model() {
    for_all(60, (0..u64::MAX, 0..300_usize, 0..500_usize), |(seed, trailer_len, len)| {
        let trailer = Bytes::new(!seed).vec(trailer_len);
        let inputs =
            |size| Inputs::generate(seed, [size, size, seed as usize % 3, len >> (seed % 10)]);
        check_trailer::<u32, 4, 1>(&inputs(16), &trailer);
        check_trailer::<u64, 4, 4>(&inputs(32), &trailer);
    });
}

#[test]
fn an_unfinished_message_is_wiped() {
    let cipher = Norx64_4_4::new(&[7; 32].into());
    check_wiped(|seed| {
        let mut encryptor = cipher.encryptor(&Bytes::new(seed).array().into(), &[]).unwrap();
        encryptor.update(&Bytes::new(seed).vec(150), &mut [0; 96]).unwrap();
        encryptor
    });
}
