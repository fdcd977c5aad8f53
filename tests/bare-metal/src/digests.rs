//! The checks of a hash, an XOF or a MAC.

use crate::answers::{Answers, Case};
use crate::{Footprint, Meter, Workspace, sized};
use digest::{ExtendableOutput, FixedOutput, KeyInit, TryCustomizedInit, Update};

/// Takes the key and the customization from the case, and the message in pieces.
type Compute = fn(&Case, &[&[u8]], &mut [u8]);

/// One function.
pub struct Subject {
    object: usize,
    /// The call whose flash is reported.
    pub measured: Compute,
}

fn feed(state: &mut impl Update, pieces: &[&[u8]]) {
    pieces.iter().for_each(|piece| state.update(piece));
}

/// A hash.
pub const fn hash<D: Default + FixedOutput>() -> Subject {
    of::<D>(|_, pieces, output| {
        let mut state = D::default();
        feed(&mut state, pieces);
        output.copy_from_slice(&state.finalize_fixed());
    })
}

/// A MAC that takes any length.
pub const fn mac<D: KeyInit + FixedOutput>() -> Subject {
    of::<D>(|case, pieces, output| {
        let mut state = D::new(sized(case.key));
        feed(&mut state, pieces);
        output.copy_from_slice(&state.finalize_fixed());
    })
}

/// An XOF.
pub const fn xof<D: Default + ExtendableOutput>() -> Subject {
    of::<D>(|_, pieces, output| {
        let mut state = D::default();
        feed(&mut state, pieces);
        state.finalize_xof_into(output);
    })
}

/// An XOF with a customization string.
pub const fn cxof<D: TryCustomizedInit + ExtendableOutput>() -> Subject {
    of::<D>(|case, pieces, output| {
        let Ok(mut state) = D::try_new_customized(case.ad) else { panic!("a long string") };
        feed(&mut state, pieces);
        state.finalize_xof_into(output);
    })
}

/// Any type, and how to call it.
pub const fn of<D>(measured: Compute) -> Subject {
    Subject { object: size_of::<D>(), measured }
}

impl Subject {
    /// Panics if anything is wrong.
    pub fn check(&self, answers: &Answers) -> Footprint {
        let (mut meter, mut workspace) = (Meter::default(), Workspace::new());
        let first = answers.cases().next().expect("a case");
        let output = &mut [0; 64][..first.expected.len()];
        for (offset, case) in answers.cases().enumerate() {
            let message = workspace.copy(offset, case.message);
            for cut in [0, message.len() / 3] {
                let pieces = <[_; 2]>::from(message.split_at(cut));
                meter.run(|| (self.measured)(&case, &pieces, output));
                case.check(output);
                output.fill(0);
            }
        }
        let instructions_per_kib =
            workspace.instructions_per_kib(|message| (self.measured)(&first, &[message], output));
        Footprint { object: self.object, meter, instructions_per_kib }
    }
}
