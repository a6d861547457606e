//! The progress of a run, as front ends show it.

use std::time::{Duration, Instant};

use crate::numerics::monitor::{Monitor, Progress};
use crate::output::MimeBundle;

/// Shorter work shows no progress.
const PATIENCE: Duration = Duration::from_secs(1);
const BAR_WIDTH: usize = 24;
const SPINNER: [char; 10] = ['⠋', '⠙', '⠹', '⠸', '⠼', '⠴', '⠦', '⠧', '⠇', '⠏'];

/// Watches one run from another thread.
pub struct Meter {
    monitor: Monitor,
    started: Instant,
}

/// How far a run has come.
pub struct Reading {
    progress: Option<Progress>,
    elapsed: Duration,
}

impl Meter {
    /// How often to read it.
    pub const PERIOD: Duration = Duration::from_millis(100);

    /// Starts the clock for a run under `monitor`.
    pub fn start(monitor: Monitor) -> Self {
        Self { monitor, started: Instant::now() }
    }

    /// What to show, once the run has lasted a second.
    pub fn read(&self) -> Option<Reading> {
        let elapsed = self.started.elapsed();
        (elapsed >= PATIENCE).then(|| Reading { progress: self.monitor.progress(), elapsed })
    }
}

impl Reading {
    /// One line: a bar, or a spinner for work of unknown length.
    pub fn to_text(&self) -> String {
        let Some(Progress { fraction, .. }) = self.progress else {
            let turn = self.elapsed.div_duration_f64(Meter::PERIOD) as usize;
            return format!("{} {}", SPINNER[turn % SPINNER.len()], self.caption());
        };
        let done = (fraction * BAR_WIDTH as f64) as usize;
        format!("{}{} {}", "█".repeat(done), "░".repeat(BAR_WIDTH - done), self.caption())
    }

    /// The line, and the same as HTML.
    pub fn mime_bundle(&self) -> MimeBundle {
        let value = self.progress.map(|progress| format!(r#" value="{:.3}""#, progress.fraction));
        let html = format!(
            r#"<progress{} style="vertical-align:middle"></progress> {}"#,
            value.unwrap_or_default(),
            self.caption()
        );
        MimeBundle::text(self.to_text()).with("text/html", html)
    }

    fn caption(&self) -> String {
        let seconds = self.elapsed.as_secs();
        match self.progress {
            Some(Progress { label, fraction }) => {
                format!("{label}, {}% in {seconds} s", (100.0 * fraction).floor())
            }
            None => format!("working, {seconds} s"),
        }
    }
}
