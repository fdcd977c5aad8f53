//! Our side of `tools/checks/cobblestone`. Its arguments are `seal` or `open`, the key's length and
//! the context's length. Standard input has the key, the context and then the data.

use aeadkit_stream::{Cobblestone128, Cobblestone256, Error, Key, Reader, Suite, Writer};
use std::io::{self, Read};
use std::process::ExitCode;

/// The status for a stream that is refused, which a panic or any other failure never has.
const REFUSED: u8 = 3;

fn run<S: Suite>(direction: &str, context_len: usize) -> io::Result<()> {
    let (mut input, mut output) = (io::stdin().lock(), io::stdout().lock());
    let (mut key, mut context) = (Key::<S::Aead>::default(), vec![0; context_len]);
    input.read_exact(&mut key)?;
    input.read_exact(&mut context)?;
    if direction == "open" {
        return io::copy(&mut Reader::<S, _>::new(&key, &context, input)?, &mut output).map(drop);
    }
    let mut writer = Writer::<S, _>::new(&key, &context, output)?;
    io::copy(&mut input, &mut writer)?;
    writer.finish().map(drop)
}

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [direction, key_len, context_len] = &arguments[..] else { panic!("it takes 3 arguments") };
    let run = if key_len == "16" { run::<Cobblestone128> } else { run::<Cobblestone256> };
    match run(direction, context_len.parse().unwrap()).map_err(|error| Error::from(&error)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(Error::WrongKey | Error::Damaged { .. } | Error::CutOff) => REFUSED.into(),
        Err(other) => panic!("{other}"),
    }
}
