//! Wycheproof's cases over AES-GCM, from the folder `AEADKIT_PUBLIC_KATS`.

use crate::support::stream_result;
use aeadkit_stream::{Cobblestone128, Cobblestone256, Error, Key, Reader, Suite, hazmat};
use serde_json::Value;
use sha2::{Digest, Sha512};
use std::io::{Cursor, Read, Seek, SeekFrom, Write};

fn check<S: Suite>(case: &Value) {
    let bytes = |field: &str| hex::decode(case[field].as_str().unwrap()).unwrap();
    let has = |flag: &str| case["flags"].as_array().unwrap().contains(&flag.into());
    let (id, is_valid) = (&case["tcId"], case["result"] == "valid");
    let sealed = miniz_oxide::inflate::decompress_to_vec_zlib(&bytes("ct")).unwrap();
    let (key, context) = (Key::<S::Aead>::try_from(&bytes("key")[..]), bytes("ctx"));
    assert_eq!(key.is_err(), has("InvalidKeySize"), "{id}");
    let Ok(key) = key else { return };

    let open = || stream_result(Reader::<S, _>::new(&key, &context, Cursor::new(&sealed[..])));
    if has("HeaderFailure") {
        let expected = if has("Truncation") { Error::CutOff } else { Error::WrongKey };
        return assert_eq!(open().err(), Some(expected), "{id}");
    }
    let (mut reader, mut opened) = (open().unwrap(), Vec::new());
    assert_eq!(reader.read_to_end(&mut opened).is_ok(), is_valid, "{id}");
    assert_eq!(reader.read(&mut [0]).ok(), is_valid.then_some(0), "{id}");
    if is_valid || has("PartialPlaintext") {
        assert_eq!(opened.len(), case["msgLength"], "{id}");
        assert_eq!(Sha512::digest(&opened)[..], bytes("msgSha512"), "{id}");
    } else {
        assert!(opened.is_empty(), "{id}");
    }

    let has_end = is_valid || has("ValidFinalChunk");
    assert_eq!(open().unwrap().seek(SeekFrom::End(0)).is_ok(), has_end, "{id}");
    let mut reader = open().unwrap();
    reader.seek(SeekFrom::Start(1 << 40)).unwrap();
    assert_eq!(reader.read(&mut [0]).ok(), has_end.then_some(0), "{id}");
    if !is_valid {
        let mut reader = open().unwrap();
        reader.seek(SeekFrom::Start(opened.len() as u64)).unwrap();
        return assert!(reader.read(&mut [0]).is_err(), "{id}");
    }

    for back in [0, 1, 16384, 16385, 40000].map(|back| back.min(opened.len())) {
        let (start, mut tail) = (opened.len() - back, Vec::new());
        assert_eq!(reader.seek(SeekFrom::End(-(back as i64))).unwrap(), start as u64, "{id}");
        reader.read_to_end(&mut tail).unwrap();
        assert!(tail == opened[start..], "{id}");
    }
    let salt = sealed.first_chunk().unwrap();
    let mut writer = hazmat::writer_with_salt::<S, _>(&key, &context, salt, Vec::new());
    writer.write_all(&opened).unwrap();
    assert!(writer.finish().unwrap() == sealed, "{id}");
}

fn check_file<S: Suite>(text: &str) {
    let file: Value = serde_json::from_str(text).unwrap();
    let groups = file["testGroups"].as_array().unwrap();
    assert!(groups.iter().all(|group| group["aead"] == S::NAME && group["sha"] == "SHA-512"));
    let cases = groups.iter().flat_map(|group| group["tests"].as_array().unwrap());
    assert_eq!(cases.map(check::<S>).count(), 35);
}

/// This is marked `ignore` because a test that returned early for lack of the files would be reported
/// as passed.
#[test]
#[ignore = "not run: it needs AEADKIT_PUBLIC_KATS, and tools/checks/public-answers runs it"]
fn all_70_cases_pass() {
    let read = |bits| {
        let file = format!("c2sp_chunked_encryption_aes_{bits}_gcm_test.json");
        aeadkit_suite::vectors::public(&file)
    };
    check_file::<Cobblestone128>(&read(128));
    check_file::<Cobblestone256>(&read(256));
}
