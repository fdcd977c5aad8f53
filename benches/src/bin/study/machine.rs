//! The core that the study runs on.

use std::fs;

/// Keeps this thread on the `wanted` core, or else where it is: cores may differ in kind and speed.
#[cfg(any(target_os = "linux", target_os = "android"))]
#[allow(unsafe_code)]
pub fn stay_on(wanted: Option<usize>) -> Option<usize> {
    // SAFETY: a set of zeros is valid and empty, the core's number is within it, and the kernel is
    // told its true size.
    unsafe {
        let core = wanted.or(usize::try_from(libc::sched_getcpu()).ok());
        let core = core.filter(|&core| core < 8 * size_of::<libc::cpu_set_t>())?;
        let mut set = std::mem::zeroed();
        libc::CPU_SET(core, &mut set);
        (libc::sched_setaffinity(0, size_of_val(&set), &set) == 0).then_some(core)
    }
}

#[cfg(not(any(target_os = "linux", target_os = "android")))]
pub fn stay_on(_wanted: Option<usize>) -> Option<usize> {
    None
}

/// What the system calls `core`, and the board if it names one.
pub fn cpu_name(core: usize) -> String {
    describe(&fs::read_to_string("/proc/cpuinfo").unwrap_or_default(), core)
}

/// The part numbers of Arm's own cores on common boards and servers.
const ARM_CORES: [(&str, &str); 14] = [
    ("0xb76", "ARM1176"),
    ("0xc07", "Cortex-A7"),
    ("0xc08", "Cortex-A8"),
    ("0xc09", "Cortex-A9"),
    ("0xd03", "Cortex-A53"),
    ("0xd05", "Cortex-A55"),
    ("0xd07", "Cortex-A57"),
    ("0xd08", "Cortex-A72"),
    ("0xd09", "Cortex-A73"),
    ("0xd0b", "Cortex-A76"),
    ("0xd0c", "Neoverse N1"),
    ("0xd40", "Neoverse V1"),
    ("0xd41", "Cortex-A78"),
    ("0xd4f", "Neoverse V2"),
];

fn describe(cpuinfo: &str, core: usize) -> String {
    fn field<'a>(text: &'a str, name: &str) -> Option<&'a str> {
        let mut pairs = text.lines().filter_map(|line| line.split_once(':'));
        pairs.find(|(key, _)| key.trim() == name).map(|(_, value)| value.trim())
    }
    let is_ours = |block: &&str| field(block, "processor") == Some(&core.to_string());
    let ours = cpuinfo.split("\n\n").find(is_ours).unwrap_or(cpuinfo);
    // On ARM only the part number tells one core from another.
    let part = field(ours, "CPU implementer").zip(field(ours, "CPU part"));
    let part = part.map(|(implementer, part)| match ARM_CORES.iter().find(|core| core.0 == part) {
        Some((_, name)) if implementer == "0x41" => (*name).into(),
        _ => format!("implementer {implementer} part {part}"),
    });
    let names = [field(cpuinfo, "Model"), part.as_deref().or(field(ours, "model name"))];
    let names: Vec<_> = names.into_iter().flatten().collect();
    if names.is_empty() { "unknown CPU".into() } else { names.join(", ") }
}

#[cfg(test)]
mod tests {
    use super::describe;

    #[test]
    fn names_the_board_and_the_right_core() {
        let board = "processor\t: 0\nCPU implementer\t: 0x41\nCPU part\t: 0xd03\n\n\
            processor\t: 4\nCPU implementer\t: 0x41\nCPU part\t: 0xd08\n\nModel\t\t: A board\n";
        assert_eq!(
            [0, 4].map(|core| describe(board, core)),
            ["A board, Cortex-A53", "A board, Cortex-A72"]
        );
        assert_eq!(
            describe(&board.replace("0x41", "0x51"), 4),
            "A board, implementer 0x51 part 0xd08"
        );
        assert_eq!(describe("processor : 0\nmodel : 49\nmodel name : A: B\n", 0), "A: B");
        assert_eq!(describe("", 0), "unknown CPU");
    }
}
