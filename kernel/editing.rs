//! Completion, inspection and the test for complete input. Jupyter counts cursors in code points.

use orthofit::Session;
use orthofit::output::MimeBundle;
use orthofit::session::{Candidate, CandidateKind, Completions, Readiness};
use serde_json::{Value, json};

pub fn complete(session: &Session, code: &str, request: &Value) -> Value {
    let Completions { replaced, candidates } = session.complete(code, cursor(code, request));
    let [start, end] = [replaced.start, replaced.end].map(|byte| code[..byte].chars().count());
    let typed = |Candidate { text, kind }: &Candidate| json!({ "text": text, "type": icon(*kind), "start": start, "end": end });
    json!({
        "matches": Value::from_iter(candidates.iter().map(|candidate| candidate.text.as_str())),
        "cursor_start": start,
        "cursor_end": end,
        "metadata": { "_jupyter_types_experimental": Value::from_iter(candidates.iter().map(typed)) },
    })
}

/// The word that JupyterLab shows beside a candidate.
fn icon(kind: CandidateKind) -> &'static str {
    match kind {
        CandidateKind::Builtin => "function",
        CandidateKind::Variable => "variable",
        CandidateKind::Option => "option",
        CandidateKind::Field => "field",
        CandidateKind::Keyword => "keyword",
        CandidateKind::File => "path",
    }
}

pub fn inspect(session: &Session, code: &str, request: &Value) -> Value {
    let report = session.inspect(code, cursor(code, request));
    let MimeBundle { data, metadata } =
        report.as_ref().map(|r| r.mime_bundle()).unwrap_or_default();
    json!({ "found": report.is_some(), "data": data, "metadata": metadata })
}

pub fn is_complete(code: &str) -> Value {
    match Readiness::of(code) {
        Readiness::Complete => json!({ "status": "complete" }),
        Readiness::Incomplete { indent, .. } => json!({ "status": "incomplete", "indent": indent }),
        Readiness::Invalid => json!({ "status": "invalid" }),
    }
}

/// The byte at which the cursor stands: the end, if it is missing or beyond that.
fn cursor(code: &str, request: &Value) -> usize {
    let position = request["cursor_pos"].as_u64().and_then(|position| position.try_into().ok());
    position
        .and_then(|position| code.char_indices().nth(position))
        .map_or(code.len(), |(byte, _)| byte)
}
