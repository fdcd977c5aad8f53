//! Lets the loops of `drive` use an async input or output.

use core::pin::Pin;
use core::task::{Context, Poll, ready};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use tokio::io::{AsyncRead, AsyncSeek, AsyncWrite, ReadBuf};

/// An async input or output during one poll. `Pending` comes out of it as `WouldBlock`.
pub struct Polled<'a, 'b, T> {
    inner: &'a mut T,
    context: &'a mut Context<'b>,
    is_pending: bool,
}

/// Runs `work`, and turns the `WouldBlock` that stands for `Pending` back into it.
pub fn poll_with<T, V>(
    inner: &mut T,
    context: &mut Context<'_>,
    work: impl FnOnce(&mut Polled<'_, '_, T>) -> io::Result<V>,
) -> Poll<io::Result<V>> {
    let mut polled = Polled { inner, context, is_pending: false };
    match work(&mut polled) {
        Err(_) if polled.is_pending => Poll::Pending,
        outcome => Poll::Ready(outcome),
    }
}

impl<T> Polled<'_, '_, T> {
    fn call<V>(
        &mut self,
        poll: impl FnOnce(&mut T, &mut Context<'_>) -> Poll<io::Result<V>>,
    ) -> io::Result<V> {
        let poll = poll(self.inner, self.context);
        self.is_pending = poll.is_pending();
        match poll {
            Poll::Ready(outcome) => outcome,
            Poll::Pending => Err(ErrorKind::WouldBlock.into()),
        }
    }
}

impl<W: AsyncWrite + Unpin> Write for Polled<'_, '_, W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.call(|output, context| Pin::new(output).poll_write(context, bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.call(|output, context| Pin::new(output).poll_flush(context))
    }
}

/// An input that can seek once it has been seen to. A read after a seek that failed must move the
/// input back, although `AsyncRead` does not know that it can.
pub struct Input<R> {
    pub inner: R,
    poll_seek: fn(&mut Self, &mut Context<'_>, SeekFrom) -> Poll<io::Result<u64>>,
    /// The seek that `inner` has started and not completed.
    started: Option<SeekFrom>,
}

impl<R> Input<R> {
    pub fn new(inner: R) -> Self {
        let poll_seek =
            |_: &mut _, _: &mut Context<'_>, _| Poll::Ready(Err(ErrorKind::Unsupported.into()));
        Self { inner, poll_seek, started: None }
    }
}

impl<R: AsyncSeek + Unpin> Input<R> {
    pub fn allow_seeks(&mut self) {
        self.poll_seek = Self::poll_seek;
    }

    fn poll_seek(&mut self, context: &mut Context<'_>, to: SeekFrom) -> Poll<io::Result<u64>> {
        if self.started != Some(to) {
            // An input such as tokio's `File` refuses a seek while an earlier call is in flight.
            ready!(self.poll_complete(context))?;
            Pin::new(&mut self.inner).start_seek(to)?;
            self.started = Some(to);
        }
        self.poll_complete(context)
    }

    fn poll_complete(&mut self, context: &mut Context<'_>) -> Poll<io::Result<u64>> {
        let outcome = ready!(Pin::new(&mut self.inner).poll_complete(context));
        self.started = None;
        Poll::Ready(outcome)
    }
}

impl<R: AsyncRead + Unpin> Read for Polled<'_, '_, Input<R>> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut buffer = ReadBuf::new(buffer);
        self.call(|input, context| Pin::new(&mut input.inner).poll_read(context, &mut buffer))?;
        Ok(buffer.filled().len())
    }
}

impl<R> Seek for Polled<'_, '_, Input<R>> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.call(|input, context| (input.poll_seek)(input, context, to))
    }
}
