//! Opening behind `AsyncRead` and `AsyncSeek`.

use super::polled::{Input, poll_with};
use crate::Suite;
use crate::drive::Reading;
use aead::Key;
use core::task::{Context, Poll, ready};
use core::{fmt, pin::Pin};
use std::io::{self, SeekFrom};
use tokio::io::{AsyncBufRead, AsyncRead, AsyncSeek, ReadBuf};

/// Opens a stream, and seeks in it if its input can. It follows the rules of [`Reader`](crate::Reader).
///
/// Every byte that it gives is authentic, but **only a read that gives nothing shows that none is
/// missing**.
///
/// ```
/// use aeadkit_stream::{AsyncReader, DeoxysII256, Key, aead::Generate, seal};
/// use std::io::{Cursor, SeekFrom};
/// use tokio::io::{AsyncReadExt, AsyncSeekExt};
///
/// # #[tokio::main(flavor = "current_thread")]
/// # async fn main() -> std::io::Result<()> {
/// let key = Key::<DeoxysII256>::generate();
/// let file = Cursor::new(seal::<DeoxysII256>(&key, b"orders", b"attack at dawn")?);
///
/// let mut reader = AsyncReader::<DeoxysII256, _>::new(&key, b"orders", file);
/// let mut time = [0; 4];
/// reader.seek(SeekFrom::End(-4)).await?;
/// reader.read_exact(&mut time).await?;
/// assert_eq!(&time, b"dawn");
/// # Ok(())
/// # }
/// ```
///
/// A `read` that is cancelled loses nothing. A `seek` that is cancelled after it has started still
/// takes effect, as it does in tokio's `File`: the next call completes it. For an input that is not
/// `Unpin`, use `Box::pin`.
///
/// Tokio's `read_to_end` grows the caller's `Vec` without wiping it. Reserve the length beforehand if
/// no plaintext may stay in freed memory.
pub struct AsyncReader<S: Suite, R> {
    reading: Reading<S>,
    input: Input<R>,
    /// The seek that has been started and not completed.
    seeking: Option<SeekFrom>,
}

impl<S: Suite, R: AsyncRead + Unpin> AsyncReader<S, R> {
    /// Reads nothing yet. The first read or seek checks the header, and so reports a wrong key.
    ///
    /// The stream runs from where `input` is now to its end.
    pub fn new(key: &Key<S::Aead>, context: &[u8], input: R) -> Self {
        Self { reading: Reading::new(key, context), input: Input::new(input), seeking: None }
    }

    /// The input.
    pub fn get_ref(&self) -> &R {
        &self.input.inner
    }

    /// The input. Reading from it or seeking in it makes the stream look damaged.
    pub fn get_mut(&mut self) -> &mut R {
        &mut self.input.inner
    }

    /// Returns the input, which may have been read ahead.
    pub fn into_inner(self) -> R {
        self.input.inner
    }

    #[inline]
    fn poll_started_seek(&mut self, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        let Some(to) = self.seeking else { return Poll::Ready(Ok(())) };
        let outcome =
            ready!(poll_with(&mut self.input, context, |input| self.reading.seek(input, to)));
        self.seeking = None;
        Poll::Ready(outcome.map(drop))
    }
}

impl<S: Suite, R: AsyncRead + Unpin> AsyncRead for AsyncReader<S, R> {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        ready!(self.poll_started_seek(context))?;
        let Self { reading, input, .. } = self.get_mut();
        if let unread @ [_, ..] = reading.engine.unread() {
            let len = unread.len().min(buffer.remaining());
            buffer.put_slice(&unread[..len]);
            reading.engine.consume(len);
            return Poll::Ready(Ok(()));
        }
        poll_with(input, context, |input| {
            reading.engine.check()?;
            let request = reading.request(buffer.remaining() as u64, false);
            while buffer.remaining() > 0 {
                let Some(len) = reading.prepare(input, request)? else { break };
                // Only as much of a large buffer is initialised as can be filled now.
                let output = buffer.initialize_unfilled_to(len.min(buffer.remaining()));
                if let given @ 1.. = reading.engine.give(output) {
                    buffer.advance(given);
                    break;
                }
            }
            Ok(())
        })
    }
}

impl<S: Suite, R: AsyncRead + Unpin> AsyncBufRead for AsyncReader<S, R> {
    fn poll_fill_buf(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<io::Result<&[u8]>> {
        ready!(self.poll_started_seek(context))?;
        let Self { reading, input, .. } = self.get_mut();
        ready!(poll_with(input, context, |input| reading.fill(input)))?;
        Poll::Ready(Ok(reading.engine.unread()))
    }

    fn consume(mut self: Pin<&mut Self>, len: usize) {
        self.reading.engine.consume(len);
    }
}

/// Positions count plaintext. A seek from the end opens the last chunk, so the length that it gives
/// is authentic. Other seeks open nothing, and may go beyond the end. One that fails moves nothing.
impl<S: Suite, R: AsyncRead + AsyncSeek + Unpin> AsyncSeek for AsyncReader<S, R> {
    fn start_seek(mut self: Pin<&mut Self>, to: SeekFrom) -> io::Result<()> {
        if self.seeking.is_some() {
            return Err(io::Error::other("an earlier seek has not completed"));
        }
        self.input.allow_seeks();
        self.seeking = Some(to);
        Ok(())
    }

    fn poll_complete(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<u64>> {
        ready!(self.poll_started_seek(context))?;
        self.reading.engine.check()?;
        Poll::Ready(Ok(self.reading.engine.position()))
    }
}

impl<S: Suite, R> fmt::Debug for AsyncReader<S, R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (mut fields, position) =
            (f.debug_struct("AsyncReader"), self.reading.engine.position());
        fields.field("suite", &S::NAME).field("position", &position).finish_non_exhaustive()
    }
}
