//! The hardware cycle counter, through Linux's perf_event.
//!
//! This makes the system call through `libc`, because the crate `perf-event2` does not compile for 32-bit ARM.

use anyhow::{Context, Result, anyhow, ensure};
use std::fs::File;
use std::hint::black_box;
use std::io::{self, ErrorKind, Read};

/// The `type` and `config` of `perf_event_attr`.
#[derive(Clone, Copy)]
struct Event(u32, u64);

const CPU_CYCLES: Event = Event(0, 0);

/// Which of this thread's instructions are counted.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Scope {
    UserOnly,
    WithKernel,
}

/// A count of an event in this thread. It leaves out the kernel where the core can do that.
pub struct Counter(File);

impl Counter {
    /// With no `core` named, Linux would take the counter of the first kind of core that it knows.
    pub fn cycles(core: Option<usize>) -> Result<Self> {
        Self::new(CPU_CYCLES, core)
    }

    fn new(event: Event, core: Option<usize>) -> Result<Self> {
        let counter =
            Self(narrowest(|scope| open(event, core, scope)).map_err(
                |error| match error.kind() {
                    ErrorKind::PermissionDenied => {
                        anyhow!("perf_event is not permitted; see kernel.perf_event_paranoid")
                    }
                    ErrorKind::NotFound | ErrorKind::Unsupported => {
                        anyhow!("this system offers no cycle counter")
                    }
                    _ => anyhow!("perf_event_open: {error}"),
                },
            )?);
        // A hypervisor may offer a counter that stands still.
        let start = counter.read()?;
        (0..10_000).for_each(|i| _ = black_box(i));
        ensure!(counter.read()? > start, "the cycle counter does not run on this core");
        Ok(counter)
    }

    pub fn read(&self) -> Result<u64> {
        let mut count = [0; 8];
        (&self.0).read_exact(&mut count).context("another program has the cycle counter")?;
        Ok(u64::from_ne_bytes(count))
    }
}

/// Opens a counter that leaves out the kernel, or else one that includes it.
///
/// The counters of the Cortex-A8, the A9 and ARM11 cannot tell privilege levels apart. Linux then
/// refuses the exclusion, with an error that varies between its versions.
fn narrowest<T>(open: impl Fn(Scope) -> io::Result<T>) -> io::Result<T> {
    open(Scope::UserOnly).or_else(|_| open(Scope::WithKernel))
}

#[cfg(any(target_os = "linux", target_os = "android"))]
#[allow(unsafe_code)]
fn open(Event(kind, config): Event, core: Option<usize>, scope: Scope) -> io::Result<File> {
    use std::os::fd::FromRawFd;

    /// The first version of `perf_event_attr`, which every kernel accepts.
    #[repr(C)]
    struct Attributes {
        kind: u32,
        size: u32,
        config: u64,
        sampling: [u64; 3],
        flags: u64,
        rest: [u64; 2],
    }
    /// The counter is never shared out.
    const PINNED: u64 = 1 << 2;
    const EXCLUDE_KERNEL_AND_HYPERVISOR: u64 = 1 << 5 | 1 << 6;
    let flags = match scope {
        Scope::UserOnly => PINNED | EXCLUDE_KERNEL_AND_HYPERVISOR,
        Scope::WithKernel => PINNED,
    };
    // C lays its bit fields out from the top on a big-endian machine.
    let flags = if cfg!(target_endian = "big") { flags.reverse_bits() } else { flags };
    let size = size_of::<Attributes>() as u32;
    let attributes = Attributes { kind, size, config, sampling: [0; 3], flags, rest: [0; 2] };
    let [this_thread, any_core, no_group, no_flags]: [libc::c_long; 4] = [0, -1, -1, 0];
    let core = core.map_or(any_core, |core| core as libc::c_long);
    // SAFETY: the kernel reads `size` bytes of `attributes`, and returns a descriptor that nothing
    // else owns.
    unsafe {
        let pointer = &raw const attributes;
        match libc::syscall(
            libc::SYS_perf_event_open,
            pointer,
            this_thread,
            core,
            no_group,
            no_flags,
        ) {
            -1 => Err(io::Error::last_os_error()),
            descriptor => Ok(File::from_raw_fd(descriptor as _)),
        }
    }
}

#[cfg(not(any(target_os = "linux", target_os = "android")))]
fn open(Event(_kind, _config): Event, _core: Option<usize>, _scope: Scope) -> io::Result<File> {
    Err(ErrorKind::Unsupported.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Few virtual machines count cycles, but any kernel can count a thread's page faults.
    #[test]
    fn counts_a_software_event() {
        const PAGE_FAULTS: Event = Event(1, 2);
        let counter = match open(PAGE_FAULTS, crate::machine::stay_on(None), Scope::UserOnly) {
            Ok(file) => Counter(file),
            Err(error) => {
                assert_ne!(error.kind(), ErrorKind::InvalidInput, "the attributes are wrong");
                return eprintln!("SKIPPED perf_event: {error}");
            }
        };
        let start = counter.read().unwrap();
        black_box(vec![1_u8; 40 << 20]);
        assert!(counter.read().unwrap() > start);
    }

    #[test]
    fn counts_the_kernel_only_on_a_core_that_cannot_exclude_it() {
        assert_eq!(narrowest(Ok).unwrap(), Scope::UserOnly);
        for refusal in [ErrorKind::Unsupported, ErrorKind::PermissionDenied] {
            let old_core =
                |scope| if scope == Scope::UserOnly { Err(refusal.into()) } else { Ok(scope) };
            assert_eq!(narrowest(old_core).unwrap(), Scope::WithKernel);
        }
    }

    #[test]
    fn refuses_a_counter_that_stands_still() {
        const NOTHING: Event = Event(1, 9);
        assert!(Counter::new(NOTHING, None).is_err());
    }
}
