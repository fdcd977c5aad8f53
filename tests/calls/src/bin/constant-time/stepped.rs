//! An observer within this program, which compares the steps of x86-64 code with several secrets.

use aeadkit_calls::cases::{Case, Secrets};
use aeadkit_common::Backend;
use aeadkit_x86_stepper::{Event, Stepper};

const LEAK: i32 = 99;

/// Runs `case` with each secret, at the same addresses, and ends the program if they differ.
pub fn compare(case: Case, backend: Backend) {
    let (mut stepper, mut secrets) = (Stepper::new(), Secrets::blank());
    let mut first = Vec::<Event>::new();
    // The first call detects the CPU, and so takes other branches than any later one.
    secrets.choose(0);
    case(&secrets, backend);
    for index in 0..Secrets::COUNT {
        secrets.choose(index);
        let mut position = 0;
        stepper.run(&mut || case(&secrets, backend), |event| {
            if index == 0 {
                first.push(event);
            } else if first.get(position) != Some(&event) {
                println!("secret {:?} at {:#x}", event.kind, event.offset_in_program());
                std::process::exit(LEAK);
            }
            position += 1;
        });
    }
}
