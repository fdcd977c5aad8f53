//! Sealing behind `AsyncWrite`.

use super::polled::poll_with;
use crate::engine::{Goal, Sealing};
use crate::format::random_salt;
use crate::{Suite, drive};
use aead::Key;
use core::task::{Context, Poll, ready};
use core::{fmt, pin::Pin};
use std::io;
use tokio::io::AsyncWrite;

/// Seals what is written to it. **Call `shutdown` at the end**: a writer that is only dropped leaves
/// a stream that is cut off, and does not open.
///
/// ```
/// use aeadkit_stream::{AsyncWriter, DeoxysII256, Key, aead::Generate};
/// use tokio::io::AsyncWriteExt;
///
/// # #[tokio::main(flavor = "current_thread")]
/// # async fn main() -> std::io::Result<()> {
/// let key = Key::<DeoxysII256>::generate();
/// let mut writer = AsyncWriter::<DeoxysII256, _>::new(&key, b"orders", Vec::new())?;
/// writer.write_all(b"attack at dawn").await?;
/// writer.shutdown().await?;
///
/// let sealed = writer.into_inner();
/// assert_eq!(aeadkit_stream::open::<DeoxysII256>(&key, b"orders", &sealed)?, b"attack at dawn");
/// # Ok(())
/// # }
/// ```
///
/// A call that is cancelled or fails loses nothing: such a `write` has taken no bytes, and `flush`
/// and `shutdown` go on from where they stopped. As with any writer, a cancelled `write_all` does not
/// tell how much it wrote; `write_all_buf` does. For an output that is not `Unpin`, use `Box::pin`.
///
/// After a `fork`, use it on one side only. Both sides would seal with the same nonces.
pub struct AsyncWriter<S: Suite, W> {
    engine: Sealing<S>,
    output: W,
}

impl<S: Suite, W: AsyncWrite + Unpin> AsyncWriter<S, W> {
    /// Starts a stream, with a salt from the operating system. Nothing is written yet.
    ///
    /// `key` must be uniformly random. `context` is any bytes: it is not stored, and the stream
    /// opens only with the same ones.
    ///
    /// # Errors
    /// [`Error::NoRandomness`](crate::Error::NoRandomness).
    pub fn new(key: &Key<S::Aead>, context: &[u8], output: W) -> io::Result<Self> {
        Ok(Self { engine: Sealing::new(key, context, &random_salt()?), output })
    }

    /// The output.
    pub fn get_ref(&self) -> &W {
        &self.output
    }

    /// The output. Writing to it damages the stream.
    pub fn get_mut(&mut self) -> &mut W {
        &mut self.output
    }

    /// Returns the output, which has the whole stream only if `shutdown` has succeeded.
    pub fn into_inner(self) -> W {
        self.output
    }

    fn poll_send(&mut self, context: &mut Context<'_>, goal: Goal) -> Poll<io::Result<()>> {
        poll_with(&mut self.output, context, |output| drive::send(&mut self.engine, output, goal))
    }
}

impl<S: Suite, W: AsyncWrite + Unpin> AsyncWrite for AsyncWriter<S, W> {
    #[inline]
    fn poll_write(
        self: Pin<&mut Self>,
        context: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        let Self { engine, output } = self.get_mut();
        if engine.take_quickly(bytes) {
            return Poll::Ready(Ok(bytes.len()));
        }
        poll_with(output, context, |output| drive::write(engine, output, bytes))
    }

    /// Writes out every full chunk. Up to 16383 bytes stay behind, as a short chunk would end the stream.
    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        ready!(self.poll_send(context, Goal::Flush))?;
        Pin::new(&mut self.output).poll_flush(context)
    }

    /// Ends the stream, and shuts the output down.
    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        ready!(self.poll_send(context, Goal::Finish))?;
        Pin::new(&mut self.output).poll_shutdown(context)
    }
}

impl<S: Suite, W> fmt::Debug for AsyncWriter<S, W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("AsyncWriter").field("suite", &S::NAME).finish_non_exhaustive()
    }
}
