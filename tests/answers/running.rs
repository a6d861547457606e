//! Running one program in a new session, with a limit on its time.

use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::{Duration, Instant};

use orthofit::output::Output;
use orthofit::{Session, Source};

/// Nobody would wait longer for one line, so it is interrupted and counts as refused.
const PATIENCE: Duration = Duration::from_secs(10);

pub struct Run {
    /// The numbers as they were printed, or the message of the error.
    pub printed: Result<Vec<String>, String>,
    pub warnings: Vec<String>,
    pub time: Duration,
}

pub fn run(code: &str) -> Run {
    let (mut session, mut outputs, start) = (Session::new(), Vec::new(), Instant::now());
    let (monitor, (running, ended)) = (session.monitor(), channel::<()>());
    std::thread::spawn(move || {
        if ended.recv_timeout(PATIENCE) == Err(RecvTimeoutError::Timeout) {
            monitor.cancel();
        }
    });
    let outcome = session.run(Source::new("test.ofit", code), &mut outputs);
    drop(running);
    let (mut words, mut warnings) = (Vec::new(), Vec::new());
    for output in outputs {
        match output {
            Output::Text(text) => words.extend(text.split([' ', ',', '[', ']']).map(String::from)),
            Output::Warning(warning) => warnings.push(warning),
            _ => {}
        }
    }
    words.retain(|word| !word.is_empty());
    let printed = outcome.map(|()| words).map_err(|error| error.message().into());
    Run { printed, warnings, time: start.elapsed() }
}
