//! The async types on a real runtime, over tokio's own files and pipes.

use crate::support::stream_result;
use crate::support::suites::{CONTEXT, key, message, model};
use crate::without_hanging;
use aeadkit_stream::{AsconAead128, AsyncReader, AsyncWriter, Error};
use std::io::SeekFrom;
use std::pin::pin;
use std::task::{Context, Waker};
use tokio::io::{AsyncReadExt, AsyncSeekExt, AsyncWriteExt};

type S = AsconAead128;

fn run(test: impl Future<Output = ()> + Send + 'static) {
    without_hanging(|| {
        tokio::runtime::Builder::new_current_thread().build().unwrap().block_on(test)
    });
}

#[test]
fn a_stream_passes_between_tasks_through_a_narrow_pipe() {
    run(async {
        let (near, far) = tokio::io::duplex(1000);
        let sending = tokio::spawn(async {
            let mut writer = AsyncWriter::<S, _>::new(&key::<S>(), CONTEXT, near)?;
            writer.write_all(message(1 << 20)).await?;
            writer.shutdown().await
        });
        let mut opened = Vec::new();
        AsyncReader::<S, _>::new(&key::<S>(), CONTEXT, far).read_to_end(&mut opened).await.unwrap();
        sending.await.unwrap().unwrap();
        assert!(opened == message(1 << 20));
    });
}

#[test]
fn a_file_is_read_by_ranges_after_cancelled_reads_and_seeks() {
    run(async {
        let (plain, mut range) = (message(1 << 20), vec![0; 30_000]);
        let mut file = tokio::fs::File::from_std(tempfile::tempfile().unwrap());
        file.write_all(&model::<S>().seal(plain)).await.unwrap();
        file.rewind().await.unwrap();
        let mut reader = AsyncReader::<S, _>::new(&key::<S>(), CONTEXT, file);
        let context = || Context::from_waker(Waker::noop());
        for back in [30_000, 1 << 20, 500_000, 777_777] {
            _ = pin!(reader.read(&mut range)).poll(&mut context());
            _ = pin!(reader.seek(SeekFrom::End(-(back as i64)))).poll(&mut context());
            reader.read_exact(&mut range).await.unwrap();
            assert!(plain[plain.len() - back..].starts_with(&range));
        }
    });
}

#[test]
fn the_first_read_reports_a_wrong_key() {
    run(async {
        let sealed = model::<S>().seal(b"");
        let mut reader = AsyncReader::<S, _>::new(&key::<S>(), b"other", &sealed[..]);
        assert_eq!(stream_result(reader.read_u8().await), Err(Error::WrongKey));
    });
}
