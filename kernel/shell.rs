//! The requests that need the session, answered one after another.

use std::collections::VecDeque;
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

use orthofit::output::{MimeBundle, Output, Sink};
use orthofit::session::catching_bugs;
use orthofit::{Diagnostic, DiagnosticKind, Session, Source};
use serde_json::{Value, json};

use super::cell::RunningCell;
use super::history::History;
use super::message::{Request, failure, refusal};
use super::{editing, kernel_info};

/// A cell can fail before the rest of a "Run All" has arrived. So the reply waits for a lull this
/// long, or at most the longer time, and what has come by then is aborted.
const LULL: Duration = Duration::from_millis(50);
const LONGEST_WAIT: Duration = Duration::from_secs(1);

const QUIT_NOTE: &str = "`quit` ended this cell; the kernel runs until you shut it down";

pub struct Shell {
    session: Session,
    cell: RunningCell,
    queue: Receiver<Request>,
    /// Requests that were sent before their sender could know of the last failure.
    overtaken: VecDeque<Request>,
    history: History,
}

impl Shell {
    pub fn new(session: Session, cell: RunningCell, queue: Receiver<Request>) -> Self {
        Self { session, cell, queue, overtaken: VecDeque::new(), history: History::default() }
    }

    /// Answers requests until the kernel closes.
    pub fn serve(mut self) {
        while !self.cell.is_closed() {
            match self.overtaken.pop_front() {
                // With a count in this reply, JupyterLab would number the cell as if it had run.
                Some(request) if request.kind() == "execute_request" => {
                    request.answer(json!({ "status": "aborted" }));
                }
                Some(request) => self.handle(&request),
                None => match self.queue.recv() {
                    Ok(request) => self.handle(&request),
                    Err(_) => return,
                },
            }
        }
    }

    fn handle(&mut self, request: &Request) {
        let content = &request.content;
        match (request.kind(), content["code"].as_str()) {
            ("execute_request", Some(code)) => self.execute(request, code),
            // There are no comm targets, and the protocol has an unknown one closed at once.
            ("comm_open", _) => request.while_busy(|| {
                request.publish("comm_close", json!({ "comm_id": content["comm_id"], "data": {} }));
            }),
            _ => request.while_busy(|| match catching_bugs(|| Ok(self.look_up(request))) {
                Ok(None) => {}
                Ok(Some(reply)) => request.reply(reply),
                Err(bug) => request.reply(described(&bug)),
            }),
        }
    }

    /// The reply to a request that changes nothing, unless it is of an unknown kind.
    fn look_up(&self, request: &Request) -> Option<Value> {
        let (session, content) = (&self.session, &request.content);
        let code = content["code"].as_str();
        let reply = match request.kind() {
            "complete_request" => code.map(|code| editing::complete(session, code, content)),
            "inspect_request" => code.map(|code| editing::inspect(session, code, content)),
            "is_complete_request" => code.map(editing::is_complete),
            "execute_request" => None,
            "history_request" => Some(self.history.find(content)),
            "kernel_info_request" => Some(kernel_info()),
            "comm_info_request" => Some(json!({ "comms": {} })),
            _ => return None,
        };
        Some(reply.unwrap_or_else(|| refusal("code")))
    }

    fn execute(&mut self, request: &Request, code: &str) {
        let is_silent = request.flag("silent", false);
        let is_stored = !is_silent && request.flag("store_history", true);
        let count = self.history.count() + usize::from(is_stored);
        // Opened before `busy` goes out, so that an interrupt in answer to that finds it.
        self.cell.open(request, is_silent);
        request.while_busy(|| {
            if !is_silent {
                request.publish("execute_input", json!({ "code": code, "execution_count": count }));
            }
            let mut reply = self.run(Source::new(format!("In[{count}]"), code), request);
            let result = self.cell.finish(count);
            if is_stored {
                self.history.record(code, result);
            }
            if reply["status"] == "error" && !is_silent {
                let field = |name: &str| (name.to_owned(), reply[name].clone());
                request.publish(
                    "error",
                    Value::from_iter(["ename", "evalue", "traceback"].map(field)),
                );
                if request.flag("stop_on_error", true) {
                    self.gather_overtaken();
                }
            }
            reply["execution_count"] = count.into();
            request.reply(reply);
        });
    }

    /// Runs a cell, and gives the content of its reply.
    fn run(&mut self, source: Source, request: &Request) -> Value {
        let payload = match self.session.run(source, &mut self.cell) {
            Ok(()) => json!([]),
            // A console leaves on this payload. A notebook ignores it, and keeps its variables.
            Err(error) if error.kind() == DiagnosticKind::Quit => {
                let _ = self.cell.emit(Output::Note(QUIT_NOTE.into()));
                json!([{ "source": "ask_exit", "keepkernel": false }])
            }
            Err(error) => return described(&error),
        };
        let expressions = request.content["user_expressions"].as_object().into_iter().flatten();
        let values = expressions
            .map(|(name, code)| (name, self.evaluate(code.as_str().unwrap_or_default())));
        json!({ "status": "ok", "payload": payload, "user_expressions": Value::from_iter(values) })
    }

    /// One of a request's `user_expressions`.
    fn evaluate(&mut self, code: &str) -> Value {
        let last = self.session.eval(code).into_result().map(|mut outputs| outputs.pop());
        match last
            .and_then(|last| Ok(last.map_or(Ok(MimeBundle::text("")), |last| last.mime_bundle())?))
        {
            Ok(MimeBundle { data, metadata }) => {
                json!({ "status": "ok", "data": data, "metadata": metadata })
            }
            Err(error) => described(&error),
        }
    }

    fn gather_overtaken(&mut self) {
        let started = Instant::now();
        while started.elapsed() < LONGEST_WAIT
            && let Ok(request) = self.queue.recv_timeout(LULL)
        {
            self.overtaken.push_back(request);
        }
    }
}

fn described(error: &Diagnostic) -> Value {
    let name = if error.kind() == DiagnosticKind::Interrupted { "Interrupted" } else { "Error" };
    failure(name, error.message(), &error.render(true))
}
