//! Prompts, the progress bar and refusals, on a pseudo-terminal.

#![allow(unsafe_code)]

use crate::{Folder, assert_refused, outcome};
use rustix::fs::{Mode, OFlags};
use rustix::pty::{self, OpenptFlags};
use rustix::termios::{LocalModes, tcgetattr};
use std::fs::File;
use std::io::{Read, Write};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, ExitStatus};
use std::time::{Duration, Instant};

/// The program at a terminal of its own, which is its standard error too.
struct Terminal {
    child: Child,
    /// The side that a terminal emulator holds.
    keyboard: File,
    screen: String,
}

impl Terminal {
    fn start(folder: &Folder, arguments: &str) -> Self {
        Self::start_with(folder.command(arguments), |_, _| {})
    }

    /// `connect` may attach more of the standard streams to the terminal.
    fn start_with(mut command: Command, connect: impl FnOnce(&mut Command, File)) -> Self {
        let keyboard =
            pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC).unwrap();
        pty::unlockpt(&keyboard).unwrap();
        rustix::fs::fcntl_setfl(&keyboard, OFlags::NONBLOCK).unwrap();
        let name = pty::ptsname(&keyboard, Vec::new()).unwrap();
        let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC;
        let device = File::from(rustix::fs::open(name, flags, Mode::empty()).unwrap());
        command.env("TERM", "xterm").stderr(device.try_clone().unwrap());
        connect(&mut command, device);
        // SAFETY: these functions may be called between `fork` and `exec`.
        unsafe {
            command.pre_exec(|| {
                libc::signal(libc::SIGINT, libc::SIG_DFL);
                libc::setsid();
                libc::ioctl(libc::STDERR_FILENO, libc::TIOCSCTTY, 0);
                Ok(())
            });
        }
        Self { child: command.spawn().unwrap(), keyboard: keyboard.into(), screen: String::new() }
    }

    fn echoes(&self) -> bool {
        tcgetattr(&self.keyboard).unwrap().local_modes.contains(LocalModes::ECHO)
    }

    fn update_screen(&mut self) {
        let mut bytes = Vec::new();
        // It always ends in an error: there is no more for now, or the program has ended.
        _ = self.keyboard.read_to_end(&mut bytes);
        self.screen += &String::from_utf8_lossy(&bytes);
    }

    /// The deadline only turns a hang into a failure.
    fn wait_until(&mut self, mut is_ready: impl FnMut(&mut Self) -> bool) {
        let deadline = Instant::now() + Duration::from_secs(120);
        while !is_ready(self) {
            assert!(Instant::now() < deadline, "the screen shows {:?}", self.screen);
            std::thread::sleep(Duration::from_millis(5));
            self.update_screen();
        }
    }

    fn answer(&mut self, prompt: &str, keys: &str) {
        self.wait_until(|terminal| terminal.screen.ends_with(prompt) && !terminal.echoes());
        self.keyboard.write_all(keys.as_bytes()).unwrap();
    }

    /// Returns the exit status and all that was shown.
    fn finish(mut self) -> (ExitStatus, String) {
        drop(self.child.stdin.take());
        self.wait_until(|terminal| terminal.child.try_wait().unwrap().is_some());
        self.update_screen();
        assert!(self.echoes(), "the terminal is left without echo");
        (self.child.wait().unwrap(), self.screen)
    }
}

#[test]
fn sealing_asks_twice_and_opening_once_while_the_data_comes_through_a_pipe() {
    let folder = Folder::new();
    let mut terminal = Terminal::start(&folder, "seal -p -o sealed");
    terminal.child.stdin.as_ref().unwrap().write_all(b"text").unwrap();
    terminal.answer("Passphrase: ", "grüne Äpfel\r");
    terminal.answer("Passphrase again: ", "grüne Äpfek\x7fl\r");
    let (status, screen) = terminal.finish();
    assert!(status.success() && !screen.contains("pfe"), "{screen:?}");

    folder.write("words", "grüne Äpfel\n");
    assert_eq!(folder.run("open --passphrase-file words sealed", b"").unwrap(), b"text");
    for arguments in ["open sealed -fo opened", "open -p sealed -fo opened"] {
        folder.write("opened", "");
        let mut terminal = Terminal::start(&folder, arguments);
        terminal.answer("Passphrase: ", "grüne Äpfel\r");
        let (status, screen) = terminal.finish();
        assert!(status.success() && !screen.contains("again"), "{screen:?}");
        assert_eq!(folder.read("opened"), b"text");
    }
}

#[test]
fn a_prompt_that_goes_wrong_seals_nothing() {
    let folder = Folder::new();
    for (answers, cause) in [
        (&["one\r", "two\r"][..], "the two passphrases differ"),
        (&["\r"], "the passphrase is empty"),
        (&["\x04"], "no passphrase was entered"),
    ] {
        let mut terminal = Terminal::start(&folder, "seal -p -o sealed");
        for (prompt, keys) in ["Passphrase: ", "again: "].into_iter().zip(answers) {
            terminal.answer(prompt, keys);
        }
        let (status, screen) = terminal.finish();
        assert!(status.code() == Some(1) && screen.contains(cause), "{screen:?}");
    }
    let mut terminal = Terminal::start(&folder, "seal -p -o sealed");
    terminal.answer("Passphrase: ", "half\x03");
    assert_eq!(terminal.finish().0.signal(), Some(libc::SIGINT));
    assert_eq!(folder.count(), 1);
}

#[test]
fn a_bad_output_is_refused_before_the_prompt() {
    let (status, screen) = Terminal::start(&Folder::new(), "seal -p -o key").finish();
    assert!(!status.success() && screen.starts_with("error: \"key\" exists already"), "{screen:?}");
}

#[test]
fn without_a_terminal_the_error_names_the_way_out() {
    let folder = Folder::new();
    let mut command = folder.command("seal -p");
    // SAFETY: `setsid` may be called between `fork` and `exec`.
    unsafe { command.pre_exec(|| Ok(rustix::process::setsid().map(drop)?)) };
    assert_refused(outcome(command.output().unwrap()), "use --passphrase-file");
}

#[test]
fn a_terminal_gets_plaintext_but_no_sealed_bytes() {
    let folder = Folder::new();
    folder.write("sealed", folder.seal(b"text"));
    let run = |arguments| {
        Terminal::start_with(folder.command(arguments), |command, device| {
            _ = command.stdout(device)
        })
        .finish()
    };
    for arguments in ["seal -k key input", "seal -k key input -o /dev/tty"] {
        let (status, screen) = run(arguments);
        assert!(!status.success() && screen.starts_with("error: a terminal cannot"), "{screen:?}");
    }
    assert_eq!(run("open -k key sealed").1, "text");
}

#[test]
fn long_work_shows_its_progress_and_erases_it() {
    let folder = Folder::new();
    let mut terminal = Terminal::start(&folder, "seal -k key -o sealed");
    terminal.wait_until(|terminal| {
        terminal.child.stdin.as_ref().unwrap().write_all(&[0; 4096]).unwrap();
        terminal.screen.contains("iB, ")
    });
    let (status, screen) = terminal.finish();
    assert!(status.success() && screen.ends_with("\x1b[2K"), "{screen:?}");
}
