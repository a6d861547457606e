//! The output of the running cell: batched, bounded, and with its progress.

use std::io;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use orthofit::number::counted;
use orthofit::numerics::monitor::Monitor;
use orthofit::output::{MimeBundle, Output, Sink};
use orthofit::session::Meter;
use serde_json::{Value, json};

use super::message::Request;

/// Outputs of their own in one cell. Later ones join its text, since Jupyter's server and ZeroMQ
/// drop messages that come too fast.
const MOST_MESSAGES: usize = 1000;
/// Bytes of text in one cell, beyond which a browser suffers and an endless loop would never stop.
const MOST_TEXT: usize = 32 << 20;
/// A value that has waited this many ticks is shown, and so is not the cell's result.
const MOST_TICKS_HELD: usize = 3;

/// The cell that is running, if any is. The session's thread emits to it, and the other ticks it.
#[derive(Clone)]
pub struct RunningCell {
    monitor: Monitor,
    shared: Arc<Mutex<Shared>>,
}

#[derive(Default)]
struct Shared {
    /// A silent cell has none.
    outputs: Option<Outputs>,
    is_interrupted: bool,
    is_closed: bool,
}

impl RunningCell {
    pub fn new(monitor: Monitor) -> Self {
        Self { monitor, shared: Arc::default() }
    }

    pub fn open(&self, request: &Request, is_silent: bool) {
        let mut shared = self.lock();
        shared.is_interrupted = false;
        shared.outputs = (!is_silent).then(|| Outputs::new(request.clone(), self.monitor.clone()));
    }

    /// Sends what is left, and gives the cell's result as text.
    pub fn finish(&self, count: usize) -> Option<String> {
        self.lock().outputs.take()?.finish(count)
    }

    pub fn interrupt(&self) {
        let mut shared = self.lock();
        shared.is_interrupted = true;
        self.monitor.cancel();
    }

    /// Stops this cell and all that are waiting.
    pub fn close(&self) {
        self.lock().is_closed = true;
        self.interrupt();
    }

    pub fn is_closed(&self) -> bool {
        self.lock().is_closed
    }

    pub fn tick(&self) {
        let mut shared = self.lock();
        // A run that was just starting has withdrawn the request.
        if shared.is_interrupted {
            self.monitor.cancel();
        }
        if let Some(outputs) = &mut shared.outputs {
            outputs.tick();
        }
    }

    fn lock(&self) -> MutexGuard<'_, Shared> {
        self.shared.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Sink for RunningCell {
    fn emit(&mut self, output: Output) -> io::Result<()> {
        let Some(has_room) = self.lock().outputs.as_ref().map(Outputs::has_room) else {
            return Ok(());
        };
        // Drawing takes time, so it is done without the lock.
        let is_displayed = has_room && output.stream().is_none();
        let bundle =
            is_displayed.then(|| output.mime_bundle()).transpose().map_err(io::Error::other)?;
        if let Some(outputs) = &mut self.lock().outputs {
            outputs.add(&output, bundle);
        }
        Ok(())
    }
}

struct Outputs {
    request: Request,
    meter: Meter,
    pending: Option<Pending>,
    messages: usize,
    bytes: usize,
    left_out: usize,
    shows_progress: bool,
}

/// The latest output, which is kept back for a moment.
enum Pending {
    /// More lines may join it.
    Text { stream: &'static str, text: String },
    /// If nothing follows, it is the cell's result.
    Value { bundle: MimeBundle, ticks: usize },
}

impl Outputs {
    fn new(request: Request, monitor: Monitor) -> Self {
        let meter = Meter::start(monitor);
        Self {
            request,
            meter,
            pending: None,
            messages: 0,
            bytes: 0,
            left_out: 0,
            shows_progress: false,
        }
    }

    fn has_room(&self) -> bool {
        self.messages < MOST_MESSAGES
    }

    fn add(&mut self, output: &Output, bundle: Option<MimeBundle>) {
        let Some(bundle) = bundle else {
            let stream = output.stream().filter(|_| self.has_room()).unwrap_or("stdout");
            return self.write(stream, output.to_text() + "\n");
        };
        self.replace(Some(Pending::Value { bundle, ticks: 0 }));
        self.messages += 1;
        if matches!(output, Output::Figure(_)) {
            self.replace(None);
        }
    }

    fn write(&mut self, stream: &'static str, text: String) {
        self.bytes += text.len();
        match &mut self.pending {
            _ if self.bytes > MOST_TEXT => self.left_out += text.lines().count(),
            Some(Pending::Text { stream: open, text: lines }) if *open == stream => *lines += &text,
            pending => {
                // A batch that follows a tick is no flood, however long the cell runs.
                self.messages += usize::from(pending.is_some());
                self.replace(Some(Pending::Text { stream, text }));
            }
        }
    }

    /// Sends what is pending, and keeps back `next`.
    fn replace(&mut self, next: Option<Pending>) {
        match std::mem::replace(&mut self.pending, next) {
            Some(Pending::Text { stream, text }) => {
                self.request.publish("stream", json!({ "name": stream, "text": text }));
            }
            Some(Pending::Value { bundle, .. }) => {
                self.request.publish("display_data", content(bundle))
            }
            None => {}
        }
    }

    fn tick(&mut self) {
        match &mut self.pending {
            Some(Pending::Value { ticks, .. }) if *ticks < MOST_TICKS_HELD => *ticks += 1,
            _ => self.replace(None),
        }
        if let Some(reading) = self.meter.read() {
            self.show_progress(reading.mime_bundle());
        }
    }

    fn show_progress(&mut self, bundle: MimeBundle) {
        let is_update = std::mem::replace(&mut self.shows_progress, true);
        let mut content = content(bundle);
        content["transient"] = json!({ "display_id": format!("progress-{}", self.request.id()) });
        self.request
            .publish(if is_update { "update_display_data" } else { "display_data" }, content);
    }

    fn finish(mut self, count: usize) -> Option<String> {
        if self.shows_progress {
            self.show_progress(MimeBundle::text(""));
        }
        if self.left_out > 0 {
            let (lines, limit) = (counted(self.left_out, "more line"), MOST_TEXT >> 20);
            let text = format!(
                "warning: {lines} not shown: a cell shows {limit} MiB of text; `save` writes any amount to a file\n"
            );
            self.replace(Some(Pending::Text { stream: "stderr", text }));
        }
        let Some(Pending::Value { bundle, .. }) = &mut self.pending else {
            self.replace(None);
            return None;
        };
        let mut result = content(std::mem::take(bundle));
        result["execution_count"] = count.into();
        let text = result["data"]["text/plain"].as_str().map(String::from);
        self.request.publish("execute_result", result);
        text
    }
}

fn content(MimeBundle { data, metadata }: MimeBundle) -> Value {
    json!({ "data": data, "metadata": metadata })
}
