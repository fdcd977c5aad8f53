//! From a [`Sealing`] to an output.

use super::uninterrupted;
use crate::engine::{Goal, Sealing};
use crate::{Error, Suite};
use std::io::{self, ErrorKind, Write};

/// Takes some of `bytes`, and returns how many. An error means that none was taken.
pub fn write<S: Suite>(
    engine: &mut Sealing<S>,
    output: &mut impl Write,
    bytes: &[u8],
) -> io::Result<usize> {
    send(engine, output, Goal::MakeRoom)?;
    Ok(engine.take(bytes)?)
}

/// Writes to `output` until `goal` is reached. After an error another call goes on from there.
pub fn send<S: Suite>(
    engine: &mut Sealing<S>,
    output: &mut impl Write,
    goal: Goal,
) -> io::Result<()> {
    while engine.prepare(goal)? {
        let mut has_overrun = false;
        engine.send_with(|bytes| match uninterrupted(|| output.write(bytes))? {
            0 => Err(io::Error::new(ErrorKind::WriteZero, "the output is full")),
            len => {
                has_overrun = len > bytes.len();
                Ok(len)
            }
        })?;
        if has_overrun {
            engine.fail(Error::Io(ErrorKind::Other));
            return Err(io::Error::other("the output claims more bytes than it was given"));
        }
    }
    Ok(())
}
