//! Puts the async types behind `std::io`'s traits, and cancels every future that is not ready at once.

use std::io::{self, BufRead, ErrorKind, Read, Seek, SeekFrom, Write};
use std::pin::{Pin, pin};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::task::{Context, Poll, Wake, Waker};
use tokio::io::{AsyncBufRead, AsyncSeek, AsyncWrite};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncSeekExt, AsyncWriteExt};

pub struct Cancelling<T>(pub T);

struct Woken(AtomicBool);

impl Wake for Woken {
    fn wake(self: Arc<Self>) {
        self.0.store(true, SeqCst);
    }
}

/// Polls `future` once and drops it. `Pending` becomes `WouldBlock`.
pub fn poll_once<T>(future: impl Future<Output = io::Result<T>>) -> io::Result<T> {
    let woken = Arc::new(Woken(AtomicBool::new(false)));
    match pin!(future).poll(&mut Context::from_waker(&Waker::from(Arc::clone(&woken)))) {
        Poll::Ready(outcome) => {
            let is_leaked =
                outcome.as_ref().is_err_and(|error| error.kind() == ErrorKind::WouldBlock);
            assert!(!is_leaked, "`Pending` came out as an error");
            outcome
        }
        Poll::Pending => {
            assert!(woken.0.load(SeqCst), "nothing would wake the task");
            Err(ErrorKind::WouldBlock.into())
        }
    }
}

impl<T: AsyncBufRead + Unpin> Read for Cancelling<T> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        poll_once(self.0.read(buffer))
    }
}

impl<T: AsyncBufRead + Unpin> BufRead for Cancelling<T> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        poll_once(self.0.fill_buf())
    }

    fn consume(&mut self, len: usize) {
        Pin::new(&mut self.0).consume(len);
    }
}

/// A cancelled seek still takes effect. So this does not repeat it, but asks for the position until
/// that call completes.
impl<T: AsyncSeek + Unpin> Seek for Cancelling<T> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let mut outcome = poll_once(self.0.seek(to));
        for _ in 0..1_000_000 {
            if !outcome.as_ref().is_err_and(|error| error.kind() == ErrorKind::WouldBlock) {
                return outcome;
            }
            outcome = poll_once(self.0.stream_position());
        }
        panic!("a seek makes no progress");
    }
}

impl<T: AsyncWrite + Unpin> Write for Cancelling<T> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        poll_once(self.0.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        poll_once(self.0.flush())
    }
}
