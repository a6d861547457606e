//! The binary on a pseudo-terminal.

use std::fs::File;
use std::io::{Read, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, ExitStatus};
use std::sync::mpsc::{self, Receiver};
use std::time::Instant;

use nix::libc;
use nix::pty::{Winsize, openpty};

use crate::PATIENCE;

/// rustyline turns bracketed paste on just before it shows a prompt.
const READING: &str = "\x1b[?2004h";

pub struct Terminal {
    child: Child,
    keyboard: File,
    screen: Receiver<Vec<u8>>,
    unread: Vec<u8>,
}

impl Terminal {
    /// The REPL without colour or a history file, at its first prompt.
    pub fn repl() -> Self {
        let mut terminal = Self::start(|command| command);
        terminal.prompt();
        terminal
    }

    pub fn start(adjust: impl FnOnce(&mut Command) -> &mut Command) -> Self {
        let size = Winsize { ws_row: 30, ws_col: 100, ws_xpixel: 0, ws_ypixel: 0 };
        let pair = openpty(&size, None).unwrap();
        // Copies are closed on exec, and so do not stay open in other tests' children.
        let (master, slave) = (pair.master.try_clone().unwrap(), pair.slave.try_clone().unwrap());
        drop(pair);
        let mut command = Command::new(env!("CARGO_BIN_EXE_orthofit"));
        command.envs([("TERM", "xterm"), ("NO_COLOR", "1"), ("ORTHOFIT_HISTORY", "")]);
        command.stdin(slave.try_clone().unwrap()).stdout(slave.try_clone().unwrap()).stderr(slave);
        // Ctrl-C becomes a signal only on a controlling terminal.
        // SAFETY: between fork and exec this makes two system calls, and takes no lock or memory.
        unsafe {
            command.pre_exec(|| {
                libc::setsid();
                libc::ioctl(0, libc::TIOCSCTTY as _, 0);
                Ok(())
            })
        };
        let child = adjust(&mut command).spawn().unwrap();
        let (keyboard, mut output) = (File::from(master.try_clone().unwrap()), File::from(master));
        let (sender, screen) = mpsc::channel();
        std::thread::spawn(move || {
            let mut buffer = [0; 4096];
            while let Ok(count @ 1..) = output.read(&mut buffer) {
                let _ = sender.send(buffer[..count].to_vec());
            }
        });
        Self { child, keyboard, screen, unread: Vec::new() }
    }

    pub fn press(&mut self, keys: &str) {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
    }

    /// All that is written up to and including `text`.
    #[track_caller]
    pub fn expect(&mut self, text: &str) -> String {
        let deadline = Instant::now() + PATIENCE;
        loop {
            if let Some(start) = memchr::memmem::find(&self.unread, text.as_bytes()) {
                return String::from_utf8(self.unread.drain(..start + text.len()).collect())
                    .unwrap();
            }
            match self.screen.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
                Ok(bytes) => self.unread.extend(bytes),
                Err(_) => panic!("no {text:?} in {:?}", String::from_utf8_lossy(&self.unread)),
            }
        }
    }

    /// All that is written before the next prompt.
    #[track_caller]
    pub fn prompt(&mut self) -> String {
        self.expect(READING).replace(READING, "").replace("\r\n", "\n")
    }

    /// Presses `keys` and Enter, and gives what the input shows.
    #[track_caller]
    pub fn enter(&mut self, keys: &str) -> String {
        self.press(&format!("{keys}\r"));
        self.expect("\x1b[?2004l");
        self.prompt().trim().into()
    }

    #[track_caller]
    pub fn exit_status(&mut self) -> ExitStatus {
        crate::exit_status(&mut self.child)
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}
