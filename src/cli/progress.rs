//! The progress line on standard error, kept out of the way of output.

use std::io;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;

use console::{Term, truncate_str};
use orthofit::output::{Output, Sink};
use orthofit::session::{Meter, Reading};
use orthofit::{Diagnostic, Session, Source};

/// Runs `source`, and shows the progress of long work if standard error is a terminal.
pub fn run(session: &mut Session, source: Source, sink: &mut dyn Sink) -> Result<(), Diagnostic> {
    if !super::is_capable(&io::stderr()) {
        return session.run(source, sink);
    }
    let (meter, line) = (Meter::start(session.monitor()), &Mutex::new(Line::default()));
    let (running, has_ended) = mpsc::channel::<()>();
    thread::scope(|scope| {
        scope.spawn(move || {
            while has_ended.recv_timeout(Meter::PERIOD) == Err(RecvTimeoutError::Timeout) {
                lock(line).draw(meter.read());
            }
            lock(line).clear();
        });
        let outcome = session.run(source, &mut Clearing { sink, line });
        drop(running);
        outcome
    })
}

#[derive(Default)]
struct Line {
    is_drawn: bool,
    /// Whether there has been output since the last tick. Flowing output is its own progress.
    has_output: bool,
}

/// A terminal that cannot be written to is no reason to stop the work, so errors are dropped.
impl Line {
    fn draw(&mut self, reading: Option<Reading>) {
        let is_quiet = !std::mem::take(&mut self.has_output);
        let Some(reading) = reading.filter(|_| is_quiet) else { return };
        let terminal = Term::buffered_stderr();
        // A line that wraps, with the echo of Ctrl-C too, could not be cleared.
        let width = usize::from(terminal.size().1).saturating_sub(4);
        let _ = (terminal.clear_line())
            .and_then(|()| terminal.write_str(&truncate_str(&reading.to_text(), width, "")))
            .and_then(|()| terminal.flush());
        self.is_drawn = true;
    }

    fn clear(&mut self) {
        if std::mem::take(&mut self.is_drawn) {
            let _ = Term::stderr().clear_line();
        }
    }
}

fn lock(line: &Mutex<Line>) -> MutexGuard<'_, Line> {
    line.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Takes the line away before each output.
struct Clearing<'a> {
    sink: &'a mut dyn Sink,
    line: &'a Mutex<Line>,
}

impl Sink for Clearing<'_> {
    fn emit(&mut self, output: Output) -> io::Result<()> {
        let mut line = lock(self.line);
        line.clear();
        line.has_output = true;
        self.sink.emit(output)
    }
}
