//! The checks of a hash, an XOF or a MAC.

use crate::{Footprint, Workspace, board, check_output};
use aeadkit_calls::answers::Case;
use aeadkit_calls::traits::Digest;
use aeadkit_common::Backend;

/// One function.
pub struct Subject {
    object: usize,
    output_len: usize,
    /// The call whose flash is reported. It takes the key and the customization from the case, and
    /// the message in pieces.
    pub measured: fn(&Case, &[&[u8]], &mut [u8]),
}

impl Subject {
    pub const fn of<D: Digest>() -> Self {
        Self {
            object: size_of::<D>(),
            output_len: D::OUTPUT_LEN,
            measured: |case, pieces, output| {
                let mut state = D::start(case.key, case.ad, Backend::best());
                pieces.iter().for_each(|piece| state.absorb(piece));
                state.finish(output);
            },
        }
    }

    /// Panics if anything is wrong.
    pub fn check(&self, records: &[u8]) -> Footprint {
        let mut footprint = Footprint { object: self.object, ..<_>::default() };
        let (mut workspace, output) = (Workspace::new(), &mut [0; 64][..self.output_len]);
        board::for_each_case(records, &mut |number, case| {
            let message = workspace.copy(number, case.message);
            for cut in [0, message.len() / 3] {
                let pieces = <[_; 2]>::from(message.split_at(cut));
                footprint.meter.run(|| (self.measured)(case, &pieces, output));
                check_output(case, output);
                output.fill(0);
            }
            if number == 0 {
                footprint.instructions_per_kib = workspace
                    .instructions_per_kib(|message| (self.measured)(case, &[message], output));
            }
        });
        footprint
    }
}
