//! An in-memory file with short reads and writes, interruptions and pauses. It implements every
//! blocking and async I/O trait that the streams use.

use super::lengths::Length;
use aeadkit_stream::{CHUNK_LEN, Error, ReadAt};
use arbitrary::Arbitrary;
use std::cell::{Cell, RefCell};
use std::io::{self, Cursor, ErrorKind, Read, Seek, SeekFrom, Write};
use std::pin::Pin;
use std::task::{Context, Poll, ready};
use tokio::io::{AsyncRead, AsyncSeek, AsyncWrite, ReadBuf};

/// A repeating list of what successive calls do. At least one call in each cycle makes progress.
#[derive(Arbitrary, Clone, Copy, Debug)]
pub struct Script {
    usual: u8,
    others: Option<[Option<Turn>; 5]>,
}

#[derive(Arbitrary, Clone, Copy, Debug)]
enum Turn {
    OneByte,
    AtMost(Length),
    Interrupted,
    /// `Pending`, in an async call.
    WouldBlock,
    TimedOut,
}

pub struct FlakyFile {
    pub file: Cursor<Vec<u8>>,
    turns: RefCell<Vec<Result<usize, ErrorKind>>>,
    /// How many calls have paused.
    pub pauses: Cell<usize>,
    pub is_shut_down: bool,
    /// As in tokio's `File`, no seek may start while another call is in flight.
    in_flight: Option<Call>,
}

#[derive(Clone, Copy)]
enum Call {
    Read,
    Seek(SeekFrom),
}

/// Whether `error` only means that the call should be retried later.
pub fn is_pause(error: Error) -> bool {
    matches!(error, Error::Io(ErrorKind::WouldBlock | ErrorKind::TimedOut))
}

/// Repeats `call` while it pauses.
pub fn retry<T>(mut call: impl FnMut() -> io::Result<T>) -> Result<T, Error> {
    for _ in 0..1_000_000 {
        match super::stream_result(call()) {
            Err(error) if is_pause(error) => {}
            outcome => return outcome,
        }
    }
    panic!("a call that is tried again makes no progress");
}

impl FlakyFile {
    pub fn new(bytes: Vec<u8>, script: Script) -> Self {
        let usual = [usize::MAX, usize::MAX, CHUNK_LEN + 16, 5000][usize::from(script.usual % 4)];
        let others = script.others.into_iter().flatten().flatten().map(|turn| match turn {
            Turn::OneByte => Ok(1),
            Turn::AtMost(len) => Ok(1 + len.get()),
            Turn::Interrupted => Err(ErrorKind::Interrupted),
            Turn::WouldBlock => Err(ErrorKind::WouldBlock),
            Turn::TimedOut => Err(ErrorKind::TimedOut),
        });
        let turns = RefCell::new(others.chain([Ok(usual)]).collect());
        let (file, pauses) = (Cursor::new(bytes), Cell::new(0));
        Self { file, turns, pauses, is_shut_down: false, in_flight: None }
    }

    /// Takes the next step of the script: an error, or how many of `len` bytes this call transfers.
    fn turn(&self, len: usize) -> io::Result<usize> {
        let mut turns = self.turns.borrow_mut();
        turns.rotate_left(1);
        if turns[0].is_err_and(|kind| is_pause(Error::Io(kind))) {
            self.pauses.update(|count| count + 1);
        }
        Ok(len.min(turns[0]?))
    }
}

impl Read for FlakyFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = self.turn(buffer.len())?;
        self.file.read(&mut buffer[..len])
    }
}

impl Seek for FlakyFile {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.turn(0)?;
        self.file.seek(to)
    }
}

impl Write for FlakyFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let len = self.turn(bytes.len())?;
        self.file.write(&bytes[..len])
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// A positioned read cannot be resumed, so here a pause becomes a read of one byte.
impl ReadAt for FlakyFile {
    fn size(&self) -> io::Result<u64> {
        self.file.get_ref().size()
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<usize> {
        let len = match self.turn(buffer.len()) {
            Err(error) if is_pause(Error::from(&error)) => 1,
            turn => turn?,
        };
        self.file.get_ref().read_at(offset, &mut buffer[..len])
    }
}

fn poll<T>(context: &Context<'_>, outcome: io::Result<T>) -> Poll<io::Result<T>> {
    if outcome.as_ref().is_err_and(|error| error.kind() == ErrorKind::WouldBlock) {
        context.waker().wake_by_ref();
        return Poll::Pending;
    }
    Poll::Ready(outcome)
}

impl AsyncRead for FlakyFile {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        assert!(!matches!(self.in_flight, Some(Call::Seek(_))), "a read during a seek");
        self.in_flight = Some(Call::Read);
        let outcome = ready!(poll(context, self.read(buffer.initialize_unfilled())));
        self.in_flight = None;
        Poll::Ready(outcome.map(|len| buffer.advance(len)))
    }
}

impl AsyncSeek for FlakyFile {
    fn start_seek(mut self: Pin<&mut Self>, to: SeekFrom) -> io::Result<()> {
        assert!(self.in_flight.replace(Call::Seek(to)).is_none(), "a seek during another call");
        Ok(())
    }

    fn poll_complete(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<u64>> {
        let outcome = match self.in_flight {
            Some(Call::Seek(to)) => ready!(poll(context, self.seek(to))),
            _ => Ok(self.file.position()),
        };
        self.in_flight = None;
        Poll::Ready(outcome)
    }
}

impl AsyncWrite for FlakyFile {
    fn poll_write(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        assert!(!self.is_shut_down, "a write after the shutdown");
        poll(context, self.write(bytes))
    }

    fn poll_flush(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        let turn = self.turn(0).or_else(|error| match error.kind() {
            ErrorKind::Interrupted => Ok(0),
            _ => Err(error),
        });
        poll(context, turn.map(|_| self.is_shut_down = true))
    }
}
